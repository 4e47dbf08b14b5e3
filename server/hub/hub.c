#include "server/hub/state.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define SWEEP_US (250 * CS_MS)
#define IDLE_US (3600 * CS_SECOND)
/* An empty room stays this long, so that a run of single commands does not read its log each time.
 */
#define LINGER_US (2 * CS_SECOND)
/* An edge would have to fetch the room again, and an HTTP reader that was told to wait comes back.
 */
#define EDGE_LINGER_US (30 * CS_SECOND)
enum { RECOVERY_CHECK_BYTES = 1 << 20, BUFFER_KEPT = 64 << 10 };

cs_hub *cs_hub_create(const cs_hub_config *config) {
    cs_hub *hub = calloc(1, sizeof *hub);
    if (hub) {
        hub->config = *config;
        hub->due_us = CS_NEVER;
    }
    return hub;
}

static void free_leaving(cs_hub *hub) {
    while (hub->leaving) {
        const cs_transport *transport = hub->leaving->transport;
        void *peer = hub->leaving->peer;
        cs_session_lost(hub->leaving);
        transport->drop(peer);
    }
}

static void free_buffers(cs_hub *hub, size_t above) {
    cs_buffer *buffers[] = {&hub->plain, &hub->wire, &hub->incoming, &hub->body};
    for (size_t i = 0; i < sizeof buffers / sizeof(cs_buffer *); i++)
        if (buffers[i]->capacity > above)
            cs_buffer_free(buffers[i]);
}

void cs_hub_destroy(cs_hub *hub) {
    if (!hub)
        return;
    while (hub->lobby)
        cs_session_end(hub->lobby);
    for (cs_venue *venue = hub->venues; venue; venue = venue->next)
        while (venue->sessions)
            cs_session_end(venue->sessions);
    free_leaving(hub);
    cs_venues_evict(hub, CS_NEVER);
    free_buffers(hub, 0);
    free(hub);
}

void cs_hub_tick(cs_hub *hub) {
    hub->now_us = hub->config.now_us(hub->config.context);
}

void cs_hub_count_refusal(cs_hub *hub, int code) {
    if (code < 0 && code > -CS_ERROR_COUNT)
        hub->stats.refusals[-code]++;
}

void cs_hub_report_fault(cs_hub *hub, const char *room, const cs_error *error) {
    if (error->code != CS_E_STORAGE && error->code != CS_E_DAMAGED)
        return;
    if (hub->now_us < hub->quiet_until_us) {
        hub->untold_faults++;
        return;
    }
    cs_error told = *error;
    if (hub->untold_faults)
        cs_error_set(&told, 0, "%s (and %" PRIu64 " more since the last report)", error->text,
                     hub->untold_faults);
    hub->config.report(hub->config.context, CS_FAULT, room, told.text);
    hub->quiet_until_us = hub->now_us + CS_SECOND;
    hub->untold_faults = 0;
}

void cs_hub_set_keys(cs_hub *hub, const cs_keys *keys) {
    hub->keys = *keys;
}

int cs_hub_recover(cs_hub *hub, const char *room, cs_error *error) {
    cs_journal journal;
    if (cs_venue_find(hub, room))
        return CS_OK;
    int result = cs_journal_open(&journal, &hub->config, room, RECOVERY_CHECK_BYTES, error);
    cs_journal_close(&journal);
    return result;
}

static void each_session(cs_session *session, void (*visit)(cs_session *)) {
    for (cs_session *next; session; session = next) {
        next = session->next;
        visit(session);
    }
}

static void sweep(cs_hub *hub) {
    hub->swept_unix_us = hub->config.unix_us(hub->config.context);
    each_session(hub->lobby, cs_session_sweep);
    for (cs_venue *venue = hub->venues; venue; venue = venue->next) {
        each_session(venue->sessions, cs_session_sweep);
        cs_holds_expire(hub, venue);
        if (venue->peers_changed)
            cs_presence_changed(hub, venue, CS_WANT_PEERS);
        venue->peers_changed = false;
        cs_buffer_free(&venue->greeting.snapshot);
        cs_log_close(&venue->journal.log);
    }
    cs_venues_check(hub);
    cs_venues_evict(hub, hub->now_us - (hub->relay.wanted ? EDGE_LINGER_US : LINGER_US));
    free_buffers(hub, BUFFER_KEPT);
    hub->sweep_us = hub->now_us + SWEEP_US;
}

