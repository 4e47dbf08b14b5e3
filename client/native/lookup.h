/* Looking up the IPv4 addresses of host names, at once or in the background.
 *
 * No system has a portable way to look a name up without blocking, so a background look-up has a
 * thread of its own, which ends with it. That is the only thread that the library ever starts.
 */
#ifndef CS_LOOKUP_H
#define CS_LOOKUP_H

#include <stdbool.h>
#include <stdint.h>

enum { CS_HOSTS_MAX = 8, CS_HOST_SIZE = 256, CS_HOST_ADDRESSES_MAX = 8 };

typedef struct cs_hosts {
    uint32_t count;
    struct cs_named_host {
        char name[CS_HOST_SIZE];
        uint16_t port;
        uint32_t address_count;
        uint32_t addresses[CS_HOST_ADDRESSES_MAX]; /* in network order */
    } at[CS_HOSTS_MAX];
} cs_hosts;

/* Blocks. A host that is not found keeps the addresses that it had. */
void cs_hosts_look_up(cs_hosts *hosts);

typedef struct cs_lookup cs_lookup;

/* NULL if it cannot be started. */
cs_lookup *cs_lookup_start(const cs_hosts *hosts);
/* NULL until it is done. */
const cs_hosts *cs_lookup_result(cs_lookup *lookup);
/* Does not wait for it. */
void cs_lookup_release(cs_lookup *lookup);

#endif
