/* One end of a connection after the handshake: it numbers messages, seals them if there is a key,
 * turns away repeats, and learns from the gaps whether the link loses datagrams. */
#ifndef CS_CHANNEL_H
#define CS_CHANNEL_H

#include "proto/message.h"
#include "proto/seal.h"

enum { CS_CHANNEL_MEMORY = 256 /* datagrams */ };

/* Zeroed, it is a new channel with no keys. */
typedef struct cs_channel {
    bool sealed;
    uint8_t send_key[CS_KEY_SIZE], receive_key[CS_KEY_SIZE];
    uint64_t sent[2], received[2];            /* the highest counter, by lane; the first is 1 */
    uint64_t missing[CS_CHANNEL_MEMORY / 64]; /* fast lane, by counter modulo the memory */
    uint32_t missing_count;
} cs_channel;

/* Encodes a message for the wire into `wire`, by way of `plain`. False when out of memory. */
bool cs_channel_wrap(cs_channel *channel, int lane, const cs_message *message, cs_buffer *plain,
                     cs_buffer *wire);

/* False for what is forged, repeated or malformed. `message` may point into either buffer. */
bool cs_channel_unwrap(cs_channel *channel, int lane, cs_bytes wire, cs_buffer *plain,
                       cs_message *message);

/* The share of the other end's recent datagrams that never came. */
double cs_channel_loss(const cs_channel *channel);

#endif