static void serve_venues(cs_hub *hub) {
    hub->due_us = CS_NEVER;
    for (cs_venue *venue = hub->venues; venue; venue = venue->next) {
        if (venue->due_us <= hub->now_us) {
            venue->due_us = CS_NEVER;
            venue->used_us = hub->now_us;
            each_session(venue->sessions, cs_session_serve);
        }
        hub->due_us = cs_earlier(hub->due_us, venue->due_us);
    }
}

int64_t cs_hub_flush(cs_hub *hub) {
    cs_hub_tick(hub);
    if (hub->now_us >= hub->sweep_us)
        sweep(hub);
    if (hub->now_us >= hub->due_us)
        serve_venues(hub);
    free_leaving(hub);
    if (!hub->venues && !hub->lobby)
        return IDLE_US;
    return cs_later(cs_earlier(hub->due_us, hub->sweep_us) - hub->now_us, 0);
}

int cs_hub_authorize(cs_hub *hub, const char *token, cs_grant *grant, cs_error *error) {
    *grant = (cs_grant){.role = CS_ROLE_DIRECTOR};
    if (!hub->keys.count)
        return CS_OK;
    int64_t unix_us = hub->config.unix_us(hub->config.context);
    int result = token && *token ? cs_token_verify(&hub->keys, token, unix_us, grant, error)
                                 : cs_fail(error, CS_E_TOKEN, "this daemon needs a token");
    cs_hub_count_refusal(hub, result);
    return result;
}

int cs_grant_check_room(const cs_grant *grant, const char *room, cs_error *error) {
    char name[CS_NAME_SIZE];
    if (cs_name_set(name, room, "room", error))
        return CS_E_INVALID;
    if (grant->room[0] && strcmp(grant->room, room) != 0)
        return cs_fail(error, CS_E_FORBIDDEN, "the token is for room \"%s\", not \"%s\"",
                       grant->room, room);
    return CS_OK;
}

int cs_hub_enter(cs_hub *hub, const cs_grant *grant, const char *room, cs_venue **venue,
                 cs_error *error) {
    cs_hub_tick(hub);
    int result = cs_grant_check_room(grant, room, error);
    if (!result)
        result = cs_venue_get(hub, room, 0, venue, error);
    cs_hub_count_refusal(hub, result);
    return result;
}

int cs_hub_submit(cs_hub *hub, const cs_grant *grant, const char *room, cs_record *request,
                  cs_receipt *receipt, cs_error *error) {
    cs_venue *venue = NULL;
    int result = cs_relay_check_writable(hub, error);
    cs_hub_count_refusal(hub, result);
    if (!result)
        result = cs_hub_enter(hub, grant, room, &venue, error);
    request->flags &= ~(uint32_t)CS_HOLDING;
    return result ? result
                  : cs_commit(hub, venue, grant, (cs_request_id){0}, request, receipt, error);
}

int cs_hub_read(cs_hub *hub, const cs_grant *grant, const char *room, cs_room *state,
                int64_t *time_us, cs_error *error) {
    cs_venue *venue = NULL;
    uint64_t offset;
    int result = cs_hub_enter(hub, grant, room, &venue, error);
    if (result)
        return result;
    *time_us = cs_journal_time(&venue->journal, hub->now_us) - grant->min_delay_us;
    if ((result = cs_journal_state(&venue->journal, *time_us, *time_us, state, &offset, error)))
        cs_hub_report_fault(hub, room, error);
    return result;
}

const cs_hub_stats *cs_hub_statistics(const cs_hub *hub) {
    return &hub->stats;
}

bool cs_hub_room_in_use(const cs_hub *hub, const char *room) {
    for (const cs_venue *venue = hub->venues; venue; venue = venue->next)
        if (strcmp(cs_venue_name(venue), room) == 0)
            return true;
    return hub->relay.owes && hub->relay.owes(hub->relay.context, room);
}

void cs_hub_each_room(cs_hub *hub, void (*visit)(void *context, const cs_room_info *room),
                      void *context) {
    int64_t now_us = hub->config.now_us(hub->config.context);
    for (const cs_venue *venue = hub->venues; venue; venue = venue->next) {
        const cs_journal *journal = &venue->journal;
        if (venue->reset_us == CS_NEVER)
            visit(context, &(cs_room_info){cs_venue_name(venue), journal->log.header.epoch,
                                           journal->room.rev, cs_journal_time(journal, now_us),
                                           venue->session_count, journal->room.camera_count});
    }
}
