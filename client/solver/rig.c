#include "client/solver/rig.h"

static cs_vec raised(cs_vec point, const cs_numbers *numbers) {
    return (cs_vec){point.x, point.y + numbers->height, point.z};
}

static cs_vec pivot(const cs_subject *subject, const cs_numbers *numbers) {
    return raised(subject->seen ? subject->point : cs_vec_from(numbers->anchor), numbers);
}

static cs_vec aim_point(const cs_subject *subject, const cs_numbers *numbers) {
    if (!subject->seen)
        return pivot(subject, numbers);
    return raised(cs_between(subject->point, subject->bone_point, numbers->aim_lock), numbers);
}

static double facing(const cs_subject *subject, const cs_rig *rig) {
    if (!subject->seen || rig->group.count > 0)
        return 0;
    const cs_trail *trail = &subject->members[0].trail;
    if (rig->mode == CS_MODE_BODY)
        return cs_trail_facing(trail);
    return rig->mode == CS_MODE_CHASE ? trail->course : 0;
}

/* Where a mounted camera stands. With no rail to ride, it is a turret. */
static cs_vec stand(const cs_memory *memory, const cs_setup *setup) {
    if (!cs_setup_rides(setup))
        return cs_vec_from(setup->numbers->anchor);
    return cs_on_rail(setup->rail,
                      setup->rig->rail_follow ? memory->dolly.at : setup->numbers->rail_at);
}

void cs_rig_place(const cs_memory *memory, const cs_setup *setup, cs_view *view) {
    const cs_rig *rig = setup->rig;
    cs_swing swing = {0, 0, 0};
    if (rig->crane_period > 0)
        swing = cs_crane(setup->numbers, rig->crane_period, setup->time);
    view->pivot = pivot(&memory->subject, setup->numbers);
    cs_orbit(view, setup->numbers, facing(&memory->subject, rig), swing);
    if (!cs_rig_is_mounted(rig))
        return;
    if (memory->head.aimed) {
        view->azimuth = view->heading = memory->head.heading;
        view->tilt = memory->head.tilt;
    }
    cs_reach(view, stand(memory, setup));
}

static bool fits(const cs_memory *memory, const cs_setup *setup, cs_fit fit) {
    return setup->rig->fit == fit && memory->subject.seen;
}

static bool fits_group(const cs_memory *memory, const cs_setup *setup) {
    return !fits(memory, setup, CS_FIT_NONE) && memory->subject.seen && setup->rig->group.count > 0;
}

static cs_shape shape_at(const void *shapes, uint32_t index) {
    return ((const cs_shape *)shapes)[index];
}

static cs_area area_of(const cs_numbers *n, double aspect) {
    double margins[4] = {n->margin_left, n->margin_right, n->margin_top, n->margin_bottom};
    return cs_area_of(aspect, n->frame, margins);
}

/* An aspect that has not been followed takes its best lean at once. */
static cs_lean lean_for(const cs_memory *memory, double aspect) {
    for (int i = 0; memory->leaning && i < CS_ASPECTS_MAX; i++)
        if (memory->lean_aspects[i] == aspect)
            return memory->leans[i];
    return (cs_lean){0};
}

static void fit_group(const cs_memory *memory, const cs_setup *setup, double aspect,
                      cs_view *view) {
    const cs_numbers *n = setup->numbers;
    cs_shape members[CS_MEMBERS_MAX];
    cs_shapes shapes = {shape_at, members, cs_subject_shapes(&memory->subject, n, members), 0};
    cs_area area = area_of(n, aspect);
    if (setup->rig->fit == CS_FIT_ZOOM) {
        cs_lean lean = lean_for(memory, aspect);
        cs_fit_zoom(view, &shapes, &area, &lean, 0);
        return;
    }
    view->azimuth = view->heading;
    view->elevation = -view->tilt;
    view->pivot.y -= n->height;
    cs_fit_move(view, &shapes, &area);
}

static void fit(const cs_memory *memory, const cs_setup *setup, double aspect, cs_view *view) {
    if (setup->rig->group.count > 0) {
        fit_group(memory, setup, aspect, view);
        return;
    }
    double half = memory->subject.members[0].trail.height / (2 * setup->numbers->frame);
    if (setup->rig->fit == CS_FIT_MOVE)
        view->distance = half / cs_lens_of(view->fov);
    else
        view->fov = cs_clamp(2 * cs_atan2(half, view->distance), CS_FOV_MIN, CS_FOV_MAX);
}

static double clear_length(const cs_memory *memory, const cs_setup *setup,
                           const cs_players *players, const cs_view *view) {
    return view->distance * cs_sweep(&players->obstacles, cs_subject_spared(&memory->subject),
                                     view->pivot, cs_view_position(view), setup->numbers->avoid);
}

/* The boom was stepped for the usual aspect. A fitted group has another arm in another picture. */
static void avoid(const cs_memory *memory, const cs_setup *setup, const cs_players *players,
                  double aspect, cs_view *view) {
    const cs_boom *boom = &memory->boom;
    double clear = view->distance;
    if (aspect != CS_USUAL_ASPECT && fits_group(memory, setup))
        clear = clear_length(memory, setup, players, view);
    if (boom->short_by > 0)
        view->distance *= boom->length / (boom->length + boom->short_by);
    view->distance = cs_min(view->distance, clear);
}

