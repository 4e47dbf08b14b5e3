/* Hand-held cameras. The holder sees every frame's values; the room gets up to 30 a second. */
#include "client/core/client.h"

#include <string.h>

static const double SEND_PERIOD = 1.0 / 30;
/* Each blend is over twice as long as the gap to the next, so jitter never leaves a viewer still.
 */
static const double BLEND_PERIODS = 2.25, BLEND_MAX = 0.25;
static const double IDLE_RELEASE = 1;
#define KEEP_ALIVE_US (400 * CS_MS)

static int send_dragged(camsync_client *client, cs_seat *seat) {
    cs_pen *pen = seat->pen;
    cs_record *set = &pen->dragged;
    double blend =
        pen->cuts ? 0 : fmin(BLEND_PERIODS * fmax(pen->frame_dt, SEND_PERIOD), BLEND_MAX);
    if (!pen->cuts)
        cs_pen_drop_repeats(seat, set);
    pen->cuts = false;
    if (pen->drag_ticket && !set->mask && !pen->renew)
        return CS_OK;
    pen->renew = false;
    if (!pen->drag_ticket)
        pen->drag_ticket = client->last_ticket + 1;
    set->flags = CS_HOLDING;
    cs_record_set_blend(set, blend, CS_EASE_LINEAR, 0, NULL);
    pen->until_send = fmax(pen->until_send, -SEND_PERIOD / 2) + SEND_PERIOD;
    int result = cs_pen_send(client, seat, set);
    set->mask = 0;
    cs_request_flush(client);
    return result;
}

/* With the daemon out of reach only the newest values wait, not the whole of the way to them. */
static int send_if_due(camsync_client *client, cs_seat *seat) {
    bool reachable = !client->link || client->link->phase == CS_LINK_JOINED;
    return seat->pen->until_send <= 0 && reachable ? send_dragged(client, seat) : CS_OK;
}

static void show(camsync_client *client, cs_seat *seat, cs_record *set) {
    if (!set->mask)
        return;
    for (int id = 1; id < CS_PARAM_END; id++)
        if (set->mask & CS_BIT(id))
            cs_record_set(&seat->pen->dragged, id, &set->values[id]);
    cs_pen_show(client, seat, set);
}

/* The hand is baked for the newest rig alone, so a blend from other rigs ends in the same change.
 */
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

static void bake(camsync_client *client, cs_seat *seat) {
    cs_record set;
    cs_record_init(&set, CS_SET);
    cs_seat_ready(client, seat);
    if (!seat->shot.layer_count)
        return;
    end_mix(&seat->shot, &set);
    seat->pen->cuts |= set.mask != 0;
    cs_shot baked = seat->shot;
    uint64_t mask = cs_stage_bake(client->stage, &(cs_mix_layer){&seat->shot, seat->follower, 1, 0},
                                  &seat->pen->hand, &baked.now);
    for (int id = 1; id < CS_PARAM_END; id++) {
        const cs_param *param = cs_param_by_id(id);
        cs_value value;
        if (mask & CS_BIT(id) && param->eased &&
            !cs_value_from_numbers(param, &baked.slots[param->offset / sizeof(double)],
                                   param->type == CS_TYPE_VECTOR ? 3 : 1, &value, NULL))
            cs_record_set(&set, id, &value);
    }
    show(client, seat, &set);
}

/* The seat, now being dragged; or NULL and an error. */
static cs_seat *hold(camsync_client *client, const char *camera) {
    cs_seat *seat = cs_seat_shown(client, camera);
    if (!seat || !(seat = cs_pen_open(client, seat->name)))
        return NULL;
    cs_pen *pen = seat->pen;
    pen->idle = 0;
    if (pen->drag == CS_DENIED) {
        client->error = pen->denial;
        return NULL;
    }
    if (pen->drag == CS_LET_GO) {
        pen->drag = CS_DRAGGING;
        pen->drag_ticket = 0;
        pen->until_send = 0;
    }
    return seat;
}

static bool hand_is_sound(const camsync_hand *hand) {
    double length = 0;
    for (size_t i = 0; i < 3; i++) {
        length += fabs(hand->forward[i]);
        if (!(fabs(hand->position[i]) <= 1e12))
            return false;
    }
    return length >= 1e-100 && length <= 1e100 &&
           (hand->aspect == 0 || (hand->aspect >= 0.01 && hand->aspect <= 100));
}

