#include "client/solver/obstacles.h"

#define POLE_WIDTH 0.25 /* metres */

/* The part of a path, as shares of it, that is inside something. Empty if enter > leave. */
typedef struct interval {
    double enter, leave;
} interval;

/* `start` and `path` lie in the plane of a circle about the origin. */
static interval within_circle(cs_vec start, cs_vec path, double radius) {
    double a = cs_dot(path, path), b = cs_dot(start, path);
    double c = cs_dot(start, start) - radius * radius, discriminant = b * b - a * c;
    if (a < 1e-18 || discriminant < 0)
        return c <= 0 ? (interval){0, 1} : (interval){1, 0};
    double root = sqrt(discriminant);
    return (interval){(-b - root) / a, (-b + root) / a};
}

static interval within_range(double start, double path, double half) {
    if (fabs(path) < 1e-9)
        return fabs(start) <= half ? (interval){0, 1} : (interval){1, 0};
    double one = (-half - start) / path, other = (half - start) / path;
    return (interval){cs_min(one, other), cs_max(one, other)};
}

/* A player who stands closer to the start than `radius` gets only the clearance that there is, and
 * one who overlaps it gets none: neither pulls the camera in unless it is really in the way. */
static double sweep_body(const cs_cylinder *body, cs_vec from, cs_vec path, double radius) {
    cs_vec start = cs_sub(from, body->middle);
    double start_along = cs_dot(start, body->axis), path_along = cs_dot(path, body->axis);
    cs_vec start_across = cs_along(start, body->axis, -start_along);
    double gap =
        cs_max(cs_length(start_across) - body->radius, fabs(start_along) - body->half_length);
    if (gap <= 0)
        return 1;
    radius = cs_min(radius, 0.99 * gap);
    interval across =
        within_circle(start_across, cs_along(path, body->axis, -path_along), body->radius + radius);
    interval along = within_range(start_along, path_along, body->half_length + radius);
    double enter = cs_max(across.enter, along.enter), leave = cs_min(across.leave, along.leave);
    return enter >= 0 && enter <= leave ? enter : 1;
}

static bool is_spared(const cs_obstacles *obstacles, uint64_t id) {
    for (uint32_t i = 0; i < obstacles->spared_count; i++)
        if (obstacles->spared[i] == id)
            return true;
    return false;
}

double cs_sweep_players(const cs_obstacles *obstacles, cs_vec from, cs_vec to, double radius) {
    const cs_cylinder *bodies = NULL;
    uint32_t count = obstacles->players ? obstacles->scene->bodies(obstacles->scene, &bodies) : 0;
    cs_vec path = cs_sub(to, from), middle = cs_along(from, path, 0.5);
    double half_x = fabs(path.x) / 2 + radius, half_z = fabs(path.z) / 2 + radius, share = 1;
    for (uint32_t i = 0; i < count; i++) {
        const cs_cylinder *body = &bodies[i];
        double outside = cs_max(fabs(body->middle.x - middle.x) - half_x,
                                fabs(body->middle.z - middle.z) - half_z);
        if (outside <= body->radius + body->half_length && !is_spared(obstacles, body->id))
            share = cs_min(share, sweep_body(body, from, path, radius));
    }
    return share;
}

/* An answer that is not a number counts as clear. */
double cs_sweep_walls(const cs_scene *scene, cs_vec from, cs_vec to, double radius) {
    if (!scene->walls.cast || cs_distance(to, from) < 1e-9)
        return 1;
    double start[3], end[3];
    cs_vec_store(from, start);
    cs_vec_store(to, end);
    double share = scene->walls.cast(scene->walls.user, start, end, radius);
    return share < 1 ? cs_max(share, 0) : 1;
}

double cs_sweep(const cs_obstacles *obstacles, cs_vec from, cs_vec to, double radius) {
    return cs_min(cs_sweep_walls(obstacles->scene, from, to, radius),
                  cs_sweep_players(obstacles, from, to, radius));
}

/* It is a pole if rays get by on both sides of it, and the rest of the way is clear from the far
 * end back to it. */
double cs_sweep_past_poles(const cs_scene *scene, cs_vec from, cs_vec to, double radius,
                           bool *passed) {
    double share = cs_sweep_walls(scene, from, to, radius);
    cs_vec path = cs_sub(to, from);
    double length = cs_length(path), level = cs_level_length(path);
    double before = share * length, beyond = before + 2 * radius + POLE_WIDTH;
    bool pole = share < 1 && before >= POLE_WIDTH && beyond <= length && level >= length / 2;
    if (pole) {
        cs_vec past = cs_along(from, path, beyond / length);
        cs_vec aside = cs_scale((cs_vec){path.z, 0, -path.x},
                                (radius + POLE_WIDTH) / level * beyond / (before + radius));
        pole = cs_sweep_walls(scene, from, cs_add(past, aside), 0) >= 1 &&
               cs_sweep_walls(scene, from, cs_sub(past, aside), 0) >= 1 &&
               cs_sweep_walls(scene, to, past, radius) >= 1;
    }
    if (passed)
        *passed = pole;
    return pole ? 1 : share;
}

/* The ray starts 1 cm out, so that the floor does not hide a bone that lies on it. */
bool cs_no_wall_between(const cs_scene *scene, cs_vec bone, cs_vec point) {
    double length = scene->walls.cast ? cs_distance(point, bone) : 0;
    return length <= 0.01 ||
           cs_sweep_walls(scene, cs_between(bone, point, 0.01 / length), point, 0) >= 1;
}

bool cs_in_sight(const cs_obstacles *obstacles, cs_vec bone, cs_vec point) {
    return cs_no_wall_between(obstacles->scene, bone, point) &&
           cs_sweep_players(obstacles, bone, point, 0) >= 1;
}
