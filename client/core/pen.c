/* A writer's own changes: shown at once, not sent twice, and rolled back if refused. */
#include "client/core/client.h"

#include <stdlib.h>
#include <string.h>

/* Runs the next statement for each parameter `id` in the mask. */
#define EACH_PARAM(mask)                                                                           \
    for (unsigned id = 1; id < CS_PARAM_END; id++)                                                 \
        if ((mask)&CS_BIT(id))

/* Each of these pairs shares a phase, so they are shown together. */
static const uint64_t SPINNING = CS_BIT(CS_YAW) | CS_BIT(CS_SPIN);
static const uint64_t TRAVELLING = CS_BIT(CS_RAIL_AT) | CS_BIT(CS_RAIL_SPEED);

cs_seat *cs_pen_open(camsync_client *client, const char *camera) {
    char name[CS_NAME_SIZE];
    if (cs_check_writable(client) || cs_name_set(name, camera, "camera", &client->error))
        return NULL;
    cs_seat *seat = cs_seat_find(client, name);
    if (!seat)
        seat = cs_seat_add(client, name);
    if (seat && !seat->pen && (seat->pen = calloc(1, sizeof *seat->pen))) {
        cs_record_begin(&seat->pen->staged, CS_SET, name);
        seat->pen->dragged = seat->pen->staged;
    }
    if (seat && seat->pen)
        return seat;
    cs_error_set(&client->error, CS_E_MEMORY, "out of memory");
    return NULL;
}

bool cs_pen_idle(const cs_pen *pen) {
    return !pen->staged.mask && !pen->overlaid && pen->drag == CS_LET_GO;
}

static bool in_motion(const cs_phase *phase, const cs_curve *rate) {
    return phase->steps || rate->from || rate->to;
}

void cs_pen_drop_repeats(const cs_seat *seat, cs_record *set) {
    const cs_camera *camera = cs_seat_camera(seat);
    uint64_t restarts = set->turns ? CS_BIT(CS_YAW) : 0;
    if (camera && in_motion(&camera->spin, &camera->curves[CS_SLOT(spin)]))
        restarts |= CS_BIT(CS_YAW);
    if (camera && in_motion(&camera->travel, &camera->curves[CS_SLOT(rail_speed)]))
        restarts |= CS_BIT(CS_RAIL_AT);
    EACH_PARAM(set->mask & seat->pen->written & ~restarts) {
        const cs_stroke *stroke = &seat->pen->strokes[id];
        bool followed = stroke->answered && stroke->newest_rev > stroke->rev;
        bool hastens = seat->pen->overlaid & CS_BIT(id) && set->blend_us < stroke->blend_us;
        if (!followed && !hastens &&
            cs_value_equal(cs_param_by_id(id), &stroke->value, &set->values[id]))
            set->mask &= ~CS_BIT(id);
    }
}

static void copy_overlaid(cs_camera *shown, const cs_camera *overlay, uint64_t mask) {
    if (mask & SPINNING) {
        mask |= SPINNING;
        shown->spin = overlay->spin;
    }
    if (mask & TRAVELLING) {
        mask |= TRAVELLING;
        shown->travel = overlay->travel;
    }
    for (size_t slot = 0; slot < CS_SLOT_COUNT; slot++)
        if (mask & CS_BIT(cs_param_of_slot(slot)->id))
            shown->curves[slot] = overlay->curves[slot];
    EACH_PARAM(mask) {
        if (cs_param_by_id(id)->eased)
            continue;
        shown->layer_count = overlay->layer_count;
        memcpy(shown->layers, overlay->layers, sizeof shown->layers);
        return;
    }
}

static void compose(cs_seat *seat) {
    cs_pen *pen = seat->pen;
    if (seat->camera)
        pen->shown = *seat->camera;
    else
        cs_camera_init(&pen->shown, seat->name);
    copy_overlaid(&pen->shown, &pen->overlay, pen->overlaid);
}

