#include "client/api/axes.h"

#include "proto/angle.h"
#include "proto/choices.h"

void cs_axes_player_in(int32_t axes, camsync_player_ex *extended) {
    camsync_player *player = &extended->player;
    if (axes == CAMSYNC_AXES_GLTF)
        return;
    for (int bone = 0; bone < CS_BONE_COUNT; bone++)
        if (player->bone_mask >> bone & 1)
            cs_axes_point_in(axes, player->bones[bone]);
    player->facing = cs_axes_facing_in(axes, player->facing);
    player->height /= cs_axes_units(axes);
    if (player->flags & CAMSYNC_PLAYER_ORIENTED)
        cs_axes_orientation_in(axes, extended->orientation);
}

/* The conversion of a quaternion inward is linear and keeps lengths, so its transpose undoes it. */
static void orientation_out(int32_t axes, double orientation[4]) {
    double ours[4] = {orientation[0], orientation[1], orientation[2], orientation[3]};
    for (int i = 0; i < 4; i++) {
        double unit[4] = {i == 0, i == 1, i == 2, i == 3};
        cs_axes_orientation_in(axes, unit);
        orientation[i] =
            unit[0] * ours[0] + unit[1] * ours[1] + unit[2] * ours[2] + unit[3] * ours[3];
    }
}

void cs_axes_player_out(int32_t axes, camsync_player_ex *extended) {
    camsync_player *player = &extended->player;
    for (int bone = 0; bone < CS_BONE_COUNT; bone++)
        if (player->bone_mask >> bone & 1)
            cs_axes_point_out(axes, player->bones[bone]);
    player->facing = cs_wrap_degrees(cs_axes_facing_out(axes, player->facing));
    player->height *= cs_axes_units(axes);
    orientation_out(axes, extended->orientation);
}

void cs_axes_hand_in(int32_t axes, camsync_hand_ex *hand) {
    cs_axes_point_in(axes, hand->hand.position);
    cs_axes_direction_in(axes, hand->hand.forward);
    cs_axes_direction_in(axes, hand->up);
}

void cs_axes_pose_out(int32_t axes, camsync_pose *pose) {
    pose->axes = axes;
    if (axes == CAMSYNC_AXES_GLTF)
        return;
    cs_axes_point_out(axes, pose->position);
    cs_axes_point_out(axes, pose->pivot);
    cs_axes_direction_out(axes, pose->forward);
    cs_axes_direction_out(axes, pose->up);
    cs_axes_rotation_out(axes, pose->rotation);
}
