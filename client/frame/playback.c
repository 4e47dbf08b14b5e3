#include "client/frame/playback.h"

#include "client/frame/shots.h"
#include "proto/message.h"

#include <string.h>

/* The state of the camera that a set or a removal is for, if this client has a prediction for it.
 */
static cs_camera_state *predicted(const camsync_client *client, const cs_record *record) {
    bool of_camera = record->kind == CS_SET || record->kind == CS_REMOVE;
    cs_camera_state *state = of_camera ? cs_cameras_find(&client->cameras, record->name) : NULL;
    return state && state->prediction ? state : NULL;
}

/* Applying --------------------------------------------------------------------------------------*/

static void announce(camsync_client *client, const cs_record *record) {
    int32_t type = record->kind == CS_TAKE   ? CAMSYNC_EVENT_TAKE
                   : record->kind == CS_MARK ? CAMSYNC_EVENT_MARK
                                             : 0;
    if (!type || !cs_client_playing(client))
        return;
    const cs_ties *ties = &client->replica.room.ties;
    int64_t game_us;
    camsync_event *event =
        cs_events_add(&client->events, type, record->name, (double)record->time_us, NULL);
    cs_ties_game_time(ties, record->time_us, &game_us);
    event->rev = record->rev;
    event->game_time = (double)game_us / CS_SECOND;
    event->player = type == CAMSYNC_EVENT_MARK && record->players.count ? record->players.id[0] : 0;
}

static void tell_predictions(camsync_client *client, const cs_record *applied) {
    const cs_cameras *cameras = &client->cameras;
    for (uint32_t i = 0; applied->kind == CS_POINTS && i < cameras->count; i++) {
        cs_prediction *own = cameras->at[i]->prediction;
        if (own)
            cs_overlay_rail_laid(&own->overlay, applied, own->drag.unsent.mask);
    }
    cs_camera_state *state = predicted(client, applied);
    if (state)
        cs_overlay_applied(&state->prediction->overlay, cameras->room, applied,
                           state->prediction->drag.unsent.mask);
}

static int note_applied(camsync_client *client, const cs_record *record) {
    cs_cameras *cameras = &client->cameras;
    tell_predictions(client, record);
    announce(client, record);
    if (record->kind == CS_TAKE) {
        cameras->take_fade = (cs_fade){0};
        client->takes_played++;
    }
    if (record->kind == CS_TAKE || record->kind == CS_REMOVE || record->kind == CS_POINTS)
        return cs_cameras_sync(cameras);
    if (record->kind != CS_SET)
        return CS_OK;
    cs_camera_state *state = cs_cameras_find(cameras, record->name);
    if (!state || !state->camera)
        return cs_cameras_sync(cameras);
    if (!record->blend_us)
        cs_correction_cut(&state->correction, record->mask);
    if (state->prediction)
        cs_overlay_compose(&state->prediction->overlay, state->camera);
    state->stale = true;
    return CS_OK;
}

static int remake(camsync_client *client, int64_t time_us) {
    int result = cs_replica_remake(&client->replica, &client->source->received,
                                   cs_client_playing(client) ? time_us : INT64_MIN);
    return cs_cameras_sync(&client->cameras) || result ? CS_E_MEMORY : CS_OK;
}

static int apply_until(camsync_client *client, int64_t time_us) {
    cs_room *room = &client->replica.room, *received = &client->source->received;
    int result = client->replica.broken ? remake(client, time_us) : CS_OK;
    if (!result && client->cameras.broken)
        result = cs_cameras_sync(&client->cameras);
    for (cs_record record; !result && cs_room_due(room, time_us);) {
        cs_shots_before_record(client, room->queue[room->queue_first].time_us);
        if ((result = cs_room_step(room, time_us, &record)) > 0)
            result = note_applied(client, &record);
    }
    time_us = cs_earlier(time_us, received->commit_us);
    if (!result && cs_room_due(received, time_us))
        result = cs_room_advance(received, time_us);
    return result;
}

int cs_playback_apply(camsync_client *client) {
    return apply_until(client, cs_play_us(client)) ? cs_fail_memory(&client->error) : CS_OK;
}

/* Receiving -------------------------------------------------------------------------------------*/

/* What a late record would make jump is eased in, unless the record is itself a cut. */
static void correct(cs_cameras *cameras, const cs_record *late, bool everywhere) {
    cs_fade fade = cs_fade_into(late, cameras->playhead->us);
    for (uint32_t i = 0; i < cameras->count; i++) {
        cs_camera_state *state = cameras->at[i];
        bool named = late->kind == CS_SET && strcmp(state->name, late->name) == 0;
        if (!named && !everywhere)
            continue;
        const cs_camera *camera = cs_camera_seen(state);
        if (named && late->blend_us && camera &&
            camera->layers[camera->layer_count - 1].blend.start_us == late->time_us)
            state->correction.layer_fade = fade;
        cs_camera_catch_up(cameras, state, named && !late->blend_us ? late->mask : 0);
    }
    if (late->kind == CS_TAKE)
        cameras->take_fade = fade;
}

static int take_live_record(camsync_client *client, cs_bytes bytes, const cs_record *record) {
    bool playing = cs_client_playing(client);
    bool late = playing && record->time_us <= cs_play_us(client);
    bool overtaken = !cs_replica_push(&client->replica, bytes, record);
    int result = overtaken ? remake(client, cs_play_us(client)) : CS_OK;
    if (late && !result)
        result = overtaken ? note_applied(client, record) : apply_until(client, cs_play_us(client));
    if (playing && (late || overtaken))
        correct(&client->cameras, record, overtaken);
    return result;
}

