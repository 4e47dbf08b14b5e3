/* A rail: a Hermite curve through its points, and the move that its keys describe.
 *
 * A place on a rail, which is what `rail_at` holds, is in metres along the curve, or in seconds if
 * the points have times. Monotone splines then give the metres at a time, and the aim, roll and FOV
 * at a place, so a move changes speed smoothly and never overshoots a key.
 *
 * A rail's end enters the room's state, so it must come out the same on every machine: it is
 * computed in doubles with + - * / and sqrt alone.
 */
#ifndef CS_RAIL_H
#define CS_RAIL_H

#include "proto/rail_points.h"
#include "proto/spline.h"

/* Immutable once made, and shared between the copies of a room. */
typedef struct cs_rail {
    char name[CS_NAME_SIZE];
    uint32_t references;
    cs_rail_points points;
    double length; /* metres; 0 if all points coincide */
    double end;    /* the last place: `length`, or the last point's time */
    uint32_t span_count;
    struct cs_rail_span *spans;
    cs_spline metres, heading, tilt, roll, fov; /* by place; with no nodes if no key has it */
} cs_rail;

/* What a rail says at one place. Angles are in degrees, and as in a pose. */
typedef struct cs_rail_pose {
    double position[3];
    bool has_aim, has_roll, has_fov;
    double heading, tilt, roll, fov;
} cs_rail_pose;

/* With one reference; NULL when out of memory. */
cs_rail *cs_rail_create(const char *name, const cs_rail_points *points);
void cs_rail_release(cs_rail *rail);

/* Brings `place` onto the rail: an open one stops at its ends, a loop wraps. */
double cs_rail_place(const cs_rail *rail, double place);
void cs_rail_position(const cs_rail *rail, double place, double position[3]);
cs_rail_pose cs_rail_pose_at(const cs_rail *rail, double place);

/* The place on the whole rail that is nearest to `point`. */
double cs_rail_nearest(const cs_rail *rail, const double point[3]);
/* The place reached by sliding from `place` for as long as that comes nearer to `point`. */
double cs_rail_slide(const cs_rail *rail, const double point[3], double place);

#endif
