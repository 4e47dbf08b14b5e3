#include "client/core/axes.h"

#include "proto/choices.h"

#include <math.h>

typedef struct engine {
    int from[3];    /* the axis of camsync's that each of the engine's lies along */
    double sign[3]; /* and which way */
    double units;   /* in a metre */
    bool left_handed;
    double facing; /* of a player whose yaw is 0 */
} engine;

static const engine engines[] = {
    [CAMSYNC_AXES_GLTF] = {{0, 1, 2}, {1, 1, 1}, 1, false, 0},
    [CAMSYNC_AXES_GODOT] = {{0, 1, 2}, {1, 1, 1}, 1, false, 180},
    [CAMSYNC_AXES_UNITY] = {{0, 1, 2}, {1, 1, -1}, 1, true, 180},
    [CAMSYNC_AXES_UNREAL] = {{2, 0, 1}, {-1, 1, 1}, 100, true, 180},
    [CAMSYNC_AXES_SOURCE] = {{2, 0, 1}, {-1, -1, 1}, 1 / 0.0254, false, 180},
    [CAMSYNC_AXES_BLENDER] = {{0, 2, 1}, {1, -1, 1}, 1, false, 0},
};

bool cs_axes_valid(int32_t axes) {
    return axes >= 0 && axes < (int32_t)(sizeof engines / sizeof *engines);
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

void cs_axes_player_in(int32_t axes, camsync_player *player) {
    if (axes == CAMSYNC_AXES_GLTF)
        return;
    const engine *e = &engines[axes];
    for (int bone = 0; bone < CS_BONE_COUNT; bone++)
        if (player->bone_mask >> bone & 1)
            map_in(e, player->bones[bone], e->units);
    player->facing = e->facing + (e->left_handed ? -player->facing : player->facing);
    player->height /= e->units;
}

void cs_axes_hand_in(int32_t axes, camsync_hand *hand) {
    cs_axes_point_in(axes, hand->position);
    map_in(&engines[axes], hand->forward, 1);
}

/* Blender's world is turned a quarter about X, but its camera's own axes are not. */
static void stand_upright(double q[4]) {
    double half = sqrt(0.5), x = q[0], y = q[1], z = q[2], w = q[3];
    q[0] = half * (x + w);
    q[1] = half * (y - z);
    q[2] = half * (z + y);
    q[3] = half * (w - x);
}

void cs_axes_pose_out(int32_t axes, camsync_pose *pose) {
    pose->axes = axes;
    if (axes == CAMSYNC_AXES_GLTF)
        return;
    const engine *e = &engines[axes];
    map_out(e, pose->position, e->units);
    map_out(e, pose->pivot, e->units);
    map_out(e, pose->forward, 1);
    map_out(e, pose->up, 1);
    if (axes == CAMSYNC_AXES_BLENDER)
        stand_upright(pose->rotation);
    else /* a mirror reverses the sense of a turn */
        map_out(e, pose->rotation, e->left_handed ? -1 : 1);
}

double cs_axes_cast(void *user, const double *from, const double *to, double radius) {
    const cs_engine_cast *walls = user;
    double start[3] = {from[0], from[1], from[2]}, end[3] = {to[0], to[1], to[2]};
    cs_axes_point_out(walls->axes, start);
    cs_axes_point_out(walls->axes, end);
    return walls->cast(walls->user, start, end, radius * cs_axes_units(walls->axes));
}
