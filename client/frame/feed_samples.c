#include "client/frame/feed_samples.h"

#include "proto/record.h"

#include <math.h>
#include <string.h>

int64_t cs_game_us(double seconds) {
    return llround(fmax(-2.0 * CS_TIME_MAX, fmin(seconds * CS_SECOND, 2.0 * CS_TIME_MAX)));
}

cs_feed_sample cs_player_to_feed(const camsync_player_ex *player) {
    const camsync_player *base = &player->player;
    cs_feed_sample sample = {
        .id = base->id,
        .time_us = base->flags & CAMSYNC_PLAYER_TIMED ? cs_game_us(base->time) : CS_UNTIMED,
        .bone_mask = base->bone_mask,
        .flags = (base->flags & CAMSYNC_PLAYER_WARP ? CS_FEED_WARP : 0) |
                 (base->flags & CAMSYNC_PLAYER_GONE ? CS_FEED_GONE : 0) |
                 (base->flags & CAMSYNC_PLAYER_ORIENTED ? CS_FEED_ORIENTED : 0),
        .facing = base->facing,
        .aim_pitch = player->aim_pitch,
        .aim_roll = player->aim_roll,
        .height = base->height};
    memcpy(sample.bones, base->bones, sizeof sample.bones);
    memcpy(sample.orientation, player->orientation, sizeof sample.orientation);
    return sample;
}

camsync_player_ex cs_player_of_feed(const cs_feed_sample *sample) {
    camsync_player_ex player = {
        .player = {.id = sample->id,
                   .bone_mask = sample->bone_mask,
                   .flags = CAMSYNC_PLAYER_TIMED |
                            (sample->flags & CS_FEED_WARP ? CAMSYNC_PLAYER_WARP : 0) |
                            (sample->flags & CS_FEED_GONE ? CAMSYNC_PLAYER_GONE : 0) |
                            (sample->flags & CS_FEED_ORIENTED ? CAMSYNC_PLAYER_ORIENTED : 0),
                   .facing = sample->facing,
                   .height = sample->height,
                   .time = (double)sample->time_us / CS_SECOND},
        .aim_pitch = sample->aim_pitch,
        .aim_roll = sample->aim_roll};
    memcpy(player.player.bones, sample->bones, sizeof sample->bones);
    memcpy(player.orientation, sample->orientation, sizeof sample->orientation);
    return player;
}

/* A sample that the feed cannot carry is left as it is, to be refused or not like any other. */
void cs_player_round_as_feed(camsync_player_ex *player) {
    uint8_t bytes[CS_FEED_PACKET_MAX];
    cs_buffer packet = cs_buffer_on(bytes, sizeof bytes);
    cs_feed_sample sample = cs_player_to_feed(player);
    cs_feed_codec codec;
    uint32_t warps;
    if (sample.time_us == CS_UNTIMED || !isfinite(player->player.time) ||
        !cs_feed_sample_valid(&sample))
        return;
    cs_feed_write_head(&codec, &packet, 0, sample.time_us);
    cs_feed_write_sample(&codec, &packet, &sample, 0);
    cs_reader reader = cs_reader_on(cs_written(&packet));
    cs_feed_read_head(&codec, &reader);
    if (!cs_feed_read_sample(&codec, &reader, &sample, &warps))
        return;
    uint32_t flags = player->player.flags;
    *player = cs_player_of_feed(&sample);
    player->player.flags = flags;
}
