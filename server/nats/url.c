#include "server/nats/url.h"

#include "proto/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* Returns what is wrong with it, or NULL. It drops a final slash. */
static const char *check(char *url, bool *secure) {
    char *scheme_end = strstr(url, "://"), *host = scheme_end ? scheme_end + 3 : url;
    for (char *at = url; scheme_end && at < scheme_end; at++)
        *at = (char)tolower((unsigned char)*at);
    *secure |= strncmp(url, "tls://", 6) == 0;
    if (scheme_end && strncmp(url, "nats://", 7) != 0 && strncmp(url, "tls://", 6) != 0)
        return "does not start with nats:// or tls://";
    if (strchr(host, '@'))
        host = strrchr(host, '@') + 1;
    if (*host && host[strlen(host) - 1] == '/')
        host[strlen(host) - 1] = '\0';
    const char *colon = strchr(host + (*host == '[' ? strcspn(host, "]") : 0), ':');
    uint64_t port;
    if (!*host || colon == host || strchr(host, '/'))
        return "needs a host, and no path";
    if (colon && (!cs_parse_id(colon + 1, &port) || port < 1 || port > 65535))
        return "has a port that is not from 1 to 65535";
    return NULL;
}

static cs_nats_url split(char *url) {
    char *start = strstr(url, "://") ? strstr(url, "://") + 3 : url, *at = strrchr(start, '@');
    if (!at)
        return (cs_nats_url){.address = start};
    *at = '\0';
    char *colon = strchr(start, ':');
    if (!colon)
        return (cs_nats_url){.address = at + 1, .token = start};
    *colon = '\0';
    return (cs_nats_url){.address = at + 1, .user = start, .password = colon + 1};
}

int cs_nats_urls_parse(const char *text, cs_nats_urls *urls, cs_error *error) {
    char *rest = NULL;
    *urls = (cs_nats_urls){0};
    if (snprintf(urls->text, sizeof urls->text, "%s", text) >= (int)sizeof urls->text)
        return cs_fail(error, CS_E_INVALID, "--nats: the limit is %zu bytes",
                       sizeof urls->text - 1);
    for (char *at = urls->text, *url; (url = strtok_r(at, ", \t\r\n", &rest)); at = NULL) {
        if (urls->count == CS_NATS_URLS_MAX)
            return cs_fail(error, CS_E_INVALID, "--nats: the limit is %d URLs", CS_NATS_URLS_MAX);
        urls->count++;
        const char *fault = check(url, &urls->secure);
        if (fault && !strchr(url, '@') && strchr(text + (url - urls->text), '@'))
            return cs_fail(error, CS_E_INVALID,
                           "--nats: URL %d %s, or has a comma or a space in its password, which "
                           "cannot hold one",
                           urls->count, fault);
        if (fault)
            return cs_fail(error, CS_E_INVALID,
                           "--nats: URL %d %s; one reads like nats://127.0.0.1:4222", urls->count,
                           fault);
        urls->each[urls->count - 1] = split(url);
    }
    return urls->count ? CS_OK : cs_fail(error, CS_E_INVALID, "--nats: there is no URL");
}
