/* The streaming baseline: each camera's transform, 20 times a second, unreliably over ENet. */
#ifndef BENCH_STREAM_H
#define BENCH_STREAM_H

#include "tests/bench/load/bench.h"

#include <enet/enet.h>
#include <stdbool.h>
#include <string.h>

enum { STREAM_RATE = 20, STREAM_KEPT = 16 };

typedef struct transform {
    float position[3], rotation[4], fov;
} transform;
_Static_assert(sizeof(transform) == 32, "32 bytes a camera");

/* On a free port of loopback. */
static inline ENetHost *stream_listen(size_t peers) {
    ENetHost *host = enet_host_create(&(ENetAddress){htonl(INADDR_LOOPBACK), 0}, peers, 1, 0, 0);
    REQUIRE(host);
    return host;
}

static inline ENetHost *stream_connect(int port) {
    ENetHost *host = stream_listen(1);
    /* ENet's own seed repeats within a second. */
    host->randomSeed = (enet_uint32)bench_port(host->socket);
    REQUIRE(
        enet_host_connect(host, &(ENetAddress){htonl(INADDR_LOOPBACK), (enet_uint16)port}, 1, 0));
    return host;
}

/* Otherwise ENet drops unreliable packets by itself whenever a round trip is slow. */
static inline void stream_unthrottle(ENetPeer *peer) {
    peer->packetThrottleDeceleration = 0;
}

/* A packet is the tick's number in two bytes, then the transforms. */
static inline void stream_send(ENetHost *host, uint16_t tick, const transform *cameras, int count) {
    ENetPacket *packet = enet_packet_create(NULL, sizeof tick + count * sizeof *cameras, 0);
    REQUIRE(packet);
    memcpy(packet->data, &tick, sizeof tick);
    memcpy(packet->data + sizeof tick, cameras, count * sizeof *cameras);
    enet_host_broadcast(host, 0, packet);
    enet_host_flush(host);
}

/* Reads the first camera, destroys the packet and returns its tick. */
static inline int stream_unpack(ENetPacket *packet, transform *camera) {
    uint16_t tick;
    REQUIRE(packet->dataLength >= sizeof tick + sizeof *camera);
    memcpy(&tick, packet->data, sizeof tick);
    memcpy(camera, packet->data + sizeof tick, sizeof *camera);
    enet_packet_destroy(packet);
    return tick;
}

/* A viewer's interpolation buffer. Zeroed, it is empty. */
typedef struct stream_buffer {
    int count, ticks[STREAM_KEPT];
    transform cameras[STREAM_KEPT];
} stream_buffer;

/* Services a host, and keeps what it has received. */
void stream_receive(ENetHost *host, stream_buffer *buffer);
/* The camera at a time in ticks: between the two around it, or else the nearest. */
transform stream_sample(const stream_buffer *buffer, double tick);

#endif
