/* One rig of one camera, from its subject to its view. */
#ifndef CS_RIG_H
#define CS_RIG_H

#include "client/solver/mount.h"
#include "client/solver/subject.h"

/* The parameters at one instant. */
typedef struct cs_setup {
    const cs_rig *rig;
    const cs_numbers *numbers;
    const cs_rail *rail; /* may be NULL */
    double time;
} cs_setup;

/* All that depends on the past. */
typedef struct cs_memory {
    cs_head head;
    cs_dolly dolly;
    cs_boom boom;
    cs_subject subject;
    bool leaning;
    double lean_aspects[CS_ASPECTS_MAX]; /* these two hold only while it is leaning */
    cs_lean leans[CS_ASPECTS_MAX];
} cs_memory;

/* Starts at rest on where the players were `ago` of the way back to the frame before. */
void cs_rig_start(cs_memory *memory, const cs_setup *setup, const cs_players *players, double ago);
/* The subject is followed at `pace`; the rig's own parts move for `dt`. */
void cs_rig_follow(cs_memory *memory, const cs_setup *setup, const cs_players *players,
                   const cs_pace *pace, double dt);
/* The part of following that moves a turret's head and a rail's dolly. */
void cs_rig_mount(cs_memory *memory, const cs_setup *setup, double dt);

/* The arm, before any fit or obstacle. */
void cs_rig_place(const cs_memory *memory, const cs_setup *setup, cs_view *view);
/* With `players` NULL, nothing is in the way. */
void cs_rig_view(const cs_memory *memory, const cs_setup *setup, const cs_players *players,
                 double aspect, cs_view *view);

/* Changes `numbers`, a copy of the setup's, so that the rig solves to the hand's pose. Returns
 * CS_BIT of each parameter that it baked. */
uint64_t cs_rig_bake(const cs_memory *memory, const cs_setup *setup, const camsync_hand *hand,
                     cs_numbers *numbers);

static inline bool cs_rig_is_mounted(const cs_rig *rig) {
    return rig->mode == CS_MODE_TURRET || rig->mode == CS_MODE_RAIL;
}

static inline bool cs_setup_rides(const cs_setup *setup) {
    return setup->rig->mode == CS_MODE_RAIL && setup->rail;
}

#endif
