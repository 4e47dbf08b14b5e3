#include "client/solver/avoid.h"

#define EASE_OUT 0.4 /* seconds: the time constant of the way back out */

/* The part of a path, as shares of it, that is inside something. Empty if enter > leave. */
typedef struct stretch {
    double enter, leave;
} stretch;

static stretch within_circle(double x, double z, cs_vec path, double radius) {
    double a = path.x * path.x + path.z * path.z, b = x * path.x + z * path.z;
    double c = x * x + z * z - radius * radius, discriminant = b * b - a * c;
    if (a < 1e-18 || discriminant < 0)
        return c <= 0 ? (stretch){0, 1} : (stretch){1, 0};
    double root = sqrt(discriminant);
    return (stretch){(-b - root) / a, (-b + root) / a};
}

static stretch within_heights(double bottom, double top, double rise) {
    if (fabs(rise) < 1e-9)
        return bottom <= 0 && top >= 0 ? (stretch){0, 1} : (stretch){1, 0};
    return (stretch){cs_min(bottom / rise, top / rise), cs_max(bottom / rise, top / rise)};
}

/* A player who stands closer to the start than `radius` gets only the clearance that there is, and
 * one who overlaps it gets none: neither pulls the camera in unless it is really in the way. */
static double sweep_pillar(const cs_pillar *pillar, cs_vec from, cs_vec path, double radius) {
    double x = from.x - pillar->x, z = from.z - pillar->z;
    double bottom = pillar->bottom - from.y, top = pillar->top - from.y;
    double room = cs_max(sqrt(x * x + z * z) - pillar->radius, cs_max(bottom, -top));
    if (room <= 0)
        return 1;
    radius = cs_min(radius, 0.99 * room);
    stretch round = within_circle(x, z, path, pillar->radius + radius);
    stretch level = within_heights(bottom - radius, top + radius, path.y);
    double enter = cs_max(round.enter, level.enter), leave = cs_min(round.leave, level.leave);
    return enter >= 0 && enter <= leave ? enter : 1;
}

static bool is_spared(cs_spared spared, uint64_t id) {
    for (uint64_t i = 0; i < spared.count; i++)
        if (spared.ids[i] == id)
            return true;
    return false;
}

static double sweep_pillars(const cs_obstacles *obstacles, cs_spared spared, cs_vec from, cs_vec to,
                            double radius) {
    cs_vec path = cs_sub(to, from), middle = cs_along(from, path, 0.5);
    double half_x = fabs(path.x) / 2 + radius, half_z = fabs(path.z) / 2 + radius, share = 1;
    for (uint32_t i = 0; i < obstacles->pillar_count; i++) {
        const cs_pillar *pillar = &obstacles->pillars[i];
        double outside =
            cs_max(fabs(pillar->x - middle.x) - half_x, fabs(pillar->z - middle.z) - half_z);
        if (outside <= pillar->radius && !is_spared(spared, pillar->id))
            share = cs_min(share, sweep_pillar(pillar, from, path, radius));
    }
    return share;
}

/* An answer that is not a number counts as clear. */
double cs_sweep_walls(const cs_obstacles *obstacles, cs_vec from, cs_vec to, double radius) {
    if (!obstacles->cast || cs_length(cs_sub(to, from)) < 1e-9)
        return 1;
    double start[3], end[3];
    cs_vec_store(from, start);
    cs_vec_store(to, end);
    double share = obstacles->cast(obstacles->user, start, end, radius);
    return share < 1 ? cs_max(share, 0) : 1;
}

double cs_sweep(const cs_obstacles *obstacles, cs_spared spared, cs_vec from, cs_vec to,
                double radius) {
    return cs_min(cs_sweep_walls(obstacles, from, to, radius),
                  sweep_pillars(obstacles, spared, from, to, radius));
}

bool cs_in_sight(const cs_obstacles *obstacles, cs_spared spared, cs_vec subject, cs_vec camera) {
    if (obstacles->cast) {
        /* The ray starts 1 cm out, so that the floor does not hide a bone that lies on it. */
        double length = cs_length(cs_sub(camera, subject));
        if (length > 0.01 &&
            cs_sweep_walls(obstacles, cs_between(subject, camera, 0.01 / length), camera, 0) < 1)
            return false;
    }
    bool alone = obstacles->pillar_count == 1 && spared.count > 0;
    return alone || sweep_pillars(obstacles, spared, subject, camera, 0) >= 1;
}

/* Of the two ways to ease, the longer arm wins: so a change of `distance` is not smoothed. */
void cs_boom_step(cs_boom *boom, double wanted, double clear, double dt) {
    double kept = exp(-dt / EASE_OUT);
    double eased = cs_max(cs_lerp(clear, boom->length, kept), wanted - boom->short_by * kept);
    if (clear < wanted && boom->short_by > 0)
        eased = cs_lerp(clear, boom->length, kept);
    boom->length = eased < clear - 1e-6 ? eased : clear;
    boom->short_by = wanted - boom->length;
}
