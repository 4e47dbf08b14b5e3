#include "client/prediction/drag.h"

#include <assert.h>
#include <math.h>

static const double SEND_PERIOD = 1.0 / 30;
static const double BLEND_PERIODS = 2.25, BLEND_MAX = 0.25;
static const double IDLE_RELEASE = 1;

void cs_drag_init(cs_drag *drag, const char *camera) {
    cs_record_begin(&drag->unsent, CS_SET, camera);
}

int cs_drag_hold(cs_drag *drag, cs_error *error) {
    drag->idle = 0;
    if (drag->state == CS_DRAG_DENIED) {
        *error = drag->denial;
        return error->code;
    }
    if (drag->state == CS_DRAG_NONE) {
        drag->state = CS_DRAG_HOLDING;
        drag->first_ticket = 0;
        drag->until_send = 0;
    }
    return CS_OK;
}

void cs_drag_add(cs_drag *drag, const cs_record *set) {
    assert(drag->state == CS_DRAG_HOLDING);
    for (int id = 1; id < CS_PARAM_END; id++)
        if (set->mask & CS_BIT(id))
            cs_record_set(&drag->unsent, id, &set->values[id]);
}

bool cs_drag_step(cs_drag *drag, double dt) {
    /* The frame of a call does not count as idle, however long it took. */
    bool left_alone = drag->idle > 0 && drag->idle + dt > IDLE_RELEASE;
    drag->idle += fmax(fmin(dt, IDLE_RELEASE), 1e-9);
    drag->frame_dt = dt;
    drag->until_send -= dt;
    return left_alone;
}

bool cs_drag_prepare(cs_drag *drag, uint64_t ticket) {
    double blend =
        drag->cuts ? 0 : fmin(BLEND_PERIODS * fmax(drag->frame_dt, SEND_PERIOD), BLEND_MAX);
    drag->cuts = false;
    if (drag->first_ticket && !drag->unsent.mask && !drag->renew)
        return false;
    drag->renew = false;
    if (!drag->first_ticket)
        drag->first_ticket = ticket;
    drag->unsent.flags = CS_HOLDING;
    cs_record_set_blend(&drag->unsent, blend, CS_EASE_LINEAR, 0, NULL);
    drag->until_send = fmax(drag->until_send, -SEND_PERIOD / 2) + SEND_PERIOD;
    return true;
}

bool cs_drag_sent(const cs_drag *drag, uint64_t ticket) {
    return drag->state != CS_DRAG_NONE && drag->first_ticket && ticket >= drag->first_ticket;
}

void cs_drag_deny(cs_drag *drag, const cs_error *refusal) {
    drag->state = CS_DRAG_DENIED;
    drag->denial = *refusal;
    drag->unsent.mask = 0;
}
