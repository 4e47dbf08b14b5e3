#include "server/hub/rooms.h"

#include "proto/crc.h"
#include "server/hub/level_files.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A viewer whose delay is shorter than this has played a match out before it could reconnect. */
#define LINGERING_DELAY_US CS_SECOND
#define CHECK_EVERY_US (500 * CS_MS)

/* The heap -------------------------------------------------------------------------------------*/

static void place(cs_rooms *rooms, cs_hosted_room *room, uint32_t index) {
    rooms->all[index] = room;
    room->heap_index = index;
}

static void set_due(cs_rooms *rooms, cs_hosted_room *room, int64_t due_us) {
    cs_hosted_room **all = rooms->all;
    uint32_t at = room->heap_index;
    room->due_us = due_us;
    for (; at && all[(at - 1) / 2]->due_us > due_us; at = (at - 1) / 2)
        place(rooms, all[(at - 1) / 2], at);
    for (uint32_t child; (child = 2 * at + 1) < rooms->count; at = child) {
        child += child + 1 < rooms->count && all[child + 1]->due_us < all[child]->due_us;
        if (all[child]->due_us >= due_us)
            break;
        place(rooms, all[child], at);
    }
    place(rooms, room, at);
}

void cs_rooms_wake(cs_rooms *rooms, cs_hosted_room *room, cs_session_list_id list, int64_t due_us) {
    assert(rooms->all[room->heap_index] == room);
    room->sessions[list].due_us = cs_earlier(room->sessions[list].due_us, due_us);
    if (due_us < room->due_us)
        set_due(rooms, room, due_us);
}

void cs_rooms_reschedule(cs_rooms *rooms, cs_hosted_room *room, int64_t earliest_us) {
    int64_t due_us = CS_NEVER;
    for (const cs_session_list *list = room->sessions; list < room->sessions + CS_SESSION_LISTS;
         list++)
        due_us = cs_earlier(due_us, list->next_served ? earliest_us : list->due_us);
    set_due(rooms, room, cs_later(due_us, earliest_us));
}

/* Finding --------------------------------------------------------------------------------------*/

static size_t bucket_of(const char *name) {
    return cs_crc32c((cs_bytes){(const uint8_t *)name, strlen(name)}) % CS_ROOM_BUCKETS;
}

cs_hosted_room *cs_rooms_next_named(const cs_rooms *rooms, const char *name,
                                    const cs_hosted_room *previous) {
    cs_hosted_room *room = previous ? previous->next_in_bucket : rooms->buckets[bucket_of(name)];
    while (room && strcmp(cs_hosted_room_name(room), name) != 0)
        room = room->next_in_bucket;
    return room;
}

cs_hosted_room *cs_rooms_find(const cs_rooms *rooms, const char *name) {
    cs_hosted_room *newest = cs_rooms_next_named(rooms, name, NULL);
    return newest && !cs_hosted_room_ended(newest) ? newest : NULL;
}

cs_hosted_room *cs_rooms_find_ended(const cs_rooms *rooms, const char *name, const uint64_t *epoch,
                                    int64_t delay_us) {
    cs_hosted_room *found = NULL;
    for (cs_hosted_room *room = NULL; (room = cs_rooms_next_named(rooms, name, room));)
        if (cs_hosted_room_ended(room) && room->ended_us + delay_us > rooms->context->now_us &&
            (!epoch || (*epoch == room->journal.log.header.epoch && !found)))
            found = room;
    return found;
}

/* Loading --------------------------------------------------------------------------------------*/

static void free_room(cs_rooms *rooms, cs_hosted_room *room) {
    cs_feed_store_close(room->feed);
    cs_journal_close(&room->journal);
    cs_buffer_free(&room->source.batch.body);
    cs_snapshot_cache_drop(&room->source.snapshots, rooms->context, true);
    cs_holds_free(&room->holds);
    cs_peers_free(&room->peers);
    free(room);
}

