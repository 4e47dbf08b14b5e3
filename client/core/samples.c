#include "client/core/samples.h"

#include <inttypes.h>

#define USUAL_HEIGHT 1.7
#define GIRTH 0.15     /* a player's radius, as a share of its height */
#define SLEW 0.005     /* the most that the shown time runs fast, to make up for drift */
#define FAR_BEHIND 0.1 /* seconds: more than this is made up by a jump */
#define STEP_MAX 0.25  /* seconds: samples further apart are not a fixed step */
#define SPEED_MAX 400  /* metres a second: a faster move is a jump, and does not run on */

enum { ALL_BONES = (1 << CS_BONE_COUNT) - 1 };

static int refuse(const camsync_player *player, const char *what, cs_error *error) {
    return cs_fail(error, CS_E_INVALID,
                   "player %" PRIu64 ": %s is not a finite number between -1e9 and 1e9", player->id,
                   what);
}

int cs_player_check(const camsync_player *player, cs_error *error) {
    if (player->bone_mask == 0 || player->bone_mask > ALL_BONES)
        return cs_fail(error, CS_E_INVALID,
                       "player %" PRIu64 ": bone_mask must name at least one of the %d bones",
                       player->id, CS_BONE_COUNT);
    for (uint32_t bone = 0, mask = player->bone_mask; mask; bone++, mask >>= 1)
        if (mask & 1 && !cs_vec_in_space(cs_vec_from(player->bones[bone])))
            return refuse(player, cs_bone_names[bone], error);
    if (!cs_in_space(player->facing))
        return refuse(player, "facing", error);
    if (!cs_in_space(player->height) || player->height < 0)
        return cs_fail(error, CS_E_INVALID, "player %" PRIu64 ": height must be from 0 to 1e9",
                       player->id);
    if (player->flags & CAMSYNC_PLAYER_TIMED && !(fabs(player->time) <= 1e15))
        return cs_fail(error, CS_E_INVALID,
                       "player %" PRIu64 ": time is not a finite number between -1e15 and 1e15",
                       player->id);
    return CS_OK;
}

static cs_sample *back(cs_samples *samples, uint32_t age) {
    return &samples->ring[(samples->newest + CS_SAMPLES_KEPT - age) % CS_SAMPLES_KEPT];
}

/* A time that is already there is replaced; any other that goes back starts the samples afresh. */
static cs_sample *timed_slot(cs_samples *samples, double time, bool *repeat) {
    if (!samples->timed)
        samples->count = 0;
    for (uint32_t age = 0; age < samples->count && back(samples, age)->time >= time; age++) {
        *repeat = back(samples, age)->time == time;
        if (*repeat)
            return back(samples, age);
    }
    if (samples->count > 0 && time < back(samples, 0)->time)
        samples->count = 0;
    if (samples->count == 0)
        samples->shown_time = time;
    samples->newest = (samples->newest + 1) % CS_SAMPLES_KEPT;
    samples->count += samples->count < CS_SAMPLES_KEPT;
    samples->fresh = true;
    return back(samples, 0);
}

void cs_samples_add(cs_samples *samples, const camsync_player *player) {
    bool timed = player->flags & CAMSYNC_PLAYER_TIMED, repeat = false;
    cs_sample *sample = back(samples, 0);
    uint32_t warps = sample->warps + ((player->flags & CAMSYNC_PLAYER_WARP) != 0);
    if (timed)
        sample = timed_slot(samples, player->time, &repeat);
    samples->timed = timed;
    if (!repeat)
        sample->warps = warps;
    sample->mask = player->bone_mask;
    sample->facing = cs_wrap(player->facing);
    sample->height = player->height > 0 ? player->height : USUAL_HEIGHT;
    sample->time = timed ? player->time : 0;
    for (uint32_t bone = 0, mask = player->bone_mask; mask; bone++, mask >>= 1)
        if (mask & 1)
            sample->bones[bone] = cs_vec_from(player->bones[bone]);
}

/* With no game time to go by, the frame shows one step behind the newest sample. That instant runs
 * at the frames' own pace, because when samples arrive says little about when they were taken. */
static double keep_time(cs_samples *samples, double dt) {
    if (samples->skipped && samples->fresh) {
        samples->count = 1;
        samples->shown_time = back(samples, 0)->time;
    }
    double newest = back(samples, 0)->time, slew = cs_min(samples->behind, SLEW * dt);
    double time = samples->shown_time + dt + slew;
    samples->behind -= slew;
    if (samples->fresh && samples->count > 1) {
        double due = back(samples, 1)->time;
        if (samples->count == 2 || due - time > FAR_BEHIND)
            time = cs_max(due, samples->shown_time);
        samples->behind = cs_max(due - time, 0);
    }
    return cs_clamp(time, back(samples, samples->count - 1)->time, newest);
}

