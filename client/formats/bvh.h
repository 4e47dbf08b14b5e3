/* BVH motion capture. It needs neither JSON nor files. */
#ifndef CS_BVH_H
#define CS_BVH_H

#include "client/formats/lines.h"
#include "client/formats/motion.h"

enum { CS_BVH_DEPTH_MAX = 256, CS_BVH_JOINTS_MAX = 4096, CS_BVH_FRAMES_MAX = 2000000 };

typedef struct cs_bvh_options {
    double scale; /* metres for each unit; 0 guesses from the skeleton */
    bool z_up;    /* reads (x, y, z) as (x, z, -y) */
} cs_bvh_options;

typedef struct cs_clip {
    cs_motion motion; /* its id is 0; free it with cs_motion_free */
    double scale, frame_time;
    uint64_t frames, frames_declared;
    uint32_t bone_mask; /* of the bones that it has */
    bool cut_short;     /* an incomplete last frame was left out */
    bool z_up;          /* as it was read */
    bool lying_down;    /* in every frame, which suggests the other up axis */
} cs_clip;

/* On failure there is nothing to free. */
int cs_bvh_read(cs_bytes text, cs_bvh_options options, cs_clip *clip, cs_fault *fault);

/* Appends what is doubtful about a clip, one warning a line, each starting with `name`. */
void cs_clip_warnings(const cs_clip *clip, const char *name, cs_buffer *lines);

#endif
