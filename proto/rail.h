/* A rail: a Hermite curve through its points, measured along its length.
 *
 * A rail's length enters the room's state, so it must come out the same on every machine: it is
 * computed in doubles with + - * / and sqrt alone.
 */
#ifndef CS_RAIL_H
#define CS_RAIL_H

#include "proto/text.h"

enum { CS_RAIL_POINTS_MAX = 256, CS_STEPS_PER_METRE = 10000 };

typedef struct cs_rail_points {
    uint32_t count; /* 2 to CS_RAIL_POINTS_MAX; in a record, 0 removes the rail */
    bool loop;
    int64_t at[CS_RAIL_POINTS_MAX][3]; /* steps of 0.1 mm */
} cs_rail_points;

/* Immutable once made, and shared between the copies of a room. */
typedef struct cs_rail {
    char name[CS_NAME_SIZE];
    uint32_t references;
    cs_rail_points points;
    double length; /* metres; 0 if all points coincide */
    uint32_t span_count;
    struct cs_rail_span *spans;
} cs_rail;

/* With one reference; NULL when out of memory. */
cs_rail *cs_rail_create(const char *name, const cs_rail_points *points);
void cs_rail_release(cs_rail *rail);

/* Brings `metres` onto the rail: an open one stops at its ends, a loop wraps. */
double cs_rail_place(const cs_rail *rail, double metres);
void cs_rail_position(const cs_rail *rail, double metres, double position[3]);

/* The place on the whole rail that is nearest to `point`. */
double cs_rail_nearest(const cs_rail *rail, const double point[3]);
/* The place reached by sliding from `metres` for as long as that comes nearer to `point`. */
double cs_rail_slide(const cs_rail *rail, const double point[3], double metres);

#endif
