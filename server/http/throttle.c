#include "server/http/throttle.h"

#include <string.h>

static const int64_t WAIT_MAX_US = 5 * CS_SECOND;

static cs_rate *rate_of(cs_throttle *throttle, uint32_t address, const char *name) {
    struct cs_throttled *idlest = throttle->writers;
    for (struct cs_throttled *each = idlest; each < throttle->writers + CS_THROTTLE_WRITERS;
         each++) {
        if (each->rate.per_second && each->address == address && strcmp(each->name, name) == 0)
            return &each->rate;
        if (each->rate.used_until_us < idlest->rate.used_until_us)
            idlest = each;
    }
    *idlest =
        (struct cs_throttled){.address = address, .rate = {.per_second = throttle->per_second}};
    cs_name_copy(idlest->name, name);
    return &idlest->rate;
}

int cs_throttle_book(cs_throttle *throttle, uint32_t address, const char *name, int64_t now_us,
                     int64_t *wait_us, cs_error *error) {
    cs_rate *rate = rate_of(throttle, address, name);
    if (cs_rate_wait_us(rate, now_us) > WAIT_MAX_US)
        return cs_fail(error, CS_E_LIMIT, "too many changes at once: --max-rate allows %u a second",
                       throttle->per_second);
    *wait_us = cs_rate_wait_us(rate, now_us);
    cs_rate_charge(rate, now_us);
    return CS_OK;
}
