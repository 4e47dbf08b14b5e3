#include "client/frame/dragging.h"

#include "client/frame/changes.h"
#include "client/frame/shots.h"

static int send_unsent(camsync_client *client, cs_camera_state *state) {
    cs_drag *drag = &state->prediction->drag;
    if (!drag->cuts)
        cs_overlay_drop_repeats(&state->prediction->overlay, cs_camera_seen(state), &drag->unsent);
    if (!cs_drag_prepare(drag, client->last_ticket + 1))
        return CS_OK;
    int result = cs_changes_queue_shown(client, state, &drag->unsent);
    drag->unsent.mask = 0;
    cs_changes_flush(client);
    return result;
}

/* With the daemon out of reach only the newest values wait, not the whole of the way to them. */
static int send_if_due(camsync_client *client, cs_camera_state *state) {
    bool due = state->prediction->drag.until_send <= 0 && client->source->reachable;
    return due ? send_unsent(client, state) : CS_OK;
}

static void show(camsync_client *client, cs_camera_state *state, const cs_record *set) {
    if (!set->mask)
        return;
    cs_drag_add(&state->prediction->drag, set);
    cs_camera_predict(&client->cameras, state, set);
}

/* The hand is baked for the newest rig alone, so the same change ends a blend from other rigs. */
static void end_mix(const cs_shot *shot, cs_record *set) {
    for (int id = 1; id < CS_PARAM_END; id++) {
        const cs_param *param = cs_param_by_id(id);
        for (uint32_t i = 0; !param->eased && i + 1 < shot->layer_count; i++) {
            cs_value newest, older;
            cs_rig_get(shot->layers[shot->layer_count - 1].rig, param, &newest);
            cs_rig_get(shot->layers[i].rig, param, &older);
            if (!cs_value_equal(param, &newest, &older))
                cs_record_set(set, id, &newest);
        }
    }
}

static void bake(camsync_client *client, cs_camera_state *state) {
    cs_drag *drag = &state->prediction->drag;
    cs_shot baked;
    cs_record set;
    cs_record_init(&set, CS_SET);
    uint64_t mask = cs_shots_bake(client, state, &drag->hand, &baked);
    end_mix(&baked, &set);
    drag->cuts |= set.mask != 0;
    for (int id = 1; id < CS_PARAM_END; id++) {
        const cs_param *param = cs_param_by_id(id);
        cs_value value;
        if (mask & CS_BIT(id) && param->eased &&
            !cs_value_from_numbers(param, &baked.slots[param->offset / sizeof(double)],
                                   param->type == CS_TYPE_VECTOR ? 3 : 1, &value, NULL))
            cs_record_set(&set, id, &value);
    }
    show(client, state, &set);
}

/* The camera's state, now being dragged; or NULL and an error. */
static cs_camera_state *hold(camsync_client *client, const char *camera) {
    cs_camera_state *state = cs_camera_shown(client, camera);
    if (!state || !(state = cs_camera_edit(client, state->name)))
        return NULL;
    return cs_drag_hold(&state->prediction->drag, &client->error) ? NULL : state;
}

int cs_dragging_grab(camsync_client *client, const char *camera, const camsync_hand_ex *hand) {
    cs_camera_state *state = hold(client, camera);
    if (!state)
        return client->error.code;
    state->prediction->drag.hand = *hand;
    state->prediction->drag.hand_fresh = true;
    bake(client, state);
    return send_if_due(client, state);
}

int cs_dragging_drag(camsync_client *client, const char *camera) {
    cs_camera_state *state = hold(client, camera);
    if (!state) {
        if (camera && (state = cs_cameras_find(&client->cameras, camera)) && state->prediction)
            state->prediction->staged.mask = 0;
        return client->error.code;
    }
    show(client, state, &state->prediction->staged);
    state->prediction->staged.mask = 0;
    return send_if_due(client, state);
}

static int let_go(camsync_client *client, cs_camera_state *state) {
    cs_drag *drag = &state->prediction->drag;
    cs_record release;
    cs_record_begin(&release, CS_RELEASE, state->name);
    int result = drag->state == CS_DRAG_HOLDING ? send_unsent(client, state) : CS_OK;
    drag->state = CS_DRAG_NONE;
    drag->hand_fresh = false;
    return result ? result : cs_changes_send(client, &release);
}

static bool is_dragged(const cs_camera_state *state) {
    return state->prediction && state->prediction->drag.state != CS_DRAG_NONE;
}

int cs_dragging_release(camsync_client *client, const char *camera) {
    cs_camera_state *state =
        camera ? cs_cameras_find(&client->cameras, camera) : cs_camera_shown(client, NULL);
    return state && is_dragged(state) ? let_go(client, state) : CS_OK;
}

/* Returns whether the camera is still held. */
static bool step_drag(camsync_client *client, cs_camera_state *state, double dt) {
    cs_drag *drag = &state->prediction->drag;
    bool gone = !cs_camera_seen(state);
    if (gone) /* its unsent values must not make it again */
        drag->state = CS_DRAG_DENIED;
    if (cs_drag_step(drag, dt) || gone) {
        let_go(client, state);
        return false;
    }
    if (drag->state != CS_DRAG_HOLDING)
        return true;
    /* The subject has moved on since the hand was given, so the hand is baked again. The next hand,
     * if there is one, will be newer, so it is left to that call to send. */
    bool given = drag->hand_fresh;
    drag->hand_fresh = false;
    if (given)
        bake(client, state);
    else
        send_if_due(client, state);
    return true;
}

bool cs_dragging_step(camsync_client *client, double dt) {
    bool holding = false;
    for (uint32_t i = 0; i < client->cameras.count; i++)
        if (is_dragged(client->cameras.at[i]))
            holding |= step_drag(client, client->cameras.at[i], dt);
    return holding;
}
