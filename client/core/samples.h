/* What a game has said about one player, and the instant of it that a frame shows. */
#ifndef CS_SAMPLES_H
#define CS_SAMPLES_H

#include "camsync.h"
#include "client/solver/avoid.h"
#include "client/solver/follow.h"

enum { CS_SAMPLES_KEPT = 16 };

typedef struct cs_sample {
    uint32_t mask;  /* of the bones given; the others hold nothing */
    uint32_t warps; /* flagged so far, this sample included */
    double facing, height, time;
    double stride; /* as in cs_sighting */
    cs_vec bones[CS_BONE_COUNT];
} cs_sample;

/* Zeroed, it is empty. An untimed sample is the only one. */
typedef struct cs_samples {
    uint32_t count, newest;
    bool timed, fresh; /* fresh: a later sample has come since the last frame */
    bool skipped;      /* the game has gone to another time since the last sample shown */
    double shown_time; /* on the samples' clock */
    double behind;     /* seconds that `shown_time` has yet to make up */
    cs_sample ring[CS_SAMPLES_KEPT];
} cs_samples;

int cs_player_check(const camsync_player *player, cs_error *error);
void cs_samples_add(cs_samples *samples, const camsync_player *player);
/* Moves on by one frame. Returns whether later frames may differ with no new sample. */
bool cs_samples_show(cs_samples *samples, double dt, const double *game_time, cs_sample *shown);

/* The bone, or the one that stands in for it. */
cs_vec cs_sample_bone(const cs_sample *sample, cs_bone bone);
/* The mean distance that the bones went; 0 for a flagged warp. */
double cs_sample_moved(const cs_sample *from, const cs_sample *to);
void cs_sample_pillar(const cs_sample *sample, cs_pillar *pillar);

#endif
