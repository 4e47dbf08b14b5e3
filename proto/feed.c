/* The codec of packets and entries; docs/feed.md has the layout. */
#include "proto/feed.h"

#include "proto/record.h"

#include <math.h>

/* A sample's first byte. */
enum {
    WARPS = 3,
    IS_GONE = 4,
    HAS_TIME = 8,
    HAS_MASK = 16,
    HAS_HEIGHT = 32,
    HAS_ROLL = 64,
    HAS_ORIENTATION = 128
};
enum { ALL_BONES = (1 << CS_BONE_COUNT) - 1, TURN_STEPS = 1 << 16, UNIT_STEPS = INT16_MAX };
#define LENGTH_MAX_MM INT64_C(1000000000000)

void cs_feed_entry_write(cs_buffer *body, const cs_feed_entry *entry) {
    cs_write_varint(body, (uint64_t)entry->room_us);
    cs_write_varint(body, entry->run);
    cs_write_blob(body, entry->packet);
}

bool cs_feed_entry_read(cs_reader *body, cs_feed_entry *entry) {
    if (!cs_read_more(body))
        return false;
    uint64_t room_us = cs_read_varint(body);
    entry->run = cs_read_varint(body);
    entry->packet = cs_read_blob(body);
    body->failed |= room_us > (uint64_t)CS_TIME_MAX || entry->packet.size > CS_FEED_PACKET_MAX;
    entry->room_us = body->failed ? 0 : (int64_t)room_us;
    return !body->failed;
}

static bool is_length(double metres) {
    return fabs(metres) * 1000 <= (double)LENGTH_MAX_MM;
}

static double norm(const double q[4]) {
    return sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
}

bool cs_feed_sample_valid(const cs_feed_sample *sample) {
    if (sample->time_us < -CS_TIME_MAX || sample->time_us > CS_TIME_MAX)
        return false;
    if (sample->flags & CS_FEED_GONE)
        return true;
    bool valid = sample->bone_mask && sample->bone_mask <= ALL_BONES && sample->height >= 0 &&
                 is_length(sample->height) && isfinite(sample->facing) &&
                 isfinite(sample->aim_pitch) && isfinite(sample->aim_roll);
    for (int bone = 0; bone < CS_BONE_COUNT; bone++)
        for (int axis = 0; axis < 3 && sample->bone_mask >> bone & 1; axis++)
            valid &= is_length(sample->bones[bone][axis]);
    return valid && (!(sample->flags & CS_FEED_ORIENTED) || isnormal(norm(sample->orientation)));
}

static int64_t rounded(double value) {
    return (int64_t)floor(value + 0.5);
}

static uint16_t angle_steps(double degrees) {
    return (uint16_t)rounded(fmod(degrees, 360) / 360 * TURN_STEPS);
}

static void write_difference(cs_buffer *packet, int64_t value, int64_t base) {
    cs_write_varint(packet, cs_zigzag((int64_t)((uint64_t)value - (uint64_t)base)));
}

/* Fails the reader unless the sum is within `most` of zero. */
static int64_t read_difference(cs_reader *packet, int64_t base, int64_t most) {
    int64_t value = (int64_t)((uint64_t)base + (uint64_t)cs_unzigzag(cs_read_varint(packet)));
    packet->failed |= value < -most || value > most;
    return packet->failed ? 0 : value;
}

void cs_feed_write_head(cs_feed_codec *codec, cs_buffer *packet, uint32_t clock,
                        int64_t newest_us) {
    *codec = (cs_feed_codec){
        .clock = clock % CS_FEED_CLOCKS, .newest_us = newest_us, .time_us = newest_us};
    cs_write_varint(packet, codec->clock);
    write_difference(packet, newest_us, 0);
}

void cs_feed_read_head(cs_feed_codec *codec, cs_reader *packet) {
    uint64_t clock = cs_read_varint(packet);
    int64_t newest_us = read_difference(packet, 0, CS_TIME_MAX);
    packet->failed |= clock >= CS_FEED_CLOCKS;
    *codec =
        (cs_feed_codec){.clock = (uint32_t)clock, .newest_us = newest_us, .time_us = newest_us};
}

/* The first bone is coded from the last sample's first bone, and the others from the first. */
static void write_bones(cs_feed_codec *codec, cs_buffer *packet, const cs_feed_sample *sample) {
    bool first = true;
    for (int bone = 0; bone < CS_BONE_COUNT; bone++) {
        if (!(sample->bone_mask >> bone & 1))
            continue;
        for (int axis = 0; axis < 3; axis++) {
            int64_t mm = rounded(sample->bones[bone][axis] * 1000);
            write_difference(packet, mm, codec->position_mm[axis]);
            if (first)
                codec->position_mm[axis] = mm;
        }
        first = false;
    }
}

static void read_bones(cs_feed_codec *codec, cs_reader *packet, cs_feed_sample *sample) {
    bool first = true;
    for (int bone = 0; bone < CS_BONE_COUNT; bone++) {
        if (!(sample->bone_mask >> bone & 1))
            continue;
        for (int axis = 0; axis < 3; axis++) {
            int64_t mm = read_difference(packet, codec->position_mm[axis], LENGTH_MAX_MM);
            sample->bones[bone][axis] = (double)mm / 1000;
            if (first)
                codec->position_mm[axis] = mm;
        }
        first = false;
    }
}

