/* The players of this frame, and the solving of shots against them.
 *
 * This is the library's side of the solver: it owns the memory that following needs. Everything
 * here is in camsync's own axes, and nothing allocates except for a new player or follower.
 */
#ifndef CS_STAGE_H
#define CS_STAGE_H

#include "camsync.h"
#include "proto/camera.h"

enum { CS_PLAYERS_MAX = 4096 };

typedef struct cs_stage cs_stage;
/* What one camera remembers of its subjects. */
typedef struct cs_follower cs_follower;

/* One camera of a blend between cameras. */
typedef struct cs_mix_layer {
    const cs_shot *shot;
    const cs_follower *follower;
    double weight; /* over the mix of the layers beneath; 1 for the first */
    double drift;  /* degrees that its heading has gained on the one beneath since it was taken */
} cs_mix_layer;

typedef enum { CS_SUBJECT_SAME, CS_SUBJECT_LOST, CS_SUBJECT_FOUND } cs_subject_change;

cs_stage *cs_stage_create(void);
void cs_stage_destroy(cs_stage *stage);

/* Refuses a sample that is not finite, and keeps the one before. Takes effect at the next step. */
int cs_stage_put(cs_stage *stage, const camsync_player *sample, cs_error *error);
int cs_stage_remove(cs_stage *stage, uint64_t id, cs_error *error);
void cs_stage_set_walls(cs_stage *stage, camsync_cast_fn cast, void *user);
/* From the next step on, a group's zoom is followed for this aspect too. */
void cs_stage_note_aspect(cs_stage *stage, double aspect);

/* Starts a frame. `game_time` is the instant that timed samples are shown at, or NULL. */
void cs_stage_step(cs_stage *stage, double dt, const double *game_time);

/* After a seek: no player is shown between a timed sample that it had and its next. */
void cs_stage_skip(cs_stage *stage);

/* One player of this frame, for the auto-director. */
typedef struct cs_glance {
    uint64_t id;
    double hips[3];
    double moved; /* metres in this frame, as the mean of its bones; a flagged warp is 0 */
} cs_glance;

/* False past the last player. */
bool cs_stage_glance(const cs_stage *stage, uint32_t index, cs_glance *glance);

/* What this frame shows of a player; NULL past the last. */
const struct cs_sample *cs_stage_sample(const cs_stage *stage, uint32_t index, uint64_t *id);

cs_follower *cs_follower_create(void);
void cs_follower_destroy(cs_follower *follower);
/* Forgets the past: the next step starts at rest on the subject. */
void cs_follower_reset(cs_follower *follower);

/* The seconds in a frame. The rig's own parts keep moving while a game has paused its players. */
typedef struct cs_frame_time {
    double players, rig;
} cs_frame_time;

/* Follows the shot's subjects through the frame. It is also called again within a frame, with no
 * time, when the shot has changed. `player` receives the id that was lost or found. */
cs_subject_change cs_follower_step(cs_follower *follower, const cs_stage *stage,
                                   const cs_shot *shot, cs_frame_time dt, uint64_t *player);

/* Call once a frame, after the followers, with the cameras of the program. It keeps a blend going
 * the same way round when its two sides come to be half a turn apart. */
void cs_stage_step_program(cs_stage *stage, const cs_mix_layer *layers, uint32_t count);

/* Solves and mixes 1 to CS_LAYERS_MAX cameras, oldest first; with none, gives the default pose.
 * Fills all of `pose` but `time`, with the flags LOST and VISIBLE alone. */
void cs_stage_solve(const cs_stage *stage, const cs_mix_layer *layers, uint32_t count,
                    double aspect, camsync_pose *pose);

/* Finds the numbers, within their ranges, with which the shot solves to the hand's pose. `numbers`
 * starts as the shot's own. Returns CS_BIT of each parameter that it baked. */
uint64_t cs_stage_bake(const cs_stage *stage, const cs_mix_layer *camera, const camsync_hand *hand,
                       cs_numbers *numbers);

#endif
