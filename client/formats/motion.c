#include "client/formats/motion.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A frame whose time is a sum of rounded terms still meets the sample written for it. */
static const double same_time = 1e-9;
static const double usual_height = 1.7;

static cs_sample *samples_of(const cs_motion *motion) {
    return (cs_sample *)(void *)motion->samples.data;
}

static size_t count_of(const cs_motion *motion) {
    return motion->samples.size / sizeof(cs_sample);
}

void cs_motion_free(cs_motion *motion) {
    cs_buffer_free(&motion->samples);
    cs_buffer_free(&motion->bones);
}

bool cs_motion_add(cs_motion *motion, const cs_sample *sample, const double *bones) {
    cs_sample kept = *sample;
    kept.first_bone = motion->bones.size / sizeof(double[3]);
    for (size_t bone = 0; bone < CS_BONE_COUNT; bone++)
        if (sample->bone_mask >> bone & 1)
            cs_write_raw(&motion->bones, bones + 3 * bone, sizeof(double[3]));
    cs_write_raw(&motion->samples, &kept, sizeof kept);
    return !motion->samples.failed && !motion->bones.failed;
}

static int by_time(const void *left, const void *right) {
    const cs_sample *a = left, *b = right;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

const cs_sample *cs_motion_seal(cs_motion *motion) {
    cs_sample *samples = samples_of(motion), before = {.height = usual_height};
    if (count_of(motion) > 1)
        qsort(samples, count_of(motion), sizeof *samples, by_time);
    for (size_t i = 0; i < count_of(motion); before = samples[i++]) {
        cs_sample *sample = &samples[i];
        sample->facing = isnan(sample->facing) ? before.facing : sample->facing;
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

double cs_motion_end(const cs_motion *motion) {
    return count_of(motion) ? samples_of(motion)[count_of(motion) - 1].time : 0;
}

static size_t count_until(const cs_motion *motion, double time) {
    size_t low = 0, high = count_of(motion);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (samples_of(motion)[middle].time <= time + same_time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void unpack(const cs_motion *motion, const cs_sample *sample, camsync_player *player) {
    *player = (camsync_player){.id = motion->id,
                               .bone_mask = sample->bone_mask,
                               .facing = sample->facing,
                               .height = sample->height};
    size_t next = sample->first_bone, size = sizeof player->bones[0];
    for (size_t bone = 0; bone < CS_BONE_COUNT; bone++)
        if (sample->bone_mask >> bone & 1)
            memcpy(player->bones[bone], motion->bones.data + size * next++, size);
}

static void move_toward(camsync_player *player, const camsync_player *goal, double share) {
    for (size_t bone = 0; bone < CS_BONE_COUNT; bone++)
        for (size_t i = 0; i < 3 && (player->bone_mask & goal->bone_mask) >> bone & 1; i++)
            player->bones[bone][i] += share * (goal->bones[bone][i] - player->bones[bone][i]);
    player->facing += share * remainder(goal->facing - player->facing, 360);
    player->height += share * (goal->height - player->height);
}

bool cs_motion_at(const cs_motion *motion, double previous, double time, camsync_player *player) {
    const cs_sample *samples = samples_of(motion);
    size_t next = count_until(motion, time);
    if (next == 0 || samples[next - 1].gone)
        return false;
    const cs_sample *last = &samples[next - 1];
    unpack(motion, last, player);
    if (next < count_of(motion) && !samples[next].warp && !samples[next].gone &&
        time > last->time) {
        camsync_player goal;
        unpack(motion, &samples[next], &goal);
        move_toward(player, &goal, (time - last->time) / (samples[next].time - last->time));
    }
    for (size_t i = count_until(motion, previous); i < next; i++)
        player->flags |= samples[i].warp ? CAMSYNC_PLAYER_WARP : 0;
    return true;
}