static unsigned first_byte(const cs_feed_codec *codec, const cs_feed_sample *sample) {
    unsigned byte = sample->time_us != codec->time_us ? HAS_TIME : 0;
    if (sample->flags & CS_FEED_GONE)
        return byte | IS_GONE;
    return byte | (sample->bone_mask != codec->bone_mask ? HAS_MASK : 0) |
           (rounded(sample->height * 1000) != codec->height_mm ? HAS_HEIGHT : 0) |
           (angle_steps(sample->aim_roll) ? HAS_ROLL : 0) |
           (sample->flags & CS_FEED_ORIENTED ? HAS_ORIENTATION : 0);
}

void cs_feed_write_sample(cs_feed_codec *codec, cs_buffer *packet, const cs_feed_sample *sample,
                          uint32_t warps) {
    unsigned byte = first_byte(codec, sample);
    cs_write_fixed(packet, byte | (warps & WARPS), 1);
    write_difference(packet, (int64_t)sample->id, (int64_t)codec->id);
    if (byte & HAS_TIME)
        write_difference(packet, sample->time_us, codec->time_us);
    codec->id = sample->id;
    codec->time_us = sample->time_us;
    if (byte & IS_GONE)
        return;
    if (byte & HAS_MASK)
        cs_write_varint(packet, codec->bone_mask = sample->bone_mask);
    if (byte & HAS_HEIGHT) {
        write_difference(packet, rounded(sample->height * 1000), codec->height_mm);
        codec->height_mm = rounded(sample->height * 1000);
    }
    write_bones(codec, packet, sample);
    cs_write_fixed(packet, angle_steps(sample->facing), 2);
    cs_write_fixed(packet, angle_steps(sample->aim_pitch), 2);
    if (byte & HAS_ROLL)
        cs_write_fixed(packet, angle_steps(sample->aim_roll), 2);
    for (int i = 0; i < 4 && byte & HAS_ORIENTATION; i++) {
        double part = sample->orientation[i] / norm(sample->orientation);
        cs_write_fixed(packet, (uint16_t)rounded(part * UNIT_STEPS), 2);
    }
}

static double read_angle(cs_reader *packet) {
    return (int16_t)cs_read_fixed(packet, 2) * 360.0 / TURN_STEPS;
}

static void read_orientation(cs_reader *packet, cs_feed_sample *sample) {
    for (int i = 0; i < 4; i++)
        sample->orientation[i] = (int16_t)cs_read_fixed(packet, 2);
    double length = norm(sample->orientation);
    packet->failed |= length == 0;
    for (int i = 0; i < 4 && !packet->failed; i++)
        sample->orientation[i] /= length;
    sample->flags |= CS_FEED_ORIENTED;
}

bool cs_feed_read_sample(cs_feed_codec *codec, cs_reader *packet, cs_feed_sample *sample,
                         uint32_t *warps) {
    if (!cs_read_more(packet))
        return false;
    unsigned byte = (unsigned)cs_read_fixed(packet, 1);
    *warps = byte & WARPS;
    codec->id += (uint64_t)cs_unzigzag(cs_read_varint(packet));
    if (byte & HAS_TIME)
        codec->time_us = read_difference(packet, codec->time_us, CS_TIME_MAX);
    *sample = (cs_feed_sample){.id = codec->id, .time_us = codec->time_us};
    if (byte & IS_GONE) {
        sample->flags = CS_FEED_GONE;
        return !packet->failed;
    }
    uint64_t mask = byte & HAS_MASK ? cs_read_varint(packet) : codec->bone_mask;
    if (byte & HAS_HEIGHT)
        codec->height_mm = read_difference(packet, codec->height_mm, LENGTH_MAX_MM);
    packet->failed |= !mask || mask > ALL_BONES || codec->height_mm < 0;
    sample->bone_mask = codec->bone_mask = (uint32_t)mask;
    sample->height = (double)codec->height_mm / 1000;
    read_bones(codec, packet, sample);
    sample->facing = read_angle(packet);
    sample->aim_pitch = read_angle(packet);
    sample->aim_roll = byte & HAS_ROLL ? read_angle(packet) : 0;
    if (byte & HAS_ORIENTATION)
        read_orientation(packet, sample);
    return !packet->failed;
}

bool cs_feed_packet_check(cs_bytes packet, cs_feed_codec *head) {
    cs_reader reader = cs_reader_on(packet);
    cs_feed_sample sample;
    uint32_t warps;
    cs_feed_read_head(head, &reader);
    for (cs_feed_codec codec = *head; cs_feed_read_sample(&codec, &reader, &sample, &warps);)
        continue;
    return !reader.failed && packet.size <= CS_FEED_PACKET_MAX;
}

int64_t cs_feed_entry_game_us(const cs_feed_entry *entry) {
    cs_reader reader = cs_reader_on(entry->packet);
    cs_feed_codec head;
    cs_feed_read_head(&head, &reader);
    return head.newest_us;
}
