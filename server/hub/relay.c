#include "server/hub/relay.h"

#include "server/hub/parts.h"

#include <inttypes.h>

void cs_hub_set_relay(cs_hub *hub, cs_relay relay) {
    hub->context.relay = relay;
}

const cs_hub_config *cs_hub_configuration(const cs_hub *hub) {
    return &hub->context.config;
}

cs_standing cs_relay_standing(cs_hub *hub, const char *room) {
    cs_hosted_room *hosted = NULL;
    cs_error ignored;
    cs_context_tick(&hub->context);
    if (hub->context.relay.wanted)
        hosted = cs_rooms_find(&hub->rooms, room);
    else if (cs_rooms_get(&hub->rooms, room, 0, &hosted, &ignored))
        hosted = NULL;
    if (!hosted || !hosted->journal.file)
        return (cs_standing){0};
    const cs_journal *journal = &hosted->journal;
    return (cs_standing){journal->log.header.epoch, journal->room.rev,
                         journal->log.header.created_unix_us +
                             cs_journal_time(journal, hub->context.now_us)};
}

bool cs_relay_is_loaded(const cs_hub *hub, const char *room) {
    return cs_rooms_find(&hub->rooms, room) != NULL;
}

bool cs_relay_holds_back(cs_hub *hub, const char *room) {
    cs_hosted_room *hosted = NULL;
    cs_error ignored;
    cs_context_tick(&hub->context);
    return hub->context.relay.holds_back &&
           cs_rooms_get(&hub->rooms, room, 0, &hosted, &ignored) == CS_E_NOT_READY;
}

void cs_relay_end_sessions(cs_hub *hub, const char *room) {
    cs_hosted_room *hosted = cs_rooms_find(&hub->rooms, room);
    cs_context_tick(&hub->context);
    if (hosted)
        cs_sessions_end_all(&hub->sessions, hosted);
}

/* Makes `start` the room's log, and loads it. The store finds a log for as long as it is open. */
static int open_new_log(cs_hub *hub, const char *room, cs_bytes start, const char *why,
                        cs_hosted_room **hosted, cs_error *error) {
    const cs_store *store = &hub->context.config.store;
    void *file;
    int result = store->create(store->context, room, start, why, &file, error);
    if (result < 0)
        return result;
    result = cs_rooms_open(&hub->rooms, room, hosted, error);
    store->close(file);
    return result;
}

int cs_relay_replace_log(cs_hub *hub, const char *room, cs_bytes log, int64_t *then_us,
                         cs_error *error) {
    cs_hosted_room *old = NULL, *made = NULL;
    cs_context_tick(&hub->context);
    int result = cs_rooms_load(&hub->rooms, room, &old, error);
    if (result)
        return result;
    *then_us = cs_journal_time(&old->journal, hub->context.now_us);
    cs_sessions_end_all(&hub->sessions, old);
    cs_feed_store_flush(old->feed);
    if (!(result = open_new_log(hub, room, log, "displaced", &made, error)))
        cs_rooms_end(&hub->rooms, old, hub->context.now_us - 2 * CS_DELAY_MAX);
    return result;
}

bool cs_replica_keep(cs_hub *hub, const char *room) {
    cs_hosted_room *present = cs_rooms_find(&hub->rooms, room);
    for (const cs_hosted_room *each = NULL;
         present && (each = cs_rooms_next_named(&hub->rooms, room, each));)
        if (each->sessions[CS_ALL_SESSIONS].count)
            present->used_us = hub->context.now_us;
    return present;
}

/* A room's clock is never earlier than a record that it has stamped. */
static void set_clock(const cs_hub *hub, cs_journal *journal, int64_t time_us) {
    journal->zero_us =
        hub->context.now_us - cs_earlier(cs_later(time_us, journal->room.commit_us), CS_TIME_MAX);
}

void cs_replica_set_time(cs_hub *hub, const char *room, int64_t origin_us) {
    cs_hosted_room *hosted = cs_rooms_find(&hub->rooms, room);
    cs_context_tick(&hub->context);
    if (hosted && hosted->journal.file)
        set_clock(hub, &hosted->journal, origin_us - hosted->journal.log.header.created_unix_us);
}

