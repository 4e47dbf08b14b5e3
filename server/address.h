/* IPv4 addresses to listen on. */
#ifndef CS_ADDRESS_H
#define CS_ADDRESS_H

#include "proto/text.h"

#include <netinet/in.h>

/* Zeroed, it is no address. */
typedef struct sockaddr_in cs_address;

typedef struct cs_address_text {
    char text[INET_ADDRSTRLEN + 6];
} cs_address_text;

/* "HOST:PORT", or "PORT" for loopback. Looking up a host's name blocks. */
int cs_address_parse(const char *text, cs_address *address, cs_error *error);
cs_address_text cs_address_format(const cs_address *address);
bool cs_address_is_loopback(const cs_address *address);

static inline bool cs_address_given(const cs_address *address) {
    return address->sin_family == AF_INET;
}

/* Binds a non-blocking socket of `type`, listening if it is a stream, and fills in a port of 0.
 * Returns the descriptor, or an error. */
int cs_address_bind(cs_address *address, int type, cs_error *error);

#endif
