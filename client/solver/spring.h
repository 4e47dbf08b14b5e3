/* A critically damped spring, solved in closed form, so that any length of step is stable. */
#ifndef CS_SPRING_H
#define CS_SPRING_H

#include "proto/vector.h"

typedef struct cs_spring {
    double value, speed;
} cs_spring;

/* `rate` is the natural frequency, in radians a second. It comes to rest exactly on its goal. */
static inline void cs_spring_step(cs_spring *spring, double goal, double rate, double dt) {
    double gap = spring->value - goal, drift = (spring->speed + rate * gap) * dt;
    double kept = exp(-rate * dt);
    spring->value = goal + (gap + drift) * kept;
    spring->speed = (spring->speed - rate * drift) * kept;
    if (fabs(spring->value - goal) + fabs(spring->speed) < 1e-7)
        *spring = (cs_spring){goal, 0};
}

#endif
