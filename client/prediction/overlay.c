#include "client/prediction/overlay.h"

#include <assert.h>
#include <string.h>

/* Runs the next statement for each parameter `id` in the mask. */
#define EACH_PARAM(mask)                                                                           \
    for (unsigned id = 1; id < CS_PARAM_END; id++)                                                 \
        if ((mask)&CS_BIT(id))

/* Each of these pairs shares a phase, so they are shown together. */
#define SPINNING (CS_BIT(CS_YAW) | CS_BIT(CS_SPIN))
#define TRAVELLING (CS_BIT(CS_RAIL_AT) | CS_BIT(CS_RAIL_SPEED))

void cs_overlay_init(cs_overlay *overlay, const char *name) {
    cs_name_copy(overlay->own.name, name);
}

uint64_t cs_params_touched(const cs_record *record) {
    assert(record->kind == CS_SET || record->kind == CS_REMOVE);
    return record->kind == CS_REMOVE ? UINT64_MAX
                                     : record->mask | (record->turns ? CS_BIT(CS_YAW) : 0);
}

/* Showing ---------------------------------------------------------------------------------------*/

static void copy_params(cs_camera *shown, const cs_camera *own, uint64_t mask) {
    if (mask & SPINNING) {
        mask |= SPINNING;
        shown->spin = own->spin;
    }
    if (mask & TRAVELLING) {
        mask |= TRAVELLING;
        shown->travel = own->travel;
    }
    for (size_t slot = 0; slot < CS_SLOT_COUNT; slot++)
        if (mask & CS_BIT(cs_param_of_slot(slot)->id))
            shown->curves[slot] = own->curves[slot];
    EACH_PARAM(mask) {
        if (cs_param_by_id(id)->eased)
            continue;
        shown->layer_count = own->layer_count;
        memcpy(shown->layers, own->layers, sizeof shown->layers);
        return;
    }
}

static void compose(cs_overlay *overlay, const cs_camera *camera) {
    if (camera)
        overlay->shown = *camera;
    else
        cs_camera_init(&overlay->shown, overlay->own.name);
    copy_params(&overlay->shown, &overlay->own, overlay->mask);
}

void cs_overlay_compose(cs_overlay *overlay, const cs_camera *camera) {
    if (overlay->mask)
        compose(overlay, camera);
}

static void apply_to_own(cs_overlay *overlay, const cs_room *room, const cs_record *set) {
    cs_camera_apply(&overlay->own, set, cs_room_rail(room, cs_camera_rig(&overlay->own)->rail));
}

void cs_overlay_show(cs_overlay *overlay, const cs_camera *camera, const cs_room *room,
                     const cs_record *set, int64_t play_us) {
    cs_record now = *set;
    now.time_us = play_us;
    compose(overlay, camera);
    overlay->own = overlay->shown;
    apply_to_own(overlay, room, &now);
    overlay->mask |= cs_params_touched(set);
    compose(overlay, camera);
}

void cs_overlay_withdraw(cs_overlay *overlay, const cs_camera *camera, uint64_t mask) {
    overlay->mask &= ~mask;
    overlay->written &= ~mask;
    cs_overlay_compose(overlay, camera);
}

/* This client's writes --------------------------------------------------------------------------*/

static bool in_motion(const cs_phase *phase, const cs_curve *rate) {
    return phase->steps || rate->from || rate->to;
}

void cs_overlay_drop_repeats(const cs_overlay *overlay, const cs_camera *seen, cs_record *set) {
    uint64_t restarts = set->turns ? CS_BIT(CS_YAW) : 0;
    if (seen && in_motion(&seen->spin, &seen->curves[CS_SLOT(spin)]))
        restarts |= CS_BIT(CS_YAW);
    if (seen && in_motion(&seen->travel, &seen->curves[CS_SLOT(rail_speed)]))
        restarts |= CS_BIT(CS_RAIL_AT);
    EACH_PARAM(set->mask & overlay->written & ~restarts) {
        const cs_last_write *write = &overlay->writes[id];
        bool followed = write->answered && write->newest_rev > write->rev;
        bool hastens = overlay->mask & CS_BIT(id) && set->blend_us < write->blend_us;
        if (!followed && !hastens &&
            cs_value_equal(cs_param_by_id(id), &write->value, &set->values[id]))
            set->mask &= ~CS_BIT(id);
    }
}

