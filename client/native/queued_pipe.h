/* The half of a pipe that has no socket: what arrives is queued by whoever has it, and then polled.
 * A pipe's context starts with one of these. */
#ifndef CS_QUEUED_PIPE_H
#define CS_QUEUED_PIPE_H

#include "client/net/packets.h"
#include "client/net/pipe.h"

/* Zeroed, it is empty. */
typedef struct cs_queued_pipe {
    cs_packets inbox;
    bool connected, closed; /* events that are due: one before the inbox, and one after */
    int64_t arrived_us;
    uint64_t sent, received; /* bytes */
} cs_queued_pipe;

/* Leaves connect, disconnect, send, flush and destroy to the caller. */
cs_pipe cs_queued_pipe_on(cs_queued_pipe *queued);
/* Forgets the last connection, and with `connected` begins the next. */
void cs_queued_pipe_restart(cs_queued_pipe *queued, bool connected);
void cs_queued_pipe_add(cs_queued_pipe *queued, int lane, cs_bytes message);

/* A pipe's `now_us` and `random` on this system. libsodium must have been started. */
int64_t cs_native_now_us(void *context);
void cs_native_random(void *context, void *bytes, size_t size);
int cs_native_start(cs_error *error);

#endif
