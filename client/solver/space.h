/* Vectors and angles, in double precision: a world may be a thousand kilometres wide. */
#ifndef CS_SPACE_H
#define CS_SPACE_H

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

static inline double cs_length(cs_vec v) {
    return sqrt(cs_dot(v, v));
}

static inline double cs_level_length(cs_vec v) {
    return sqrt(v.x * v.x + v.z * v.z);
}

static inline bool cs_vec_in_space(cs_vec v) {
    return cs_in_space(v.x) && cs_in_space(v.y) && cs_in_space(v.z);
}

/* Into (-180, 180]. */
static inline double cs_wrap(double degrees) {
    if (degrees > -180 && degrees <= 180)
        return degrees;
    if (fabs(degrees) < 540)
        return degrees - copysign(360, degrees);
    return degrees - 360 * ceil((degrees - 180) / 360);
}

/* Taylor's series, to within 1e-15 for up to 45 degrees either way. */
static inline cs_turn cs_small_turn(double degrees) {
    double x = degrees * (1 / CS_RADIAN);
    double x2 = x * x, x4 = x2 * x2, x8 = x4 * x4;
    double s = (1 - x2 * (1.0 / 6)) + x4 * (1.0 / 120 - x2 * (1.0 / 5040)) +
               x8 * ((1.0 / 362880 - x2 * (1.0 / 39916800)) +
                     x4 * (1.0 / 6227020800 - x2 * (1.0 / 1307674368000)));
    double c = (1 - x2 * 0.5) + x4 * (1.0 / 24 - x2 * (1.0 / 720)) +
               x8 * ((1.0 / 40320 - x2 * (1.0 / 3628800)) +
                     x4 * (1.0 / 479001600 - x2 * (1.0 / 87178291200)));
    return (cs_turn){s * x, c};
}

/* Reduced in degrees, so that quarter turns are exact. */
static inline cs_turn cs_turn_of(double degrees) {
    int64_t quarters = (int64_t)(degrees * (1.0 / 90) + copysign(0.5, degrees));
    cs_turn turn = cs_small_turn(degrees - 90 * (double)quarters);
    if (quarters & 1)
        turn = (cs_turn){turn.cos, -turn.sin};
    return quarters & 2 ? (cs_turn){-turn.sin, -turn.cos} : turn;
}

/* The same for up to 90 degrees either way, sooner. */
static inline cs_turn cs_acute_turn(double degrees) {
    if (fabs(degrees) <= 45)
        return cs_small_turn(degrees);
    cs_turn rest = cs_small_turn(90 - fabs(degrees));
    return (cs_turn){copysign(rest.cos, degrees), rest.sin};
}

static inline cs_turn cs_turn_twice(cs_turn half) {
    return (cs_turn){2 * half.sin * half.cos, (half.cos - half.sin) * (half.cos + half.sin)};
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
