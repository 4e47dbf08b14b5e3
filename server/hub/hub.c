#include "server/hub/hub.h"

#include "server/hub/commit.h"
#include "server/hub/parts.h"

#include <stdlib.h>
#include <string.h>

#define SWEEP_US (250 * CS_MS)
#define IDLE_US (3600 * CS_SECOND)
/* An empty room stays loaded this long, so that a run of single commands reads its log once. */
#define LINGER_US (2 * CS_SECOND)
/* An edge would have to fetch the room again, and an HTTP reader that was told to wait returns. */
#define EDGE_LINGER_US (30 * CS_SECOND)
/* A failed write makes the hub unready until one succeeds, or none has been tried for this long. */
#define WRITE_FAULT_US (5 * CS_SECOND)
enum { RECOVERY_CHECK_BYTES = 1 << 20, BUFFER_KEPT = 64 << 10 };

cs_hub *cs_hub_create(const cs_hub_config *config) {
    cs_hub *hub = calloc(1, sizeof *hub);
    if (!hub)
        return NULL;
    hub->context.config = *config;
    if (!config->steady_lead_us)
        hub->context.config.steady_lead_us =
            config->unix_us(config->context) - config->now_us(config->context);
    hub->context.snapshot_wanted_us = config->now_us(config->context) - IDLE_US;
    hub->rooms.context = &hub->context;
    hub->sessions.rooms = &hub->rooms;
    return hub;
}

void cs_hub_destroy(cs_hub *hub) {
    if (!hub)
        return;
    cs_sessions_end_all(&hub->sessions, NULL);
    for (size_t i = 0; i < CS_ROOM_BUCKETS; i++)
        for (cs_hosted_room *room = hub->rooms.buckets[i]; room; room = room->next_in_bucket)
            cs_sessions_end_all(&hub->sessions, room);
    cs_sessions_free_ended(&hub->sessions);
    cs_rooms_free(&hub->rooms);
    cs_context_trim(&hub->context, 0);
    free(hub);
}

void cs_hub_set_keys(cs_hub *hub, const cs_keys *keys) {
    hub->context.keys = *keys;
}

int cs_hub_recover(cs_hub *hub, const char *room, cs_error *error) {
    cs_journal journal;
    if (cs_rooms_find(&hub->rooms, room))
        return CS_OK;
    int result = cs_journal_open(&journal, &hub->context.config, room, RECOVERY_CHECK_BYTES, error);
    if (!result)
        cs_feed_store_close(cs_feed_store_open(&hub->context, &journal, true));
    cs_journal_close(&journal);
    return result;
}

cs_session *cs_hub_accept(cs_hub *hub, const cs_transport *transport, void *peer) {
    return cs_sessions_accept(&hub->sessions, transport, peer);
}

void cs_session_receive(cs_session *session, int lane, cs_bytes message) {
    cs_sessions_receive(session, lane, message);
}

void cs_session_lost(cs_session *session) {
    cs_sessions_lose(session);
}

static void sweep(cs_hub *hub) {
    cs_context *context = &hub->context;
    cs_sessions_sweep(&hub->sessions);
    cs_rooms_sweep(&hub->rooms);
    cs_rooms_evict(&hub->rooms,
                   context->now_us - (cs_context_is_edge(context) ? EDGE_LINGER_US : LINGER_US));
    cs_context_trim(context, BUFFER_KEPT);
    hub->sweep_us = context->now_us + SWEEP_US;
}

int64_t cs_hub_flush(cs_hub *hub) {
    cs_rooms *rooms = &hub->rooms;
    cs_context_tick(&hub->context);
    if (hub->context.now_us >= hub->sweep_us)
        sweep(hub);
    /* A room with work left is due again just after this turn, so that the others have theirs. */
    int64_t turn_us = hub->context.now_us;
    while (rooms->count && rooms->all[0]->due_us <= turn_us) {
        cs_hosted_room *room = rooms->all[0];
        cs_sessions_serve(&hub->sessions, room);
        cs_rooms_reschedule(rooms, room, turn_us + 1);
    }
    cs_sessions_free_ended(&hub->sessions);
    if (!rooms->count && !hub->sessions.lobby.count)
        return IDLE_US;
    int64_t due_us = cs_earlier(rooms->count ? rooms->all[0]->due_us : CS_NEVER, hub->sweep_us);
    return due_us > turn_us + 1 ? cs_later(due_us - hub->context.now_us, 0) : 0;
}

