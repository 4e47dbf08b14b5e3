/* `avoid_style=steer`: the camera swings round and slides in ahead of an obstacle.
 *
 * The state is an offset from the wanted angle, and the share of the way from the subject to the
 * camera that is kept. Springs take both toward what the planner chose, so they are 0 and 1 in the
 * open, and the past is forgotten within a few seconds. The camera's place is always the end of a
 * sweep from a place that was free: from the subject, or from where the camera was a step before.
 */
#ifndef CS_STEER_H
#define CS_STEER_H

#include "client/solver/planner.h"
#include "client/solver/spring.h"

/* Zeroed, it takes the best place at once. */
typedef struct cs_steer {
    bool placed;
    cs_plan plan;
    cs_spring azimuth, elevation, share;
    cs_vec origin, velocity;   /* of the subject */
    cs_vec wanted;             /* from the subject to the wanted place */
    double facing, turn_rate;  /* of the wanted arm */
    cs_vec position, waypoint; /* the camera; where the subject was when last in clear view */
    double hidden, crowded;    /* seconds for which a wall has been in the way; or a player */
} cs_steer;

typedef struct cs_steering {
    const cs_clearance *clearance;
    const cs_view *wanted;
    const cs_companions *companions;
    double min_distance;
    bool replan;
} cs_steering;

void cs_steer_step(cs_steer *steer, const cs_steering *steering, double dt);
/* For the view that it was stepped with. */
void cs_steer_apply(const cs_steer *steer, cs_view *view);

/* A point near the pivot, brought toward the subject as the pivot is. */
cs_vec cs_steer_scaled(const cs_steer *steer, cs_vec point);

#endif
