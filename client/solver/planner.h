/* Choosing the angle that a steered camera makes for.
 *
 * The subject's path and the turning of the wanted arm are run half a second ahead. For each of a
 * fixed set of offsets from the wanted angle, the arm is swept at a few instants of its swing
 * there, and the offset that costs least wins. An offset is given up as soon as it cannot win, so
 * in the open only the first is swept at all. Since the set is fixed, two viewers that differ a
 * little choose the same offset, and so come together.
 */
#ifndef CS_PLANNER_H
#define CS_PLANNER_H

#include "client/solver/pull.h"

enum { CS_COMPANIONS_MAX = 3 };

/* Metres from the subject that steering keeps if it can, whatever `min_distance` is. */
#define CS_STEER_ROOM 1.2
/* Radians a second: the natural frequency of the swing toward a chosen offset. */
#define CS_SWING_RATE 10.0
/* Degrees: steering takes the arm no nearer to the vertical. */
#define CS_STEER_STEEPEST 89.5

/* Degrees round and up from the wanted arm. */
typedef struct cs_offset {
    double azimuth, elevation;
} cs_offset;

/* The other members of a group, which the camera should see as well. Zeroed, there is no group. */
typedef struct cs_companions {
    bool group;
    bool all_framed; /* the wanted view has every member in it */
    cs_vec velocity; /* of the slowest member, the lead included */
    uint32_t count;
    cs_vec bones[CS_COMPANIONS_MAX];
    bool in_sight[CS_COMPANIONS_MAX]; /* the others are near, and may come into sight */
} cs_companions;

/* What is wanted of a steered camera in one step. */
typedef struct cs_steering {
    cs_clearance clearance;
    cs_view wanted;
    cs_companions companions;
    double min_distance;
} cs_steering;

typedef struct cs_outlook {
    cs_vec velocity;  /* of the subject */
    double turn_rate; /* of the wanted arm, in degrees a second */
    bool players;     /* a player has stood in the way for long enough to count */
    bool swings;      /* the way there counts; otherwise the rest is ignored */
    cs_offset offset, goal;
    double length, share; /* of the way from the subject to the camera; and to the arm's end */
} cs_outlook;

typedef struct cs_plan {
    cs_offset goal;
    double length; /* metres from the subject that will stay clear on the way; may be infinite */
} cs_plan;

cs_plan cs_plan_ahead(const cs_steering *steering, const cs_outlook *outlook);

/* The view with its arm and lens swung round the pivot. */
cs_view cs_swung(const cs_view *view, cs_offset offset);
cs_vec cs_swung_position(const cs_view *view, cs_offset offset);

#endif
