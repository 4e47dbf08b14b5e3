/* Following one bone: deadzone, smoothing, warps, and the facing F that an orbit goes round.
 *
 * A goal is dragged along by the bone at the distance of the deadzone, and the smoothed point lags
 * behind the goal. Both are solved in closed form for straight motion within a step. The lag is
 * kept in place of the smoothed point, so that a warp has only the goal to move.
 */
#ifndef CS_TRACKER_H
#define CS_TRACKER_H

#include "client/solver/scene.h"

/* What a lag of time constant tau does in one step. */
typedef struct cs_decay {
    double kept;   /* the share of the old lag that is left */
    double gained; /* the share of the goal's move that becomes lag */
    double gain;   /* the velocity that each metre of that move adds */
} cs_decay;

typedef struct cs_damping {
    double dt;
    cs_decay position, rotation;
} cs_damping;

typedef struct cs_tracker {
    cs_observation last;
    cs_vec goal, lag; /* the smoothed point is goal + lag */
    cs_vec velocity;
    cs_vec handover; /* what is left of the way from the bone that it followed before */
    double facing_lag;
    cs_vec attitude_lag; /* a rotation vector: the same lag for facing, pitch and roll together */
    double course;       /* F */
    double height;
    uint32_t jumps; /* starts and warps so far */
} cs_tracker;

cs_damping cs_damping_of(const cs_numbers *numbers, double dt);

/* At rest on the bone. */
void cs_tracker_start(cs_tracker *tracker, const cs_observation *now);
/* Takes up another player, or one that was away, from where the smoothed point is now. */
void cs_tracker_resume(cs_tracker *tracker, const cs_observation *now);
/* Whether that would be a jump across the world, and so better made as a cut. */
bool cs_tracker_would_jump(const cs_tracker *tracker, const cs_observation *now,
                           const cs_numbers *numbers);
/* In mode `toward` it leaves F to cs_tracker_turn. */
void cs_tracker_step(cs_tracker *tracker, const cs_observation *now, const cs_numbers *numbers,
                     const cs_damping *damping, cs_mode mode);
/* Turns F by `degrees`, or by as much of that as `max_turn` allows in `dt`. */
void cs_tracker_turn(cs_tracker *tracker, double degrees, const cs_numbers *numbers, double dt);

/* The pivot, before `height` and `side`. */
static inline cs_vec cs_tracker_point(const cs_tracker *tracker, const cs_numbers *numbers) {
    cs_vec point =
        cs_along(cs_add(tracker->goal, tracker->lag), tracker->velocity, numbers->look_ahead);
    if (numbers->max_lag > 0)
        point = cs_within(point, tracker->last.bone, numbers->max_lag);
    return cs_add(point, tracker->handover);
}

/* The bone, to aim at. */
static inline cs_vec cs_tracker_bone(const cs_tracker *tracker) {
    return cs_add(tracker->last.bone, tracker->handover);
}

/* The smoothed facing, pitch and roll. Pitch and roll are smoothed only while `bank` is set. */
cs_quat cs_tracker_attitude(const cs_tracker *tracker);

#endif
