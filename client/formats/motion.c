#include "client/formats/motion.h"

#include "proto/angle.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A frame whose time is a sum of rounded terms still meets the sample written for it. */
static const double same_time = 1e-9;
static const double usual_height = 1.7;

static cs_motion_sample *samples_of(const cs_motion *motion) {
    return (cs_motion_sample *)(void *)motion->samples.data;
}

static size_t count_of(const cs_motion *motion) {
    return motion->samples.size / sizeof(cs_motion_sample);
}

void cs_motion_free(cs_motion *motion) {
    cs_buffer_free(&motion->samples);
    cs_buffer_free(&motion->bones);
}

bool cs_motion_add(cs_motion *motion, const cs_motion_sample *sample, const double *bones) {
    cs_motion_sample kept = *sample;
    kept.first_bone = motion->bones.size / sizeof(double[3]);
    for (size_t bone = 0; bone < CS_BONE_COUNT; bone++)
        if (sample->bone_mask >> bone & 1)
            cs_write_raw(&motion->bones, bones + 3 * bone, sizeof(double[3]));
    cs_write_raw(&motion->samples, &kept, sizeof kept);
    return !motion->samples.failed && !motion->bones.failed;
}

static int by_time(const void *left, const void *right) {
    const cs_motion_sample *a = left, *b = right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

const cs_motion_sample *cs_motion_seal(cs_motion *motion) {
    cs_motion_sample *samples = samples_of(motion), before = {.height = usual_height};
    if (count_of(motion) > 1)
        qsort(samples, count_of(motion), sizeof *samples, by_time);
    for (size_t i = 0; i < count_of(motion); before = samples[i++]) {
        cs_motion_sample *sample = &samples[i];
        sample->facing = isnan(sample->facing) ? before.facing : sample->facing;
        sample->aim_pitch = isnan(sample->aim_pitch) ? before.aim_pitch : sample->aim_pitch;
        sample->aim_roll = isnan(sample->aim_roll) ? before.aim_roll : sample->aim_roll;
        sample->height = isnan(sample->height) ? before.height : sample->height;
        if (!sample->bone_mask) {
            sample->bone_mask = before.bone_mask;
            sample->first_bone = before.first_bone;
        }
        if (!sample->bone_mask && !sample->gone)
            return sample;
    }
    return NULL;
}

double cs_motion_start(const cs_motion *motion) {
    return count_of(motion) ? samples_of(motion)->time + motion->offset : 0;
}

double cs_motion_end(const cs_motion *motion) {
    return count_of(motion) ? samples_of(motion)[count_of(motion) - 1].time + motion->offset : 0;
}

void cs_motion_loop(cs_motion *motion, double gap) {
    motion->period = cs_motion_end(motion) - cs_motion_start(motion) + gap;
}

static double lap_offset(const cs_motion *motion, uint64_t lap) {
    return motion->offset + (double)lap * motion->period;
}

uint64_t cs_motion_count_until(const cs_motion *motion, double time) {
    double since_start = time + same_time - cs_motion_start(motion);
    uint64_t lap = motion->period > 0 && since_start > 0 ? since_start / motion->period : 0;
    size_t low = 0, high = count_of(motion);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (samples_of(motion)[middle].time + lap_offset(motion, lap) <= time + same_time)
            low = middle + 1;
        else
            high = middle;
    }
    return lap * count_of(motion) + low;
}

bool cs_motion_sample_at(const cs_motion *motion, uint64_t index, camsync_player_ex *sample) {
    if (!count_of(motion) || (index >= count_of(motion) && !(motion->period > 0)))
        return false;
    const cs_motion_sample *kept = &samples_of(motion)[index % count_of(motion)];
    bool starts_again = index > 0 && kept == samples_of(motion);
    *sample = (camsync_player_ex){
        .size = sizeof *sample,
        .player = {.id = motion->id,
                   .bone_mask = kept->gone ? 0 : kept->bone_mask,
                   .flags = CAMSYNC_PLAYER_TIMED | (kept->gone ? CAMSYNC_PLAYER_GONE : 0) |
                            (kept->warp || starts_again ? CAMSYNC_PLAYER_WARP : 0),
                   .facing = kept->facing,
                   .height = kept->height,
                   .time = kept->time + lap_offset(motion, index / count_of(motion))},
        .aim_pitch = kept->aim_pitch,
        .aim_roll = kept->aim_roll};
    size_t next = kept->first_bone, size = sizeof sample->player.bones[0];
    for (size_t bone = 0; bone < CS_BONE_COUNT; bone++)
        if (sample->player.bone_mask >> bone & 1)
            memcpy(sample->player.bones[bone], motion->bones.data + size * next++, size);
    return true;
}

static void move_toward(camsync_player_ex *sample, const camsync_player_ex *next, double share) {
    camsync_player *player = &sample->player;
    const camsync_player *goal = &next->player;
    for (size_t bone = 0; bone < CS_BONE_COUNT; bone++)
        for (size_t i = 0; i < 3 && (player->bone_mask & goal->bone_mask) >> bone & 1; i++)
            player->bones[bone][i] += share * (goal->bones[bone][i] - player->bones[bone][i]);
    player->facing += share * cs_wrap_degrees(goal->facing - player->facing);
    player->height += share * (goal->height - player->height);
    sample->aim_pitch += share * cs_wrap_degrees(next->aim_pitch - sample->aim_pitch);
    sample->aim_roll += share * cs_wrap_degrees(next->aim_roll - sample->aim_roll);
}

bool cs_motion_resample(const cs_motion *motion, double time, camsync_player_ex *sample) {
    camsync_player_ex goal;
    camsync_player *player = &sample->player;
    uint64_t next = cs_motion_count_until(motion, time);
    if (next == 0 || !cs_motion_sample_at(motion, next - 1, sample) ||
        player->flags & CAMSYNC_PLAYER_GONE)
        return false;
    if (time > player->time && cs_motion_sample_at(motion, next, &goal) &&
        !(goal.player.flags & (CAMSYNC_PLAYER_WARP | CAMSYNC_PLAYER_GONE)))
        move_toward(sample, &goal, (time - player->time) / (goal.player.time - player->time));
    player->flags = CAMSYNC_PLAYER_TIMED;
    player->time = time;
    return true;
}

static bool warps_between(const cs_motion *motion, uint64_t first, uint64_t end) {
    camsync_player_ex sample;
    for (uint64_t i = first; i < end && cs_motion_sample_at(motion, i, &sample); i++)
        if (sample.player.flags & CAMSYNC_PLAYER_WARP)
            return true;
    return false;
}

bool cs_motion_at(const cs_motion *motion, double previous, double time, camsync_player *player) {
    camsync_player_ex sample;
    if (!cs_motion_resample(motion, time, &sample))
        return false;
    bool warped = previous < time && warps_between(motion, cs_motion_count_until(motion, previous),
                                                   cs_motion_count_until(motion, time));
    *player = sample.player;
    player->flags = warped ? CAMSYNC_PLAYER_WARP : 0;
    player->time = 0;
    return true;
}
