#include "server/hub/state.h"

#include <inttypes.h>
#include <string.h>

void cs_hub_set_relay(cs_hub *hub, cs_relay relay) {
    hub->relay = relay;
}

const cs_hub_config *cs_hub_configuration(const cs_hub *hub) {
    return &hub->config;
}

int cs_relay_check_writable(const cs_hub *hub, cs_error *error) {
    if (!hub->relay.wanted)
        return CS_OK;
    return cs_fail(error, CS_E_READ_ONLY,
                   "this daemon is an edge, and is read-only: send changes to the room's origin");
}

int cs_relay_fail_behind(const char *room, cs_error *error) {
    return cs_fail(error, CS_E_NOT_READY,
                   "this edge has not yet caught up with room \"%s\" over NATS; try again", room);
}

cs_standing cs_relay_standing(cs_hub *hub, const char *room) {
    cs_venue *venue = NULL;
    cs_error ignored;
    cs_hub_tick(hub);
    if (hub->relay.wanted)
        venue = cs_venue_find(hub, room);
    else if (cs_venue_get(hub, room, 0, &venue, &ignored))
        venue = NULL;
    if (!venue || !venue->journal.file)
        return (cs_standing){0};
    const cs_journal *journal = &venue->journal;
    return (cs_standing){journal->log.header.epoch, journal->room.rev,
                         journal->log.header.created_unix_us +
                             cs_journal_time(journal, hub->now_us)};
}

bool cs_replica_keep(cs_hub *hub, const char *room) {
    cs_venue *present = cs_venue_find(hub, room);
    for (const cs_venue *venue = hub->venues; present && venue; venue = venue->next)
        if (venue->sessions && strcmp(cs_venue_name(venue), room) == 0)
            present->used_us = hub->now_us;
    return present;
}

/* A room's clock is never earlier than a record that it has stamped. */
static void set_clock(const cs_hub *hub, cs_journal *journal, int64_t time_us) {
    journal->zero_us =
        hub->now_us - cs_earlier(cs_later(time_us, journal->room.commit_us), CS_TIME_MAX);
}

void cs_replica_set_time(cs_hub *hub, const char *room, int64_t origin_us) {
    cs_venue *venue = cs_venue_find(hub, room);
    cs_hub_tick(hub);
    if (venue && venue->journal.file)
        set_clock(hub, &venue->journal, origin_us - venue->journal.log.header.created_unix_us);
}

/* The store finds a log for as long as anything has it open. */
static int open_empty(cs_hub *hub, const cs_log_header *header, cs_venue **venue, cs_error *error) {
    const cs_store *store = &hub->config.store;
    uint8_t buffer[256];
    cs_buffer start = cs_buffer_on(buffer, sizeof buffer);
    void *file;
    cs_log_write_header(&start, header);
    int result =
        store->create(store->context, header->room, cs_written(&start), "reset", &file, error);
    if (result < 0)
        return result;
    result = cs_venue_open(hub, header->room, venue, error);
    store->close(file);
    return result;
}

int cs_replica_begin(cs_hub *hub, const cs_log_header *header, int64_t first_us, int64_t origin_us,
                     cs_error *error) {
    cs_venue *old = cs_venue_find(hub, header->room), *made = NULL;
    if (!old)
        return CS_OK;
    int result = open_empty(hub, header, &made, error);
    if (result)
        return result;
    set_clock(hub, &made->journal, origin_us - header->created_unix_us);
    made->behind = old->behind;
    made->used_us = old->used_us;
    /* The old epoch lasts until the new one opens. A room that had no log has nothing to play out.
     */
    int64_t opens_us = cs_earlier(made->journal.zero_us + first_us, hub->now_us);
    old->reset_us = old->journal.file ? opens_us : hub->now_us - 2 * CS_DELAY_MAX;
    while (old->sessions && old->journal.log.header.epoch == header->epoch)
        cs_session_end(old->sessions);
    cs_venue_wake(hub, old, hub->now_us);
    return CS_OK;
}

static void report_skip(const cs_hub *hub, const cs_venue *venue, uint64_t to_rev) {
    cs_error note;
    cs_error_set(&note, 0,
                 "revisions %" PRIu64 " to %" PRIu64 " are not to be had from NATS; viewers get a "
                 "snapshot in their place",
                 venue->journal.room.rev + 1, to_rev);
    hub->config.report(hub->config.context, CS_WARNING, cs_venue_name(venue), note.text);
}

static int copy_frame(cs_hub *hub, cs_journal *journal, const cs_frame *frame, cs_bytes bytes,
                      cs_error *error) {
    const cs_store *store = &hub->config.store;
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
    cs_venue *venue = cs_venue_find(hub, room);
    if (!venue || !venue->journal.file)
        return CS_OK;
    cs_journal *journal = &venue->journal;
    bool snapshot = frame->kind == CS_FRAME_SNAPSHOT;
    /* A snapshot of the last revision is no news, but saves time in seeking. */
    bool landmark =
        snapshot && frame->rev == journal->room.rev && journal->snapshot_end < journal->size;
    if (frame->rev <= journal->room.rev && !landmark)
        return CS_OK;
    if (snapshot && !landmark && journal->room.rev)
        report_skip(hub, venue, frame->rev);
    int result = copy_frame(hub, journal, frame, bytes, error);
    cs_hub_tick(hub);
    set_clock(hub, journal, cs_journal_time(journal, hub->now_us));
    hub->stats.changes += !result && !snapshot;
    if (venue->sessions)
        cs_venue_wake(hub, venue, hub->now_us);
    return result;
}

void cs_replica_set_behind(cs_hub *hub, const char *room, bool behind) {
    cs_venue *venue = cs_venue_find(hub, room);
    if (!venue)
        return;
    venue->behind = behind;
    cs_hub_tick(hub);
    for (cs_session *session = hub->lobby, *next; session && !behind; session = next) {
        next = session->next;
        if (session->parked && strcmp(session->parked->subject, room) == 0)
            cs_session_unpark(session);
    }
}