int32_t camsync_grab(camsync_client *client, const char *camera, const camsync_hand *hand) {
    if (!client)
        return CS_E_INVALID;
    if (!hand || !hand_is_sound(hand))
        return cs_fail(&client->error, CS_E_INVALID,
                       "a hand needs a finite position, a forward that is not zero, and an aspect "
                       "of 0 or from 0.01 to 100");
    cs_seat *seat = hold(client, camera);
    if (!seat)
        return client->error.code;
    seat->pen->hand = *hand;
    seat->pen->hand_fresh = true;
    if (hand->aspect == 0)
        seat->pen->hand.aspect = 16.0 / 9;
    cs_axes_hand_in(client->axes, &seat->pen->hand);
    bake(client, seat);
    return send_if_due(client, seat);
}

int32_t camsync_grab_ex(camsync_client *client, const char *camera, const camsync_hand_ex *hand) {
    camsync_hand_ex given;
    if (!client || CS_SIZED_READ(camsync_hand_ex, &given, hand, &client->error))
        return CS_E_INVALID;
    return camsync_grab(client, camera, &given.hand);
}

int32_t camsync_drag(camsync_client *client, const char *camera) {
    if (!client)
        return CS_E_INVALID;
    cs_seat *seat = hold(client, camera);
    if (!seat) {
        if (camera && (seat = cs_seat_find(client, camera)) && seat->pen)
            seat->pen->staged.mask = 0;
        return client->error.code;
    }
    cs_request_set_blend(client, &seat->pen->staged, NULL);
    show(client, seat, &seat->pen->staged);
    seat->pen->staged.mask = 0;
    return send_if_due(client, seat);
}

static int let_go(camsync_client *client, cs_seat *seat) {
    cs_record release;
    cs_record_begin(&release, CS_RELEASE, seat->name);
    int result = seat->pen->drag == CS_DRAGGING ? send_dragged(client, seat) : CS_OK;
    seat->pen->drag = CS_LET_GO;
    seat->pen->hand_fresh = false;
    return result ? result : cs_request_send(client, &release);
}

int32_t camsync_release(camsync_client *client, const char *camera) {
    if (!client)
        return CS_E_INVALID;
    cs_seat *seat = camera ? cs_seat_find(client, camera) : cs_seat_shown(client, NULL);
    return seat && seat->pen && seat->pen->drag != CS_LET_GO ? let_go(client, seat) : CS_OK;
}

void cs_drag_step(camsync_client *client, cs_seat *seat, double dt) {
    cs_pen *pen = seat->pen;
    /* The frame of a call does not count as idle, however long it took. */
    bool idle = pen->idle > 0 && pen->idle + dt > IDLE_RELEASE;
    pen->idle += fmax(fmin(dt, IDLE_RELEASE), 1e-9);
    pen->frame_dt = dt;
    pen->until_send -= dt;
    if (idle || !cs_seat_camera(seat)) {
        if (!cs_seat_camera(seat))
            pen->drag = CS_DENIED;
        let_go(client, seat);
        return;
    }
    if (client->link)
        cs_link_speak_within(client->link, KEEP_ALIVE_US);
    if (pen->drag != CS_DRAGGING)
        return;
    /* The subject has moved on since the hand was given. The next hand, if there is one, is newer,
     * so it is left to that one to send. */
    bool given = pen->hand_fresh;
    pen->hand_fresh = false;
    if (given)
        bake(client, seat);
    else
        send_if_due(client, seat);
}

static bool held_here(const cs_link *link, const char *camera) {
    cs_reader reader = cs_reader_on(cs_written(&link->presence));
    for (cs_message item; cs_item_read(&reader, &item);)
        if (item.type == CS_HOLD && strcmp(item.subject, camera) == 0)
            return item.flags & CS_YOURS;
    return false;
}

void cs_drags_renew(camsync_client *client) {
    for (uint32_t i = 0; i < client->seat_count; i++) {
        const cs_seat *seat = client->seats[i];
        if (seat->pen && seat->pen->drag == CS_DRAGGING)
            seat->pen->renew = !held_here(client->link, seat->name);
    }
}

bool cs_drag_refused(camsync_client *client, uint64_t ticket, const cs_record *request,
                     const cs_error *refusal) {
    cs_seat *seat = request->flags & CS_HOLDING ? cs_seat_find(client, request->name) : NULL;
    cs_pen *pen = seat ? seat->pen : NULL;
    if (!pen || !pen->drag_ticket || ticket < pen->drag_ticket || pen->drag == CS_LET_GO)
        return true;
    if (pen->drag == CS_DENIED)
        return false;
    pen->drag = CS_DENIED;
    pen->denial = *refusal;
    pen->dragged.mask = 0;
    cs_pen_withdraw(client, seat, pen->overlaid);
    return true;
}
