/* From a hand's pose back to parameters. Each step solves the rig and corrects by what is missing,
 * so whatever the rig adds on top (crane, shake, aim lock) is allowed for without being named. */
#include "client/solver/rig.h"

#define ON_AXIS 3e-4 /* metres from the pivot, or from straight above it, that count as none */

typedef struct baking {
    cs_memory memory;
    cs_setup setup; /* reads `numbers` */
    cs_numbers *numbers;
    cs_vec hand;
    double aspect;
    uint64_t baked;
} baking;

static void bake(baking *b, cs_param_id id, double *number, double value) {
    const cs_param *param = cs_param_by_id(id);
    *number = cs_clamp(value, param->min, param->max);
    b->baked |= CS_BIT(id);
}

static cs_view solve(const baking *b) {
    cs_view view;
    cs_rig_view(&b->memory, &b->setup, NULL, false, b->aspect, &view);
    return view;
}

static cs_view reaching(cs_view view, cs_vec position) {
    cs_vec arm = cs_in_frame(&view, cs_sub(position, view.pivot));
    cs_vec upright = {0, fabs(arm.y) < ON_AXIS ? 0 : arm.y, 0};
    if (cs_level_length(arm) < ON_AXIS)
        position = cs_add(view.pivot, cs_rotate(view.frame, upright));
    cs_reach(&view, position);
    return view;
}

static void bake_orbit(baking *b, bool with_distance) {
    cs_numbers *n = b->numbers;
    cs_swing swing = cs_crane(n, b->setup.rig, b->setup.time);
    cs_view now;
    cs_rig_arm(&b->memory, &b->setup, &now);
    cs_view wanted = reaching(now, b->hand);
    bake(b, CS_YAW, &n->yaw, cs_wrap_degrees(n->yaw + (now.azimuth - wanted.azimuth)));
    bake(b, CS_PITCH, &n->pitch, wanted.distance > 0 ? wanted.elevation - swing.pitch : n->pitch);
    if (with_distance)
        bake(b, CS_DISTANCE, &n->distance, wanted.distance - swing.distance);
}

static void bake_mount(baking *b) {
    cs_numbers *n = b->numbers;
    double hand[3];
    cs_vec_store(b->hand, hand);
    if (!cs_setup_rides(&b->setup))
        for (int i = 0; i < 3; i++)
            bake(b, CS_ANCHOR, &n->anchor[i], hand[i]);
    else if (!b->setup.rig->rail_follow)
        bake(b, CS_RAIL_AT, &n->rail_at, cs_rail_slide(b->setup.rail, hand, n->rail_at));
    cs_rig_mount(&b->memory, &b->setup, 0);
}

/* A lone subject takes one round. A group's fit also slides sideways as it turns, so it takes more,
 * in ever smaller steps once one has overshot. */
static void bake_fit_move(baking *b) {
    cs_numbers *n = b->numbers, best = *n;
    bool turns = b->setup.rig->group.count > 0 && !cs_rig_is_mounted(b->setup.rig);
    double least = INFINITY, step = 1, last = INFINITY;
    cs_view arm;
    cs_rig_arm(&b->memory, &b->setup, &arm);
    if (turns)
        arm.pivot = b->memory.subject.point;
    for (int round = 0; round < 100 && least > 1e-6; round++) {
        cs_view view = solve(b);
        cs_vec position = cs_view_position(&view);
        cs_view now = reaching(arm, position), wanted = reaching(arm, b->hand);
        double miss = cs_length(cs_sub(position, b->hand));
        if (miss < least) {
            least = miss;
            best = *n;
        }
        step = miss > last ? cs_max(step * 0.7, 0.2) : step;
        last = miss;
        double ratio = now.distance / cs_max(wanted.distance, ON_AXIS);
        bake(b, CS_FRAME, &n->frame, n->frame * cs_lerp(1, ratio, step));
        if (turns) {
            bake(b, CS_YAW, &n->yaw,
                 cs_wrap_degrees(n->yaw + step * cs_wrap_degrees(now.azimuth - wanted.azimuth)));
            bake(b, CS_PITCH, &n->pitch, n->pitch + step * (wanted.elevation - now.elevation));
        }
    }
    *n = best;
}

/* The lens stays as it was, so that walking up to the subject makes it larger. */
static void bake_fit_zoom(baking *b, double fov) {
    double ratio = cs_lens_of(solve(b).fov) / cs_lens_of(fov);
    bake(b, CS_FRAME, &b->numbers->frame, b->numbers->frame * ratio);
}

/* A hand that points straight up or down has no heading, and keeps the trim that it had. */
static void bake_trims(baking *b, cs_vec forward) {
    cs_numbers *n = b->numbers;
    cs_view view = solve(b);
    forward = cs_in_frame(&view, forward);
    double level = cs_level_length(forward);
    double heading =
        level > 1e-7 * fabs(forward.y) ? cs_atan2(-forward.x, -forward.z) : view.heading;
    bake(b, CS_YAW_TRIM, &n->yaw_trim, cs_wrap_degrees(n->yaw_trim + (view.heading - heading)));
    bake(b, CS_PITCH_TRIM, &n->pitch_trim,
         cs_wrap_degrees(n->pitch_trim + (cs_atan2(forward.y, level) - view.tilt)));
}

static void bake_roll(baking *b, cs_vec up) {
    cs_view view = solve(b);
    double roll = cs_roll_of(view.heading, view.tilt, cs_in_frame(&view, up));
    bake(b, CS_ROLL, &b->numbers->roll, cs_wrap_degrees(b->numbers->roll + roll - view.roll));
}

/* `keep_in` is left out: it would hide the trims that are being worked out. */
uint64_t cs_rig_bake(const cs_memory *memory, const cs_setup *setup, const camsync_hand_ex *held,
                     cs_numbers *numbers) {
    const camsync_hand *hand = &held->hand;
    cs_vec up = cs_vec_from(held->up);
    double keep_in = numbers->keep_in;
    baking b = {.setup = {setup->rig, numbers, setup->rail, setup->time},
                .numbers = numbers,
                .hand = cs_vec_from(hand->position),
                .aspect = hand->aspect > 0 ? hand->aspect : CS_USUAL_ASPECT};
    cs_memory_copy(&b.memory, memory, setup->rig);
    cs_fit fit = cs_rig_fit(&memory->subject, setup->rig);
    numbers->keep_in = 0;
    double fov = solve(&b).fov;
    if (cs_rig_is_mounted(setup->rig))
        bake_mount(&b);
    else if (!cs_rig_is_first_person(&memory->subject, setup->rig))
        bake_orbit(&b, fit != CS_FIT_MOVE);
    if (fit == CS_FIT_MOVE)
        bake_fit_move(&b);
    if (fit == CS_FIT_ZOOM)
        bake_fit_zoom(&b, fov);
    bake_trims(&b, cs_vec_from(hand->forward));
    if (!cs_is_zero(up))
        bake_roll(&b, up);
    numbers->keep_in = keep_in;
    return b.baked;
}
