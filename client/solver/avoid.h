/* Keeping the arm clear of walls and players. */
#ifndef CS_AVOID_H
#define CS_AVOID_H

#include "camsync.h"
#include "client/solver/space.h"
#include "proto/params.h"

/* A player, as an upright cylinder. */
typedef struct cs_pillar {
    uint64_t id;
    double x, z, radius, bottom, top;
} cs_pillar;

typedef struct cs_obstacles {
    camsync_cast_fn cast; /* may be NULL */
    void *user;
    cs_pillar *pillars;
    uint32_t pillar_count;
} cs_obstacles;

/* The players that a camera is there to show: they are never in its way. */
typedef struct cs_spared {
    const uint64_t *ids;
    uint64_t count;
} cs_spared;

/* An arm that obstacles have shortened. Zeroed, it is at its full length. */
typedef struct cs_boom {
    double length, short_by;
} cs_boom;

/* The share of the way that a sphere can go. */
double cs_sweep(const cs_obstacles *obstacles, cs_spared spared, cs_vec from, cs_vec to,
                double radius);
double cs_sweep_walls(const cs_obstacles *obstacles, cs_vec from, cs_vec to, double radius);
bool cs_in_sight(const cs_obstacles *obstacles, cs_spared spared, cs_vec subject, cs_vec camera);

/* In at once to the `clear` length, and eased back out to the `wanted` one. */
void cs_boom_step(cs_boom *boom, double wanted, double clear, double dt);

#endif
