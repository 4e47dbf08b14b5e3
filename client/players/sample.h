/* One player at one instant, as a game gave it or as interpolated, in camsync's own axes. */
#ifndef CS_SAMPLE_H
#define CS_SAMPLE_H

#include "client/solver/scene.h"

typedef struct cs_sample {
    uint32_t mask;  /* of the bones given; the others hold nothing. 0 is a player that has gone */
    uint32_t warps; /* flagged so far, this sample included */
    double time;
    double facing, aim_pitch, aim_roll, height;
    cs_vec bones[CS_BONE_COUNT];
} cs_sample;

/* Refuses what is not finite, and names it. */
int cs_player_check(const camsync_player_ex *extended, cs_error *error);
/* Leaves `time` and `warps` alone. */
void cs_sample_from_player(cs_sample *sample, const camsync_player_ex *extended);
/* Leaves `size` and the flags alone. */
void cs_sample_to_player(const cs_sample *sample, uint64_t id, camsync_player_ex *extended);

/* `share` may be above 1. Only the bones in `bones`, a mask, are worked out. */
void cs_sample_between(const cs_sample *from, const cs_sample *to, double share, uint32_t bones,
                       cs_sample *between);

/* The bone itself if it was given, or else the one that stands in for it. */
cs_bone cs_sample_stand_in(const cs_sample *sample, cs_bone bone);
/* The mean distance that the bones went; 0 for a flagged warp. */
double cs_sample_moved(const cs_sample *from, const cs_sample *to);
cs_cylinder cs_sample_body(const cs_sample *sample, uint64_t id);

static inline cs_vec cs_sample_bone(const cs_sample *sample, cs_bone bone) {
    return sample->bones[cs_sample_stand_in(sample, bone)];
}

#endif
