#include "client/native/queued_pipe.h"

#include "client/native/platform.h"

#include <sodium.h>

int64_t cs_native_now_us(void *context) {
    (void)context;
    return cs_monotonic_us();
}

void cs_native_random(void *context, void *bytes, size_t size) {
    (void)context;
    randombytes_buf(bytes, size);
}

int cs_native_start(cs_error *error) {
    return sodium_init() < 0 ? cs_fail(error, CS_E_NETWORK, "libsodium cannot start") : CS_OK;
}

void cs_queued_pipe_restart(cs_queued_pipe *queued, bool connected) {
    cs_packets_clear(&queued->inbox);
    queued->connected = connected;
    queued->closed = false;
}

/* Each message is numbered with its lane and the time at which it came. */
void cs_queued_pipe_add(cs_queued_pipe *queued, int lane, cs_bytes message) {
    uint64_t number = (uint64_t)cs_monotonic_us() * 2 + (uint64_t)lane;
    if (!queued->closed && !cs_packets_add(&queued->inbox, number, message))
        queued->closed = lane == CS_LANE_RELIABLE;
}

static bool poll_queue(void *context, cs_pipe_event *event) {
    cs_queued_pipe *queued = context;
    uint64_t number;
    *event = (cs_pipe_event){.type = queued->connected ? CS_PIPE_CONNECTED : CS_PIPE_CLOSED};
    if (queued->connected) {
        queued->connected = false;
        return true;
    }
    if (!cs_packets_take(&queued->inbox, &number, &event->message))
        return queued->closed;
    event->type = CS_PIPE_MESSAGE;
    event->lane = (int)(number % 2);
    queued->arrived_us = (int64_t)(number / 2);
    return true;
}

static int64_t arrived_us(void *context) {
    return ((const cs_queued_pipe *)context)->arrived_us;
}

static void count_bytes(void *context, uint64_t *sent, uint64_t *received) {
    const cs_queued_pipe *queued = context;
    *sent = queued->sent;
    *received = queued->received;
}

cs_pipe cs_queued_pipe_on(cs_queued_pipe *queued) {
    return (cs_pipe){.context = queued,
                     .now_us = cs_native_now_us,
                     .random = cs_native_random,
                     .poll = poll_queue,
                     .arrived_us = arrived_us,
                     .count_bytes = count_bytes};
}
