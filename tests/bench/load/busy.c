/* bench_busy PORT consoles|stalled COUNT: keeps the room "busy" of a daemon busy, until killed.
 * It prints a line once the load is on.
 *
 * consoles: COUNT clients that list their peers, of which one leaves and joins again 5 times a
 * second. stalled: COUNT clients, 100 a second, that stop reading once their snapshot begins. */
#include "tests/bench/load/live.h"

#include <string.h>

static int port;

static camsync_client *open_client(uint32_t flags) {
    return live_open(port, "busy", CAMSYNC_ROLE_VIEWER, flags);
}

static _Noreturn void run_consoles(int count) {
    camsync_client **clients = bench_array((size_t)count, sizeof(camsync_client *));
    int opened = 0, turn = 0;
    for (double next_join = 0;; bench_sleep_until(bench_now() + 0.02)) {
        for (int i = 0; i < 50 && opened < count; i++)
            clients[opened++] = open_client(CAMSYNC_OPEN_PEERS);
        int live = 0;
        for (int i = 0; i < opened; i++) {
            camsync_update(clients[i], 0.02);
            live += live_status(clients[i]).state == CAMSYNC_STATE_LIVE;
        }
        if (!next_join && live == count) {
            puts("{}");
            next_join = bench_now();
        }
        if (next_join && bench_now() >= next_join) {
            camsync_close(clients[turn]);
            clients[turn] = open_client(CAMSYNC_OPEN_PEERS);
            turn = (turn + 1) % count;
            next_join = bench_now() + 0.2;
        }
    }
}

static _Noreturn void run_stalled(int count) {
    enum { HANDSHAKE_BYTES = 2000 };
    puts("{}");
    for (int i = 0;; i++, bench_sleep_until(bench_now() + 0.01)) {
        camsync_client *client = i < count ? open_client(0) : NULL;
        for (int tries = 0;
             client && tries < 20 && live_status(client).bytes_received < HANDSHAKE_BYTES;
             tries++) {
            camsync_wait(client, 0.005);
            camsync_update(client, 0);
        }
    }
}

int main(int count, char **arguments) {
    REQUIRE(count == 4);
    setvbuf(stdout, NULL, _IOLBF, 0);
    port = bench_integer(arguments[1]);
    int clients = bench_integer(arguments[3]);
    REQUIRE(clients > 0);
    if (strcmp(arguments[2], "consoles") == 0)
        run_consoles(clients);
    run_stalled(clients);
}
