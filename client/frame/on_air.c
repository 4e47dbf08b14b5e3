#include "client/frame/on_air.h"

#include "proto/message.h"

static void add(cs_on_air *on_air, cs_camera_state *state, int64_t taken_us, double weight,
                double drift) {
    on_air->states[on_air->count] = state;
    on_air->taken_us[on_air->count] = taken_us;
    on_air->layers[on_air->count++] =
        (cs_program_layer){&state->shot, state->follower, weight, drift};
}

static double heading_gained(const cs_camera *camera, int64_t since_us, double time_us) {
    if (cs_rig_is_mounted(cs_camera_rig(camera)))
        return 0;
    return cs_camera_yaw(camera, (double)since_us) - cs_camera_yaw(camera, time_us);
}

/* With this, a viewer that has not seen a take begin goes the same way round as one that has. The
 * room keeps nothing of a camera's yaw from before it was last set, so both count from then. */
static double drift(const cs_camera *from, const cs_camera *to, int64_t taken_us, double time_us) {
    if (!from || !to)
        return 0;
    int64_t since_us = cs_later(taken_us, cs_later(from->spin.stamp_us, to->spin.stamp_us));
    return heading_gained(to, since_us, time_us) - heading_gained(from, since_us, time_us);
}

void cs_on_air_at(const camsync_client *client, double time_us, cs_on_air *on_air) {
    const cs_room *room = &client->replica.room;
    const cs_cameras *cameras = &client->cameras;
    on_air->count = 0;
    if (cameras->broken)
        return;
    /* In an empty room, the camera that this client has just made will be the program. */
    for (uint32_t i = 0; !room->take_count && i < cameras->count && !on_air->count; i++)
        if (cs_camera_seen(cameras->at[i]))
            add(on_air, cameras->at[i], 0, 1, 0);
    for (uint32_t i = cs_room_first_take(room, time_us); i < room->take_count; i++) {
        const cs_blend *blend = &room->takes[i].blend;
        if (on_air->count == 0)
            add(on_air, cameras->takes[i], blend->start_us, 1, 0);
        else
            add(on_air, cameras->takes[i], blend->start_us, cs_blend_weight(blend, time_us),
                drift(cs_camera_seen(cameras->takes[i - 1]), cs_camera_seen(cameras->takes[i]),
                      blend->start_us, time_us));
    }
}

void cs_on_air_now(const camsync_client *client, cs_on_air *on_air) {
    double play_us = cs_client_time_us(client);
    on_air->count = 0;
    if (cs_client_playing(client))
        cs_on_air_at(client, play_us, on_air);
    if (on_air->count > 1)
        on_air->layers[on_air->count - 1].weight *=
            1 - cs_fade_left(&client->cameras.take_fade, play_us);
}

uint32_t cs_program_layers(camsync_client *client, cs_camera_state **states, double *weights) {
    cs_on_air on_air;
    cs_on_air_now(client, &on_air);
    for (uint32_t i = 0; i < on_air.count; i++) {
        states[i] = on_air.states[i];
        weights[i] = on_air.layers[i].weight;
    }
    return on_air.count;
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
