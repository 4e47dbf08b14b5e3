/* Following one bone: deadzone, smoothing, warps, facing and the direction of travel. */
#ifndef CS_FOLLOW_H
#define CS_FOLLOW_H

#include "client/solver/space.h"
#include "proto/params.h"

/* A player's bone in one frame. */
typedef struct cs_sighting {
    uint64_t id;
    uint32_t warps; /* how many the game has flagged so far */
    cs_vec bone;
    double facing, height;
    double stride; /* metres between the two timed samples that it lies between, or 0 */
} cs_sighting;

/* What a lag of time constant tau does in one frame. */
typedef struct cs_decay {
    double dt, tau;
    double kept;  /* the share of the old lag that is left */
    double trail; /* the share of the goal's move that becomes lag */
    double gain;  /* the velocity that each metre of that move adds */
} cs_decay;

typedef struct cs_pace {
    double dt;
    cs_decay position, rotation;
} cs_pace;

typedef struct cs_trail {
    cs_sighting seen;
    cs_vec goal, lag; /* the smoothed point is goal + lag */
    cs_vec velocity;
    cs_vec handover; /* what is left of the way from the bone that it followed before */
    double facing_lag;
    double course; /* the direction of travel, or the facing while nothing chases */
    double height;
    uint32_t jumps; /* warps taken */
} cs_trail;

/* `pace` is zeroed, or that of an earlier frame. */
void cs_pace_set(cs_pace *pace, const cs_numbers *numbers, double dt);

/* At rest on the bone. */
void cs_trail_start(cs_trail *trail, const cs_sighting *seen);
/* Takes up another player, or one that was away, from where the smoothed point is now. */
void cs_trail_resume(cs_trail *trail, const cs_sighting *seen);
/* Whether that would be a jump across the world, and so better made as a cut. */
bool cs_trail_would_jump(const cs_trail *trail, const cs_sighting *seen, const cs_numbers *numbers);
void cs_trail_step(cs_trail *trail, const cs_sighting *seen, const cs_numbers *numbers,
                   const cs_pace *pace, bool chase);

static inline cs_vec cs_leash(cs_vec point, cs_vec post, double length) {
    cs_vec away = cs_sub(point, post);
    double away2 = cs_dot(away, away);
    /* The root and the division do not wait for each other. */
    return away2 > length * length ? cs_along(post, away, sqrt(away2) * (length / away2)) : point;
}

/* The pivot, before `height`. */
static inline cs_vec cs_trail_point(const cs_trail *trail, const cs_numbers *numbers) {
    cs_vec point = cs_along(cs_add(trail->goal, trail->lag), trail->velocity, numbers->look_ahead);
    if (numbers->max_lag > 0)
        point = cs_leash(point, trail->seen.bone, numbers->max_lag);
    return cs_add(point, trail->handover);
}

/* The bone, to aim at. */
static inline cs_vec cs_trail_bone(const cs_trail *trail) {
    return cs_add(trail->seen.bone, trail->handover);
}

static inline double cs_trail_facing(const cs_trail *trail) {
    return trail->seen.facing + trail->facing_lag;
}

#endif
