/* One rig of one camera, from its subject to its view.
 *
 * A step changes the rig's memory, in two parts. Following is cheap, and never stops. Placement is
 * what costs casts or searches: the way round obstacles, and the aim of a group's zoom. It can be
 * left out for a camera that nobody looks through, and then starts afresh. A view is a function of
 * the memory and the parameters, and changes nothing.
 */
#ifndef CS_RIG_H
#define CS_RIG_H

#include "client/solver/bank.h"
#include "client/solver/coverage.h"
#include "client/solver/mount.h"

enum { CS_ASPECTS_MAX = 4 };

/* The parameters at one instant. */
typedef struct cs_setup {
    const cs_rig *rig;
    const cs_numbers *numbers;
    const cs_rail *rail; /* may be NULL */
    double time;         /* room seconds */
} cs_setup;

/* Zeroed, each part of it starts afresh. */
typedef struct cs_placement {
    bool started;
    cs_pull pull;
    cs_steer steer;
    cs_coverage coverage;
    double aspects[CS_ASPECTS_MAX]; /* of each lean, or 0 */
    cs_lean leans[CS_ASPECTS_MAX];
} cs_placement;

/* All that depends on the past. */
typedef struct cs_memory {
    cs_head head;
    cs_dolly dolly;
    cs_bank bank;
    cs_placement placement;
    cs_subject subject; /* last: see cs_memory_copy */
} cs_memory;

typedef struct cs_step {
    const cs_scene *scene;
    double players_dt;     /* seconds, for following the players */
    double rig_dt;         /* for the rig's own parts, which keep moving while a game is paused */
    bool replan;           /* steering looks ahead in this step */
    const double *aspects; /* CS_ASPECTS_MAX, or 0 each, for which a zoom is followed */
} cs_step;

/* follow.c */
void cs_memory_copy(cs_memory *copy, const cs_memory *memory, const cs_rig *rig);
/* Starts at rest on the players at the end of the scene's step. */
void cs_rig_start(cs_memory *memory, const cs_setup *setup, const cs_scene *scene);
void cs_rig_follow(cs_memory *memory, const cs_setup *setup, const cs_step *step);
/* The part of following that moves a turret's head and a rail's dolly. */
void cs_rig_mount(cs_memory *memory, const cs_setup *setup, double dt);
/* After cs_rig_follow, for the same step. */
void cs_rig_place(cs_memory *memory, const cs_setup *setup, const cs_step *step);
void cs_rig_forget_placement(cs_memory *memory);

/* arm.c. The arm and the lens as the mode has them, before any fit or obstacle. */
void cs_rig_arm(const cs_memory *memory, const cs_setup *setup, cs_view *view);
cs_vec cs_rig_pivot(const cs_subject *subject, const cs_setup *setup);
/* What the lens aims at, unless a rail's keys or a fit aim it. */
cs_vec cs_rig_aim_point(const cs_subject *subject, const cs_setup *setup);
/* F. */
double cs_rig_facing(const cs_subject *subject, const cs_rig *rig);
cs_mounting cs_rig_mounting(const cs_memory *memory, const cs_setup *setup);
cs_clearance cs_rig_clearance(const cs_subject *subject, const cs_setup *setup,
                              const cs_scene *scene);

/* rig.c. With `scene` NULL, the view casts nothing; with `avoids` false, nothing is in its way. */
void cs_rig_view(const cs_memory *memory, const cs_setup *setup, const cs_scene *scene, bool avoids,
                 double aspect, cs_view *view);
/* The first steps of that: the view before obstacles, and after them. */
void cs_rig_wanted(const cs_memory *memory, const cs_setup *setup, double aspect, cs_view *view);
void cs_rig_avoid(const cs_memory *memory, const cs_setup *setup, const cs_scene *scene,
                  double aspect, cs_view *view);
/* A group's zoom, which moves `lean` on by `dt`. */
void cs_rig_zoom(const cs_memory *memory, const cs_setup *setup, double aspect, cs_lean *lean,
                 double dt, cs_view *view);
/* An aspect that has not been followed takes its best lean at once. */
cs_lean cs_lean_for(const cs_placement *placement, double aspect);

/* bake.c. Changes `numbers`, a copy of the setup's, so that the rig solves to the hand's pose.
 * Returns CS_BIT of each parameter that it baked. */
uint64_t cs_rig_bake(const cs_memory *memory, const cs_setup *setup, const camsync_hand_ex *held,
                     cs_numbers *numbers);

static inline bool cs_rig_is_mounted(const cs_rig *rig) {
    return rig->mode == CS_MODE_TURRET || rig->mode == CS_MODE_RAIL;
}

static inline bool cs_setup_rides(const cs_setup *setup) {
    return setup->rig->mode == CS_MODE_RAIL && setup->rail;
}

static inline bool cs_rig_is_first_person(const cs_subject *subject, const cs_rig *rig) {
    return rig->mode == CS_MODE_EYE && subject->seen;
}

static inline bool cs_rig_banks(const cs_subject *subject, const cs_setup *setup) {
    return setup->numbers->bank > 0 && subject->seen && setup->rig->group.count == 0 &&
           !cs_rig_is_mounted(setup->rig) && setup->rig->mode != CS_MODE_EYE;
}

static inline bool cs_rig_turns_with_subject(const cs_rig *rig) {
    return rig->mode == CS_MODE_BODY || rig->mode == CS_MODE_CHASE;
}

/* The fit in force. */
static inline cs_fit cs_rig_fit(const cs_subject *subject, const cs_rig *rig) {
    return subject->seen && rig->mode != CS_MODE_EYE ? (cs_fit)rig->fit : CS_FIT_NONE;
}

static inline bool cs_rig_avoids(const cs_subject *subject, const cs_setup *setup) {
    return setup->numbers->avoid > 0 && !cs_rig_is_first_person(subject, setup->rig);
}

#endif
