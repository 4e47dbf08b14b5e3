#include "server/http/origin.h"

#include <arpa/inet.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { NAME_SIZE = 256 };

/* Without its port. An IPv6 address loses its brackets. */
static void name_of(const char *authority, char name[NAME_SIZE]) {
    bool bracketed = *authority == '[';
    authority += bracketed;
    snprintf(name, NAME_SIZE, "%.*s", (int)strcspn(authority, bracketed ? "]" : ":"), authority);
}

static const char *without_scheme(const char *text) {
    return strncasecmp(text, "http://", 7) == 0    ? text + 7
           : strncasecmp(text, "https://", 8) == 0 ? text + 8
                                                   : text;
}

static bool is_listed(const char *list, const char *wanted, bool any_port) {
    while (list && *(list += strspn(list, ", "))) {
        char entry[NAME_SIZE], name[NAME_SIZE];
        list = without_scheme(list);
        snprintf(entry, sizeof entry, "%.*s", (int)strcspn(list, ", /"), list);
        list += strcspn(list, ", ");
        name_of(entry, name);
        if (*entry && strcasecmp(any_port ? name : entry, wanted) == 0)
            return true;
    }
    return false;
}

/* Nobody else's DNS decides where these lead. A browser always names a host. */
static bool cannot_be_rebound(const char *name) {
    struct in6_addr address;
    return !*name || strcasecmp(name, "localhost") == 0 || inet_pton(AF_INET, name, &address) ||
           inet_pton(AF_INET6, name, &address);
}

int cs_origin_check(const char *host, const char *origin, const char *allowed, cs_error *error) {
    char name[NAME_SIZE];
    name_of(host, name);
    if (!cannot_be_rebound(name) && !is_listed(allowed, name, true))
        return cs_fail(error, CS_E_FORBIDDEN,
                       "this daemon does not answer to the host name \"%.100s\"; if it should, "
                       "give that name to --http-host",
                       name);
    const char *authority = without_scheme(origin);
    bool own = authority != origin && *authority &&
               (strcasecmp(authority, host) == 0 || is_listed(allowed, authority, false));
    if (*origin && !own)
        return cs_fail(error, CS_E_FORBIDDEN,
                       "a page from another origin, %.100s, cannot use this daemon", origin);
    return CS_OK;
}