void cs_pen_compose(cs_seat *seat) {
    if (seat->pen && seat->pen->overlaid)
        compose(seat);
}

void cs_pen_show(camsync_client *client, cs_seat *seat, cs_record *set) {
    cs_pen *pen = seat->pen;
    uint64_t mask = set->mask | (set->turns ? CS_BIT(CS_YAW) : 0);
    compose(seat);
    pen->overlay = pen->shown;
    set->time_us = cs_play_us(client);
    cs_camera_apply(&pen->overlay, set,
                    cs_room_rail(&client->view, cs_camera_rig(&pen->overlay)->rail));
    set->time_us = 0;
    pen->overlaid |= mask;
    compose(seat);
    if (!set->blend_us)
        cs_seat_cut(seat, mask);
    cs_seat_refresh(client, seat);
}

void cs_pen_withdraw(camsync_client *client, cs_seat *seat, uint64_t mask) {
    seat->pen->overlaid &= ~mask;
    seat->pen->written &= ~mask;
    cs_pen_compose(seat);
    cs_seat_cut(seat, mask);
    cs_seat_refresh(client, seat);
}

int cs_pen_send(camsync_client *client, cs_seat *seat, const cs_record *set) {
    cs_pen *pen = seat->pen;
    uint64_t mask = set->mask | (set->turns ? CS_BIT(CS_YAW) : 0);
    EACH_PARAM(mask) {
        pen->strokes[id].ticket = client->last_ticket + 1;
        pen->strokes[id].answered = false;
        pen->strokes[id].blend_us = set->blend_us;
        if (set->mask & CS_BIT(id))
            pen->strokes[id].value = set->values[id];
    }
    pen->written = (pen->written & ~mask) | set->mask;
    int result = cs_request_queue(client, set);
    if (result)
        cs_pen_withdraw(client, seat, mask);
    return result;
}

/* The pen that a record bears on, and the parameters. */
static cs_pen *pen_for(camsync_client *client, const cs_record *record, uint64_t *mask) {
    bool bears = record->kind == CS_SET || record->kind == CS_REMOVE;
    cs_seat *seat = bears ? cs_seat_find(client, record->name) : NULL;
    *mask = record->kind == CS_REMOVE ? UINT64_MAX
                                      : record->mask | (record->turns ? CS_BIT(CS_YAW) : 0);
    return seat ? seat->pen : NULL;
}

void cs_pen_queued(camsync_client *client, const cs_record *request) {
    uint64_t mask;
    cs_pen *pen = pen_for(client, request, &mask);
    for (uint32_t i = 0; request->kind == CS_RESET && i < client->seat_count; i++)
        if (client->seats[i]->pen)
            client->seats[i]->pen->written = 0;
    EACH_PARAM(pen ? mask : 0) {
        if (pen->strokes[id].ticket != client->last_ticket)
            pen->written &= ~CS_BIT(id);
    }
}

void cs_pen_answered(camsync_client *client, uint64_t ticket, const cs_record *set, bool stored) {
    uint64_t mask, own = 0;
    cs_pen *pen = pen_for(client, set, &mask);
    EACH_PARAM(pen ? mask : 0) {
        cs_stroke *stroke = &pen->strokes[id];
        if (stroke->ticket != ticket)
            continue;
        own |= CS_BIT(id);
        stroke->answered = true;
        stroke->rev = set->rev;
        stroke->time_us = set->time_us;
    }
    if (own && !stored)
        cs_pen_withdraw(client, cs_seat_find(client, set->name), own);
}

void cs_pen_received(camsync_client *client, const cs_record *record) {
    uint64_t mask;
    cs_pen *pen = pen_for(client, record, &mask);
    EACH_PARAM(pen ? mask : 0) {
        pen->strokes[id].newest_rev = record->rev;
    }
}

