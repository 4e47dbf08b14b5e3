#include "client/solver/steer.h"

static cs_offset offset_of(const cs_steer *steer) {
    return (cs_offset){steer->azimuth.value, steer->elevation.value};
}

cs_vec cs_steer_scaled(const cs_steer *steer, cs_vec point) {
    return cs_between(steer->origin, point, steer->share.value);
}

/* The view is scaled about the subject, which therefore keeps its place in the picture. */
void cs_steer_apply(const cs_steer *steer, cs_view *view) {
    *view = cs_swung(view, offset_of(steer));
    if (steer->share.value >= 1)
        return;
    view->pivot = cs_steer_scaled(steer, view->pivot);
    view->distance *= steer->share.value;
}

static cs_vec end_of_arm(const cs_steer *steer, const cs_view *wanted) {
    cs_view swung = cs_swung(wanted, offset_of(steer));
    return cs_view_position(&swung);
}

static void sense(cs_steer *steer, const cs_steering *s, double dt) {
    cs_vec wanted = cs_sub(cs_view_position(s->wanted), s->clearance->origin);
    if (cs_distance(wanted, steer->wanted) > cs_max(1, cs_length(wanted) / 4) + 60 * dt)
        *steer = (cs_steer){.velocity = steer->velocity};
    steer->wanted = wanted;
    if (steer->placed && dt > 1e-9) {
        double gain = 1 - exp(-dt / 0.05);
        cs_vec velocity = cs_scale(cs_sub(s->clearance->origin, steer->origin), 1 / dt);
        double turn = cs_clamp(cs_wrap_degrees(s->wanted->azimuth - steer->facing) / dt, -360, 360);
        steer->velocity = cs_between(steer->velocity, velocity, gain);
        steer->turn_rate = cs_lerp(steer->turn_rate, turn, gain);
    }
    steer->origin = s->clearance->origin;
    steer->facing = s->wanted->azimuth;
}

static void plan(cs_steer *steer, const cs_steering *s) {
    steer->plan = cs_plan_ahead(&(cs_outlook){.clearance = s->clearance,
                                              .wanted = s->wanted,
                                              .companions = s->companions,
                                              .min_distance = s->min_distance,
                                              .velocity = steer->velocity,
                                              .turn_rate = steer->turn_rate,
                                              .placed = steer->placed,
                                              .offset = offset_of(steer),
                                              .goal = steer->plan.goal,
                                              .players = steer->crowded > 0.5});
}

static void swing(cs_steer *steer, double length, double dt) {
    cs_offset from = offset_of(steer);
    cs_spring_step(&steer->azimuth,
                   from.azimuth + cs_turn_between(from.azimuth, steer->plan.goal.azimuth), 7, dt);
    cs_spring_step(&steer->elevation, steer->plan.goal.elevation, 7, dt);
    double fastest = cs_min(150, 14 / cs_max(length, 0.1) * CS_RADIAN);
    double moved =
        hypot(steer->azimuth.value - from.azimuth, steer->elevation.value - from.elevation);
    if (moved > fastest * dt) {
        double share = fastest * dt / moved;
        steer->azimuth = (cs_spring){cs_lerp(from.azimuth, steer->azimuth.value, share),
                                     steer->azimuth.speed * share};
        steer->elevation = (cs_spring){cs_lerp(from.elevation, steer->elevation.value, share),
                                       steer->elevation.speed * share};
    }
    steer->azimuth.value = cs_wrap_degrees(steer->azimuth.value);
}

static void slide(cs_spring *share, double goal, double whole, double dt) {
    double from = share->value, most = 14 * dt / whole;
    cs_spring_step(share, goal, goal < from ? 14 : 4, dt);
    share->value = cs_clamp(cs_clamp(share->value, from - most, from + most), 0, 1);
}

