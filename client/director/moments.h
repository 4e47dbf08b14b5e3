/* The marks that name players, from a few seconds ago to as far ahead as the director may look. */
#ifndef CS_DIRECTOR_MOMENTS_H
#define CS_DIRECTOR_MOMENTS_H

#include "camsync.h"

#include <stdbool.h>
#include <stddef.h>

enum { CS_MOMENTS_MAX = 64, CS_MOMENT_PLAYERS_MAX = 4 };

typedef struct cs_direct_moment {
    double time, game_time;
    uint32_t count;                          /* 1 or more */
    uint64_t players[CS_MOMENT_PLAYERS_MAX]; /* the doer first */
} cs_direct_moment;

typedef struct cs_moments {
    uint32_t count;
    cs_direct_moment at[CS_MOMENTS_MAX]; /* by time */
} cs_moments;

/* Reads those between two room times. Of too many, it keeps those nearest to `now`. */
void cs_moments_read(cs_moments *moments, camsync_client *client, double from, double now,
                     double to);

#endif
