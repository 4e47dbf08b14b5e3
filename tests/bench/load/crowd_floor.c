/* Viewers of the bare `sendto` loop in baseline.c, in one room. */
#include "tests/bench/load/crowd.h"

#include <sys/epoll.h>

enum { CHANGE_INTS = 14 /* about the bytes of camsync's sealed datagram */ };

static int writer, *sockets;

static void prepare(void) {
    REQUIRE(crowd.rooms == 1);
    writer = bench_socket(crowd.port);
    sockets = bench_array((size_t)crowd.viewers, sizeof *sockets);
}

/* One at a time, because nothing sends a lost hello again. */
static void join(void) {
    for (int i = 0; i < crowd.viewers; i++) {
        char hello = 0;
        sockets[i] = bench_socket(crowd.port);
        REQUIRE(send(sockets[i], &hello, 1, 0) == 1 && recv(sockets[i], &hello, 1, 0) == 1);
        crowd_watch(i, sockets[i], EPOLLIN);
        crowd_in_step();
    }
}

static void write_change(int room, int change) {
    int datagram[CHANGE_INTS] = {change, room};
    REQUIRE(send(writer, datagram, sizeof datagram, 0) > 0);
}

static void ready(int viewer, uint32_t events) {
    int datagram[CHANGE_INTS];
    (void)events;
    if (recv(sockets[viewer], datagram, sizeof datagram, MSG_DONTWAIT) > 0)
        crowd_applied(viewer, datagram[0]);
}

const contender crowd_floor = {"floor", prepare, join, write_change, ready, NULL};
