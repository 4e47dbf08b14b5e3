/* A queue of datagrams or messages, each with a number that means something to its user. */
#ifndef CS_PACKETS_H
#define CS_PACKETS_H

#include "proto/bytes.h"

/* Zeroed, it is empty. */
typedef struct cs_packets {
    cs_buffer queue;
    size_t taken;
    cs_buffer current; /* the one last taken */
} cs_packets;

void cs_packets_free(cs_packets *packets);
void cs_packets_clear(cs_packets *packets);
/* False, and nothing is added, when memory runs out or 32 MB are waiting. */
bool cs_packets_add(cs_packets *packets, uint64_t number, cs_bytes bytes);
/* `bytes` lasts until the next is taken. */
bool cs_packets_take(cs_packets *packets, uint64_t *number, cs_bytes *bytes);

static inline size_t cs_packets_size(const cs_packets *packets) {
    return packets->queue.size - packets->taken;
}

#endif
