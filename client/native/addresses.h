/* Where a daemon may be found: a list of hosts, each with any number of addresses.
 *
 * A client keeps to one address for as long as it works, and tries the next when it does not. While
 * it is trying, names are looked up again in the background, so it follows a daemon that has moved.
 */
#ifndef CS_ADDRESSES_H
#define CS_ADDRESSES_H

#include "client/native/lookup.h"
#include "proto/error.h"

typedef struct cs_addresses {
    char text[CS_HOSTS_MAX * (CS_HOST_SIZE + 8)];
    cs_hosts hosts;
    bool has_names; /* and not only numbers */
    uint32_t turn;
    cs_lookup *lookup;
    int64_t looked_up_us;
} cs_addresses;

/* `text` is "HOST:PORT" or "HOST", or several with commas between. It blocks to look names up, and
 * fails if none is found. `addresses` starts zeroed. */
int cs_addresses_open(cs_addresses *addresses, const char *text, cs_error *error);
void cs_addresses_close(cs_addresses *addresses);
/* The address to try now. `address` is in network order. */
void cs_addresses_pick(cs_addresses *addresses, uint32_t *address, uint16_t *port);
/* An attempt that was made at that turn has failed. */
void cs_addresses_failed(cs_addresses *addresses, uint32_t turn);

#endif