static void aim(const cs_memory *memory, const cs_setup *setup, cs_view *view) {
    const cs_numbers *numbers = setup->numbers;
    if (numbers->aim_lock > 0 && !cs_rig_is_mounted(setup->rig) && !fits_group(memory, setup))
        cs_aim(view, aim_point(&memory->subject, numbers));
    view->heading -= numbers->yaw_trim;
    view->tilt += numbers->pitch_trim;
}

void cs_rig_view(const cs_memory *memory, const cs_setup *setup, const cs_players *players,
                 double aspect, cs_view *view) {
    cs_rig_place(memory, setup, view);
    if (fits(memory, setup, CS_FIT_MOVE))
        fit(memory, setup, aspect, view);
    if (setup->numbers->avoid > 0 && players)
        avoid(memory, setup, players, aspect, view);
    if (fits(memory, setup, CS_FIT_ZOOM))
        fit(memory, setup, aspect, view);
    aim(memory, setup, view);
    if (setup->numbers->shake > 0 && setup->rig->shake_rate > 0)
        cs_shake(view, setup->numbers, setup->rig, setup->time);
}

void cs_rig_mount(cs_memory *memory, const cs_setup *setup, double dt) {
    if (cs_setup_rides(setup) && setup->rig->rail_follow)
        cs_dolly_step(&memory->dolly, setup->rail, pivot(&memory->subject, setup->numbers), dt);
    else
        memory->dolly.placed = false;
    if (!memory->head.aimed)
        memory->head.heading = -setup->numbers->yaw;
    cs_vec way = cs_sub(aim_point(&memory->subject, setup->numbers), stand(memory, setup));
    cs_head_step(&memory->head, way, dt);
}

/* The arm is swept from the pivot, so a pivot that leads must stop on the subject's side of a wall.
 * It stops a little short, so that the arm's sweep does not start in contact. */
static void rein_in(cs_subject *subject, const cs_setup *setup, const cs_players *players) {
    const cs_numbers *n = setup->numbers;
    if (!subject->shown_count || setup->rig->group.count > 0)
        return;
    double share = cs_sweep_walls(&players->obstacles, raised(subject->bone_point, n),
                                  raised(subject->point, n), n->avoid + 0.01);
    if (share < 1)
        subject->point = cs_between(subject->bone_point, subject->point, share);
}

static void step_boom(cs_memory *memory, const cs_setup *setup, const cs_players *players,
                      double dt) {
    cs_view view;
    cs_rig_place(memory, setup, &view);
    if (fits(memory, setup, CS_FIT_MOVE))
        fit(memory, setup, CS_USUAL_ASPECT, &view);
    cs_boom_step(&memory->boom, view.distance, clear_length(memory, setup, players, &view), dt);
}

static void step_leans(cs_memory *memory, const cs_setup *setup, const cs_players *players,
                       double dt) {
    const cs_numbers *n = setup->numbers;
    cs_shape members[CS_MEMBERS_MAX];
    cs_shapes shapes = {shape_at, members, cs_subject_shapes(&memory->subject, n, members), 0};
    cs_view view;
    cs_rig_place(memory, setup, &view);
    if (n->avoid > 0)
        avoid(memory, setup, players, CS_USUAL_ASPECT, &view);
    for (int i = 0; i < CS_ASPECTS_MAX; i++) {
        double aspect = players->aspects[i];
        cs_area area = area_of(n, aspect);
        memory->leans[i] = lean_for(memory, aspect);
        memory->lean_aspects[i] = aspect;
        cs_view zoomed = view;
        if (aspect > 0)
            cs_fit_zoom(&zoomed, &shapes, &area, &memory->leans[i], dt);
    }
    memory->leaning = true;
}

static void forget_place(cs_memory *memory) {
    memory->leaning = false;
    memory->head.aimed = memory->dolly.placed = false;
    memory->boom = (cs_boom){0, 0};
}

void cs_rig_start(cs_memory *memory, const cs_setup *setup, const cs_players *players, double ago) {
    forget_place(memory);
    cs_subject_start(&memory->subject, players, setup->rig, setup->numbers, ago);
}

void cs_rig_follow(cs_memory *memory, const cs_setup *setup, const cs_players *players,
                   const cs_pace *pace, double dt) {
    uint32_t jumps = memory->subject.jumps;
    bool seen = memory->subject.seen;
    cs_subject_step(&memory->subject, players, setup->rig, setup->numbers, pace);
    if (memory->subject.jumps != jumps || memory->subject.seen != seen)
        forget_place(memory);
    if (setup->numbers->avoid > 0 && setup->numbers->look_ahead > 0)
        rein_in(&memory->subject, setup, players);
    if (cs_rig_is_mounted(setup->rig))
        cs_rig_mount(memory, setup, dt);
    else
        memory->head.aimed = memory->dolly.placed = false;
    if (setup->numbers->avoid > 0)
        step_boom(memory, setup, players, dt);
    else
        memory->boom.short_by = 0;
    if (fits(memory, setup, CS_FIT_ZOOM) && setup->rig->group.count > 0)
        step_leans(memory, setup, players, dt);
    else
        memory->leaning = false;
}
