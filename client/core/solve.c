/* Players in, poses out. */
#include "client/core/client.h"
#include "client/solver/rig.h"

int32_t camsync_put_player(camsync_client *client, const camsync_player *player) {
    if (!client)
        return CS_E_INVALID;
    if (!player)
        return cs_fail(&client->error, CS_E_INVALID, "the player is NULL");
    if (client->axes == CAMSYNC_AXES_GLTF)
        return cs_stage_put(client->stage, player, &client->error);
    camsync_player converted = *player;
    cs_axes_player_in(client->axes, &converted);
    return cs_stage_put(client->stage, &converted, &client->error);
}

int32_t camsync_put_player_ex(camsync_client *client, const camsync_player_ex *player) {
    camsync_player_ex given;
    if (!client || CS_SIZED_READ(camsync_player_ex, &given, player, &client->error))
        return CS_E_INVALID;
    return camsync_put_player(client, &given.player);
}

int32_t camsync_remove_player(camsync_client *client, uint64_t id) {
    return client ? cs_stage_remove(client->stage, id, &client->error) : CS_E_INVALID;
}

int32_t camsync_set_walls(camsync_client *client, camsync_cast_fn cast, void *user) {
    if (!client)
        return CS_E_INVALID;
    client->walls = (cs_engine_cast){client->axes, cast, user};
    cs_stage_set_walls(client->stage, cast ? cs_axes_cast : NULL, &client->walls);
    return CS_OK;
}

/* In an empty room, the camera that this client has just made will be the program. */
static uint32_t foresee_program(camsync_client *client, cs_seat **seats, double *weights) {
    for (uint32_t i = 0; i < client->seat_count; i++)
        if (cs_seat_camera(client->seats[i])) {
            seats[0] = client->seats[i];
            weights[0] = 1;
            return 1;
        }
    return 0;
}

uint32_t cs_program_layers(camsync_client *client, cs_seat **seats, double *weights) {
    const cs_room *view = &client->view;
    uint32_t count = 0;
    if (!client->playing || client->seats_broken)
        return 0;
    if (!view->take_count)
        return foresee_program(client, seats, weights);
    for (uint32_t i = cs_room_first_take(view, client->play_us); i < view->take_count; i++) {
        seats[count] = client->takes[i];
        weights[count] = count ? cs_blend_weight(&view->takes[i].blend, client->play_us) : 1;
        count++;
    }
    if (count > 1)
        weights[count - 1] *= 1 - cs_fade_left(&client->take_fade, client->play_us);
    return count;
}

static double heading_gained(const camsync_client *client, const cs_camera *camera,
                             int64_t since_us) {
    if (cs_rig_is_mounted(cs_camera_rig(camera)))
        return 0;
    return cs_camera_yaw(camera, (double)since_us) - cs_camera_yaw(camera, client->play_us);
}

/* With this, a viewer that has not seen a take begin goes the same way round as one that has. The
 * room keeps nothing of a camera's yaw from before it was last set, so both count from then. */
static double drift(const camsync_client *client, cs_seat **seats, uint32_t index, uint32_t count) {
    const cs_camera *from = cs_seat_camera(seats[index - 1]), *to = cs_seat_camera(seats[index]);
    if (!from || !to)
        return 0;
    int64_t taken_us = client->view.takes[client->view.take_count - count + index].blend.start_us;
    int64_t since_us = cs_later(taken_us, cs_later(from->spin.stamp_us, to->spin.stamp_us));
    return heading_gained(client, to, since_us) - heading_gained(client, from, since_us);
}

static cs_mix_layer ready_layer(camsync_client *client, cs_seat *seat) {
    cs_seat_ready(client, seat);
    return (cs_mix_layer){&seat->shot, seat->follower, 1, 0};
}

/* Returns how many cameras are in the program's picture. */
static uint32_t ready_program(camsync_client *client, cs_mix_layer *layers) {
    cs_seat *seats[CS_LAYERS_MAX];
    double weights[CS_LAYERS_MAX];
    uint32_t count = cs_program_layers(client, seats, weights);
    for (uint32_t i = 0; i < count; i++) {
        layers[i] = ready_layer(client, seats[i]);
        layers[i].weight = weights[i];
        layers[i].drift = i ? drift(client, seats, i, count) : 0;
    }
    return count;
}

void cs_program_step(camsync_client *client) {
    cs_mix_layer layers[CS_LAYERS_MAX];
    uint32_t count = client->view.take_count > 1 ? ready_program(client, layers) : 0;
    cs_stage_step_program(client->stage, count ? layers : NULL, count);
}

int32_t camsync_solve(camsync_client *client, const char *camera, double aspect,
                      camsync_pose *pose) {
    if (!client)
        return CS_E_INVALID;
    if (!pose || !(aspect >= 0.01 && aspect <= 100))
        return cs_fail(&client->error, CS_E_INVALID,
                       "camsync_solve needs a pose, and an aspect from 0.01 to 100, not %g",
                       aspect);
    cs_mix_layer layers[CS_LAYERS_MAX];
    bool one_take = client->view.take_count == 1 && client->playing && !client->seats_broken;
    uint32_t count = 0;
    cs_seat *seat = NULL;
    if (!camera && one_take) /* the usual frame, which has nothing to mix */
        seat = client->takes[0];
    else if (camera || !(count = ready_program(client, layers)))
        seat = cs_seat_shown(client, camera);
    if (seat)
        layers[count++] = ready_layer(client, seat);
    cs_stage_note_aspect(client->stage, aspect);
    cs_stage_solve(client->stage, layers, count, aspect, pose);
    pose->time = client->play_us / CS_SECOND;
    pose->flags |= (count ? CAMSYNC_POSE_READY : 0) | (count > 1 ? CAMSYNC_POSE_BLENDING : 0);
    cs_axes_pose_out(client->axes, pose);
    return count ? CS_OK : CS_E_NOT_READY;
}

int32_t camsync_solve_ex(camsync_client *client, const char *camera, double aspect,
                         camsync_pose_ex *pose) {
    camsync_pose_ex solved = {0};
    if (!client || CS_SIZED_CHECK(camsync_pose_ex, pose, &client->error))
        return CS_E_INVALID;
    int result = camsync_solve(client, camera, aspect, &solved.pose);
    if (result != CS_E_INVALID)
        CS_SIZED_WRITE(pose, &solved);
    return result;
}
