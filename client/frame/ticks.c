#include "client/frame/ticks.h"

#include "client/frame/on_air.h"

static int find(const cs_on_air *on_air, const cs_camera_state *state) {
    for (uint32_t i = 0; i < on_air->count; i++)
        if (on_air->states[i] == state)
            return (int)i;
    return -1;
}

void cs_ticks_note_on_air(camsync_client *client, double time_us) {
    cs_on_air on_air;
    cs_on_air_at(client, time_us, &on_air);
    for (uint32_t i = 0; i < client->cameras.count; i++) {
        int index = find(&on_air, client->cameras.at[i]);
        cs_follower_set_on_air(client->cameras.at[i]->follower,
                               index < 0 ? NULL : &on_air.taken_us[index]);
    }
}

/* Ticks go by the timeline alone. The easing of a late change is for the frame that shows it. */
static void shot_at(const cs_cameras *cameras, const cs_camera_state *state, double time_us,
                    cs_shot *shot) {
    if (state->changing || state->stale || time_us < state->refreshed_us) {
        cs_camera_shot_at(cameras, cs_camera_seen(state), time_us, shot);
        return;
    }
    *shot = state->shot;
    shot->time = time_us / CS_SECOND;
}

static void run_tick(camsync_client *client, double tick) {
    const cs_cameras *cameras = &client->cameras;
    double time_us = cs_timing_play_us(&client->timing, cs_tick_time(tick));
    cs_shot shots[CS_LAYERS_MAX + 1];
    cs_on_air on_air;
    cs_on_air_at(client, time_us, &on_air);
    uint32_t ticked_on_air = 0;
    for (uint32_t i = 0; i < cameras->count; i++) {
        const cs_camera_state *state = cameras->at[i];
        if (!cs_camera_seen(state) || !cs_follower_needs_tick(state->follower, tick))
            continue;
        int index = find(&on_air, state);
        cs_shot *shot = &shots[index + 1];
        shot_at(cameras, state, time_us, shot);
        cs_follower_tick(state->follower, &client->timing, shot, tick);
        for (uint32_t k = 0; k < on_air.count; k++)
            if (on_air.states[k] == state) {
                on_air.layers[k].shot = shot;
                ticked_on_air++;
            }
    }
    if (ticked_on_air == on_air.count)
        cs_program_step(&client->program, on_air.layers, on_air.count);
}

void cs_ticks_run(camsync_client *client, cs_ticks_end end) {
    const cs_timing *timing = &client->timing;
    const cs_cameras *cameras = &client->cameras;
    double until =
        timing->to.game - (end == CS_TICKS_FRAME ? 0 : 2 * cs_time_slack(timing->to.game));
    if (end != CS_TICKS_CHANGE)
        until = cs_min(until, cs_players_timing(timing->players).settled);
    double from = until;
    cs_ticks_note_on_air(client, timing->from.play_us);
    for (uint32_t i = 0; i < cameras->count; i++) {
        const cs_camera *camera = cs_camera_seen(cameras->at[i]);
        if (camera)
            from = cs_min(from, cs_follower_prepare(cameras->at[i]->follower, timing, camera));
    }
    double first = cs_tick_after(cs_max(from, timing->now.game - CS_CATCH_UP_MAX));
    int count = (int)cs_max(cs_tick_after(until) - first, 0);
    for (int i = 0; i < count; i++)
        run_tick(client, first + i);
}

void cs_ticks_match(camsync_client *client, double time_us) {
    for (uint32_t i = 0; i < client->cameras.count; i++) {
        const cs_camera_state *state = client->cameras.at[i];
        cs_shot shot;
        if (!cs_camera_seen(state) || !(state->stale || state->changing))
            continue;
        cs_camera_shot_at(&client->cameras, cs_camera_seen(state), time_us, &shot);
        cs_follower_match(state->follower, &client->timing, &shot);
    }
}
