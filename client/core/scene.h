/* The part of a stage that followers read. */
#ifndef CS_SCENE_H
#define CS_SCENE_H

#include "client/core/stage.h"
#include "client/solver/subject.h"

/* The way round that a blend between two cameras has been taking. */
typedef struct cs_way_round {
    const cs_follower *from, *to;
    double weight, arc;
} cs_way_round;

typedef struct cs_scene {
    cs_players players; /* first, so that `sight` can find its stage */
    uint32_t way_count;
    cs_way_round ways[CS_LAYERS_MAX - 1];
} cs_scene;

/* A stage starts with its scene. */
static inline const cs_scene *cs_scene_of(const cs_stage *stage) {
    return (const cs_scene *)stage;
}

#endif
