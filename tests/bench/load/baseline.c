/* bench_baseline floor|stream: a server that passes what it is sent on to every viewer. */
#include "tests/bench/load/stream.h"

enum { FLOOR_VIEWERS = 4096, STREAM_VIEWERS = 256 };

static void announce(int fd) {
    printf("listening on 127.0.0.1:%d\n", bench_port(fd));
    fflush(stdout);
}

/* No order, acknowledgement, seal or log. A datagram of one byte is a viewer's hello. */
static _Noreturn void serve_floor(void) {
    static struct sockaddr_in viewers[FLOOR_VIEWERS];
    int fd = bench_socket(0);
    announce(fd);
    for (int count = 0;;) {
        char datagram[256];
        socklen_t length = sizeof *viewers;
        ssize_t size =
            recvfrom(fd, datagram, sizeof datagram, 0, (struct sockaddr *)&viewers[count], &length);
        int first = size == 1 ? count++ : 0;
        REQUIRE(size > 0 && count < FLOOR_VIEWERS);
        for (int i = first; i < count; i++)
            sendto(fd, datagram, (size_t)size, 0, (struct sockaddr *)&viewers[i], length);
    }
}

static _Noreturn void serve_stream(void) {
    REQUIRE(enet_initialize() == 0);
    ENetHost *host = stream_listen(STREAM_VIEWERS);
    announce(host->socket);
    for (ENetEvent event;;) {
        if (enet_host_service(host, &event, 50) <= 0)
            continue;
        stream_unthrottle(event.peer);
        if (event.type == ENET_EVENT_TYPE_RECEIVE)
            enet_host_broadcast(host, 0, event.packet);
    }
}

int main(int count, char **arguments) {
    REQUIRE(count == 2);
    if (strcmp(arguments[1], "floor") == 0)
        serve_floor();
    REQUIRE(strcmp(arguments[1], "stream") == 0);
    serve_stream();
}
