/* Vectors and angles, in double precision: a world may be a thousand kilometres wide. */
#ifndef CS_VECTOR_H
#define CS_VECTOR_H

#include "proto/angle.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define CS_RADIAN 57.295779513082320877 /* degrees */
#define CS_SPACE_MAX 1e9                /* the largest coordinate, size or angle that is taken */

typedef struct cs_vec {
    double x, y, z;
} cs_vec;

/* The sine and cosine of an angle. */
typedef struct cs_turn {
    double sin, cos;
} cs_turn;

/* A camera's own directions. */
typedef struct cs_basis {
    cs_vec right, up, forward;
} cs_basis;

/* False for NaN too. */
static inline bool cs_in_space(double value) {
    return fabs(value) <= CS_SPACE_MAX;
}

static inline double cs_min(double a, double b) {
    return a < b ? a : b;
}

static inline double cs_max(double a, double b) {
    return a > b ? a : b;
}

/* NaN gives `low`. */
static inline double cs_clamp(double value, double low, double high) {
    return cs_min(cs_max(value, low), high);
}

static inline double cs_lerp(double from, double to, double share) {
    return from + (to - from) * share;
}

static inline double cs_smooth(double x) {
    return x * x * (3 - 2 * x);
}

static inline cs_vec cs_vec_from(const double v[3]) {
    return (cs_vec){v[0], v[1], v[2]};
}

static inline void cs_vec_store(cs_vec v, double to[3]) {
    to[0] = v.x;
    to[1] = v.y;
    to[2] = v.z;
}

static inline cs_vec cs_add(cs_vec a, cs_vec b) {
    return (cs_vec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline cs_vec cs_sub(cs_vec a, cs_vec b) {
    return (cs_vec){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline cs_vec cs_scale(cs_vec v, double by) {
    return (cs_vec){v.x * by, v.y * by, v.z * by};
}

static inline cs_vec cs_along(cs_vec from, cs_vec way, double times) {
    return cs_add(from, cs_scale(way, times));
}

static inline cs_vec cs_between(cs_vec from, cs_vec to, double share) {
    return cs_along(from, cs_sub(to, from), share);
}

static inline double cs_dot(cs_vec a, cs_vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline cs_vec cs_cross(cs_vec a, cs_vec b) {
    return (cs_vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double cs_length(cs_vec v) {
    return sqrt(cs_dot(v, v));
}

static inline double cs_distance(cs_vec a, cs_vec b) {
    return cs_length(cs_sub(a, b));
}

/* `point`, or the nearest place to it that is within `radius` of `centre`. */
static inline cs_vec cs_within(cs_vec point, cs_vec centre, double radius) {
    cs_vec away = cs_sub(point, centre);
    double away2 = cs_dot(away, away);
    return away2 > radius * radius ? cs_along(centre, away, radius / sqrt(away2)) : point;
}

static inline double cs_level_length(cs_vec v) {
    return sqrt(v.x * v.x + v.z * v.z);
}

static inline bool cs_vec_in_space(cs_vec v) {
    return cs_in_space(v.x) && cs_in_space(v.y) && cs_in_space(v.z);
}

/* Reduced in degrees first, so that quarter turns are exact. */
static inline cs_turn cs_turn_of(double degrees) {
    int64_t quarters = (int64_t)(degrees * (1.0 / 90) + copysign(0.5, degrees));
    double radians = (degrees - 90 * (double)quarters) / CS_RADIAN;
    cs_turn turn = {sin(radians), cos(radians)};
    if (quarters & 1)
        turn = (cs_turn){turn.cos, -turn.sin};
    return quarters & 2 ? (cs_turn){-turn.sin, -turn.cos} : turn;
}

/* The shorter turn from one angle to another. Half a turn is always taken the positive way, so that
 * rounding cannot send two viewers round opposite sides. */
static inline double cs_turn_between(double from, double to) {
    double turn = cs_wrap_degrees(to - from);
    return turn < -179.999 ? turn + 360 : turn;
}

static inline double cs_atan2(double y, double x) {
    return atan2(y, x) * CS_RADIAN;
}

/* Half the height of the picture, one metre from the lens; and back. */
static inline double cs_lens_of(double fov) {
    cs_turn half = cs_turn_of(fov / 2);
    return half.sin / half.cos;
}

static inline double cs_fov_of(double lens) {
    return 2 * CS_RADIAN * atan(lens);
}

static inline cs_basis cs_basis_from(cs_turn heading, cs_turn tilt) {
    return (cs_basis){.right = {heading.cos, 0, -heading.sin},
                      .up = {heading.sin * tilt.sin, tilt.cos, heading.cos * tilt.sin},
                      .forward = {-heading.sin * tilt.cos, tilt.sin, -heading.cos * tilt.cos}};
}

static inline cs_basis cs_basis_of(double heading, double tilt) {
    return cs_basis_from(cs_turn_of(heading), cs_turn_of(tilt));
}

/* A direction as x right, y up and z ahead. */
static inline cs_vec cs_seen_from(const cs_basis *basis, cs_vec v) {
    return (cs_vec){cs_dot(v, basis->right), cs_dot(v, basis->up), cs_dot(v, basis->forward)};
}

#endif