/* After this succeeds, listing the room cannot fail. */
static cs_hosted_room *allocate_room(cs_rooms *rooms) {
    if (rooms->count == rooms->capacity) {
        uint32_t capacity = 2 * rooms->capacity + 16;
        cs_hosted_room **all = realloc(rooms->all, capacity * sizeof(cs_hosted_room *));
        if (!all)
            return NULL;
        rooms->all = all;
        rooms->capacity = capacity;
    }
    return calloc(1, sizeof(cs_hosted_room));
}

/* Lists a room whose journal has just been opened, or frees it if that failed. */
static int add_room(cs_rooms *rooms, cs_hosted_room *room, int opened) {
    if (opened) {
        free_room(rooms, room);
        return opened;
    }
    cs_hosted_room **bucket = &rooms->buckets[bucket_of(cs_hosted_room_name(room))];
    room->next_in_bucket = *bucket;
    *bucket = room;
    room->due_us = room->ended_us = CS_NEVER;
    room->sessions[CS_ALL_SESSIONS].due_us = room->sessions[CS_BULK_SESSIONS].due_us = CS_NEVER;
    room->used_us = rooms->context->now_us;
    room->source.journal = &room->journal;
    place(rooms, room, rooms->count++);
    rooms->context->stats.rooms = rooms->count;
    /* The journal read the clock after the hub did, and room time must not start below 0. */
    cs_context_tick(rooms->context);
    return CS_OK;
}

static struct cs_room_clock *remembered_clock(cs_rooms *rooms, const cs_journal *journal) {
    for (uint32_t i = 0; i < rooms->clock_count && i < CS_CLOCKS_REMEMBERED; i++)
        if (rooms->clocks[i].epoch == journal->log.header.epoch)
            return &rooms->clocks[i];
    return NULL;
}

int cs_rooms_open(cs_rooms *rooms, const char *name, cs_hosted_room **room, cs_error *error) {
    cs_hosted_room *made = allocate_room(rooms);
    if (!made)
        return cs_fail_memory(error);
    cs_journal *journal = &made->journal;
    int result =
        add_room(rooms, made, cs_journal_open(journal, &rooms->context->config, name, 0, error));
    if (result) {
        cs_context_report_fault(rooms->context, name, error);
        return result;
    }
    const struct cs_room_clock *clock = remembered_clock(rooms, journal);
    if (clock)
        journal->zero_us = cs_earlier(journal->zero_us, clock->zero_us);
    *room = made;
    return CS_OK;
}

int cs_rooms_load(cs_rooms *rooms, const char *name, cs_hosted_room **room, cs_error *error) {
    const cs_relay *relay = &rooms->context->relay;
    if ((*room = cs_rooms_find(rooms, name))) {
        (*room)->used_us = rooms->context->now_us;
        return CS_OK;
    }
    int result = cs_rooms_open(rooms, name, room, error);
    if (!result && relay->wanted) {
        (*room)->behind = true;
        relay->wanted(relay->context, name);
    }
    if (!result && relay->holds_back)
        (*room)->behind = relay->holds_back(relay->context, name, (*room)->journal.file != NULL);
    return result;
}

int cs_rooms_fail_behind(const char *name, cs_error *error) {
    return cs_fail(error, CS_E_NOT_READY,
                   "this daemon has not yet caught up with room \"%s\" over NATS, or another "
                   "daemon has taken the room over; try again",
                   name);
}

static void unload_empty_rooms(cs_rooms *rooms);

int cs_rooms_get(cs_rooms *rooms, const char *name, uint32_t spare, cs_hosted_room **room,
                 cs_error *error) {
    uint32_t limit = rooms->context->config.limits.rooms;
    if (rooms->count - rooms->ended_count >= limit && !cs_rooms_find(rooms, name)) {
        unload_empty_rooms(rooms);
        if (rooms->count - rooms->ended_count >= limit + spare)
            return cs_fail(error, CS_E_LIMIT,
                           "the daemon is at its limit of %" PRIu32 " room%s in use", limit,
                           limit == 1 ? "" : "s");
    }
    int result = cs_rooms_load(rooms, name, room, error);
    return !result && (*room)->behind ? cs_rooms_fail_behind(name, error) : result;
}

