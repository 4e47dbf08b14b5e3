#include "proto/axes.h"

#include <math.h>
#include <stddef.h>

const char *const cs_axes_names[] = {"gltf", "godot", "unity", "unreal", "source", "blender", NULL};

typedef struct engine {
    int from[3];    /* the axis of camsync's that each of the engine's lies along */
    double sign[3]; /* and which way */
    double units;   /* in a metre */
    bool left_handed;
    double facing; /* of a player whose yaw is 0 */
} engine;

static const engine engines[CS_AXES_COUNT] = {
    [CS_AXES_GLTF] = {{0, 1, 2}, {1, 1, 1}, 1, false, 0},
    [CS_AXES_GODOT] = {{0, 1, 2}, {1, 1, 1}, 1, false, 180},
    [CS_AXES_UNITY] = {{0, 1, 2}, {1, 1, -1}, 1, true, 180},
    [CS_AXES_UNREAL] = {{2, 0, 1}, {-1, 1, 1}, 100, true, 180},
    [CS_AXES_SOURCE] = {{2, 0, 1}, {-1, -1, 1}, 1 / 0.0254, false, 180},
    [CS_AXES_BLENDER] = {{0, 2, 1}, {1, -1, 1}, 1, false, 0},
};

bool cs_axes_valid(int32_t axes) {
    return axes >= 0 && axes < CS_AXES_COUNT;
}

double cs_axes_units(int32_t axes) {
    return engines[axes].units;
}

bool cs_axes_left_handed(int32_t axes) {
    return engines[axes].left_handed;
}

static void map_in(const engine *e, double v[3], double divisor) {
    double theirs[3] = {v[0], v[1], v[2]};
    for (int i = 0; i < 3; i++)
        v[e->from[i]] = theirs[i] * e->sign[i] / divisor;
}

static void map_out(const engine *e, double v[3], double factor) {
    double ours[3] = {v[0], v[1], v[2]};
    for (int i = 0; i < 3; i++)
        v[i] = ours[e->from[i]] * e->sign[i] * factor;
}

void cs_axes_point_in(int32_t axes, double point[3]) {
    map_in(&engines[axes], point, engines[axes].units);
}

void cs_axes_point_out(int32_t axes, double point[3]) {
    map_out(&engines[axes], point, engines[axes].units);
}

void cs_axes_direction_in(int32_t axes, double direction[3]) {
    map_in(&engines[axes], direction, 1);
}

void cs_axes_direction_out(int32_t axes, double direction[3]) {
    map_out(&engines[axes], direction, 1);
}

/* A mirror reverses the sense of a turn. */
static double sense(const engine *e) {
    return e->left_handed ? -1 : 1;
}

double cs_axes_facing_in(int32_t axes, double yaw) {
    return engines[axes].facing + sense(&engines[axes]) * yaw;
}

double cs_axes_facing_out(int32_t axes, double facing) {
    return sense(&engines[axes]) * (facing - engines[axes].facing);
}

/* Blender's world is turned a quarter about X, but its camera's own axes are not. */
static void stand_upright(double q[4]) {
    double half = sqrt(0.5), x = q[0], y = q[1], z = q[2], w = q[3];
    q[0] = half * (x + w);
    q[1] = half * (y - z);
    q[2] = half * (z + y);
    q[3] = half * (w - x);
}

void cs_axes_rotation_out(int32_t axes, double rotation[4]) {
    if (axes == CS_AXES_BLENDER)
        stand_upright(rotation);
    else
        map_out(&engines[axes], rotation, sense(&engines[axes]));
}

void cs_axes_orientation_in(int32_t axes, double orientation[4]) {
    const engine *e = &engines[axes];
    map_in(e, orientation, sense(e));
    if (e->facing == 0)
        return;
    /* The engine's player starts out facing -Z, which is half a turn about Y. */
    double x = orientation[0], y = orientation[1], z = orientation[2], w = orientation[3];
    orientation[0] = -z;
    orientation[1] = w;
    orientation[2] = x;
    orientation[3] = -y;
}
