#include "client/frame/shots.h"

#include "client/solver/rig.h"
#include "proto/message.h"

static void follow(camsync_client *client, cs_camera_state *state, cs_frame_time dt) {
    uint64_t player = 0;
    if (!state->shot.layer_count)
        return;
    state->unfollowed = false;
    cs_subject_change change =
        cs_follower_step(state->follower, client->stage, &state->shot, dt, &player);
    int32_t type = change == CS_SUBJECT_LOST ? CAMSYNC_EVENT_LOST : CAMSYNC_EVENT_FOUND;
    if (change != CS_SUBJECT_SAME)
        cs_client_event(client, type, state->name, NULL)->player = player;
}

/* Brings shot and follower up to date within a frame. */
static cs_mix_layer ready_layer(camsync_client *client, cs_camera_state *state) {
    if (state->stale)
        cs_camera_refresh(&client->cameras, state);
    if (state->unfollowed)
        follow(client, state, (cs_frame_time){0, 0});
    return (cs_mix_layer){&state->shot, state->follower, 1, 0};
}

/* The program -----------------------------------------------------------------------------------*/

/* In an empty room, the camera that this client has just made will be the program. */
static uint32_t predict_program(const cs_cameras *cameras, cs_camera_state **states,
                                double *weights) {
    for (uint32_t i = 0; i < cameras->count; i++)
        if (cs_camera_seen(cameras->at[i])) {
            states[0] = cameras->at[i];
            weights[0] = 1;
            return 1;
        }
    return 0;
}

uint32_t cs_program_layers(camsync_client *client, cs_camera_state **states, double *weights) {
    const cs_room *room = &client->replica.room;
    double play_us = cs_client_time_us(client);
    uint32_t count = 0;
    if (!cs_client_playing(client) || client->cameras.broken)
        return 0;
    if (!room->take_count)
        return predict_program(&client->cameras, states, weights);
    for (uint32_t i = cs_room_first_take(room, play_us); i < room->take_count; i++) {
        states[count] = client->cameras.takes[i];
        weights[count] = count ? cs_blend_weight(&room->takes[i].blend, play_us) : 1;
        count++;
    }
    if (count > 1)
        weights[count - 1] *= 1 - cs_fade_left(&client->cameras.take_fade, play_us);
    return count;
}

cs_camera_state *cs_camera_shown(camsync_client *client, const char *name) {
    cs_camera_state *states[CS_LAYERS_MAX];
    double weights[CS_LAYERS_MAX];
    uint32_t count = name ? 0 : cs_program_layers(client, states, weights);
    cs_camera_state *state = name    ? cs_cameras_find(&client->cameras, name)
                             : count ? states[count - 1]
                                     : NULL;
    if (state && cs_client_playing(client) && cs_camera_seen(state))
        return state;
    if (!cs_client_playing(client))
        cs_error_set(&client->error, CS_E_NOT_READY, "the room has not arrived yet: %s",
                     client->source->reason);
    else if (name)
        cs_error_set(&client->error, CS_E_NOT_FOUND, "there is no camera \"%.64s\"", name);
    else
        cs_error_set(&client->error, CS_E_NOT_READY, "the room has no camera yet");
    return NULL;
}

static double heading_gained(const camsync_client *client, const cs_camera *camera,
                             int64_t since_us) {
    if (cs_rig_is_mounted(cs_camera_rig(camera)))
        return 0;
    return cs_camera_yaw(camera, (double)since_us) -
           cs_camera_yaw(camera, cs_client_time_us(client));
}

/* With this, a viewer that has not seen a take begin goes the same way round as one that has. The
 * room keeps nothing of a camera's yaw from before it was last set, so both count from then. */
static double drift(const camsync_client *client, cs_camera_state **states, uint32_t index,
                    uint32_t count) {
    const cs_room *room = &client->replica.room;
    const cs_camera *from = cs_camera_seen(states[index - 1]), *to = cs_camera_seen(states[index]);
    if (!from || !to)
        return 0;
    int64_t taken_us = room->takes[room->take_count - count + index].blend.start_us;
    int64_t since_us = cs_later(taken_us, cs_later(from->spin.stamp_us, to->spin.stamp_us));
    return heading_gained(client, to, since_us) - heading_gained(client, from, since_us);
}

/* Returns how many cameras are in the program's picture. */
static uint32_t ready_program(camsync_client *client, cs_mix_layer *layers) {
    cs_camera_state *states[CS_LAYERS_MAX];
    double weights[CS_LAYERS_MAX];
    uint32_t count = cs_program_layers(client, states, weights);
    for (uint32_t i = 0; i < count; i++) {
        layers[i] = ready_layer(client, states[i]);
        layers[i].weight = weights[i];
        layers[i].drift = i ? drift(client, states, i, count) : 0;
    }
    return count;
}

/* A frame ---------------------------------------------------------------------------------------*/

void cs_shots_begin(camsync_client *client, const cs_shots_frame *frame) {
    cs_stage_step(client->stage, frame->follow_dt, frame->game_time);
}

void cs_shots_before_record(camsync_client *client, int64_t time_us) {
    (void)client;
    (void)time_us;
}

void cs_shots_end(camsync_client *client, const cs_shots_frame *frame) {
    const cs_cameras *cameras = &client->cameras;
    cs_frame_time dt = {frame->follow_dt, cs_max(frame->dt, frame->follow_dt)};
    for (uint32_t i = 0; i < cameras->count; i++) {
        cs_camera_state *state = cameras->at[i];
        if (state->changing || state->stale)
            cs_camera_refresh(cameras, state);
        state->shot.time = cs_client_time_us(client) / CS_SECOND;
        follow(client, state, dt);
    }
    cs_mix_layer layers[CS_LAYERS_MAX];
    uint32_t count = client->replica.room.take_count > 1 ? ready_program(client, layers) : 0;
    cs_stage_step_program(client->stage, count ? layers : NULL, count);
}

void cs_shots_skip(camsync_client *client) {
    cs_stage_skip(client->stage);
    cs_cameras_restart(&client->cameras);
}

int cs_shots_solve(camsync_client *client, const char *camera, double aspect,
                   camsync_pose_ex *pose) {
    cs_mix_layer layers[CS_LAYERS_MAX];
    uint32_t count = camera ? 0 : ready_program(client, layers);
    cs_camera_state *state = count ? NULL : cs_camera_shown(client, camera);
    if (state)
        layers[count++] = ready_layer(client, state);
    cs_stage_note_aspect(client->stage, aspect);
    cs_stage_solve(client->stage, layers, count, aspect, &pose->pose);
    pose->pose.time = cs_client_time_us(client) / CS_SECOND;
    pose->pose.flags |= (count ? CAMSYNC_POSE_READY : 0) | (count > 1 ? CAMSYNC_POSE_BLENDING : 0);
    return count ? CS_OK : CS_E_NOT_READY;
}

uint64_t cs_shots_bake(camsync_client *client, cs_camera_state *state, const camsync_hand_ex *hand,
                       cs_shot *baked) {
    cs_mix_layer layer = ready_layer(client, state);
    *baked = state->shot;
    return baked->layer_count ? cs_stage_bake(client->stage, &layer, &hand->hand, &baked->now) : 0;
}
