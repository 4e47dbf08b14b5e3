/* What the solver can ask about the world, during one step of following.
 *
 * A step is a short span of time, and an instant in it is given as a share, from 0 at its start to
 * 1 at its end. The solver keeps nothing of a scene.
 */
#ifndef CS_SCENE_H
#define CS_SCENE_H

#include "camsync.h"
#include "client/solver/rotation.h"
#include "proto/params.h"

/* One bone of one player, at one instant. */
typedef struct cs_observation {
    uint64_t id;
    uint32_t warps;   /* how many the game has flagged so far */
    bool before_warp; /* the player is held at a sample, because the next one is a warp */
    cs_vec bone;
    double facing, aim_pitch, aim_roll, height;
} cs_observation;

/* Which bone to observe, and the longest move between two samples that is not a warp. */
typedef struct cs_query {
    cs_bone bone;
    double teleport;
} cs_query;

/* A player's body, as an obstacle. */
typedef struct cs_cylinder {
    uint64_t id;
    cs_vec middle, axis; /* the axis has length 1 */
    double half_length, radius;
} cs_cylinder;

typedef struct cs_walls {
    camsync_cast_fn cast; /* NULL where there are none */
    void *user;
} cs_walls;

typedef struct cs_scene {
    /* False for a player who is absent. */
    bool (*observe)(const struct cs_scene *scene, uint64_t id, cs_query query, double share,
                    cs_observation *observation);
    /* The share at which the player's first sample after `share` lies, or 1. */
    double (*next_sample)(const struct cs_scene *scene, uint64_t id, double share);
    /* Every player's body at the end of the step. Returns how many there are. */
    uint32_t (*bodies)(const struct cs_scene *scene, const cs_cylinder **bodies);
    cs_walls walls;
} cs_scene;

/* The way that a player looks, as a camera's rotation. */
static inline cs_quat cs_attitude(double facing, double aim_pitch, double aim_roll) {
    return cs_quat_of((cs_angles){facing + 180, aim_pitch, aim_roll});
}

#endif
