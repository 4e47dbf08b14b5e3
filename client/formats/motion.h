/* What one player did over time, from a track or a clip.
 *
 * A motion is a list of samples in order of time. Samples are added in any order, and then sealed
 * once. After that they are read by index, to be handed to the library (playback.h), or by time,
 * joined by straight lines. A motion may be moved in time, and may repeat without end. */
#ifndef CS_MOTION_H
#define CS_MOTION_H

#include "client/include/camsync.h"
#include "proto/bytes.h"
#include "proto/choices.h"

enum { CS_MOTION_REACH = 1000000000 }; /* no coordinate is larger, in metres */

typedef struct cs_motion_sample {
    double time; /* seconds */
    /* NaN, until the motion is sealed: as in the sample before. */
    double facing, aim_pitch, aim_roll, height;
    uint32_t bone_mask; /* 0, until the motion is sealed: as in the sample before */
    bool warp, gone;
    size_t line;       /* where it was read, which orders samples of one time */
    size_t first_bone; /* set by cs_motion_add: where this sample's bones start */
} cs_motion_sample;

/* Zeroed, it has no samples. */
typedef struct cs_motion {
    uint64_t id;
    double offset;     /* seconds added to the time of every sample */
    double period;     /* seconds after which it starts again, with a warp; 0 plays it once */
    cs_buffer samples; /* of cs_motion_sample */
    cs_buffer bones;   /* of double[3], for the bones given only */
} cs_motion;

void cs_motion_free(cs_motion *motion);

/* `bones` is x, y, z for each cs_bone, given or not. False when out of memory. */
bool cs_motion_add(cs_motion *motion, const cs_motion_sample *sample, const double *bones);

/* Puts the samples in order, and fills in what they left out. Returns one that has no bones and
 * none to inherit, which makes the motion unusable, or NULL. */
const cs_motion_sample *cs_motion_seal(cs_motion *motion);

/* Makes it repeat, with its first sample `gap` seconds after its last. `gap` is above 0. */
void cs_motion_loop(cs_motion *motion, double gap);

/* The times of the first and the last sample, leaving out repeats. */
double cs_motion_start(const cs_motion *motion);
double cs_motion_end(const cs_motion *motion);

/* How many samples are at or before `time`, repeats included. */
uint64_t cs_motion_count_until(const cs_motion *motion, double time);
/* A sample, flagged as timed, and as a warp or a departure if it is one. False past the last. */
bool cs_motion_sample_at(const cs_motion *motion, uint64_t index, camsync_player_ex *sample);

/* A timed sample made for any time, from those on each side. False while the player is absent. */
bool cs_motion_resample(const cs_motion *motion, double time, camsync_player_ex *sample);

/* The player at `time`, or false while it is absent. It is flagged as a warp if there was one
 * after `previous`, the time of the frame before. */
bool cs_motion_at(const cs_motion *motion, double previous, double time, camsync_player *player);

#endif
