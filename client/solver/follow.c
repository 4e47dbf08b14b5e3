/* Stepping a rig's memory. */
#include "client/solver/rig.h"

#include <string.h>

#define WIDEST_STEERED_FOV 110.0 /* degrees; `fov_max` may set less */

void cs_memory_copy(cs_memory *copy, const cs_memory *memory, const cs_rig *rig) {
    memcpy(copy, memory, offsetof(cs_memory, subject) + cs_subject_size(rig));
}

void cs_rig_forget_placement(cs_memory *memory) {
    if (memory->placement.started)
        memory->placement = (cs_placement){0};
}

/* Following -------------------------------------------------------------------------------------*/

void cs_rig_mount(cs_memory *memory, const cs_setup *setup, double dt) {
    const cs_subject *subject = &memory->subject;
    if (cs_setup_rides(setup) && setup->rig->rail_follow)
        cs_dolly_step(&memory->dolly, setup->rail, cs_rig_pivot(subject, setup), dt);
    else
        memory->dolly.placed = false;
    if (!memory->head.aimed)
        memory->head.heading = -setup->numbers->yaw;
    cs_head_step(&memory->head,
                 cs_sub(cs_rig_aim_point(subject, setup), cs_rig_mounting(memory, setup).position),
                 dt);
}

static void follow_subject(cs_memory *memory, const cs_setup *setup, double dt) {
    const cs_subject *subject = &memory->subject;
    if (cs_rig_is_mounted(setup->rig))
        cs_rig_mount(memory, setup, dt);
    else
        memory->head.aimed = memory->dolly.placed = false;
    if (cs_rig_banks(subject, setup))
        cs_bank_step(&memory->bank, cs_tracker_attitude(cs_subject_lead(subject)),
                     cs_rig_facing(subject, setup->rig), setup->numbers->bank,
                     cs_rig_turns_with_subject(setup->rig), dt);
    else
        memory->bank.started = false;
}

static void cut(cs_memory *memory) {
    memory->head.aimed = memory->dolly.placed = memory->bank.started = false;
    cs_rig_forget_placement(memory);
}

void cs_rig_start(cs_memory *memory, const cs_setup *setup, const cs_scene *scene) {
    cut(memory);
    cs_subject_start(&memory->subject, scene, setup->rig, setup->numbers);
    follow_subject(memory, setup, 0);
}

void cs_rig_follow(cs_memory *memory, const cs_setup *setup, const cs_step *step) {
    uint32_t jumps = memory->subject.jumps;
    bool seen = memory->subject.seen;
    cs_subject_step(&memory->subject, step->scene, setup->rig, setup->numbers, step->players_dt);
    if (memory->subject.jumps != jumps || memory->subject.seen != seen)
        cut(memory);
    follow_subject(memory, setup, step->rig_dt);
}

/* Placement -------------------------------------------------------------------------------------*/

static void pull(cs_memory *memory, const cs_setup *setup, const cs_step *step) {
    cs_clearance clearance = cs_rig_clearance(&memory->subject, setup, step->scene);
    cs_view wanted;
    cs_rig_wanted(memory, setup, CS_USUAL_ASPECT, &wanted);
    cs_pull_step(&memory->placement.pull, &clearance, &wanted, step->rig_dt);
}

static void steer(cs_memory *memory, const cs_setup *setup, const cs_step *step) {
    const cs_subject *subject = &memory->subject;
    cs_placement *placement = &memory->placement;
    bool group = setup->rig->group.count > 0 && subject->seen;
    cs_steering steering = {.clearance = cs_rig_clearance(subject, setup, step->scene),
                            .min_distance = setup->numbers->min_distance};
    if (group) {
        cs_coverage_step(&placement->coverage, subject, step->scene, &placement->steer,
                         step->replan, step->rig_dt);
        steering.companions = cs_coverage_companions(&placement->coverage, subject);
    }
    cs_rig_wanted(memory, setup, CS_USUAL_ASPECT, &steering.wanted);
    cs_steer_step(&placement->steer, &steering, step->replan, step->rig_dt);
    if (group && setup->rig->fit == CS_FIT_MOVE)
        cs_coverage_frame(&placement->coverage, subject, &placement->steer, &steering.wanted,
                          cs_min(setup->numbers->fov_max, WIDEST_STEERED_FOV), step->rig_dt);
    else
        placement->coverage.framed = false;
}

static void step_leans(cs_memory *memory, const cs_setup *setup, const cs_step *step) {
    cs_placement *placement = &memory->placement;
    cs_lean leans[CS_ASPECTS_MAX];
    cs_view placed;
    cs_rig_wanted(memory, setup, CS_USUAL_ASPECT, &placed);
    if (cs_rig_avoids(&memory->subject, setup))
        cs_rig_avoid(memory, setup, NULL, CS_USUAL_ASPECT, &placed);
    for (int i = 0; i < CS_ASPECTS_MAX; i++) {
        cs_view view = placed;
        leans[i] = cs_lean_for(placement, step->aspects[i]);
        if (step->aspects[i] > 0)
            cs_rig_zoom(memory, setup, step->aspects[i], &leans[i], step->rig_dt, &view);
    }
    memcpy(placement->leans, leans, sizeof leans);
    memcpy(placement->aspects, step->aspects, sizeof placement->aspects);
}

void cs_rig_place(cs_memory *memory, const cs_setup *setup, const cs_step *step) {
    const cs_subject *subject = &memory->subject;
    cs_placement *placement = &memory->placement;
    bool avoids = cs_rig_avoids(subject, setup);
    bool steers = avoids && setup->rig->avoid_style == CS_STYLE_STEER;
    bool zooms = setup->rig->group.count > 0 && cs_rig_fit(subject, setup->rig) == CS_FIT_ZOOM;
    if ((!avoids && !zooms) || (placement->steer.placed && !steers) ||
        cs_coverage_jumped(&placement->coverage, subject))
        cs_rig_forget_placement(memory);
    placement->started = avoids || zooms;
    if (steers)
        steer(memory, setup, step);
    else if (avoids)
        pull(memory, setup, step);
    else
        placement->pull = (cs_pull){0};
    if (zooms)
        step_leans(memory, setup, step);
    else
        memset(placement->aspects, 0, sizeof placement->aspects);
}
