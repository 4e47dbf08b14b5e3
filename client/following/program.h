/* From followers to a pose: the layers of each camera are mixed, and then the cameras of a take. */
#ifndef CS_PROGRAM_H
#define CS_PROGRAM_H

#include "client/following/follower.h"

/* One camera of a blend between cameras. */
typedef struct cs_program_layer {
    const cs_shot *shot;
    cs_follower *follower;
    double weight; /* over the mix of the layers beneath; 1 for the first */
    double drift;  /* degrees that its heading has gained on the one beneath since it was taken */
} cs_program_layer;

/* The way round that each blend between two cameras has been taking. Zeroed, there is none. */
typedef struct cs_program {
    uint32_t count;
    struct cs_program_arc {
        const cs_follower *from, *to;
        double weight, arc;
    } arcs[CS_LAYERS_MAX - 1];
} cs_program;

/* Call after each step of the followers, with the cameras on air. It keeps a blend going the same
 * way round when its two sides come to be half a turn apart. */
void cs_program_step(cs_program *program, const cs_program_layer *layers, uint32_t count);

/* Solves and mixes 1 to CS_LAYERS_MAX cameras that are awake, oldest first; with none, gives the
 * default pose. Fills all of `pose` but the times, with the flags that are about the subject. */
void cs_program_solve(const cs_program *program, const cs_timing *timing,
                      const cs_program_layer *layers, uint32_t count, double aspect,
                      camsync_pose_ex *pose);

#endif
