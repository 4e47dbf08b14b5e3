/* Sweeping a sphere past the game's walls and the other players.
 *
 * A sweep returns the share of its way that is clear. It says nothing about a start that is inside
 * a wall, so callers start from a place that is known to be free: a player's bone, or the end of an
 * earlier sweep.
 */
#ifndef CS_OBSTACLES_H
#define CS_OBSTACLES_H

#include "client/solver/scene.h"

typedef struct cs_obstacles {
    const cs_scene *scene;
    bool players;           /* whether players count at all */
    const uint64_t *spared; /* the players that the shot is of, who are never in its way */
    uint32_t spared_count;
} cs_obstacles;

double cs_sweep_walls(const cs_scene *scene, cs_vec from, cs_vec to, double radius);
double cs_sweep_players(const cs_obstacles *obstacles, cs_vec from, cs_vec to, double radius);
double cs_sweep(const cs_obstacles *obstacles, cs_vec from, cs_vec to, double radius);

/* As cs_sweep_walls, but it looks past a pole, or anything as thin, that is clear of both ends.
 * `passed`, if not NULL, says whether it did. */
double cs_sweep_past_poles(const cs_scene *scene, cs_vec from, cs_vec to, double radius,
                           bool *passed);

/* Whether no wall lies between a bone and a point; and no player either. */
bool cs_no_wall_between(const cs_scene *scene, cs_vec bone, cs_vec point);
bool cs_in_sight(const cs_obstacles *obstacles, cs_vec bone, cs_vec point);

#endif