int cs_rooms_enter(cs_rooms *rooms, const cs_grant *grant, const char *name, cs_hosted_room **room,
                   cs_error *error) {
    cs_context_tick(rooms->context);
    *room = NULL;
    int result = cs_grant_check_room(grant, name, error);
    if (!result && grant->min_delay_us)
        *room = cs_rooms_find_ended(rooms, name, NULL, grant->min_delay_us);
    if (!result && !*room)
        result = cs_rooms_get(rooms, name, 0, room, error);
    return cs_context_count_refusal(rooms->context, result);
}

cs_feed_store *cs_rooms_feed(cs_rooms *rooms, cs_hosted_room *room) {
    /* The name of an ended epoch's feed now belongs to its successor. */
    if (!room->feed)
        room->feed =
            cs_feed_store_open(rooms->context, &room->journal, !cs_hosted_room_ended(room));
    return room->feed;
}

bool cs_rooms_free_space(cs_rooms *rooms) {
    const cs_store *store = &rooms->context->config.store;
    if (!store->full || !store->full(store->context))
        return false;
    for (uint32_t i = 0; i < rooms->count; i++)
        if (cs_feed_store_free_space(rooms->all[i]->feed))
            return true;
    return false;
}

/* Ending ---------------------------------------------------------------------------------------*/

void cs_rooms_end(cs_rooms *rooms, cs_hosted_room *room, int64_t ended_us) {
    assert(!cs_hosted_room_ended(room));
    room->ended_us = ended_us;
    rooms->ended_count++;
    cs_rooms_wake(rooms, room, CS_ALL_SESSIONS, rooms->context->now_us);
}

/* Only a room's last match waits for viewers that are away, so resets cannot pile up. */
static void end_match(cs_rooms *rooms, cs_hosted_room *room) {
    for (cs_hosted_room *each = NULL;
         (each = cs_rooms_next_named(rooms, cs_hosted_room_name(room), each));)
        if (each != room)
            each->longest_delay_us = 0;
    cs_rooms_end(rooms, room, rooms->context->now_us);
}

int cs_rooms_reset(cs_rooms *rooms, cs_hosted_room *room, cs_request_id request, cs_error *error) {
    const cs_relay *relay = &rooms->context->relay;
    cs_hosted_room *made = allocate_room(rooms);
    if (!made)
        return cs_fail_memory(error);
    if (relay->ending)
        relay->ending(relay->context, cs_hosted_room_name(room));
    cs_feed_store_flush(room->feed);
    int result =
        add_room(rooms, made, cs_journal_follow(&made->journal, &room->journal, request, error));
    if (result)
        return result;
    end_match(rooms, room);
    cs_context_report(rooms->context, CS_INFO, cs_hosted_room_name(room), "the room was reset");
    return CS_OK;
}

/* Moves a room whose log is lost to a new one, as a reset would but with its state. */
static int rescue(cs_rooms *rooms, cs_hosted_room *room, cs_error *error) {
    const cs_relay *relay = &rooms->context->relay;
    cs_hosted_room *made = allocate_room(rooms);
    if (!made)
        return cs_fail_memory(error);
    cs_feed_store_flush(room->feed);
    int result = add_room(rooms, made, cs_journal_rescue(&made->journal, &room->journal, error));
    if (result)
        return result;
    made->used_us = room->used_us;
    end_match(rooms, room);
    if (relay->changed)
        relay->changed(relay->context, cs_hosted_room_name(room));
    return CS_OK;
}