/* Finds the offset and share that put the camera at `position`. */
static bool move_to(cs_steer *steer, const cs_view *wanted, cs_vec position) {
    cs_vec way = cs_sub(position, steer->origin), start = cs_sub(steer->origin, wanted->pivot);
    double a = cs_dot(way, way), b = cs_dot(way, start);
    double c = cs_dot(start, start) - wanted->distance * wanted->distance;
    if (c >= 0 || a < 1e-6 || wanted->mounting.mounted)
        return false;
    double times = (sqrt(b * b - a * c) - b) / a;
    cs_view view = *wanted;
    cs_reach(&view, cs_along(steer->origin, way, times));
    if (fabs(view.elevation) > 80)
        return false;
    steer->azimuth.value = cs_wrap_degrees(view.azimuth - wanted->azimuth);
    steer->elevation.value = view.elevation - wanted->elevation;
    steer->share.value = 1 / times;
    return true;
}

static bool can_go(const cs_steer *steer, const cs_steering *s, cs_vec to) {
    return cs_sweep_walls(s->clearance->obstacles.scene, steer->position, to,
                          s->clearance->radius * 0.999) >= 1;
}

static void travel(cs_steer *steer, const cs_steering *s, double dt) {
    const cs_scene *scene = s->clearance->obstacles.scene;
    cs_vec end = end_of_arm(steer, s->wanted);
    double whole = cs_max(cs_distance(end, steer->origin), 1e-9), from = steer->share.value;
    bool passed;
    double clear = cs_sweep_past_poles(scene, steer->origin, end, s->clearance->radius, &passed);
    slide(&steer->share, cs_min(clear, steer->plan.length / whole), whole, dt);
    double nearest = from - 18 * dt / whole;
    if (steer->share.value > clear)
        steer->share = (cs_spring){cs_max(clear, nearest), cs_min(steer->share.speed, 0)};
    cs_vec position = cs_between(steer->origin, end, steer->share.value);
    if (steer->share.value <= clear && !passed) {
        steer->hidden = 0;
        steer->waypoint = steer->origin;
        steer->position = position;
        return;
    }
    steer->hidden += passed ? 0 : dt;
    if (steer->hidden < 0.5) {
        if (can_go(steer, s, position) &&
            (passed || cs_no_wall_between(scene, steer->origin, position))) {
            steer->position = position;
            return;
        }
        cs_vec next = cs_within(steer->waypoint, steer->position, 16 * dt);
        if (can_go(steer, s, next) && move_to(steer, s->wanted, next)) {
            steer->position = next;
            return;
        }
    }
    steer->share = (cs_spring){
        cs_min(steer->share.value, cs_sweep_walls(scene, steer->origin, end, s->clearance->radius)),
        0};
    steer->position = cs_between(steer->origin, end, steer->share.value);
    steer->waypoint = steer->origin;
    steer->hidden = 0;
}

static void start(cs_steer *steer, const cs_steering *s) {
    steer->azimuth.value = steer->plan.goal.azimuth;
    steer->elevation.value = steer->plan.goal.elevation;
    cs_vec end = end_of_arm(steer, s->wanted);
    bool passed;
    steer->share.value = cs_sweep_past_poles(s->clearance->obstacles.scene, steer->origin, end,
                                             s->clearance->radius, &passed);
    steer->position = cs_between(steer->origin, end, steer->share.value);
    steer->waypoint = steer->origin;
    steer->placed = true;
}

void cs_steer_step(cs_steer *steer, const cs_steering *s, double dt) {
    sense(steer, s, dt);
    if (s->replan || !steer->placed)
        plan(steer, s);
    if (!steer->placed) {
        start(steer, s);
        return;
    }
    swing(steer, cs_distance(steer->position, steer->origin), dt);
    travel(steer, s, dt);
    bool crowded = cs_sweep_players(&s->clearance->obstacles, steer->origin,
                                    cs_view_position(s->wanted), 0) < 1;
    steer->crowded = crowded ? steer->crowded + dt : 0;
}
