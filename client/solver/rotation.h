/* Rotations as quaternions, for what may roll or loop.
 *
 * Angles are those of a camera: `heading` about +Y, then `tilt` upward, then `roll` about the line
 * of sight, positive when the top tips to the right. At zero it looks along -Z.
 */
#ifndef CS_ROTATION_H
#define CS_ROTATION_H

#include "proto/vector.h"

typedef struct cs_quat {
    cs_vec v;
    double w;
} cs_quat;

typedef struct cs_angles {
    double heading, tilt, roll;
} cs_angles;

cs_quat cs_quat_of(cs_angles angles);
/* Tilt is from -90 to 90. Straight up or down, the heading is 0 and the roll has the whole turn. */
cs_angles cs_angles_of(cs_quat q);
/* First `b`, then `a`. */
cs_quat cs_quat_times(cs_quat a, cs_quat b);
cs_vec cs_quat_rotate(cs_quat q, cs_vec v);

/* A rotation vector lies along the axis of a rotation, and is as long as its angle in degrees.
 * Zeroed, it is no rotation. */
cs_quat cs_quat_about(cs_vec rotation);
/* The shortest rotation that takes `from` to `to`. */
cs_vec cs_rotation_between(cs_quat from, cs_quat to);
cs_vec cs_rotate(cs_vec rotation, cs_vec v);
/* `share` of the shortest way from one to the other; it may be above 1. */
cs_quat cs_quat_between(cs_quat from, cs_quat to, double share);

/* The roll of a camera with that heading and tilt whose top points along `up`. */
double cs_roll_of(double heading, double tilt, cs_vec up);

static inline bool cs_is_zero(cs_vec v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

#endif
