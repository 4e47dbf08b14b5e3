/* The rooms that are in memory: loading, resetting and unloading them, and when each next has work.
 *
 * A hosted room is one epoch of a room. A reset makes a new one, and the old one stays, ended,
 * until its delayed viewers have played it out. Sessions are opaque here: a room only holds their
 * lists.
 */
#ifndef CS_HUB_ROOMS_H
#define CS_HUB_ROOMS_H

#include "server/hub/delivery.h"
#include "server/hub/feed_store.h"
#include "server/hub/holds.h"
#include "server/hub/peers.h"

/* A room's sessions are all in its first list. Those that take the feed or a level are in the
 * second too, so that a packet of the feed costs the others nothing. */
typedef enum { CS_ALL_SESSIONS, CS_BULK_SESSIONS, CS_SESSION_LISTS } cs_session_list_id;

typedef struct cs_session_list {
    struct cs_session *first, *last; /* in order of joining */
    struct cs_session *next_served;  /* in a pass that takes several turns; NULL between passes */
    uint32_t count;
    int64_t due_us; /* of the next pass */
} cs_session_list;

typedef struct cs_hosted_room {
    struct cs_hosted_room *next_in_bucket;
    uint32_t heap_index;
    int64_t due_us;
    cs_session_list sessions[CS_SESSION_LISTS];
    uint32_t last_peer; /* the number that its newest session was given */
    int64_t used_us, checked_us;
    int64_t ended_us;         /* CS_NEVER, until a reset */
    int64_t longest_delay_us; /* of any who have been in it, and may come back to play it out */
    bool rescue_failed;       /* its log is lost, and a new one could not be made */
    bool behind;              /* an edge's copy is not yet fit to show to a joiner */
    bool stale;               /* an edge cannot keep its copy up to date */
    cs_holds holds;
    cs_peers peers;
    cs_delivery_source source;
    cs_feed_store *feed; /* NULL until it is first needed */
    cs_journal journal;
} cs_hosted_room;

enum { CS_ROOM_BUCKETS = 1024, CS_CLOCKS_REMEMBERED = 256 };

/* Zeroed, with `context` set, it is empty. */
typedef struct cs_rooms {
    cs_context *context;
    cs_hosted_room **all; /* a heap: the first is the soonest due */
    uint32_t count, capacity;
    uint32_t ended_count;
    cs_hosted_room *buckets[CS_ROOM_BUCKETS]; /* by name, newest first */
    /* Of unloaded rooms whose logs are ahead of the steady clock, so that their time runs on. */
    struct cs_room_clock {
        uint64_t epoch;
        int64_t zero_us;
    } clocks[CS_CLOCKS_REMEMBERED];
    uint32_t clock_count;
} cs_rooms;

static inline const char *cs_hosted_room_name(const cs_hosted_room *room) {
    return room->journal.log.header.room;
}

static inline bool cs_hosted_room_ended(const cs_hosted_room *room) {
    return room->ended_us != CS_NEVER;
}

/* The newest epoch of that name after `previous`, which may be NULL; ended or not. */
cs_hosted_room *cs_rooms_next_named(const cs_rooms *rooms, const char *name,
                                    const cs_hosted_room *previous);
/* The present epoch, or NULL. */
cs_hosted_room *cs_rooms_find(const cs_rooms *rooms, const char *name);
/* The oldest ended epoch that a viewer with that delay has yet to play out, or NULL. `epoch` names
 * the one wanted, unless it is NULL. */
cs_hosted_room *cs_rooms_find_ended(const cs_rooms *rooms, const char *name, const uint64_t *epoch,
                                    int64_t delay_us);

/* A new hosted room from the room's log. The caller ends any present one. */
int cs_rooms_open(cs_rooms *rooms, const char *name, cs_hosted_room **room, cs_error *error);
/* The present epoch, which it loads if need be. */
int cs_rooms_load(cs_rooms *rooms, const char *name, cs_hosted_room **room, cs_error *error);
/* The same within the limit on rooms, plus `spare`, for which it may unload empty ones. At an edge
 * that has yet to catch up, it is CS_E_NOT_READY. */
int cs_rooms_get(cs_rooms *rooms, const char *name, uint32_t spare, cs_hosted_room **room,
                 cs_error *error);
/* The epoch that a grant sees, for a route with no session. It stays until the next flush. */
int cs_rooms_enter(cs_rooms *rooms, const cs_grant *grant, const char *name, cs_hosted_room **room,
                   cs_error *error);
int cs_rooms_fail_behind(const char *name, cs_error *error);

/* Its viewers move on to the present epoch when their play time reaches `ended_us`. */
void cs_rooms_end(cs_rooms *rooms, cs_hosted_room *room, int64_t ended_us);
int cs_rooms_reset(cs_rooms *rooms, cs_hosted_room *room, cs_request_id request, cs_error *error);

/* The room's feed, which it opens if need be. NULL when out of memory. */
cs_feed_store *cs_rooms_feed(cs_rooms *rooms, cs_hosted_room *room);
/* After a failed write: true if the disk was full, and some feed has made way. */
bool cs_rooms_free_space(cs_rooms *rooms);

/* Has that list of the room's sessions served by then. */
void cs_rooms_wake(cs_rooms *rooms, cs_hosted_room *room, cs_session_list_id list, int64_t due_us);
/* After serving the room: works out from its lists when it is next due, which is not before then.
 */
void cs_rooms_reschedule(cs_rooms *rooms, cs_hosted_room *room, int64_t earliest_us);

/* Four times a second: ends silent holds, trims caches, and gives a new log to each room whose log
 * has been taken from under it. */
void cs_rooms_sweep(cs_rooms *rooms);
/* Unloads the rooms that have been empty since before `before_us`. */
void cs_rooms_evict(cs_rooms *rooms, int64_t before_us);
/* Once no room has a session. */
void cs_rooms_free(cs_rooms *rooms);

#endif
