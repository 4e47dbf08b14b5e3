#include "server/hub/commit.h"

#include "server/hub/level_files.h"

#include <assert.h>

static cs_request_id request_id(const cs_author *author) {
    return (cs_request_id){author->holder->writer, author->seq};
}

static int write_log(cs_rooms *rooms, cs_hosted_room *room, const cs_author *author,
                     cs_record *request, cs_error *error) {
    cs_context *context = rooms->context;
    int result;
    do
        result = request->kind == CS_RESET
                     ? cs_rooms_reset(rooms, room, request_id(author), error)
                     : cs_journal_append(&room->journal, request, request_id(author), error);
    while (result == CS_E_STORAGE && cs_rooms_free_space(rooms));
    context->write_fault.code = CS_OK;
    if (result == CS_E_STORAGE) {
        context->write_fault = *error;
        context->write_fault_us = context->now_us;
    }
    return result;
}

static int check_level(const cs_store *store, const cs_room *room, const cs_record *request,
                       cs_error *error) {
    /* The level that is replaced has been in use until now, which retention must know. */
    if (room->level[0])
        cs_level_check_stored(store, room->level, NULL);
    return request->name[0] ? cs_level_check_stored(store, request->name, error) : CS_OK;
}

static int store_record(cs_rooms *rooms, cs_hosted_room *room, const cs_author *author,
                        cs_record *record, cs_error *error) {
    cs_context *context = rooms->context;
    assert(record->rev == room->journal.room.rev + 1);
    int result = record->kind == CS_LEVEL
                     ? check_level(&context->config.store, &room->journal.room, record, error)
                     : CS_OK;
    if (result || (result = write_log(rooms, room, author, record, error)))
        return result;
    if (record->kind == CS_REMOVE)
        cs_holds_release(&room->holds, record->name, author->holder->writer);
    context->stats.changes++;
    if (context->relay.changed)
        context->relay.changed(context->relay.context, cs_hosted_room_name(room));
    return CS_OK;
}

static int carry_out(cs_rooms *rooms, cs_hosted_room *room, const cs_author *author,
                     cs_record *request, cs_error *error) {
    const cs_context *context = rooms->context;
    bool holding = request->kind == CS_SET && request->flags & CS_HOLDING;
    /* With no keys a name is only a claim, and a replayed change may keep its own. */
    if (context->keys.count || !request->by[0])
        cs_name_copy(request->by, author->grant->name);
    int result = cs_holds_check(&room->holds, request, author->holder->writer, error);
    if (!result)
        result = cs_room_admit(&room->journal.room, request,
                               cs_journal_time(&room->journal, context->now_us), error);
    if (!result && holding)
        result = cs_holds_take(&room->holds, request->name, author->holder, context->now_us, error);
    if (result)
        return result;
    if (request->kind == CS_RESET)
        return write_log(rooms, room, author, request, error);
    if (request->kind == CS_BREAK)
        return cs_holds_break(&room->holds, request->name, error);
    if (request->kind == CS_RELEASE)
        cs_holds_release(&room->holds, request->name, author->holder->writer);
    return request->rev ? store_record(rooms, room, author, request, error) : CS_OK;
}

int cs_commit(cs_rooms *rooms, cs_hosted_room *room, const cs_author *author, cs_record *request,
              cs_receipt *receipt, cs_error *error) {
    cs_context *context = rooms->context;
    uint32_t holds_version = room->holds.version;
    *receipt = (cs_receipt){0};
    int result = cs_context_check_writable(context, error);
    if (!result)
        result = cs_room_check_role(&room->journal.room, author->grant->role, request, error);
    if (!result)
        result = carry_out(rooms, room, author, request, error);
    if (!result && request->rev)
        *receipt = (cs_receipt){request->rev, request->time_us};
    if (receipt->rev || room->holds.version != holds_version)
        cs_rooms_wake(rooms, room, CS_ALL_SESSIONS, context->now_us);
    if (result)
        cs_context_report_fault(context, cs_hosted_room_name(room), error);
    return cs_context_count_refusal(context, result);
}