static int take_record(camsync_client *client, cs_bytes bytes, const cs_record *record) {
    cs_camera_state *state = predicted(client, record);
    cs_events_keep_record(&client->events, CAMSYNC_RECORD_CHANGE, bytes);
    if (state)
        cs_overlay_received(&state->prediction->overlay, record);
    if (client->source->remote)
        return take_live_record(client, bytes, record);
    return cs_replica_push(&client->replica, bytes, record) ? CS_OK
                                                            : remake(client, record->commit_us - 1);
}

static bool held_here(cs_bytes presence, const char *camera) {
    cs_reader reader = cs_reader_on(presence);
    for (cs_message item; cs_item_read(&reader, &item);)
        if (item.type == CS_HOLD && strcmp(item.subject, camera) == 0)
            return item.flags & CS_YOURS;
    return false;
}

/* A drag asks again for a hold that the daemon does not list, even if the hand keeps still. */
static void renew_holds(camsync_client *client) {
    for (uint32_t i = 0; client->source->remote && i < client->cameras.count; i++) {
        const cs_camera_state *state = client->cameras.at[i];
        if (state->prediction && state->prediction->drag.state == CS_DRAG_HOLDING)
            state->prediction->drag.renew = !held_here(client->source->presence, state->name);
    }
}

static int take_snapshot(camsync_client *client, cs_bytes bytes, bool new_match) {
    cs_events_keep_record(&client->events, CAMSYNC_RECORD_SNAPSHOT, bytes);
    cs_client_event(client, CAMSYNC_EVENT_SNAPSHOT, "", NULL)->rev = client->source->received.rev;
    for (uint32_t i = 0; i < client->cameras.count; i++) {
        cs_prediction *own = client->cameras.at[i]->prediction;
        if (own && new_match) {
            cs_overlay_forget_all(&own->overlay);
            own->drag.unsent.mask = 0;
        } else if (own) {
            cs_overlay_forget_stored(&own->overlay, cs_play_us(client), own->drag.unsent.mask);
        }
    }
    int result = remake(client, cs_play_us(client));
    if (new_match)
        cs_cameras_restart(&client->cameras);
    renew_holds(client);
    return result;
}

/* Returns whether the answer is news to the game: once a drag is denied, its other refusals are
 * not.
 */
static bool settle_prediction(camsync_client *client, const cs_arrival *answer) {
    cs_camera_state *state = predicted(client, &answer->record);
    if (!state)
        return true;
    cs_prediction *own = state->prediction;
    uint64_t mask = cs_overlay_answered(&own->overlay, &answer->record, answer->ticket);
    if (!answer->error)
        return true;
    if (mask)
        cs_camera_roll_back(&client->cameras, state, mask);
    if (!(answer->record.flags & CS_HOLDING) || !cs_drag_sent(&own->drag, answer->ticket))
        return true;
    if (own->drag.state == CS_DRAG_DENIED)
        return false;
    cs_drag_deny(&own->drag, answer->error);
    cs_camera_roll_back(&client->cameras, state, own->overlay.mask);
    return true;
}

static void take_answer(camsync_client *client, const cs_arrival *answer) {
    if (answer->ticket == client->reset_ticket)
        client->reset_ticket = 0;
    if (!settle_prediction(client, answer))
        return;
    int32_t type = answer->error ? CAMSYNC_EVENT_REFUSED : CAMSYNC_EVENT_STORED;
    camsync_event *event = cs_client_event(client, type, answer->record.name, answer->error);
    event->ticket = answer->ticket;
    if (!answer->error) {
        event->rev = answer->record.rev;
        event->time = (double)answer->record.time_us / CS_SECOND;
    }
}

static int take(camsync_client *client, const cs_arrival *arrival) {
    switch (arrival->type) {
    case CS_ARRIVED_RECORD:
        return take_record(client, arrival->bytes, &arrival->record);
    case CS_ARRIVED_SNAPSHOT:
        return take_snapshot(client, arrival->bytes, arrival->new_match);
    case CS_ARRIVED_SKIP:
        return remake(client, INT64_MIN);
    case CS_ARRIVED_ANSWER:
        take_answer(client, arrival);
        break;
    case CS_ARRIVED_HOLDS:
        renew_holds(client);
        break;
    case CS_ARRIVED_CONNECTED:
        cs_client_event(client, CAMSYNC_EVENT_CONNECTED, "", NULL);
        break;
    case CS_ARRIVED_DISCONNECTED:
        cs_client_event(client, CAMSYNC_EVENT_DISCONNECTED, "", arrival->error);
        break;
    case CS_ARRIVED_WARNING:
        cs_client_event(client, CAMSYNC_EVENT_WARNING, "", arrival->error);
        break;
    }
    return CS_OK;
}

/* It carries on when memory runs out, since the replica is then made again. */
int cs_playback_receive(camsync_client *client, cs_error *refusal) {
    cs_room_source *source = client->source;
    cs_arrival arrival;
    bool failed = false;
    int polled;
    do {
        source->paused = cs_events_records_full(&client->events);
        if ((polled = source->ops->poll(source, &arrival)) <= 0)
            break;
        failed |= take(client, &arrival) != CS_OK;
        if (refusal && arrival.type == CS_ARRIVED_ANSWER && arrival.error)
            *refusal = *arrival.error;
    } while (true);
    return failed || polled < 0 ? cs_fail_memory(&client->error) : CS_OK;
}
