/* What one player did over time, from a track or a clip. */
#ifndef CS_MOTION_H
#define CS_MOTION_H

#include "client/include/camsync.h"
#include "proto/bytes.h"
#include "proto/choices.h"

enum { CS_MOTION_REACH = 1000000000 }; /* no coordinate is larger, in metres */

typedef struct cs_sample {
    double time;           /* seconds */
    double facing, height; /* NaN, until the motion is sealed: as in the sample before */
    uint32_t bone_mask;    /* 0, until the motion is sealed: as in the sample before */
    bool warp, gone;
    size_t line;       /* where it was read, which orders samples of one time */
    size_t first_bone; /* the motion's own: where this sample's bones start */
} cs_sample;

/* Zeroed, it has no samples. */
typedef struct cs_motion {
    uint64_t id;
    cs_buffer samples; /* of cs_sample */
    cs_buffer bones;   /* of double[3], for the bones given only */
} cs_motion;

void cs_motion_free(cs_motion *motion);

/* `bones` is x, y, z for each cs_bone, given or not. False when out of memory. */
bool cs_motion_add(cs_motion *motion, const cs_sample *sample, const double *bones);

/* Puts the samples in order, and fills in what they left out. Returns one that has no bones and
 * none to inherit, which makes the motion unusable, or NULL. */
const cs_sample *cs_motion_seal(cs_motion *motion);

/* The time of the last sample. */
double cs_motion_end(const cs_motion *motion);

/* The player at `time`, or false while it is absent. It is flagged as a warp if there was one
 * after `previous`, the time of the frame before. */
bool cs_motion_at(const cs_motion *motion, double previous, double time, camsync_player *player);

#endif
