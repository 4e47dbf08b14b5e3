#include "client/frame/update.h"

#include "client/frame/dragging.h"
#include "client/frame/feed.h"
#include "client/frame/playback.h"
#include "client/frame/publish.h"
#include "client/frame/shots.h"
#include "client/frame/upkeep.h"

static int first_error(int a, int b) {
    return a ? a : b;
}

/* Returns the source's CS_SOURCE_ flags, or an error. */
static int move_playhead(camsync_client *client, const cs_advance *advance) {
    int moved = client->source->ops->advance(client->source, advance, &client->error);
    if (moved < 0)
        return moved;
    int result = moved & CS_SOURCE_POLL ? cs_playback_receive(client, NULL) : CS_OK;
    if (moved & CS_SOURCE_JUMPED) {
        result = first_error(result, cs_playback_apply(client));
        cs_shots_skip(client);
        client->sought = true;
    }
    return first_error(result, moved);
}

int cs_client_seek(camsync_client *client, double time_us) {
    int moved = move_playhead(client, &(cs_advance){.how = CS_ADVANCE_SEEK, .to_us = time_us});
    return moved < 0 ? moved : CS_OK;
}

static cs_advance advance_for(camsync_client *client, const camsync_step *step, double dt) {
    cs_advance advance = {dt * CS_SECOND, CS_ADVANCE_BY_CLOCK, step->play_time * CS_SECOND};
    if (step->flags & CAMSYNC_STEP_PLAY_TIME)
        advance.how = CS_ADVANCE_TO;
    else if (step->flags & CAMSYNC_STEP_GAME_TIME &&
             cs_game_clock_goal(&client->game_clock, client->source, step->game_time, advance.dt_us,
                                &advance.to_us))
        advance.how = CS_ADVANCE_TIED;
    return advance;
}

static void update_game_clock(camsync_client *client, const camsync_step *step, bool by_tie) {
    cs_game_clock *clock = &client->game_clock;
    cs_game_clock_step how = {
        .game_time = step->flags & CAMSYNC_STEP_GAME_TIME ? &step->game_time : NULL,
        .from_room = step->flags & CAMSYNC_STEP_ROOM_CLOCK || client->flags & CAMSYNC_OPEN_FEED,
        .played_by_tie = by_tie,
        .sought = client->sought};
    client->sought = false;
    int32_t type = cs_game_clock_update(clock, client->source, &client->replica.room, &how);
    if (type)
        cs_client_event(client, type, "", NULL)->game_time =
            type == CAMSYNC_EVENT_LIVE ? clock->live : (double)clock->rewind.from_us / CS_SECOND;
}

static void reconcile(cs_cameras *cameras) {
    for (uint32_t i = 0; i < cameras->count; i++)
        if (cameras->at[i]->prediction && cameras->at[i]->prediction->overlay.mask)
            cs_camera_reconcile(cameras, cameras->at[i]);
    cs_cameras_sweep(cameras);
}

int cs_client_update(camsync_client *client, const camsync_step *step) {
    cs_room_source *source = client->source;
    double dt = step->dt * source->speed;
    int result = source->remote ? cs_playback_receive(client, NULL) : CS_OK;
    cs_advance advance = advance_for(client, step, dt);
    int moved = move_playhead(client, &advance);
    if (moved < 0)
        return moved;
    update_game_clock(client, step, moved & CS_SOURCE_TIED);
    if (client->flags & CAMSYNC_OPEN_FEED) {
        cs_feed_put_players(client);
        cs_feed_load_level(client);
    }

    cs_shots_frame frame = {dt, step->flags & CAMSYNC_STEP_FOLLOW_DT ? step->follow_dt : dt,
                            client->game_clock.has_time ? &client->game_clock.shown : NULL};
    cs_shots_begin(client, &frame);
    bool holding = false;
    if (source->ready) {
        result = first_error(result, cs_playback_apply(client));
        source->playhead.playing = true;
        reconcile(&client->cameras);
        cs_shots_end(client, &frame);
        holding = cs_dragging_step(client, step->dt);
        result = first_error(result, cs_upkeep_roster(client));
        result = first_error(result, cs_upkeep_level(client));
    }
    result = first_error(
        result,
        cs_publish_frame(client, step->flags & CAMSYNC_STEP_GAME_TIME ? &step->game_time : NULL));
    if (source->ops->serve && source->ops->serve(source, holding) == CS_SOURCE_POLL)
        result = first_error(result, cs_playback_receive(client, NULL));
    return result;
}
