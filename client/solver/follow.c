#include "client/solver/follow.h"

#define AT_REST 1e-12      /* less is dropped, or it would decay into slow subnormal numbers */
#define INSTANT 1e-9       /* seconds: a shorter frame says nothing about speed */
#define SHORT_STRING 0.025 /* metres */

static void set_decay(cs_decay *decay, double dt, double tau) {
    if (decay->dt == dt && decay->tau == tau)
        return;
    *decay = (cs_decay){.dt = dt, .tau = tau};
    if (tau > 0) {
        double x = dt / tau;
        decay->kept = exp(-x);
        decay->trail = x > 1e-5 ? (1 - decay->kept) / x : 1 - x / 2;
    }
    if (dt > INSTANT)
        decay->gain = (1 - decay->kept) / dt;
}

void cs_pace_set(cs_pace *pace, const cs_numbers *numbers, double dt) {
    pace->dt = dt;
    set_decay(&pace->position, dt, numbers->position_smoothing);
    set_decay(&pace->rotation, dt, numbers->rotation_smoothing);
}

static double settle(double value) {
    return fabs(value) < AT_REST ? 0 : value;
}

static cs_vec fade(cs_vec v, const cs_decay *decay) {
    return cs_scale((cs_vec){settle(v.x), settle(v.y), settle(v.z)}, decay->kept);
}

void cs_trail_start(cs_trail *trail, const cs_sighting *seen) {
    *trail = (cs_trail){.seen = *seen,
                        .goal = seen->bone,
                        .course = seen->facing,
                        .height = seen->height,
                        .jumps = trail->jumps + 1};
}

/* A jump between two timed samples is a warp too, in each of the frames that it is spread over. */
static bool too_far(const cs_trail *trail, const cs_sighting *seen, const cs_numbers *numbers) {
    cs_vec move = cs_sub(seen->bone, trail->seen.bone);
    return cs_dot(move, move) > numbers->teleport * numbers->teleport ||
           cs_max(seen->stride, trail->seen.stride) > numbers->teleport;
}

bool cs_trail_would_jump(const cs_trail *trail, const cs_sighting *seen,
                         const cs_numbers *numbers) {
    return too_far(trail, seen, numbers) || (seen->warps > 0 && seen->id == trail->seen.id);
}

void cs_trail_resume(cs_trail *trail, const cs_sighting *seen) {
    trail->handover = cs_sub(cs_trail_bone(trail), seen->bone);
    trail->lag = cs_sub(cs_add(trail->goal, trail->lag), trail->seen.bone);
    trail->goal = seen->bone;
    trail->facing_lag = cs_wrap(cs_trail_facing(trail) - seen->facing);
    trail->seen = *seen;
}

static void warp(cs_trail *trail, const cs_sighting *seen) {
    trail->goal = cs_add(seen->bone, cs_sub(trail->goal, trail->seen.bone));
    trail->course += cs_wrap(seen->facing - trail->seen.facing);
    trail->seen = *seen;
    trail->jumps++;
}

/* Where a goal on a string of length `radius` ends up when the bone goes straight from `from` to
 * `to`. Once the string is taut the goal runs along a tractrix, on which the tangent of half the
 * string's angle to the path (|aside| / run) falls by a factor of e for each `radius` travelled. */
static cs_vec tractrix(cs_vec goal, cs_vec from, cs_vec to, double radius) {
    cs_vec end = cs_sub(to, goal), path = cs_sub(to, from);
    double end2 = cs_dot(end, end), path2 = cs_dot(path, path), radius2 = radius * radius;
    if (end2 <= radius2)
        return goal;
    if (path2 < AT_REST * AT_REST)
        return cs_leash(goal, to, radius);
    cs_vec way = cs_scale(path, 1 / sqrt(path2));
    double ahead = cs_dot(end, way);
    cs_vec aside = cs_along(end, way, -ahead);
    double aside2 = cs_dot(aside, aside);
    if (aside2 > radius2 || ahead < 0) /* the deadzone has shrunk */
        return cs_leash(goal, to, radius);
    double taut = sqrt(radius2 - aside2);
    double run = (radius + taut) * exp(cs_min((ahead - taut) / radius, 40));
    double scale = radius / (run * run + aside2);
    return cs_along(to, cs_along(cs_scale(way, aside2 - run * run), aside, -2 * run), scale);
}

/* A straight pull is quicker, and on a short string is within millimetres of the tractrix. */
static cs_vec drag(cs_vec goal, cs_vec from, cs_vec to, double radius) {
    if (radius > SHORT_STRING)
        return tractrix(goal, from, to, radius);
    return radius > 0 ? cs_leash(goal, to, radius) : to;
}

static void steer(cs_trail *trail, cs_vec move, double turn_radius) {
    double travel = cs_level_length(move);
    if (travel < 1e-7)
        return;
    double turn = cs_wrap(cs_atan2(move.x, move.z) - trail->course);
    double most = turn_radius > 0 ? CS_RADIAN * travel / turn_radius : 180;
    /* Rounding must not decide which way round a reversal goes: viewers would disagree. */
    if (turn < -179.999)
        turn += 360;
    trail->course = cs_wrap(trail->course + cs_clamp(turn, -most, most));
}

static void smooth_point(cs_trail *trail, cs_vec move, const cs_decay *decay) {
    trail->lag = cs_along(fade(trail->lag, decay), move, -decay->trail);
    if (decay->dt > INSTANT)
        trail->velocity = cs_along(fade(trail->velocity, decay), move, decay->gain);
}

void cs_trail_step(cs_trail *trail, const cs_sighting *seen, const cs_numbers *numbers,
                   const cs_pace *pace, bool chase) {
    if (seen->warps != trail->seen.warps || too_far(trail, seen, numbers))
        warp(trail, seen);
    cs_vec goal = drag(trail->goal, trail->seen.bone, seen->bone, numbers->deadzone);
    cs_vec move = cs_sub(goal, trail->goal);
    smooth_point(trail, move, &pace->position);
    if (trail->handover.x != 0 || trail->handover.y != 0 || trail->handover.z != 0)
        trail->handover = fade(trail->handover, &pace->position);
    if (numbers->max_lag > 0)
        trail->lag = cs_leash(trail->lag, cs_sub(seen->bone, goal), numbers->max_lag);
    trail->facing_lag = settle(trail->facing_lag) * pace->rotation.kept -
                        cs_wrap(seen->facing - trail->seen.facing) * pace->rotation.trail;
    trail->height = cs_lerp(seen->height, trail->height, pace->position.kept);
    trail->goal = goal;
    trail->seen = *seen;
    if (chase)
        steer(trail, move, numbers->turn_radius);
    else
        trail->course = cs_trail_facing(trail);
}
