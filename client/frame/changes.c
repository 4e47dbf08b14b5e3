#include "client/frame/changes.h"

#include "client/frame/playback.h"

#include <math.h>

int cs_check_writable(camsync_client *client) {
    if (!client->source->ops->submit)
        return cs_fail(&client->error, CS_E_READ_ONLY, "a replay cannot be changed");
    return CS_OK;
}

cs_camera_state *cs_camera_edit(camsync_client *client, const char *name) {
    char checked[CS_NAME_SIZE];
    if (cs_check_writable(client) || cs_name_set(checked, name, "camera", &client->error))
        return NULL;
    cs_camera_state *state = cs_cameras_edit(&client->cameras, checked);
    if (!state)
        cs_error_set(&client->error, CS_E_MEMORY, "out of memory");
    return state;
}

static void tell_predictions(camsync_client *client, const cs_record *request) {
    const cs_cameras *cameras = &client->cameras;
    bool of_camera = request->kind == CS_SET || request->kind == CS_REMOVE;
    const cs_camera_state *named = of_camera ? cs_cameras_find(cameras, request->name) : NULL;
    for (uint32_t i = 0; i < cameras->count; i++) {
        const cs_camera_state *state = cameras->at[i];
        if (state->prediction && (state == named || request->kind == CS_RESET))
            cs_overlay_queued(&state->prediction->overlay, request, client->last_ticket);
    }
}

static int take_answer(camsync_client *client) {
    cs_error refusal;
    refusal.code = CS_OK;
    int result = cs_playback_receive(client, &refusal);
    if (!refusal.code)
        return result ? result : cs_playback_apply(client);
    client->error = refusal;
    return refusal.code;
}

int64_t cs_changes_deadline(const camsync_client *client, int64_t wait_us) {
    return llround(fmin(cs_source_now_us(client->source) + (double)wait_us, (double)CS_TIME_MAX));
}

cs_record *cs_changes_of_game(const camsync_client *client, cs_record *request) {
    request->time_us = client->look_ahead_us;
    request->flags = client->look_ahead_us ? CS_RELATIVE : 0;
    return request;
}

static int submit(camsync_client *client, const cs_record *request) {
    cs_room_source *source = client->source;
    /* However late it comes, a hold must still end. */
    if (!client->deadline_us || request->deadline_us || request->kind == CS_RELEASE)
        return source->ops->submit(source, request, &client->error);
    cs_record timed = *request;
    timed.deadline_us = cs_changes_deadline(client, client->deadline_us);
    return source->ops->submit(source, &timed, &client->error);
}

int cs_changes_queue(camsync_client *client, const cs_record *request) {
    int result = cs_check_writable(client);
    if (result || (result = submit(client, request)) < 0)
        return result;
    client->last_ticket++;
    if (request->kind == CS_RESET)
        client->reset_ticket = client->last_ticket;
    tell_predictions(client, request);
    return result == CS_SOURCE_POLL ? take_answer(client) : CS_OK;
}

void cs_changes_flush(camsync_client *client) {
    if (client->source->ops->flush)
        client->source->ops->flush(client->source);
}

int cs_changes_send(camsync_client *client, const cs_record *request) {
    int result = cs_changes_queue(client, request);
    cs_changes_flush(client);
    return result;
}

int cs_changes_queue_shown(camsync_client *client, cs_camera_state *state, const cs_record *set) {
    uint64_t ticket = client->last_ticket + 1;
    cs_overlay_sending(&state->prediction->overlay, set, ticket);
    int result = cs_changes_queue(client, set);
    if (client->last_ticket < ticket) /* no answer will come to roll it back */
        cs_camera_roll_back(&client->cameras, state, cs_params_touched(set));
    return result;
}

int cs_changes_set(camsync_client *client, const cs_record *set) {
    cs_camera_state *state = cs_camera_edit(client, set->name);
    if (!state)
        return client->error.code;
    cs_camera_predict(&client->cameras, state, set);
    int result = cs_changes_queue_shown(client, state, set);
    cs_changes_flush(client);
    return result;
}

void cs_changes_discard(camsync_client *client) {
    for (uint32_t i = 0; i < client->cameras.count; i++)
        if (client->cameras.at[i]->prediction)
            client->cameras.at[i]->prediction->staged.mask = 0;
    cs_cameras_sweep(&client->cameras);
}

static int commit_camera(camsync_client *client, cs_camera_state *state, const cs_record *how) {
    cs_prediction *own = state->prediction;
    cs_record set = own->staged;
    own->staged.mask = 0;
    set.flags = how->flags;
    set.time_us = how->time_us;
    set.blend_us = how->blend_us;
    set.ease = how->ease;
    set.turns = how->turns;
    set.deadline_us = how->deadline_us;
    if (set.time_us)
        return cs_changes_queue(client, &set);
    own->drag.unsent.mask &= ~set.mask; /* those values are older than these */
    if (own->drag.state != CS_DRAG_HOLDING)
        cs_overlay_drop_repeats(&own->overlay, cs_camera_seen(state), &set);
    if (!set.mask && !set.turns)
        return CS_OK;
    cs_camera_predict(&client->cameras, state, &set);
    return cs_changes_queue_shown(client, state, &set);
}

/* In the order in which the cameras were first named, since the first one made is the program. */
static cs_camera_state *next_staged(const cs_cameras *cameras) {
    cs_camera_state *first = NULL;
    for (uint32_t i = 0; i < cameras->count; i++) {
        cs_camera_state *state = cameras->at[i];
        if (state->prediction && state->prediction->staged.mask &&
            (!first || state->serial < first->serial))
            first = state;
    }
    return first;
}

int cs_changes_commit(camsync_client *client, const cs_record *how) {
    int result = cs_check_writable(client);
    for (cs_camera_state *state; !result && (state = next_staged(&client->cameras));)
        result = commit_camera(client, state, how);
    cs_changes_discard(client);
    cs_changes_flush(client);
    return result;
}
