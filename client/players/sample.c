#include "client/players/sample.h"

#include <inttypes.h>

#define USUAL_HEIGHT 1.7
#define GIRTH 0.15 /* a player's radius, as a share of its height */

enum { ALL_BONES = (1 << CS_BONE_COUNT) - 1 };

static int refuse(const camsync_player *player, const char *what, cs_error *error) {
    return cs_fail(error, CS_E_INVALID,
                   "player %" PRIu64 ": %s is not a finite number between -1e9 and 1e9", player->id,
                   what);
}

static cs_quat orientation_of(const camsync_player_ex *player) {
    return (cs_quat){cs_vec_from(player->orientation), player->orientation[3]};
}

static double length_of(cs_quat q) {
    return sqrt(cs_dot(q.v, q.v) + q.w * q.w);
}

static int check_aim(const camsync_player_ex *player, cs_error *error) {
    if (player->player.flags & CAMSYNC_PLAYER_ORIENTED) {
        double length = length_of(orientation_of(player));
        if (length >= 1e-9 && length <= 1e9)
            return CS_OK;
        return cs_fail(error, CS_E_INVALID,
                       "player %" PRIu64 ": orientation must be a finite quaternion other than 0",
                       player->player.id);
    }
    if (!cs_in_space(player->player.facing))
        return refuse(&player->player, "facing", error);
    if (!cs_in_space(player->aim_pitch))
        return refuse(&player->player, "aim_pitch", error);
    return cs_in_space(player->aim_roll) ? CS_OK : refuse(&player->player, "aim_roll", error);
}

int cs_player_check(const camsync_player_ex *extended, cs_error *error) {
    const camsync_player *player = &extended->player;
    bool timed = player->flags & CAMSYNC_PLAYER_TIMED;
    if (timed && !(fabs(player->time) <= 1e15))
        return cs_fail(error, CS_E_INVALID,
                       "player %" PRIu64 ": time is not a finite number between -1e15 and 1e15",
                       player->id);
    if (player->flags & CAMSYNC_PLAYER_GONE)
        return timed ? CS_OK
                     : cs_fail(error, CS_E_INVALID,
                               "player %" PRIu64 ": CAMSYNC_PLAYER_GONE needs a timed sample",
                               player->id);
    if (player->bone_mask == 0 || player->bone_mask > ALL_BONES)
        return cs_fail(error, CS_E_INVALID,
                       "player %" PRIu64 ": bone_mask must name at least one of the %d bones",
                       player->id, CS_BONE_COUNT);
    for (uint32_t bone = 0, mask = player->bone_mask; mask; bone++, mask >>= 1)
        if (mask & 1 && !cs_vec_in_space(cs_vec_from(player->bones[bone])))
            return refuse(player, cs_bone_names[bone], error);
    if (!cs_in_space(player->height) || player->height < 0)
        return cs_fail(error, CS_E_INVALID, "player %" PRIu64 ": height must be from 0 to 1e9",
                       player->id);
    return check_aim(extended, error);
}

static void set_attitude(cs_sample *sample, cs_quat attitude) {
    cs_angles angles = cs_angles_of(attitude);
    sample->facing = cs_wrap_degrees(angles.heading - 180);
    sample->aim_pitch = angles.tilt;
    sample->aim_roll = angles.roll;
}

void cs_sample_from_player(cs_sample *sample, const camsync_player_ex *extended) {
    const camsync_player *player = &extended->player;
    sample->mask = player->flags & CAMSYNC_PLAYER_GONE ? 0 : player->bone_mask;
    if (!sample->mask)
        return;
    sample->height = player->height > 0 ? player->height : USUAL_HEIGHT;
    for (uint32_t bone = 0, mask = sample->mask; mask; bone++, mask >>= 1)
        if (mask & 1)
            sample->bones[bone] = cs_vec_from(player->bones[bone]);
    if (player->flags & CAMSYNC_PLAYER_ORIENTED) {
        /* A body at rest faces +Z, and a camera -Z. */
        cs_quat body = orientation_of(extended);
        set_attitude(sample, cs_quat_times(body, (cs_quat){{0, 1 / length_of(body), 0}, 0}));
        return;
    }
    sample->facing = cs_wrap_degrees(player->facing);
    sample->aim_pitch = cs_wrap_degrees(extended->aim_pitch);
    sample->aim_roll = cs_wrap_degrees(extended->aim_roll);
}

void cs_sample_to_player(const cs_sample *sample, uint64_t id, camsync_player_ex *extended) {
    camsync_player *player = &extended->player;
    *player = (camsync_player){.id = id,
                               .bone_mask = sample->mask,
                               .flags = player->flags,
                               .facing = sample->facing,
                               .height = sample->height,
                               .time = sample->time};
    for (uint32_t bone = 0, mask = sample->mask; mask; bone++, mask >>= 1)
        if (mask & 1)
            cs_vec_store(sample->bones[bone], player->bones[bone]);
    extended->aim_pitch = sample->aim_pitch;
    extended->aim_roll = sample->aim_roll;
    cs_quat body = cs_quat_times(cs_attitude(sample->facing, sample->aim_pitch, sample->aim_roll),
                                 (cs_quat){{0, -1, 0}, 0});
    cs_vec_store(body.v, extended->orientation);
    extended->orientation[3] = body.w;
}

/* A player that does not roll is interpolated by its angles, and so never gains a roll. One that
 * does may be in a loop, where its angles flip. */
