/* Where each mode puts the camera, before any fit or obstacle. */
#include "client/solver/rig.h"

double cs_rig_facing(const cs_subject *subject, const cs_rig *rig) {
    bool turns = cs_rig_turns_with_subject(rig) || rig->mode == CS_MODE_TOWARD;
    return subject->seen && rig->group.count == 0 && turns ? subject->members[0].tracker.course : 0;
}

/* From the subject to the pivot, in a level orbit. */
static cs_vec pivot_offset(const cs_subject *subject, const cs_setup *setup) {
    const cs_numbers *numbers = setup->numbers;
    if (numbers->side == 0)
        return (cs_vec){0, numbers->height, 0};
    cs_turn facing = cs_turn_of(cs_rig_facing(subject, setup->rig));
    return (cs_vec){-facing.cos * numbers->side, numbers->height, facing.sin * numbers->side};
}

static cs_vec middle(const cs_subject *subject, const cs_numbers *numbers, double aim_lock) {
    if (!subject->seen)
        return cs_vec_from(numbers->anchor);
    return cs_between(subject->point, subject->bone_point, aim_lock);
}

cs_vec cs_rig_pivot(const cs_subject *subject, const cs_setup *setup) {
    return cs_add(middle(subject, setup->numbers, 0), pivot_offset(subject, setup));
}

cs_vec cs_rig_aim_point(const cs_subject *subject, const cs_setup *setup) {
    if (subject->look_at.seen)
        return subject->look_at.last.bone;
    return cs_add(middle(subject, setup->numbers, setup->numbers->aim_lock),
                  pivot_offset(subject, setup));
}

/* With no rail to ride, a rail camera is a turret. */
cs_mounting cs_rig_mounting(const cs_memory *memory, const cs_setup *setup) {
    if (!cs_setup_rides(setup))
        return (cs_mounting){.mounted = true, .position = cs_vec_from(setup->numbers->anchor)};
    double at = setup->rig->rail_follow ? memory->dolly.at : setup->numbers->rail_at;
    return (cs_mounting){true, cs_on_rail(setup->rail, at), setup->rail, at};
}

static void mount(const cs_memory *memory, const cs_setup *setup, cs_view *view) {
    view->mounting = cs_rig_mounting(memory, setup);
    if (memory->head.aimed) {
        view->azimuth = view->heading = memory->head.heading;
        view->tilt = memory->head.tilt;
    }
    cs_reach(view, view->mounting.position);
    if (!view->mounting.rail)
        return;
    cs_rail_pose keyed = cs_rail_pose_at(view->mounting.rail, view->mounting.rail_at);
    if (keyed.has_aim && !memory->subject.look_at.seen) {
        view->heading = keyed.heading;
        view->tilt = keyed.tilt;
    }
    view->roll += keyed.has_roll ? keyed.roll : 0;
    view->fov = keyed.has_fov ? keyed.fov : view->fov;
}

static void first_person(const cs_observation *player, const cs_numbers *numbers, cs_view *view) {
    view->pivot = player->bone;
    view->distance = 0;
    view->azimuth = view->heading = player->facing + 180;
    view->tilt = player->aim_pitch;
    view->elevation = -player->aim_pitch;
    view->roll += numbers->bank * player->aim_roll;
}

static void bank(const cs_memory *memory, const cs_setup *setup, cs_view *view) {
    view->frame =
        cs_bank_frame(&memory->bank, setup->numbers->bank, cs_rig_turns_with_subject(setup->rig));
    view->pivot = cs_add(memory->subject.point,
                         cs_rotate(view->frame, pivot_offset(&memory->subject, setup)));
}

void cs_rig_arm(const cs_memory *memory, const cs_setup *setup, cs_view *view) {
    const cs_rig *rig = setup->rig;
    const cs_subject *subject = &memory->subject;
    *view = (cs_view){.pivot = cs_rig_pivot(subject, setup)};
    cs_orbit(view, setup->numbers, cs_rig_facing(subject, rig),
             cs_crane(setup->numbers, rig, setup->time));
    if (cs_rig_is_mounted(rig))
        mount(memory, setup, view);
    else if (cs_rig_is_first_person(subject, rig))
        first_person(&cs_subject_lead(subject)->last, setup->numbers, view);
    else if (cs_rig_banks(subject, setup) && memory->bank.started)
        bank(memory, setup, view);
}

/* A bone that stands on the floor is touching it, so sweeps start further up the body. */
static cs_vec free_place(const cs_subject *subject, const cs_setup *setup) {
    if (!subject->seen)
        return cs_rig_pivot(subject, setup);
    const cs_observation *lead = &cs_subject_lead(subject)->last;
    bool grounded = subject->bone == CS_BONE_ROOT || subject->bone == CS_BONE_LEFT_FOOT ||
                    subject->bone == CS_BONE_RIGHT_FOOT;
    double rise = grounded ? cs_clamp(setup->numbers->height, 0, lead->height / 2) : 0;
    return cs_add(lead->bone, (cs_vec){0, rise, 0});
}

cs_clearance cs_rig_clearance(const cs_subject *subject, const cs_setup *setup,
                              const cs_scene *scene) {
    return (cs_clearance){
        .obstacles = {scene, setup->rig->avoid_players, subject->shown, subject->shown_count},
        .origin = free_place(subject, setup),
        .radius = setup->numbers->avoid,
        .carried = !cs_rig_is_mounted(setup->rig) && setup->rig->group.count == 0};
}
