#include "server/hub/state.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Nobody reconnects in less. */
#define LINGERING_DELAY_US CS_SECOND
#define CHECK_EVERY_US (500 * CS_MS)

static void free_venue(cs_venue *venue) {
    cs_journal_close(&venue->journal);
    cs_buffer_free(&venue->batch.body);
    cs_buffer_free(&venue->greeting.snapshot);
    free(venue->holds);
    free(venue);
}

/* Lists a venue whose journal has just been opened, or frees it if that failed. */
static int add_venue(cs_hub *hub, cs_venue *venue, int opened) {
    if (opened) {
        free_venue(venue);
        return opened;
    }
    venue->due_us = venue->reset_us = CS_NEVER;
    venue->used_us = hub->now_us;
    venue->next = hub->venues;
    hub->venues = venue;
    hub->stats.rooms++;
    /* The journal read the clock after the hub did, and room time must not start below 0. */
    cs_hub_tick(hub);
    return CS_OK;
}

cs_venue *cs_venue_find(const cs_hub *hub, const char *room) {
    cs_venue *venue = hub->venues;
    while (venue && (venue->reset_us != CS_NEVER || strcmp(cs_venue_name(venue), room) != 0))
        venue = venue->next;
    return venue;
}

cs_venue *cs_venue_find_ended(const cs_hub *hub, const char *room, uint64_t epoch,
                              int64_t delay_us) {
    for (cs_venue *venue = hub->venues; venue; venue = venue->next)
        if (venue->journal.log.header.epoch == epoch && venue->reset_us != CS_NEVER &&
            venue->reset_us + delay_us > hub->now_us && strcmp(cs_venue_name(venue), room) == 0)
            return venue;
    return NULL;
}

int cs_venue_open(cs_hub *hub, const char *room, cs_venue **venue, cs_error *error) {
    cs_venue *made = calloc(1, sizeof *made);
    if (!made)
        return cs_fail_memory(error);
    int result =
        add_venue(hub, made, cs_journal_open(&made->journal, &hub->config, room, 0, error));
    *venue = result ? NULL : made;
    if (result)
        cs_hub_report_fault(hub, room, error);
    return result;
}

int cs_venue_load(cs_hub *hub, const char *room, cs_venue **venue, cs_error *error) {
    if ((*venue = cs_venue_find(hub, room))) {
        (*venue)->used_us = hub->now_us;
        return CS_OK;
    }
    int result = cs_venue_open(hub, room, venue, error);
    if (!result && hub->relay.wanted) {
        (*venue)->behind = true;
        hub->relay.wanted(hub->relay.context, room);
    }
    return result;
}

int cs_venue_get(cs_hub *hub, const char *room, uint32_t spare, cs_venue **venue, cs_error *error) {
    uint32_t limit = hub->config.limits.rooms;
    if (hub->stats.rooms >= limit && !cs_venue_find(hub, room)) {
        cs_venues_evict(hub, CS_NEVER);
        if (hub->stats.rooms >= limit + spare)
            return cs_fail(error, CS_E_LIMIT,
                           "the daemon is at its limit of %" PRIu32 " room%s in use", limit,
                           limit == 1 ? "" : "s");
    }
    int result = cs_venue_load(hub, room, venue, error);
    return !result && (*venue)->behind ? cs_relay_fail_behind(room, error) : result;
}

static void end_venue(cs_hub *hub, cs_venue *venue) {
    /* Only a room's last match waits for viewers that are away, so resets cannot pile up. */
    for (cs_venue *each = hub->venues; each; each = each->next)
        if (each != venue && strcmp(cs_venue_name(each), cs_venue_name(venue)) == 0)
            each->longest_delay_us = 0;
    venue->reset_us = hub->now_us;
    cs_venue_wake(hub, venue, hub->now_us);
}

int cs_venue_reset(cs_hub *hub, cs_venue *venue, cs_request_id origin, cs_error *error) {
    cs_venue *made = calloc(1, sizeof *made);
    if (!made)
        return cs_fail_memory(error);
    if (hub->relay.ending)
        hub->relay.ending(hub->relay.context, cs_venue_name(venue));
    int result =
        add_venue(hub, made, cs_journal_follow(&made->journal, &venue->journal, origin, error));
    if (result)
        return result;
    end_venue(hub, venue);
    hub->config.report(hub->config.context, CS_INFO, cs_venue_name(venue), "the room was reset");
    return CS_OK;
}

static int rescue(cs_hub *hub, cs_venue *venue, cs_error *error) {
    cs_venue *made = calloc(1, sizeof *made);
    if (!made)
        return cs_fail_memory(error);
    int result = add_venue(hub, made, cs_journal_rescue(&made->journal, &venue->journal, error));
    if (result)
        return result;
    made->used_us = venue->used_us;
    end_venue(hub, venue);
    if (hub->relay.changed)
        hub->relay.changed(hub->relay.context, cs_venue_name(venue));
    return CS_OK;
}

static void check_log(cs_hub *hub, cs_venue *venue) {
    cs_error error;
    venue->checked_us = hub->now_us;
    if (venue->reset_us != CS_NEVER || !cs_journal_is_lost(&venue->journal))
        return;
    bool failed = rescue(hub, venue, &error);
    if (failed)
        cs_error_set(&error, 0, "the log was %s while in use, and changes are refused: %s",
                     venue->journal.lost, error.text);
    else
        cs_error_set(&error, 0,
                     "the log was %s while in use; a new one carries on from revision %" PRIu64,
                     venue->journal.lost, venue->journal.room.rev);
    if (!failed || !venue->stranded)
        hub->config.report(hub->config.context, CS_FAULT, cs_venue_name(venue), error.text);
    venue->stranded = failed;
}

void cs_venues_check(cs_hub *hub) {
    for (cs_venue *venue = hub->venues; venue; venue = venue->next)
        if (hub->now_us - venue->checked_us >= CHECK_EVERY_US)
            check_log(hub, venue);
}

static bool lingers(const cs_venue *venue, int64_t before_us) {
    if (venue->reset_us == CS_NEVER)
        return venue->used_us >= before_us;
    return venue->longest_delay_us > LINGERING_DELAY_US &&
           venue->reset_us + venue->longest_delay_us >= before_us;
}

void cs_venues_evict(cs_hub *hub, int64_t before_us) {
    for (cs_venue *venue = hub->venues; venue; venue = venue->next)
        if (!venue->sessions && !lingers(venue, before_us))
            check_log(hub, venue);
    for (cs_venue **link = &hub->venues, *venue; (venue = *link);) {
        if (venue->sessions || lingers(venue, before_us)) {
            link = &venue->next;
            continue;
        }
        *link = venue->next;
        hub->stats.rooms--;
        free_venue(venue);
    }
}
