/* Viewers of the streaming relay in baseline.c, in one room. Each change is a tick, and carries
 * every camera. The first viewer is also the writer. */
#include "tests/bench/load/crowd.h"
#include "tests/bench/load/stream.h"

#include <pthread.h>
#include <sys/epoll.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ENetHost **hosts;
static transform *cameras;
static double next_round;

static void prepare(void) {
    REQUIRE(crowd.rooms == 1 && enet_initialize() == 0);
    hosts = bench_array((size_t)crowd.viewers, sizeof(ENetHost *));
    cameras = bench_array((size_t)crowd.cameras, sizeof *cameras);
}

static void join(void) {
    pthread_mutex_lock(&lock);
    for (int i = 0; i < crowd.viewers; i++) {
        hosts[i] = stream_connect(crowd.port);
        crowd_watch(i, hosts[i]->socket, EPOLLIN);
    }
    pthread_mutex_unlock(&lock);
}

static void write_change(int room, int change) {
    pthread_mutex_lock(&lock);
    stream_send(hosts[room], (uint16_t)change, cameras, crowd.cameras);
    pthread_mutex_unlock(&lock);
}

static void ready(int viewer, uint32_t events) {
    transform camera;
    (void)events;
    pthread_mutex_lock(&lock);
    for (ENetEvent event; hosts[viewer] && enet_host_service(hosts[viewer], &event, 0) > 0;) {
        REQUIRE(event.type != ENET_EVENT_TYPE_DISCONNECT);
        stream_unthrottle(event.peer);
        if (event.type == ENET_EVENT_TYPE_CONNECT)
            crowd_in_step();
        else
            crowd_applied(viewer, stream_unpack(event.packet, &camera));
    }
    pthread_mutex_unlock(&lock);
}

static bool tick(double now) {
    if (now < next_round)
        return false;
    next_round = now + 1.0 / STREAM_RATE;
    for (int i = 0; i < crowd.viewers; i++)
        ready(i, 0);
    return false;
}

const contender crowd_stream = {"stream", prepare, join, write_change, ready, tick};
