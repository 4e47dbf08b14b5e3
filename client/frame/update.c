#include "client/frame/update.h"

#include "client/frame/dragging.h"
#include "client/frame/playback.h"
#include "client/frame/shots.h"

static int first_error(int a, int b) {
    return a ? a : b;
}

/* Returns CS_SOURCE_POLL if the source has records for the new time. */
static int move_playhead(camsync_client *client, const cs_advance *advance) {
    int moved = client->source->ops->advance(client->source, advance, &client->error);
    if (moved < 0 || !(moved & CS_SOURCE_JUMPED))
        return moved;
    int result = cs_playback_receive(client, NULL);
    result = first_error(result, cs_playback_apply(client));
    cs_shots_skip(client);
    return result;
}

int cs_client_seek(camsync_client *client, double time_us) {
    return move_playhead(client, &(cs_advance){.how = CS_ADVANCE_SEEK, .to_us = time_us});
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
    cs_advance advance = {
        dt * CS_SECOND, step->flags & CAMSYNC_STEP_PLAY_TIME ? CS_ADVANCE_TO : CS_ADVANCE_BY_CLOCK,
        step->play_time * CS_SECOND};
    cs_shots_frame frame = {dt, step->flags & CAMSYNC_STEP_FOLLOW_DT ? step->follow_dt : dt,
                            step->flags & CAMSYNC_STEP_GAME_TIME ? &step->game_time : NULL};

    int result = source->remote ? cs_playback_receive(client, NULL) : CS_OK;
    int moved = move_playhead(client, &advance);
    if (moved < 0)
        return moved;
    cs_shots_begin(client, &frame);
    if (moved == CS_SOURCE_POLL)
        result = first_error(result, cs_playback_receive(client, NULL));
    bool holding = false;
    if (source->ready) {
        result = first_error(result, cs_playback_apply(client));
        source->playhead.playing = true;
        reconcile(&client->cameras);
        cs_shots_end(client, &frame);
        holding = cs_dragging_step(client, step->dt);
    }
    if (source->ops->serve && source->ops->serve(source, holding) == CS_SOURCE_POLL)
        result = first_error(result, cs_playback_receive(client, NULL));
    return result;
}