/* Whether the last record applied to the parameter is another write, and a later one. */
static bool superseded(const cs_stroke *stroke) {
    return stroke->answered &&
           (stroke->applied_rev > stroke->rev || stroke->applied_us > stroke->time_us);
}

/* The overlay shows more than its own parameters, since some go together. So it must have the rest
 * of the room's changes too. */
static void pass_through(camsync_client *client, cs_pen *pen, const cs_record *set, uint64_t mask) {
    cs_record rest = *set;
    rest.mask &= mask;
    rest.turns = mask & CS_BIT(CS_YAW) ? rest.turns : 0;
    cs_camera_apply(&pen->overlay, &rest,
                    cs_room_rail(&client->view, cs_camera_rig(&pen->overlay)->rail));
}

/* The room has moved the riders of a rail that was laid again, so it is right about a ride. */
static void yield_rides(camsync_client *client, const cs_record *points) {
    for (uint32_t i = 0; i < client->seat_count; i++) {
        cs_pen *pen = client->seats[i]->pen;
        if (!pen || !pen->overlaid || strcmp(cs_camera_rig(&pen->shown)->rail, points->name) != 0)
            continue;
        EACH_PARAM(TRAVELLING & ~pen->dragged.mask) {
            if (pen->strokes[id].answered && pen->strokes[id].rev < points->rev)
                pen->overlaid &= ~CS_BIT(id);
        }
    }
}

void cs_pen_applied(camsync_client *client, const cs_record *record) {
    uint64_t mask, lost = 0;
    if (record->kind == CS_POINTS)
        yield_rides(client, record);
    cs_pen *pen = pen_for(client, record, &mask);
    EACH_PARAM(pen ? mask : 0) {
        cs_stroke *stroke = &pen->strokes[id];
        stroke->applied_rev = record->rev;
        stroke->applied_us = record->time_us;
        stroke->applied_as_cut = !record->blend_us;
        if (superseded(stroke))
            lost |= CS_BIT(id);
    }
    if (!pen)
        return;
    pen->written &= ~lost;
    mask &= ~pen->overlaid | (lost & ~pen->dragged.mask);
    if (pen->overlaid && mask && record->kind == CS_SET)
        pass_through(client, pen, record, mask);
}

void cs_pen_retire(camsync_client *client, cs_seat *seat) {
    cs_pen *pen = seat->pen;
    uint64_t done = 0, cuts = 0;
    EACH_PARAM(pen->overlaid & ~pen->dragged.mask) {
        const cs_stroke *stroke = &pen->strokes[id];
        if (superseded(stroke) && stroke->applied_as_cut)
            cuts |= CS_BIT(id);
        if (superseded(stroke) || (stroke->answered && client->view.rev >= stroke->rev &&
                                   cs_play_us(client) >= stroke->time_us + stroke->blend_us))
            done |= CS_BIT(id);
    }
    if (!done)
        return;
    cs_seat_refresh(client, seat);
    pen->overlaid &= ~done;
    cs_pen_compose(seat);
    cs_seat_catch_up(client, seat, cuts);
}

/* A snapshot says nothing of which writes came between, nor of what became of those that play time
 * has reached. The rest stay on show. */
void cs_pens_forget(camsync_client *client, bool unanswered_too) {
    for (uint32_t i = 0; i < client->seat_count; i++) {
        cs_pen *pen = client->seats[i]->pen;
        EACH_PARAM(pen ? UINT64_MAX : 0) {
            cs_stroke *stroke = &pen->strokes[id];
            if (!unanswered_too && !stroke->answered)
                continue;
            pen->written &= ~CS_BIT(id);
            if (!unanswered_too && stroke->time_us > cs_play_us(client))
                continue;
            *stroke = (cs_stroke){0};
            pen->overlaid &= ~CS_BIT(id) | (unanswered_too ? 0 : pen->dragged.mask);
        }
        if (pen && unanswered_too)
            pen->dragged.mask = 0;
    }
}
