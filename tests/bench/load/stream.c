#include "tests/bench/load/stream.h"

#include <math.h>

void stream_receive(ENetHost *host, stream_buffer *buffer) {
    for (ENetEvent event; enet_host_service(host, &event, 0) > 0;) {
        REQUIRE(event.type != ENET_EVENT_TYPE_DISCONNECT);
        stream_unthrottle(event.peer);
        if (event.type == ENET_EVENT_TYPE_RECEIVE) {
            int slot = buffer->count++ % STREAM_KEPT;
            buffer->ticks[slot] = stream_unpack(event.packet, &buffer->cameras[slot]);
        }
    }
}

/* Rotations 50 ms apart are so close that a normalised mix is as good as a slerp. */
static transform between(transform from, transform to, float share) {
    float dot = 0, length = 0;
    for (int i = 0; i < 4; i++)
        dot += from.rotation[i] * to.rotation[i];
    for (int i = 0; i < 4; i++) {
        from.rotation[i] += (copysignf(1, dot) * to.rotation[i] - from.rotation[i]) * share;
        length = hypotf(length, from.rotation[i]);
    }
    for (int i = 0; i < 4; i++)
        from.rotation[i] /= length;
    for (int i = 0; i < 3; i++)
        from.position[i] += (to.position[i] - from.position[i]) * share;
    from.fov += (to.fov - from.fov) * share;
    return from;
}

transform stream_sample(const stream_buffer *buffer, double tick) {
    REQUIRE(buffer->count > 0);
    int after = (buffer->count - 1) % STREAM_KEPT;
    if (tick >= buffer->ticks[after])
        return buffer->cameras[after];
    for (int i = buffer->count - 2; i >= 0 && i >= buffer->count - STREAM_KEPT; i--) {
        int before = i % STREAM_KEPT, span = buffer->ticks[after] - buffer->ticks[before];
        if (buffer->ticks[before] <= tick)
            return between(buffer->cameras[before], buffer->cameras[after],
                           (float)((tick - buffer->ticks[before]) / span));
        after = before;
    }
    return buffer->cameras[after];
}