static void aim_between(const cs_sample *from, const cs_sample *to, double share, cs_sample *out) {
    if (fabs(from->aim_roll) + fabs(to->aim_roll) > 1e-6) {
        set_attitude(out,
                     cs_quat_between(cs_attitude(from->facing, from->aim_pitch, from->aim_roll),
                                     cs_attitude(to->facing, to->aim_pitch, to->aim_roll), share));
        return;
    }
    out->facing =
        cs_wrap_degrees(from->facing + cs_wrap_degrees(to->facing - from->facing) * share);
    out->aim_pitch = from->aim_pitch + cs_wrap_degrees(to->aim_pitch - from->aim_pitch) * share;
    out->aim_roll = 0;
}

void cs_sample_between(const cs_sample *from, const cs_sample *to, double share, uint32_t bones,
                       cs_sample *between) {
    const cs_sample *nearer = share < 1 ? from : to;
    bool moves = share != 0 && share != 1;
    between->mask = nearer->mask;
    between->warps = nearer->warps;
    between->time = cs_lerp(from->time, to->time, share);
    between->height = cs_lerp(from->height, to->height, cs_min(share, 1));
    between->facing = nearer->facing;
    between->aim_pitch = nearer->aim_pitch;
    between->aim_roll = nearer->aim_roll;
    if (moves)
        aim_between(from, to, share, between);
    for (uint32_t bone = 0, mask = nearer->mask & bones; mask; bone++, mask >>= 1)
        if (mask & 1)
            between->bones[bone] = moves && (from->mask & to->mask) >> bone & 1
                                       ? cs_between(from->bones[bone], to->bones[bone], share)
                                       : nearer->bones[bone];
}

static cs_bone first_given(uint32_t mask) {
    int bone = 0;
    while (bone + 1 < CS_BONE_COUNT && !(mask >> bone & 1))
        bone++;
    return (cs_bone)bone;
}

cs_bone cs_sample_stand_in(const cs_sample *sample, cs_bone bone) {
    static const cs_bone parents[CS_BONE_COUNT] = {
        [CS_BONE_HEAD] = CS_BONE_NECK,       [CS_BONE_NECK] = CS_BONE_CHEST,
        [CS_BONE_CHEST] = CS_BONE_HIPS,      [CS_BONE_HIPS] = CS_BONE_ROOT,
        [CS_BONE_LEFT_HAND] = CS_BONE_CHEST, [CS_BONE_RIGHT_HAND] = CS_BONE_CHEST,
        [CS_BONE_LEFT_FOOT] = CS_BONE_HIPS,  [CS_BONE_RIGHT_FOOT] = CS_BONE_HIPS};
    while (!(sample->mask >> bone & 1) && bone != CS_BONE_ROOT)
        bone = parents[bone];
    return sample->mask >> bone & 1 ? bone : first_given(sample->mask);
}

double cs_sample_moved(const cs_sample *from, const cs_sample *to) {
    double total = 0, count = 0;
    for (uint32_t bone = 0, mask = from->mask & to->mask; mask; bone++, mask >>= 1)
        if (mask & 1) {
            total += cs_distance(to->bones[bone], from->bones[bone]);
            count++;
        }
    return count > 0 && from->warps == to->warps ? total / count : 0;
}

/* The body --------------------------------------------------------------------------------------*/

/* How far below the top of a standing figure each bone is, as a share of its height. */
static const double BELOW_TOP[CS_BONE_COUNT] = {
    [CS_BONE_HEAD] = 0.07,       [CS_BONE_NECK] = 0.15,      [CS_BONE_CHEST] = 0.28,
    [CS_BONE_HIPS] = 0.47,       [CS_BONE_ROOT] = 1,         [CS_BONE_LEFT_HAND] = 0.55,
    [CS_BONE_RIGHT_HAND] = 0.55, [CS_BONE_LEFT_FOOT] = 0.95, [CS_BONE_RIGHT_FOOT] = 0.95};

/* The feet, or else the root or the hips. Returns its place on a standing figure, or 0 for none. */
static double lower_end(const cs_sample *sample, cs_vec *end) {
    const uint32_t feet = 1 << CS_BONE_LEFT_FOOT | 1 << CS_BONE_RIGHT_FOOT;
    if ((sample->mask & feet) == feet) {
        *end = cs_between(sample->bones[CS_BONE_LEFT_FOOT], sample->bones[CS_BONE_RIGHT_FOOT], 0.5);
        return BELOW_TOP[CS_BONE_LEFT_FOOT];
    }
    cs_bone bone = sample->mask >> CS_BONE_ROOT & 1 ? CS_BONE_ROOT : CS_BONE_HIPS;
    if (!(sample->mask >> bone & 1))
        return 0;
    *end = sample->bones[bone];
    return BELOW_TOP[bone];
}

/* The cylinder runs from the highest bone given through the lowest, and is as much shorter than the
 * player's height as they are closer together. With only one of them, it stands upright. */
cs_cylinder cs_sample_body(const cs_sample *sample, uint64_t id) {
    cs_bone upper = first_given(sample->mask);
    cs_vec top = sample->bones[upper], bottom = top, down = {0, -1, 0};
    double length = sample->height, span = lower_end(sample, &bottom) - BELOW_TOP[upper];
    if (span >= 0.3) {
        double apart = cs_distance(bottom, top);
        length = cs_max(cs_min(apart / span, length), apart);
        down = apart > 1e-6 ? cs_scale(cs_sub(bottom, top), 1 / apart) : down;
    }
    return (cs_cylinder){id, cs_along(top, down, (0.5 - BELOW_TOP[upper]) * length), down,
                         length / 2, GIRTH * sample->height};
}
