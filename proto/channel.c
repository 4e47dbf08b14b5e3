#include "proto/channel.h"

/* The reliable lane is in order, so its counter is not sent. */
enum { COUNTER_SIZE = 2, COUNTER_SPAN = 1 << 16 };

bool cs_channel_wrap(cs_channel *channel, int lane, const cs_message *message, cs_buffer *plain,
                     cs_buffer *wire) {
    uint64_t counter = channel->sent[lane] + 1;
    cs_buffer_clear(wire);
    if (lane == CS_LANE_FAST)
        cs_write_fixed(wire, counter, COUNTER_SIZE);
    if (channel->sealed) {
        cs_buffer_clear(plain);
        cs_message_encode(message, plain);
        uint8_t *space = cs_write_space(wire, plain->size + CS_SEAL_SIZE);
        if (!space || plain->failed)
            return false;
        cs_seal(channel->send_key, lane, counter, cs_written(plain), space);
    } else {
        cs_message_encode(message, wire);
    }
    channel->sent[lane] += !wire->failed;
    return !wire->failed;
}

static bool is_missing(const cs_channel *channel, uint64_t counter) {
    return channel->missing[counter % CS_CHANNEL_MEMORY / 64] >> counter % 64 & 1;
}

static void set_missing(cs_channel *channel, uint64_t counter, bool missing) {
    if (is_missing(channel, counter) == missing)
        return;
    channel->missing[counter % CS_CHANNEL_MEMORY / 64] ^= (uint64_t)1 << counter % 64;
    channel->missing_count += missing ? 1 : UINT32_MAX;
}

/* The counter with these low bits that has not been seen yet, or 0. */
static uint64_t fresh_counter(const cs_channel *channel, uint64_t low_bits) {
    uint64_t highest = channel->received[CS_LANE_FAST];
    uint64_t behind = (highest - low_bits) % COUNTER_SPAN;
    if (behind > COUNTER_SPAN / 2)
        return highest + COUNTER_SPAN - behind;
    bool awaited =
        behind < CS_CHANNEL_MEMORY && behind < highest && is_missing(channel, highest - behind);
    return awaited ? highest - behind : 0;
}

static void note_received(cs_channel *channel, int lane, uint64_t counter) {
    uint64_t *highest = &channel->received[lane];
    if (lane == CS_LANE_FAST) {
        for (uint64_t gap = 1; *highest + gap < counter && gap < CS_CHANNEL_MEMORY; gap++)
            set_missing(channel, counter - gap, true);
        set_missing(channel, counter, false);
    }
    if (counter > *highest)
        *highest = counter;
}

bool cs_channel_unwrap(cs_channel *channel, int lane, cs_bytes wire, cs_buffer *plain,
                       cs_message *message) {
    uint64_t counter = channel->received[lane] + 1;
    if (lane == CS_LANE_FAST) {
        cs_reader reader = cs_reader_on(wire);
        counter = fresh_counter(channel, cs_read_fixed(&reader, COUNTER_SIZE));
        if (reader.failed || !counter)
            return false;
        wire = (cs_bytes){reader.at, wire.size - COUNTER_SIZE};
    }
    if (channel->sealed) {
        cs_buffer_clear(plain);
        if (wire.size <= CS_SEAL_SIZE || !cs_write_space(plain, wire.size - CS_SEAL_SIZE) ||
            !cs_unseal(channel->receive_key, lane, counter, wire, plain->data))
            return false;
        wire = cs_written(plain);
    }
    note_received(channel, lane, counter);
    return cs_message_decode(wire, message);
}

double cs_channel_loss(const cs_channel *channel) {
    uint64_t span = channel->received[CS_LANE_FAST];
    span = span < CS_CHANNEL_MEMORY ? span : CS_CHANNEL_MEMORY;
    return span ? (double)channel->missing_count / (double)span : 0;
}
