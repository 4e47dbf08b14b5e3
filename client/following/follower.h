/* What one camera remembers of its subjects: a rig's memory for each layer of its shot.
 *
 * A new layer on the same subject takes over the memory of the last one. Any other starts at rest
 * on its subject, at the layer's own instant. A camera is awake while it is on air, and for a
 * second after it was last solved; only then does it pay for placement.
 */
#ifndef CS_FOLLOWER_H
#define CS_FOLLOWER_H

#include "client/following/timing.h"
#include "client/solver/rig.h"
#include "proto/camera.h"

typedef struct cs_follower cs_follower;

cs_follower *cs_follower_create(void);
void cs_follower_destroy(cs_follower *follower);
/* Forgets the past: the next step starts at rest on the subject. */
void cs_follower_reset(cs_follower *follower);

/* `taken_us` is when the camera was taken, or NULL while it is off air. */
void cs_follower_set_on_air(cs_follower *follower, const int64_t *taken_us);
/* The camera is being solved for that aspect, or baked for 0. Returns true if it began to follow in
 * this frame, asleep or without that aspect: it has then been reset, to be followed again. */
bool cs_follower_wake(cs_follower *follower, const cs_timing *timing, double aspect);

/* The game time from which the follower has ticks to take. It starts afresh if the game has handed
 * over samples from before that, of a subject that it has not seen. */
double cs_follower_prepare(cs_follower *follower, const cs_timing *timing, const cs_camera *camera);
bool cs_follower_is_new(const cs_follower *follower);
bool cs_follower_needs_tick(const cs_follower *follower, double tick);
/* `shot` is the camera at the tick's room time. */
void cs_follower_tick(cs_follower *follower, const cs_timing *timing, const cs_shot *shot,
                      double tick);
/* Gives each layer of the shot its memory. */
void cs_follower_match(cs_follower *follower, const cs_timing *timing, const cs_shot *shot);

typedef enum { CS_SUBJECT_SAME, CS_SUBJECT_LOST, CS_SUBJECT_FOUND } cs_subject_change;

/* Ends a frame, after its ticks. A frame with none is followed here, for `players_dt` and `rig_dt`;
 * so is a paused one, for `rig_dt`. It is called again with no time if the shot then changes.
 * `player` receives the id that was lost or found. */
cs_subject_change cs_follower_end_frame(cs_follower *follower, const cs_timing *timing,
                                        const cs_shot *shot, double players_dt, double rig_dt,
                                        uint64_t *player);

/* How many of the shot's layers, from the oldest, have begun by the last step. */
uint32_t cs_follower_layers(const cs_follower *follower);
/* The way round from the layers beneath. */
double cs_follower_arc(const cs_follower *follower, uint32_t index);
/* A layer's memory as of the last step. */
const cs_memory *cs_follower_memory(const cs_follower *follower, uint32_t index);
/* The same at the frame's own instant, for which it may use `copy`. */
const cs_memory *cs_follower_memory_now(cs_follower *follower, const cs_timing *timing,
                                        const cs_shot *shot, uint32_t index, cs_memory *copy);

static inline cs_setup cs_layer_setup(const cs_shot *shot, uint32_t layer) {
    return (cs_setup){shot->layers[layer].rig, &shot->now, shot->layers[layer].rail, shot->time};
}

#endif
