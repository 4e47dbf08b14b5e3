/* --max-rate for posted changes. A writer is an address together with its token's name. */
#ifndef CS_THROTTLE_H
#define CS_THROTTLE_H

#include "server/rate.h"

enum { CS_THROTTLE_WRITERS = 256 };

/* Zeroed but for `per_second`, it is ready. A new writer replaces the one that has rested longest.
 */
typedef struct cs_throttle {
    uint32_t per_second;
    struct cs_throttled {
        uint32_t address;
        char name[CS_NAME_SIZE];
        cs_rate rate;
    } writers[CS_THROTTLE_WRITERS];
} cs_throttle;

/* Books the writer's next change, and gives how long it must wait. Fails if that is too long. */
int cs_throttle_book(cs_throttle *throttle, uint32_t address, const char *name, int64_t now_us,
                     int64_t *wait_us, cs_error *error);

#endif
