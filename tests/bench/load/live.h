/* Live libcamsync clients of a daemon on loopback, whose key is in the variable BENCH_KEY. */
#ifndef BENCH_LIVE_H
#define BENCH_LIVE_H

#include "camsync.h"
#include "tests/bench/load/bench.h"

static inline camsync_client *live_open(int port, const char *room, int32_t role, uint32_t flags) {
    char server[32], token[CAMSYNC_TOKEN_SIZE];
    camsync_client *client;
    snprintf(server, sizeof server, "127.0.0.1:%d", port);
    camsync_grant grant = {.size = sizeof grant, .role = role, .room = room};
    REQUIRE(camsync_make_token(getenv("BENCH_KEY"), &grant, token) == 0);
    camsync_config config = {
        .size = sizeof config, .flags = flags, .server = server, .room = room, .token = token};
    REQUIRE(camsync_open(&config, &client) == 0);
    return client;
}

static inline camsync_status live_status(camsync_client *client) {
    camsync_status status = {.size = sizeof status};
    REQUIRE(camsync_get_status(client, &status) == 0);
    return status;
}

/* Returns once the daemon has stored all that the client has committed. */
static inline void live_settle(camsync_client *client) {
    for (double deadline = bench_now() + 30; live_status(client).unsent;) {
        REQUIRE(bench_now() < deadline);
        camsync_wait(client, 0.01);
        camsync_update(client, 0);
    }
}

#endif
