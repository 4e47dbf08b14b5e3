/* Short forms of the public calls, which fail the test if the call fails. */
#ifndef TESTS_CLIENT_CALLS_H
#define TESTS_CLIENT_CALLS_H

#include "camsync.h"
#include "tests/support/check.h"

#define ok(call) require((call) == CAMSYNC_OK)
#define BLEND(...) (&(camsync_blend){.size = sizeof(camsync_blend), __VA_ARGS__})

static inline double current(camsync_client *client, const char *camera, int32_t param) {
    double value[3];
    ok(camsync_get_current(client, camera, param, value));
    return value[0];
}

static inline camsync_status status_of(camsync_client *client) {
    camsync_status status = {.size = sizeof status};
    ok(camsync_get_status(client, &status));
    return status;
}

/* Takes every event, and gives the last of that type, or one of type 0. */
static inline camsync_event last_event(camsync_client *client, int32_t type) {
    camsync_event event = {.size = sizeof event}, last = {0};
    while (camsync_poll(client, &event) == 1)
        if (event.type == type)
            last = event;
    return last;
}

#endif
