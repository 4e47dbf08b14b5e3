/* --max-rate for a writer that has no session: OSC, or a client of the HTTP API.
 *
 * Each change uses up 1/rate of a second, and up to a second that went unused may be spent at once.
 */
#ifndef CS_RATE_H
#define CS_RATE_H

#include "proto/message.h"

typedef struct cs_rate {
    uint32_t per_second;
    int64_t used_until_us; /* on a monotonic clock; 0 for a writer that has sent nothing */
} cs_rate;

/* How long the next change must wait. */
static inline int64_t cs_rate_wait_us(const cs_rate *rate, int64_t now_us) {
    return cs_later(rate->used_until_us + CS_SECOND / rate->per_second - now_us, 0);
}

static inline void cs_rate_charge(cs_rate *rate, int64_t now_us) {
    rate->used_until_us =
        cs_later(rate->used_until_us, now_us - CS_SECOND) + CS_SECOND / rate->per_second;
}

#endif
