#include "client/api/sized.h"
#include "client/native/platform.h"
#include "proto/record.h"
#include "proto/thread_error.h"
#include "proto/token.h"

#include <sodium.h>
#include <string.h>

static const double DEFAULT_TTL = 12 * 3600;

int32_t camsync_make_key(char *key) {
    if (!key)
        return cs_fail(cs_thread_error(), CS_E_INVALID, "there is nowhere to put the key");
    return cs_key_generate(key, cs_thread_error());
}

static int read_grant(const camsync_grant *given, cs_grant *grant, cs_error *error) {
    int64_t ttl_us;
    bool everywhere = given->flags & CAMSYNC_GRANT_ALL_ROOMS;
    *grant = (cs_grant){.role = (cs_role)given->role, .feed = given->flags & CAMSYNC_GRANT_FEED};
    if (given->role < 0 || given->role >= CS_ROLE_COUNT)
        return cs_fail(error, CS_E_INVALID, "there is no role number %d", (int)given->role);
    if (everywhere && given->room)
        return cs_fail(error, CS_E_INVALID, "a token is for one room or for all, not both");
    if ((!everywhere && cs_name_set(grant->room, given->room, "room", error)) ||
        (given->name && *given->name && cs_name_set(grant->name, given->name, "bearer's", error)) ||
        cs_time_from_seconds(given->ttl != 0 ? given->ttl : DEFAULT_TTL, CS_TIME_MAX, "ttl",
                             &ttl_us, error) ||
        cs_time_from_seconds(given->min_delay, CS_DELAY_MAX, "the minimum delay",
                             &grant->min_delay_us, error))
        return CS_E_INVALID;
    grant->expires_unix_us = cs_unix_us() + ttl_us;
    return CS_OK;
}

int32_t camsync_make_token(const char *keys, const camsync_grant *grant, char *token) {
    cs_error *error = cs_thread_error();
    camsync_grant given;
    cs_grant checked;
    cs_keys parsed;
    if (!keys || !token)
        return cs_fail(error, CS_E_INVALID, "an argument is NULL");
    if (CS_SIZED_READ(camsync_grant, &given, grant, error) || read_grant(&given, &checked, error))
        return CS_E_INVALID;
    int result = cs_keys_parse((cs_bytes){(const uint8_t *)keys, strlen(keys)}, &parsed, error);
    if (!result)
        result = cs_token_make(&parsed, &checked, token, error);
    sodium_memzero(&parsed, sizeof parsed);
    return result;
}
