#include "tests/bench/load/badlink.h"

#include "tests/bench/load/bench.h"

enum { IN_FLIGHT_MAX = 256, TO_SERVER = 0, TO_CLIENT = 1 };

typedef struct datagram {
    double due;
    int way;
    size_t size;
    char bytes[1500];
} datagram;

struct badlink {
    int sockets[2]; /* by the way that a datagram leaves */
    struct sockaddr_in ends[2];
    double delay, loss;
    unsigned short random[3];
    unsigned first, end;
    datagram flying[IN_FLIGHT_MAX];
};

badlink *badlink_open(int server_port, double delay, double loss, unsigned seed) {
    badlink *link = bench_array(1, sizeof *link);
    *link = (badlink){.sockets = {bench_socket(0), bench_socket(0)},
                      .ends = {bench_loopback(server_port)},
                      .delay = delay,
                      .loss = loss,
                      .random = {(unsigned short)seed, (unsigned short)(seed * 40503), 1}};
    return link;
}

int badlink_port(const badlink *link) {
    return bench_port(link->sockets[TO_CLIENT]);
}

static void take_in(badlink *link, int way) {
    for (;;) {
        datagram *next = &link->flying[link->end % IN_FLIGHT_MAX];
        socklen_t length = sizeof *link->ends;
        ssize_t size = recvfrom(link->sockets[!way], next->bytes, sizeof next->bytes, MSG_DONTWAIT,
                                (struct sockaddr *)&link->ends[!way], &length);
        if (size < 0)
            return;
        next->due = bench_now() + link->delay;
        next->way = way;
        next->size = (size_t)size;
        link->end += erand48(link->random) >= link->loss;
        REQUIRE(link->end - link->first < IN_FLIGHT_MAX);
    }
}

void badlink_pump(badlink *link) {
    take_in(link, TO_SERVER);
    take_in(link, TO_CLIENT);
    for (; link->first != link->end; link->first++) {
        const datagram *oldest = &link->flying[link->first % IN_FLIGHT_MAX];
        if (oldest->due > bench_now())
            return;
        sendto(link->sockets[oldest->way], oldest->bytes, oldest->size, 0,
               (struct sockaddr *)&link->ends[oldest->way], sizeof *link->ends);
    }
}
