/* Choosing the angle that a steered camera makes for.
 *
 * The subject's path and the turning of the wanted arm are run a little way ahead. For each of a
 * fixed set of offsets from the wanted angle, the arm is swept at a few instants of its swing
 * there, and the offset that costs least wins. Offsets are tried in order of the cost of merely
 * taking them, and given up as soon as they cannot win, so in the open only the first is swept at
 * all.
 */
#ifndef CS_PLANNER_H
#define CS_PLANNER_H

#include "client/solver/pull.h"

enum { CS_COMPANIONS_MAX = 3 };

/* Degrees round and up from the wanted arm. */
typedef struct cs_offset {
    double azimuth, elevation;
} cs_offset;

/* The other members of a group that the camera should see as well. */
typedef struct cs_companions {
    uint32_t count;
    cs_vec bones[CS_COMPANIONS_MAX];
    double widest_fov;
} cs_companions;

typedef struct cs_outlook {
    const cs_clearance *clearance;
    const cs_view *wanted;
    const cs_companions *companions;
    double min_distance;
    cs_vec velocity;  /* of the subject */
    double turn_rate; /* of the wanted arm, in degrees a second */
    bool placed;      /* the camera is somewhere already, and the next three say where */
    cs_offset offset, goal;
    double length;
    bool players; /* a player has stood in the way for long enough to count */
} cs_outlook;

typedef struct cs_plan {
    cs_offset goal;
    double length; /* metres from the subject that will stay clear on the way; may be infinite */
} cs_plan;

cs_plan cs_plan_ahead(const cs_outlook *outlook);

/* The view with its arm and lens swung round the pivot. */
cs_view cs_swung(const cs_view *view, cs_offset offset);
/* As cs_sweep_walls, but it looks past a pole, or anything else as thin, that is clear of both
 * ends.
 */
double cs_sweep_past_poles(const cs_scene *scene, cs_vec from, cs_vec to, double radius,
                           bool *passed);

#endif
