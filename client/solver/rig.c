/* From a rig's memory to its view: place, fit, avoid, zoom, aim, shake. */
#include "client/solver/rig.h"

#include "client/solver/lens.h"

/* The fit
 * -----------------------------------------------------------------------------------------*/

static bool is_group(const cs_setup *setup) {
    return setup->rig->group.count > 0;
}

static cs_area area_of(const cs_numbers *n, double aspect) {
    double margins[4] = {n->margin_left, n->margin_right, n->margin_top, n->margin_bottom};
    return cs_area_of(aspect, n->frame, margins);
}

static void framed_spheres(const cs_memory *memory, const cs_setup *setup, cs_spheres *spheres) {
    const cs_coverage *coverage = &memory->placement.coverage;
    double shares[CS_MEMBERS_MAX];
    for (uint32_t i = 0; i < memory->subject.count; i++)
        shares[i] = coverage->members[i].share.value;
    cs_subject_spheres(&memory->subject, setup->rig, setup->numbers,
                       coverage->started ? shares : NULL, spheres);
}

static double half_height_framed(const cs_memory *memory, const cs_setup *setup) {
    return memory->subject.members[0].tracker.height / (2 * setup->numbers->frame);
}

/* Under a roll, the group is turned the other way about the line of sight, and fitted level. */
static void move_to_fit_group(const cs_memory *memory, const cs_setup *setup, double aspect,
                              cs_view *view) {
    cs_spheres spheres;
    framed_spheres(memory, setup, &spheres);
    view->azimuth = view->heading;
    view->elevation = -view->tilt;
    view->pivot.y -= setup->numbers->height;
    cs_vec centre = view->pivot, roll = {0, 0, 0};
    if (view->roll != 0)
        roll = cs_scale(cs_basis_of(view->heading, view->tilt).forward, view->roll);
    for (uint32_t i = 0; view->roll != 0 && i < spheres.count; i++)
        spheres.at[i].centre =
            cs_add(centre, cs_rotate(cs_scale(roll, -1), cs_sub(spheres.at[i].centre, centre)));
    cs_shapes shapes = cs_spheres_shapes(&spheres);
    cs_area area = area_of(setup->numbers, aspect);
    cs_fit_move(view, &shapes, &area);
    view->pivot = cs_add(centre, cs_rotate(roll, cs_sub(view->pivot, centre)));
}

/* A steered group's camera swings round its lead, which therefore stays in the picture. */
static void hang_from_lead(const cs_subject *subject, const cs_setup *setup, cs_view *view) {
    cs_vec position = cs_view_position(view);
    view->pivot = cs_tracker_point(cs_subject_lead(subject), setup->numbers);
    cs_reach(view, position);
}

void cs_rig_wanted(const cs_memory *memory, const cs_setup *setup, double aspect, cs_view *view) {
    cs_rig_arm(memory, setup, view);
    if (cs_rig_fit(&memory->subject, setup->rig) != CS_FIT_MOVE)
        return;
    if (is_group(setup))
        move_to_fit_group(memory, setup, aspect, view);
    else
        view->distance = half_height_framed(memory, setup) / cs_lens_of(view->fov);
    if (memory->placement.coverage.started)
        hang_from_lead(&memory->subject, setup, view);
}

cs_lean cs_lean_for(const cs_placement *placement, double aspect) {
    for (int i = 0; i < CS_ASPECTS_MAX; i++)
        if (placement->aspects[i] == aspect)
            return placement->leans[i];
    return (cs_lean){0};
}

/* The aim is found for a level picture. Under a roll or a `look_at`, the FOV is then whatever
 * holds the group. */
void cs_rig_zoom(const cs_memory *memory, const cs_setup *setup, double aspect, cs_lean *lean,
                 double dt, cs_view *view) {
    const cs_look_at *look_at = &memory->subject.look_at;
    cs_spheres spheres;
    framed_spheres(memory, setup, &spheres);
    cs_shapes shapes = cs_spheres_shapes(&spheres);
    cs_area area = area_of(setup->numbers, aspect);
    if (look_at->seen)
        cs_aim_at(view, look_at->last.bone);
    else
        cs_fit_zoom(view, &shapes, &area, lean, dt);
    if (look_at->seen)
        view->fov = cs_fov_to_hold(view, &shapes, &area);
    else if (view->roll != 0)
        view->fov = cs_max(view->fov, cs_fov_to_hold(view, &shapes, &area));
}

