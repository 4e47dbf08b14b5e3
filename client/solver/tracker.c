#include "client/solver/tracker.h"

#define AT_REST 1e-12      /* less is dropped, or it would decay into slow subnormal numbers */
#define INSTANT 1e-9       /* seconds: a shorter step says nothing about speed */
#define SHORT_STRING 0.025 /* metres */

static cs_decay decay_of(double dt, double tau) {
    cs_decay decay = {0, 0, 0};
    if (tau > 0) {
        double x = dt / tau;
        decay.kept = exp(-x);
        decay.gained = x > 1e-5 ? (1 - decay.kept) / x : 1 - x / 2;
    }
    if (dt > INSTANT)
        decay.gain = (1 - decay.kept) / dt;
    return decay;
}

cs_damping cs_damping_of(const cs_numbers *numbers, double dt) {
    return (cs_damping){dt, decay_of(dt, numbers->position_smoothing),
                        decay_of(dt, numbers->rotation_smoothing)};
}

static double settle(double value) {
    return fabs(value) < AT_REST ? 0 : value;
}

static cs_vec fade(cs_vec v, const cs_decay *decay) {
    return cs_scale((cs_vec){settle(v.x), settle(v.y), settle(v.z)}, decay->kept);
}

static cs_quat attitude_of(const cs_observation *observation) {
    return cs_attitude(observation->facing, observation->aim_pitch, observation->aim_roll);
}

static double smoothed_facing(const cs_tracker *tracker) {
    return tracker->last.facing + tracker->facing_lag;
}

cs_quat cs_tracker_attitude(const cs_tracker *tracker) {
    return cs_quat_times(cs_quat_about(tracker->attitude_lag), attitude_of(&tracker->last));
}

/* Starts and warps ------------------------------------------------------------------------------*/

void cs_tracker_start(cs_tracker *tracker, const cs_observation *now) {
    *tracker = (cs_tracker){.last = *now,
                            .goal = now->bone,
                            .course = now->facing,
                            .height = now->height,
                            .jumps = tracker->jumps + 1};
}

static bool too_far(const cs_tracker *tracker, const cs_observation *now,
                    const cs_numbers *numbers) {
    cs_vec move = cs_sub(now->bone, tracker->last.bone);
    return cs_dot(move, move) > numbers->teleport * numbers->teleport;
}

bool cs_tracker_would_jump(const cs_tracker *tracker, const cs_observation *now,
                           const cs_numbers *numbers) {
    return too_far(tracker, now, numbers) || (now->warps > 0 && now->id == tracker->last.id);
}

void cs_tracker_resume(cs_tracker *tracker, const cs_observation *now) {
    tracker->handover = cs_sub(cs_tracker_bone(tracker), now->bone);
    tracker->lag = cs_sub(cs_add(tracker->goal, tracker->lag), tracker->last.bone);
    tracker->goal = now->bone;
    tracker->facing_lag = cs_wrap_degrees(smoothed_facing(tracker) - now->facing);
    tracker->attitude_lag = cs_rotation_between(attitude_of(now), cs_tracker_attitude(tracker));
    tracker->last = *now;
}

/* Everything goes along with the subject, and turns with it where the orbit does. A chased subject
 * that was travelling backward sets off afresh, with the camera behind it. */
static void warp(cs_tracker *tracker, const cs_observation *now, cs_mode mode) {
    double turn = cs_wrap_degrees(now->facing - tracker->last.facing);
    bool turns = mode == CS_MODE_BODY || mode == CS_MODE_CHASE;
    bool reversing = mode == CS_MODE_CHASE &&
                     fabs(cs_wrap_degrees(tracker->course - tracker->last.facing)) > 135;
    cs_vec rotation = {0, turns ? turn : 0, 0};
    tracker->goal =
        cs_add(now->bone, cs_rotate(rotation, cs_sub(tracker->goal, tracker->last.bone)));
    tracker->lag = cs_rotate(rotation, tracker->lag);
    tracker->velocity = cs_rotate(rotation, tracker->velocity);
    tracker->handover = cs_rotate(rotation, tracker->handover);
    tracker->attitude_lag = cs_rotate(
        cs_rotation_between(attitude_of(&tracker->last), attitude_of(now)), tracker->attitude_lag);
    tracker->course = reversing ? now->facing : tracker->course + turn;
    tracker->last = *now;
    tracker->jumps++;
}

/* The smoothed point ----------------------------------------------------------------------------*/

/* Where a goal on a string of length `radius` ends up when the bone goes straight from `from` to
 * `to`. Once the string is taut the goal runs along a tractrix, on which the tangent of half the
 * string's angle to the path (|aside| / run) falls by a factor of e for each `radius` travelled. */
