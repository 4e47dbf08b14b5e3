/* Bringing an angle into one turn. */
#ifndef CS_ANGLE_H
#define CS_ANGLE_H

#include <math.h>
#include <stdint.h>

/* Into (-180, 180]. */
static inline double cs_wrap_degrees(double angle) {
    if (angle > -180 && angle <= 180)
        return angle;
    angle = remainder(angle, 360);
    return angle == -180 ? 180 : angle;
}

/* The same in thousandths of a degree, the step in which angles are stored. */
static inline int64_t cs_wrap_mdeg(int64_t angle_mdeg) {
    angle_mdeg %= 360000;
    return angle_mdeg + (angle_mdeg > 180000 ? -360000 : angle_mdeg <= -180000 ? 360000 : 0);
}

#endif