static void check_log(cs_rooms *rooms, cs_hosted_room *room) {
    cs_error error;
    room->checked_us = rooms->context->now_us;
    if (cs_hosted_room_ended(room) || !cs_journal_is_lost(&room->journal))
        return;
    bool failed = rescue(rooms, room, &error);
    if (failed)
        cs_error_set(&error, 0, "the log was %s while in use, and changes are refused: %s",
                     room->journal.lost, error.text);
    else
        cs_error_set(&error, 0,
                     "the log was %s while in use; a new one carries on from revision %" PRIu64,
                     room->journal.lost, room->journal.room.rev);
    if (!failed || !room->rescue_failed)
        cs_context_report(rooms->context, CS_FAULT, cs_hosted_room_name(room), error.text);
    room->rescue_failed = failed;
}

void cs_rooms_sweep(cs_rooms *rooms) {
    cs_context *context = rooms->context;
    for (size_t i = 0; i < CS_ROOM_BUCKETS; i++)
        for (cs_hosted_room *room = rooms->buckets[i]; room; room = room->next_in_bucket) {
            uint32_t holds_version = room->holds.version;
            cs_holds_expire(&room->holds, context->now_us);
            if (room->holds.version != holds_version)
                cs_rooms_wake(rooms, room, CS_ALL_SESSIONS, context->now_us);
            cs_snapshot_cache_drop(&room->source.snapshots, context, false);
            cs_log_close(&room->journal.log);
            cs_feed_store_sweep(room->feed, room->longest_delay_us);
            if (context->now_us - room->checked_us >= CHECK_EVERY_US)
                check_log(rooms, room);
        }
}

/* Unloading ------------------------------------------------------------------------------------*/

static bool is_wanted(const cs_hosted_room *room, int64_t before_us) {
    if (room->sessions[CS_ALL_SESSIONS].count)
        return true;
    if (!cs_hosted_room_ended(room))
        return room->used_us >= before_us;
    return room->longest_delay_us > LINGERING_DELAY_US &&
           room->ended_us + room->longest_delay_us >= before_us;
}

static void unload(cs_rooms *rooms, cs_hosted_room *room) {
    const cs_journal *journal = &room->journal;
    if (journal->ahead_of_clock && !remembered_clock(rooms, journal))
        rooms->clocks[rooms->clock_count++ % CS_CLOCKS_REMEMBERED] =
            (struct cs_room_clock){journal->log.header.epoch, journal->zero_us};
    /* This counts as a use, so retention keeps the level for as long as the log. */
    if (journal->room.level[0])
        cs_level_check_stored(&rooms->context->config.store, journal->room.level, NULL);
    cs_hosted_room *last = rooms->all[--rooms->count];
    if (last != room) {
        place(rooms, last, room->heap_index);
        set_due(rooms, last, last->due_us);
    }
    rooms->ended_count -= cs_hosted_room_ended(room);
    rooms->context->stats.rooms = rooms->count;
    free_room(rooms, room);
}

/* Ended rooms are held to `ended_before_us`, and the others to `before_us`. */
static void evict(cs_rooms *rooms, int64_t before_us, int64_t ended_before_us) {
    for (size_t i = 0; i < CS_ROOM_BUCKETS; i++) {
        for (cs_hosted_room *room = rooms->buckets[i]; room; room = room->next_in_bucket)
            if (!is_wanted(room, before_us))
                check_log(rooms, room);
        for (cs_hosted_room **link = &rooms->buckets[i], *room; (room = *link);) {
            if (is_wanted(room, cs_hosted_room_ended(room) ? ended_before_us : before_us)) {
                link = &room->next_in_bucket;
                continue;
            }
            *link = room->next_in_bucket;
            unload(rooms, room);
        }
    }
}

static void unload_empty_rooms(cs_rooms *rooms) {
    evict(rooms, CS_NEVER, rooms->context->now_us);
}

void cs_rooms_evict(cs_rooms *rooms, int64_t before_us) {
    evict(rooms, before_us, before_us);
}

void cs_rooms_free(cs_rooms *rooms) {
    cs_rooms_evict(rooms, CS_NEVER);
    assert(!rooms->count && !rooms->context->snapshot_bytes);
    free(rooms->all);
}
