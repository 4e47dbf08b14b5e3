/* Every change, from whatever route, passes the same role, holds, checks and log here. */
#include "server/hub/state.h"

bool cs_request_is_stored(const cs_record *request) {
    bool bare_hold = request->kind == CS_SET && request->flags & CS_HOLDING && !request->mask &&
                     !request->skipped;
    return !bare_hold && request->kind != CS_RELEASE && request->kind != CS_BREAK;
}

/* What an operator may not do, or NULL. */
static const char *directors_task(const cs_room *room, const cs_record *request) {
    const cs_waiting *target =
        request->kind == CS_CANCEL ? cs_room_waiting(room, request->id) : NULL;
    cs_reader reader =
        cs_reader_on(target ? (cs_bytes){target->data, target->size} : (cs_bytes){0});
    switch (request->kind) {
    case CS_SET:
    case CS_MARK:
    case CS_ROSTER:
    case CS_RELEASE:
        return NULL;
    case CS_CANCEL:
        return target && cs_read_varint(&reader) != CS_SET ? "cancel anything but a set" : NULL;
    case CS_TAKE:
        return "take a camera";
    case CS_REMOVE:
        return "remove a camera";
    case CS_POINTS:
        return "edit a rail";
    case CS_RESET:
        return "reset the room";
    case CS_BREAK:
        return "break a hold";
    default:
        return "make that change";
    }
}

static int check_role(const cs_room *room, cs_role role, const cs_record *request,
                      cs_error *error) {
    if (role == CS_ROLE_VIEWER)
        return cs_fail(error, CS_E_FORBIDDEN, "a viewer's token cannot change the room");
    const char *task = role == CS_ROLE_OPERATOR ? directors_task(room, request) : NULL;
    if (task)
        return cs_fail(error, CS_E_FORBIDDEN, "an operator cannot %s: that takes a director", task);
    return CS_OK;
}

/* These act on the room as it is, so they cannot wait in its queue. */
static int check_immediate(const cs_record *request, int64_t now_us, cs_error *error) {
    const char *what = request->kind == CS_RESET    ? "a reset"
                       : request->kind == CS_CANCEL ? "a cancel"
                       : request->kind == CS_BREAK  ? "the breaking of a hold"
                                                    : NULL;
    if (what && request->time_us > (request->flags & CS_RELATIVE ? 0 : now_us))
        return cs_fail(error, CS_E_INVALID, "%s cannot be scheduled: send it when it is due", what);
    return CS_OK;
}

static int store(cs_hub *hub, cs_venue *venue, const cs_grant *grant, cs_request_id origin,
                 cs_record *request, cs_error *error) {
    cs_journal *journal = &venue->journal;
    bool holding = request->kind == CS_SET && request->flags & CS_HOLDING;
    bool stored = cs_request_is_stored(request);
    /* With no keys a name is only a claim, and a replayed change may keep its own. */
    if (hub->keys.count || !request->by[0])
        cs_name_copy(request->by, grant->name);
    int result = cs_holds_check(venue, request, origin.writer, error);
    if (!result)
        result =
            cs_room_admit(&journal->room, request, cs_journal_time(journal, hub->now_us), error);
    if (!result && holding)
        result = cs_holds_take(hub, venue, request->name, origin.writer, grant->name, error);
    if (result || !stored) {
        request->rev = 0;
        return result;
    }
    if ((result = cs_journal_append(journal, request, origin, error)))
        return result;
    if (request->kind == CS_REMOVE)
        cs_holds_release(hub, venue, request->name, origin.writer);
    hub->stats.changes++;
    if (hub->relay.changed)
        hub->relay.changed(hub->relay.context, cs_venue_name(venue));
    cs_venue_wake(hub, venue, hub->now_us);
    return CS_OK;
}

static int carry_out(cs_hub *hub, cs_venue *venue, const cs_grant *grant, cs_request_id origin,
                     cs_record *request, cs_receipt *receipt, cs_error *error) {
    if (request->kind == CS_RESET)
        return cs_venue_reset(hub, venue, origin, error);
    if (request->kind == CS_BREAK)
        return cs_holds_break(hub, venue, request->name, error);
    if (request->kind == CS_RELEASE) {
        cs_holds_release(hub, venue, request->name, origin.writer);
        return CS_OK;
    }
    int result = store(hub, venue, grant, origin, request, error);
    if (!result)
        *receipt = (cs_receipt){request->rev, request->time_us};
    return result;
}

int cs_commit(cs_hub *hub, cs_venue *venue, const cs_grant *grant, cs_request_id origin,
              cs_record *request, cs_receipt *receipt, cs_error *error) {
    *receipt = (cs_receipt){0};
    int result = cs_relay_check_writable(hub, error);
    if (!result)
        result = check_role(&venue->journal.room, grant->role, request, error);
    if (!result)
        result = check_immediate(request, cs_journal_time(&venue->journal, hub->now_us), error);
    if (!result)
        result = carry_out(hub, venue, grant, origin, request, receipt, error);
    cs_hub_count_refusal(hub, result);
    if (result)
        cs_hub_report_fault(hub, cs_venue_name(venue), error);
    return result;
}