void cs_overlay_sending(cs_overlay *overlay, const cs_record *set, uint64_t ticket) {
    uint64_t mask = cs_params_touched(set);
    EACH_PARAM(mask) {
        cs_last_write *write = &overlay->writes[id];
        write->ticket = ticket;
        write->answered = false;
        write->blend_us = set->blend_us;
        if (set->mask & CS_BIT(id))
            write->value = set->values[id];
    }
    overlay->written = (overlay->written & ~mask) | set->mask;
}

void cs_overlay_queued(cs_overlay *overlay, const cs_record *request, uint64_t ticket) {
    uint64_t mask = request->kind == CS_RESET ? UINT64_MAX : cs_params_touched(request);
    EACH_PARAM(mask) {
        if (overlay->writes[id].ticket != ticket)
            overlay->written &= ~CS_BIT(id);
    }
}

uint64_t cs_overlay_answered(cs_overlay *overlay, const cs_record *request, uint64_t ticket) {
    uint64_t mask = cs_params_touched(request), own = 0;
    EACH_PARAM(mask) {
        cs_last_write *write = &overlay->writes[id];
        if (write->ticket != ticket)
            continue;
        own |= CS_BIT(id);
        write->answered = true;
        write->rev = request->rev;
        write->time_us = request->time_us;
    }
    return own;
}

/* The room's records ----------------------------------------------------------------------------*/

void cs_overlay_received(cs_overlay *overlay, const cs_record *record) {
    uint64_t mask = cs_params_touched(record);
    EACH_PARAM(mask) {
        overlay->writes[id].newest_rev = record->rev;
    }
}

/* Whether the last record applied to the parameter is another write, and a later one. */
static bool superseded(const cs_last_write *write) {
    return write->answered &&
           (write->applied_rev > write->rev || write->applied_us > write->time_us);
}

/* `shown` takes more from `own` than the parameters of the mask, since some go together. So `own`
 * must have the rest of the room's changes too. */
static void pass_through(cs_overlay *overlay, const cs_room *room, const cs_record *set,
                         uint64_t mask) {
    cs_record rest = *set;
    rest.mask &= mask;
    rest.turns = mask & CS_BIT(CS_YAW) ? rest.turns : 0;
    apply_to_own(overlay, room, &rest);
}

void cs_overlay_applied(cs_overlay *overlay, const cs_room *room, const cs_record *record,
                        uint64_t unsent) {
    uint64_t mask = cs_params_touched(record), lost = 0;
    EACH_PARAM(mask) {
        cs_last_write *write = &overlay->writes[id];
        write->applied_rev = record->rev;
        write->applied_us = record->time_us;
        write->applied_as_cut = !record->blend_us;
        if (superseded(write))
            lost |= CS_BIT(id);
    }
    overlay->written &= ~lost;
    mask &= ~overlay->mask | (lost & ~unsent);
    if (overlay->mask && mask && record->kind == CS_SET)
        pass_through(overlay, room, record, mask);
}

/* The room has moved the rail's riders, so it is right about how far along they are. */
void cs_overlay_rail_laid(cs_overlay *overlay, const cs_record *points, uint64_t unsent) {
    if (!overlay->mask || strcmp(cs_camera_rig(&overlay->shown)->rail, points->name) != 0)
        return;
    EACH_PARAM(TRAVELLING & ~unsent) {
        if (overlay->writes[id].answered && overlay->writes[id].rev < points->rev)
            overlay->mask &= ~CS_BIT(id);
    }
}

uint64_t cs_overlay_finished(const cs_overlay *overlay, const cs_room *room, int64_t play_us,
                             uint64_t unsent, uint64_t *cuts) {
    uint64_t done = 0;
    *cuts = 0;
    EACH_PARAM(overlay->mask & ~unsent) {
        const cs_last_write *write = &overlay->writes[id];
        if (superseded(write) && write->applied_as_cut)
            *cuts |= CS_BIT(id);
        if (superseded(write) || (write->answered && room->rev >= write->rev &&
                                  play_us >= write->time_us + write->blend_us))
            done |= CS_BIT(id);
    }
    return done;
}

void cs_overlay_forget_stored(cs_overlay *overlay, int64_t play_us, uint64_t unsent) {
    EACH_PARAM(UINT64_MAX) {
        cs_last_write *write = &overlay->writes[id];
        if (!write->answered)
            continue;
        overlay->written &= ~CS_BIT(id);
        if (write->time_us > play_us)
            continue;
        *write = (cs_last_write){0};
        overlay->mask &= ~CS_BIT(id) | unsent;
    }
}

void cs_overlay_forget_all(cs_overlay *overlay) {
    overlay->mask = overlay->written = 0;
    memset(overlay->writes, 0, sizeof overlay->writes);
}
