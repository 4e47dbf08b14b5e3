#include "client/api/axes.h"

#include "proto/choices.h"

void cs_axes_player_in(int32_t axes, camsync_player *player) {
    if (axes == CAMSYNC_AXES_GLTF)
        return;
    for (int bone = 0; bone < CS_BONE_COUNT; bone++)
        if (player->bone_mask >> bone & 1)
            cs_axes_point_in(axes, player->bones[bone]);
    player->facing = cs_axes_facing_in(axes, player->facing);
    player->height /= cs_axes_units(axes);
}

void cs_axes_hand_in(int32_t axes, camsync_hand *hand) {
    cs_axes_point_in(axes, hand->position);
    cs_axes_direction_in(axes, hand->forward);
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