static int open_empty(cs_hub *hub, const cs_log_header *header, cs_hosted_room **hosted,
                      cs_error *error) {
    uint8_t buffer[256];
    cs_buffer start = cs_buffer_on(buffer, sizeof buffer);
    cs_log_write_header(&start, header);
    return open_new_log(hub, header->room, cs_written(&start), "reset", hosted, error);
}

int cs_replica_begin(cs_hub *hub, const cs_log_header *header, int64_t first_us, int64_t origin_us,
                     cs_error *error) {
    cs_hosted_room *old = cs_rooms_find(&hub->rooms, header->room), *made = NULL;
    if (!old)
        return CS_OK;
    int result = open_empty(hub, header, &made, error);
    old->stale = result != CS_OK;
    if (result)
        return result;
    set_clock(hub, &made->journal, origin_us - header->created_unix_us);
    made->behind = old->behind;
    made->used_us = old->used_us;
    /* The old epoch lasts until the new one opens. A room that had no log has nothing to play out.
     */
    int64_t opens_us = cs_earlier(made->journal.zero_us + first_us, hub->context.now_us);
    cs_rooms_end(&hub->rooms, old,
                 old->journal.file ? opens_us : hub->context.now_us - 2 * CS_DELAY_MAX);
    if (old->journal.log.header.epoch == header->epoch)
        cs_sessions_end_all(&hub->sessions, old);
    return CS_OK;
}

static void report_skip(const cs_hub *hub, const cs_hosted_room *hosted, uint64_t to_rev) {
    cs_error note;
    cs_error_set(&note, 0,
                 "revisions %" PRIu64 " to %" PRIu64 " are not to be had from NATS; viewers get a "
                 "snapshot in their place",
                 hosted->journal.room.rev + 1, to_rev);
    cs_context_report(&hub->context, CS_WARNING, cs_hosted_room_name(hosted), note.text);
}

static int copy_frame(cs_hub *hub, cs_journal *journal, const cs_frame *frame, cs_bytes bytes,
                      cs_error *error) {
    const cs_store *store = &hub->context.config.store;
    cs_record record;
    cs_error ignored;
    int result = store->append(journal->file, bytes, error);
    if (result)
        return result;
    if ((result = cs_log_apply(frame, &journal->room, &record, error))) {
        store->truncate(journal->file, journal->size, &ignored);
        return result;
    }
    journal->size += bytes.size;
    if (frame->kind == CS_FRAME_SNAPSHOT)
        journal->snapshot_end = journal->size;
    return cs_room_advance(&journal->room, frame->commit_us) ? cs_fail_memory(error) : CS_OK;
}

int cs_replica_append(cs_hub *hub, const char *room, const cs_frame *frame, cs_bytes bytes,
                      cs_error *error) {
    cs_hosted_room *hosted = cs_rooms_find(&hub->rooms, room);
    if (!hosted || !hosted->journal.file)
        return CS_OK;
    cs_journal *journal = &hosted->journal;
    bool snapshot = frame->kind == CS_FRAME_SNAPSHOT;
    /* A snapshot of the last revision is no news, but saves time in seeking. */
    bool seek_point =
        snapshot && frame->rev == journal->room.rev && journal->snapshot_end < journal->size;
    if (frame->rev <= journal->room.rev && !seek_point)
        return CS_OK;
    if (snapshot && !seek_point && journal->room.rev)
        report_skip(hub, hosted, frame->rev);
    int result = copy_frame(hub, journal, frame, bytes, error);
    cs_context_tick(&hub->context);
    set_clock(hub, journal, cs_journal_time(journal, hub->context.now_us));
    hub->context.stats.changes += !result && !snapshot;
    hosted->stale = result != CS_OK;
    if (hosted->sessions[CS_ALL_SESSIONS].count)
        cs_rooms_wake(&hub->rooms, hosted, CS_ALL_SESSIONS, hub->context.now_us);
    return result;
}

void cs_replica_set_behind(cs_hub *hub, const char *room, bool behind) {
    cs_hosted_room *hosted = cs_rooms_find(&hub->rooms, room);
    if (!hosted)
        return;
    hosted->behind = behind;
    cs_context_tick(&hub->context);
    if (!behind)
        cs_sessions_admit_waiting(&hub->sessions, room);
}

void cs_replica_set_stale(cs_hub *hub, const char *room, bool stale) {
    cs_hosted_room *hosted = cs_rooms_find(&hub->rooms, room);
    if (hosted)
        hosted->stale = stale;
}