int cs_hub_authorize(cs_hub *hub, const char *token, cs_grant *grant, cs_error *error) {
    cs_context *context = &hub->context;
    *grant = (cs_grant){.role = CS_ROLE_DIRECTOR};
    if (!context->keys.count)
        return CS_OK;
    int64_t unix_us = context->config.unix_us(context->config.context);
    int result = token && *token ? cs_token_verify(&context->keys, token, unix_us, grant, error)
                                 : cs_fail(error, CS_E_TOKEN, "this daemon needs a token");
    return cs_context_count_refusal(context, result);
}

int cs_hub_submit(cs_hub *hub, const cs_grant *grant, const char *room, cs_record *request,
                  cs_receipt *receipt, cs_error *error) {
    cs_hosted_room *hosted = NULL;
    int result =
        cs_context_count_refusal(&hub->context, cs_context_check_writable(&hub->context, error));
    if (result || (result = cs_rooms_enter(&hub->rooms, grant, room, &hosted, error)))
        return result;
    request->flags &= ~(uint32_t)CS_HOLDING;
    return cs_commit(&hub->rooms, hosted, &(cs_author){grant, &(cs_holder){0}, 0}, request, receipt,
                     error);
}

int cs_hub_read(cs_hub *hub, const cs_grant *grant, const char *room, cs_room *state,
                int64_t *time_us, cs_error *error) {
    cs_hosted_room *hosted = NULL;
    uint64_t offset;
    int result = cs_rooms_enter(&hub->rooms, grant, room, &hosted, error);
    if (result)
        return result;
    *time_us = cs_journal_time(&hosted->journal, hub->context.now_us) - grant->min_delay_us;
    if ((result = cs_journal_state(&hosted->journal, *time_us, *time_us, state, &offset, error)))
        cs_context_report_fault(&hub->context, room, error);
    return result;
}

int cs_hub_ready(cs_hub *hub, cs_error *error) {
    cs_context *context = &hub->context;
    const cs_store *store = &context->config.store;
    cs_context_tick(context);
    if (store->full && store->full(store->context))
        return cs_fail(error, CS_E_STORAGE, "the disk of the data folder is full");
    if (context->write_fault.code && context->now_us - context->write_fault_us < WRITE_FAULT_US)
        return cs_fail(error, CS_E_STORAGE, "%s", context->write_fault.text);
    for (uint32_t i = 0; i < hub->rooms.count; i++)
        if (hub->rooms.all[i]->stale && !cs_hosted_room_ended(hub->rooms.all[i]))
            return cs_fail(error, CS_E_NOT_READY, "this edge cannot keep its rooms up to date");
    return CS_OK;
}

const cs_hub_stats *cs_hub_statistics(const cs_hub *hub) {
    return &hub->context.stats;
}

bool cs_hub_room_in_use(const cs_hub *hub, const char *room) {
    const cs_relay *relay = &hub->context.relay;
    return cs_rooms_next_named(&hub->rooms, room, NULL) ||
           (relay->owes && relay->owes(relay->context, room));
}

bool cs_hub_level_in_use(const cs_hub *hub, const char *hash) {
    for (uint32_t i = 0; i < hub->rooms.count; i++)
        if (strcmp(hub->rooms.all[i]->journal.room.level, hash) == 0)
            return true;
    return false;
}

void cs_hub_each_room(cs_hub *hub, void (*visit)(void *context, const cs_room_info *room),
                      void *context) {
    cs_context_tick(&hub->context);
    for (uint32_t i = 0; i < hub->rooms.count; i++) {
        const cs_hosted_room *room = hub->rooms.all[i];
        const cs_journal *journal = &room->journal;
        if (!cs_hosted_room_ended(room))
            visit(context, &(cs_room_info){
                               cs_hosted_room_name(room), journal->log.header.epoch,
                               journal->room.rev, cs_journal_time(journal, hub->context.now_us),
                               room->sessions[CS_ALL_SESSIONS].count, journal->room.camera_count});
    }
}