static void interpolate(const cs_sample *from, const cs_sample *to, double share, cs_sample *out) {
    *out = share < 1 ? *from : *to;
    if (from->warps != to->warps)
        return;
    for (uint32_t bone = 0, mask = from->mask & to->mask; mask; bone++, mask >>= 1)
        if (mask & 1)
            out->bones[bone] = cs_between(from->bones[bone], to->bones[bone], share);
    out->facing = cs_wrap(from->facing + cs_wrap(to->facing - from->facing) * share);
    out->height = cs_lerp(from->height, to->height, cs_min(share, 1));
}

/* A game time past the newest sample runs on for one step, then returns to it over another. */
static void show_at(cs_samples *samples, double time, cs_sample *shown) {
    uint32_t age = 1;
    while (age < samples->count && back(samples, age)->time > time)
        age++;
    const cs_sample *to = back(samples, age - 1), *from = back(samples, age);
    if (age == samples->count) {
        *shown = *to;
        return;
    }
    double step = to->time - from->time, share = (time - from->time) / step;
    double stride = step <= STEP_MAX ? cs_sample_moved(from, to) : 0;
    if (share > 1)
        share =
            step <= STEP_MAX && stride < SPEED_MAX * step ? cs_max(cs_min(share, 4 - share), 1) : 1;
    interpolate(from, to, share, shown);
    shown->stride = share == 1 ? 0 : stride;
}

bool cs_samples_show(cs_samples *samples, double dt, const double *game_time, cs_sample *shown) {
    if (!samples->timed) {
        const cs_sample *only = back(samples, 0);
        shown->mask = only->mask;
        shown->warps = only->warps;
        shown->facing = only->facing;
        shown->height = only->height;
        shown->stride = 0;
        for (uint32_t bone = 0, mask = only->mask; mask; bone++, mask >>= 1)
            shown->bones[bone] = only->bones[bone];
        return false;
    }
    samples->shown_time = game_time ? *game_time : keep_time(samples, dt);
    samples->skipped &= !samples->fresh;
    samples->fresh = false;
    show_at(samples, samples->shown_time, shown);
    return samples->count > 1 && (game_time || samples->shown_time < back(samples, 0)->time);
}

static cs_bone first_given(uint32_t mask) {
    int bone = 0;
    while (bone + 1 < CS_BONE_COUNT && !(mask >> bone & 1))
        bone++;
    return (cs_bone)bone;
}

cs_vec cs_sample_bone(const cs_sample *sample, cs_bone bone) {
    static const cs_bone parents[CS_BONE_COUNT] = {
        [CS_BONE_HEAD] = CS_BONE_NECK,       [CS_BONE_NECK] = CS_BONE_CHEST,
        [CS_BONE_CHEST] = CS_BONE_HIPS,      [CS_BONE_HIPS] = CS_BONE_ROOT,
        [CS_BONE_LEFT_HAND] = CS_BONE_CHEST, [CS_BONE_RIGHT_HAND] = CS_BONE_CHEST,
        [CS_BONE_LEFT_FOOT] = CS_BONE_HIPS,  [CS_BONE_RIGHT_FOOT] = CS_BONE_HIPS};
    while (!(sample->mask >> bone & 1))
        bone = bone == CS_BONE_ROOT ? first_given(sample->mask) : parents[bone];
    return sample->bones[bone];
}

double cs_sample_moved(const cs_sample *from, const cs_sample *to) {
    double total = 0, count = 0;
    for (uint32_t bone = 0, mask = from->mask & to->mask; mask; bone++, mask >>= 1)
        if (mask & 1) {
            total += cs_length(cs_sub(to->bones[bone], from->bones[bone]));
            count++;
        }
    return count > 0 && from->warps == to->warps ? total / count : 0;
}

/* The cylinder hangs from the highest bone given, by where that bone is on a standing figure. */
void cs_sample_pillar(const cs_sample *sample, cs_pillar *pillar) {
    static const double below_top[CS_BONE_COUNT] = {
        [CS_BONE_HEAD] = 0.07,       [CS_BONE_NECK] = 0.15,      [CS_BONE_CHEST] = 0.28,
        [CS_BONE_HIPS] = 0.47,       [CS_BONE_ROOT] = 1,         [CS_BONE_LEFT_HAND] = 0.55,
        [CS_BONE_RIGHT_HAND] = 0.55, [CS_BONE_LEFT_FOOT] = 0.95, [CS_BONE_RIGHT_FOOT] = 0.95};
    cs_bone bone = first_given(sample->mask);
    cs_vec at = sample->bones[bone];
    pillar->x = at.x;
    pillar->z = at.z;
    pillar->radius = GIRTH * sample->height;
    pillar->top = at.y + below_top[bone] * sample->height;
    pillar->bottom = pillar->top - sample->height;
}
