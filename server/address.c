#include "server/address.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int look_up(const char *host, cs_address *address, cs_error *error) {
    struct addrinfo hints = {.ai_family = AF_INET, .ai_socktype = SOCK_DGRAM}, *found;
    int failure = getaddrinfo(host, NULL, &hints, &found);
    if (failure)
        return cs_fail(error, CS_E_INVALID, "no IPv4 address is known for \"%.100s\": %s", host,
                       gai_strerror(failure));
    memcpy(address, found->ai_addr, sizeof *address);
    freeaddrinfo(found);
    return CS_OK;
}

int cs_address_parse(const char *text, cs_address *address, cs_error *error) {
    char host[256] = "127.0.0.1";
    const char *colon = strrchr(text, ':');
    uint64_t port;
    if (strchr(text, '@')) /* not quoted, as it may hold a password */
        return cs_fail(error, CS_E_INVALID, "it takes HOST:PORT, with no user or password");
    if (colon == text || !cs_parse_id(colon ? colon + 1 : text, &port) || port > UINT16_MAX)
        return cs_fail(error, CS_E_INVALID,
                       "\"%.100s\" is not HOST:PORT with a port from 0 to 65535", text);
    if (colon)
        snprintf(host, sizeof host, "%.*s", (int)(colon - text), text);
    if (strchr(host, ':'))
        return cs_fail(error, CS_E_INVALID, "\"%.100s\" is not an IPv4 HOST:PORT", text);
    if (look_up(host, address, error))
        return CS_E_INVALID;
    address->sin_port = htons((uint16_t)port);
    return CS_OK;
}

cs_address_text cs_address_format(const cs_address *address) {
    char host[INET_ADDRSTRLEN] = "";
    cs_address_text result;
    inet_ntop(AF_INET, &address->sin_addr, host, sizeof host);
    snprintf(result.text, sizeof result.text, "%s:%u", host, ntohs(address->sin_port));
    return result;
}

bool cs_address_is_loopback(const cs_address *address) {
    return ntohl(address->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
}

static bool bind_socket(int fd, cs_address *address, int type) {
    /* A restart must not wait for old connections. On UDP this would let two daemons share. */
    int reuse = type == SOCK_STREAM;
    socklen_t size = sizeof *address;
    return setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &reuse, sizeof reuse) == 0 &&
           bind(fd, (struct sockaddr *)address, size) == 0 &&
           (type != SOCK_STREAM || listen(fd, SOMAXCONN) == 0) &&
           getsockname(fd, (struct sockaddr *)address, &size) == 0;
}

int cs_address_bind(cs_address *address, int type, cs_error *error) {
    int fd = socket(AF_INET, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd >= 0 && bind_socket(fd, address, type))
        return fd;
    const char *cause = strerror(errno);
    if (fd >= 0)
        close(fd);
    return cs_fail(error, CS_E_NETWORK, "cannot listen on %s: %s", cs_address_format(address).text,
                   cause);
}
