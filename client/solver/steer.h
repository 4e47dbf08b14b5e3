/* `avoid_style=steer`: the camera swings round and slides in ahead of an obstacle.
 *
 * The state is an offset from the wanted angle, and the share of the way from the subject to the
 * arm's end at which the camera is. Springs take both toward what the planner chose, so they are 0
 * and 1 in the open, and the past is forgotten within a few seconds. The lens follows the swing
 * more gently than the arm makes it.
 *
 * A plan can be wrong, so each step then checks the camera's place. It is always the end of a sweep
 * from a place that is free: from the subject, or from where the camera was a step before. When the
 * subject slips round an edge, the camera follows to where it last saw the subject.
 */
#ifndef CS_STEER_H
#define CS_STEER_H

#include "client/solver/planner.h"
#include "client/solver/spring.h"

/* Seconds for which the subject keeps still before the camera stops going by where it is itself.
 * Two viewers could otherwise each stay in a place of its own for good. */
#define CS_STEER_STILL 1.0

/* Zeroed, it takes the best place at once. */
typedef struct cs_steer {
    bool placed;
    cs_plan plan;
    cs_spring azimuth, elevation, share;
    cs_spring lens_azimuth, lens_elevation; /* by how much the lens is behind the arm */

    cs_vec origin, velocity;  /* of the subject */
    cs_vec wanted;            /* from the subject to the wanted place */
    double facing, turn_rate; /* of the wanted arm */

    cs_vec position; /* of the camera */
    cs_vec waypoint; /* where the subject was when the way to it was last clear */
    /* Seconds for which a wall has been in the way; a player has; the subject has kept still. */
    double hidden, crowded, still;
} cs_steer;

void cs_steer_step(cs_steer *steer, const cs_steering *steering, bool replan, double dt);
/* For the wanted view that it was stepped with. */
void cs_steer_apply(const cs_steer *steer, cs_view *view);
/* A point near the pivot, brought toward the subject as the pivot is. */
cs_vec cs_steer_scaled(const cs_steer *steer, cs_vec point);

#endif