static cs_vec tractrix(cs_vec goal, cs_vec from, cs_vec to, double radius) {
    cs_vec end = cs_sub(to, goal), path = cs_sub(to, from);
    double end2 = cs_dot(end, end), path2 = cs_dot(path, path), radius2 = radius * radius;
    if (end2 <= radius2)
        return goal;
    if (path2 < AT_REST * AT_REST)
        return cs_within(goal, to, radius);
    cs_vec way = cs_scale(path, 1 / sqrt(path2));
    double ahead = cs_dot(end, way);
    cs_vec aside = cs_along(end, way, -ahead);
    double aside2 = cs_dot(aside, aside);
    if (aside2 > radius2 || ahead < 0) /* the deadzone has shrunk */
        return cs_within(goal, to, radius);
    double taut = sqrt(radius2 - aside2);
    double run = (radius + taut) * exp(cs_min((ahead - taut) / radius, 40));
    double scale = radius / (run * run + aside2);
    return cs_along(to, cs_along(cs_scale(way, aside2 - run * run), aside, -2 * run), scale);
}

/* A straight pull is quicker, and on a short string is within millimetres of the tractrix. */
static cs_vec drag(cs_vec goal, cs_vec from, cs_vec to, double radius) {
    if (radius > SHORT_STRING)
        return tractrix(goal, from, to, radius);
    return radius > 0 ? cs_within(goal, to, radius) : to;
}

/* Returns the goal's move. */
static cs_vec smooth_point(cs_tracker *tracker, cs_vec bone, const cs_numbers *numbers,
                           const cs_damping *damping) {
    const cs_decay *decay = &damping->position;
    cs_vec goal = drag(tracker->goal, tracker->last.bone, bone, numbers->deadzone);
    cs_vec move = cs_sub(goal, tracker->goal);
    tracker->goal = goal;
    tracker->lag = cs_along(fade(tracker->lag, decay), move, -decay->gained);
    if (damping->dt > INSTANT)
        tracker->velocity = cs_along(fade(tracker->velocity, decay), move, decay->gain);
    tracker->handover = fade(tracker->handover, decay);
    if (numbers->max_lag > 0)
        tracker->lag = cs_within(tracker->lag, cs_sub(bone, goal), numbers->max_lag);
    return move;
}

/* The facing ------------------------------------------------------------------------------------*/

static void smooth_facing(cs_tracker *tracker, const cs_observation *now, const cs_numbers *numbers,
                          const cs_decay *decay) {
    tracker->facing_lag = settle(tracker->facing_lag) * decay->kept -
                          cs_wrap_degrees(now->facing - tracker->last.facing) * decay->gained;
    if (numbers->bank > 0)
        tracker->attitude_lag = cs_along(
            fade(tracker->attitude_lag, decay),
            cs_rotation_between(attitude_of(&tracker->last), attitude_of(now)), -decay->gained);
    else
        tracker->attitude_lag = (cs_vec){0, tracker->facing_lag, 0};
}

void cs_tracker_turn(cs_tracker *tracker, double degrees, const cs_numbers *numbers, double dt) {
    if (numbers->max_turn > 0)
        degrees = cs_clamp(degrees, -numbers->max_turn * dt, numbers->max_turn * dt);
    tracker->course = cs_wrap_degrees(tracker->course + degrees);
}

static double turn_to_travel(double course, cs_vec move, double turn_radius) {
    double travel = cs_level_length(move);
    if (travel < 1e-7)
        return 0;
    double most = turn_radius > 0 ? CS_RADIAN * travel / turn_radius : 180;
    return cs_clamp(cs_turn_between(course, cs_atan2(move.x, move.z)), -most, most);
}

static double chase_turn(const cs_tracker *tracker, cs_vec move, const cs_numbers *numbers,
                         double dt) {
    double turn = turn_to_travel(tracker->course, move, numbers->turn_radius);
    if (numbers->recenter > 0)
        turn += cs_turn_between(tracker->course + turn, tracker->last.facing) *
                (1 - exp(-dt / numbers->recenter));
    return turn;
}

/* No time passes between a warp and the sample before it. The subject's own motion there is not
 * known, and the lag would otherwise shrink as if it had stopped. */
void cs_tracker_step(cs_tracker *tracker, const cs_observation *now, const cs_numbers *numbers,
                     const cs_damping *damping, cs_mode mode) {
    cs_damping still;
    bool warps = now->warps != tracker->last.warps || too_far(tracker, now, numbers);
    if (warps)
        warp(tracker, now, mode);
    if (warps || now->before_warp) {
        still = cs_damping_of(numbers, 0);
        damping = &still;
    }
    cs_vec move = smooth_point(tracker, now->bone, numbers, damping);
    smooth_facing(tracker, now, numbers, &damping->rotation);
    tracker->height = cs_lerp(now->height, tracker->height, damping->position.kept);
    tracker->last = *now;
    if (mode == CS_MODE_CHASE)
        cs_tracker_turn(tracker, chase_turn(tracker, move, numbers, damping->dt), numbers,
                        damping->dt);
    else if (mode != CS_MODE_TOWARD)
        cs_tracker_turn(tracker, cs_turn_between(tracker->course, smoothed_facing(tracker)),
                        numbers, damping->dt);
}