static void zoom(const cs_memory *memory, const cs_setup *setup, double aspect, cs_view *view) {
    const cs_numbers *numbers = setup->numbers;
    if (is_group(setup)) {
        cs_lean lean = cs_lean_for(&memory->placement, aspect);
        cs_rig_zoom(memory, setup, aspect, &lean, 0, view);
    } else {
        view->fov = 2 * cs_atan2(half_height_framed(memory, setup), view->distance);
    }
    view->fov = cs_clamp(view->fov, numbers->fov_min, cs_max(numbers->fov_max, numbers->fov_min));
}

/* Obstacles -------------------------------------------------------------------------------------*/

/* Placement is stepped for the usual aspect. A group that is fitted by moving has another arm in
 * another picture, which is swept here. */
void cs_rig_avoid(const cs_memory *memory, const cs_setup *setup, const cs_scene *scene,
                  double aspect, cs_view *view) {
    const cs_placement *placement = &memory->placement;
    if (placement->steer.placed) {
        cs_steer_apply(&placement->steer, view);
        if (placement->coverage.framed)
            cs_coverage_apply(&placement->coverage, aspect, view);
        return;
    }
    cs_clearance clearance = cs_rig_clearance(&memory->subject, setup, scene);
    cs_pull_apply(&placement->pull, &clearance, view);
    if (scene && aspect != CS_USUAL_ASPECT && is_group(setup) &&
        cs_rig_fit(&memory->subject, setup->rig) == CS_FIT_MOVE)
        cs_pull_at_once(&clearance, view);
}

/* The lens --------------------------------------------------------------------------------------*/

static void aim(const cs_memory *memory, const cs_setup *setup, cs_view *view) {
    const cs_subject *subject = &memory->subject;
    const cs_numbers *numbers = setup->numbers;
    bool orbits = !cs_rig_is_mounted(setup->rig) && !cs_rig_is_first_person(subject, setup->rig);
    bool fitted = is_group(setup) && cs_rig_fit(subject, setup->rig) != CS_FIT_NONE;
    cs_vec point = view->pivot;
    if (subject->look_at.seen) {
        point = subject->look_at.last.bone;
        if (!view->mounting.mounted || fitted)
            cs_aim_at(view, point);
    } else if (!orbits && !fitted && view->distance > 0) {
        point = cs_rig_aim_point(subject, setup);
    } else if (orbits && !fitted && numbers->aim_lock > 0 && subject->seen) {
        cs_view arm;
        cs_rig_arm(memory, setup, &arm);
        point = cs_along(arm.pivot, cs_sub(subject->bone_point, subject->point), numbers->aim_lock);
        if (memory->placement.steer.placed)
            point = cs_steer_scaled(&memory->placement.steer, point);
        cs_aim_near(view, point);
    }
    view->focus = numbers->focus > 0 ? numbers->focus : cs_distance(point, cs_view_position(view));
    view->aperture = numbers->aperture;
    view->heading -= numbers->yaw_trim;
    view->tilt += numbers->pitch_trim;
}

static void keep_in(const cs_subject *subject, const cs_setup *setup, double aspect,
                    cs_view *view) {
    if (subject->look_at.seen)
        cs_keep_in(view, subject->look_at.last.bone, setup->numbers->keep_in, aspect);
    else if (subject->seen && setup->rig->mode != CS_MODE_EYE)
        cs_keep_in(view, cs_tracker_bone(cs_subject_lead(subject)), setup->numbers->keep_in,
                   aspect);
}

void cs_rig_view(const cs_memory *memory, const cs_setup *setup, const cs_scene *scene, bool avoids,
                 double aspect, cs_view *view) {
    const cs_subject *subject = &memory->subject;
    avoids = avoids && cs_rig_avoids(subject, setup);
    cs_rig_wanted(memory, setup,
                  avoids && memory->placement.steer.placed ? CS_USUAL_ASPECT : aspect, view);
    if (avoids)
        cs_rig_avoid(memory, setup, scene, aspect, view);
    if (cs_rig_fit(subject, setup->rig) == CS_FIT_ZOOM)
        zoom(memory, setup, aspect, view);
    aim(memory, setup, view);
    if (setup->numbers->shake > 0 && setup->rig->shake_rate > 0)
        cs_shake(view, setup->numbers, setup->rig, setup->time);
    if (setup->numbers->keep_in > 0)
        keep_in(subject, setup, aspect, view);
}
