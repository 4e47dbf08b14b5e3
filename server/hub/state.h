/* What the hub's files share. A venue is a room in memory, with the sessions that are in it. */
#ifndef CS_HUB_STATE_H
#define CS_HUB_STATE_H

#include "proto/channel.h"
#include "server/hub/journal.h"
#include "server/hub/relay.h"

typedef struct cs_venue cs_venue;

/* A viewer's way through the log. The log is its queue, so a slow viewer costs no memory. */
typedef struct cs_feed {
    uint64_t stream;     /* counts WELCOMEs; records wait until the client has named this one */
    bool open;           /* it has */
    cs_place floor;      /* at or before what is acknowledged */
    cs_place sent, high; /* where sending goes on, and the furthest that it has been */
    uint64_t acked_rev;
    int64_t gate_us; /* under a minimum delay, when the next record may go */
    int64_t resend_us, copy_us, rewound_us;
    uint32_t timeouts, copies;
} cs_feed;

typedef struct cs_answer {
    cs_receipt receipt;
    cs_error *refusal; /* NULL if it was stored */
} cs_answer;

/* A writer's requests. Made when the first one comes. */
typedef struct cs_desk {
    uint64_t first_seq;  /* of this session */
    uint64_t reply_from; /* answers from here on are to be sent */
    int64_t paid_us;     /* when its changes so far are within its rate */
    uint64_t early_seq;
    cs_buffer early; /* requests that came before those that they follow */
    cs_answer answers[CS_REQUEST_WINDOW];
} cs_desk;

typedef enum { CS_AWAIT_HELLO, CS_AWAIT_JOIN, CS_JOINED, CS_LEAVING } cs_phase_of_session;

struct cs_session {
    cs_session *next, **link; /* in the lobby, a venue, or among those leaving */
    cs_hub *hub;
    cs_venue *venue;
    const cs_transport *transport;
    void *peer;
    cs_phase_of_session phase;
    bool client_lossy, presence_stale;
    uint64_t wants; /* CS_WANT_ flags */
    uint64_t writer, next_seq;
    int64_t heard_us, delay_us, round_trip_us;
    cs_message *parked; /* a join that waits for an edge to catch up */
    cs_desk *desk;
    cs_feed feed;
    cs_channel channel;
    cs_grant grant;
};

typedef struct cs_hold {
    char camera[CS_NAME_SIZE], name[CS_NAME_SIZE];
    uint64_t writer;
    int64_t heard_us;
    bool broken; /* it only keeps its writer from taking the camera straight back */
} cs_hold;

/* The records that follow a place, as one body. Viewers in step all want the same one. */
typedef struct cs_batch {
    cs_place from, to;
    uint64_t log_size;
    int64_t first_commit_us, last_commit_us;
    int64_t next_commit_us; /* of what comes after `to`, or CS_NEVER */
    bool full, gap;         /* gap: next is a snapshot, not the next revision */
    cs_buffer body;
} cs_batch;

/* The last snapshot sent, which serves a crowd that joins at once. */
typedef struct cs_greeting {
    cs_place place;
    uint64_t log_size;
    int64_t play_us, until_us; /* no record takes effect in between */
    int64_t min_delay_us;
    cs_buffer snapshot;
} cs_greeting;

struct cs_venue {
    cs_venue *next;
    cs_session *sessions;
    uint32_t session_count, hold_count;
    int64_t due_us, used_us, checked_us;
    int64_t reset_us; /* CS_NEVER, until a reset: then it stays for delayed viewers to play out */
    int64_t longest_delay_us; /* of any who have been in it, and may come back to play it out */
    bool peers_changed;
    bool stranded; /* its log is lost, and a new one could not be made */
    bool behind;   /* an edge's copy is not yet fit to show to a joiner */
    cs_hold *holds;
    cs_batch batch;
    cs_greeting greeting;
    cs_journal journal;
};

struct cs_hub {
    cs_hub_config config;
    cs_relay relay;
    cs_keys keys;
    cs_hub_stats stats;
    cs_venue *venues;
    cs_session *lobby, *leaving;
    int64_t now_us; /* read at each entry to the hub */
    int64_t due_us, sweep_us, swept_unix_us;
    int64_t quiet_until_us; /* faults are only counted until then */
    uint64_t untold_faults;
    cs_buffer plain, wire, incoming, body;
};

/* hub.c */
void cs_hub_tick(cs_hub *hub);
void cs_hub_count_refusal(cs_hub *hub, int code);
/* Reports an error that is the fault of a log or the disk, at most one a second. */
void cs_hub_report_fault(cs_hub *hub, const char *room, const cs_error *error);
int cs_grant_check_room(const cs_grant *grant, const char *room, cs_error *error);
/* The room, for a route with no session. It stays until the next flush at least. */
int cs_hub_enter(cs_hub *hub, const cs_grant *grant, const char *room, cs_venue **venue,
                 cs_error *error);

/* venue.c */
cs_venue *cs_venue_find(const cs_hub *hub, const char *room);
/* A new venue from the room's log. The room must have no present one. */
int cs_venue_open(cs_hub *hub, const char *room, cs_venue **venue, cs_error *error);
/* A venue that was reset, and that a viewer with that delay has yet to play out; or NULL. */
cs_venue *cs_venue_find_ended(const cs_hub *hub, const char *room, uint64_t epoch,
                              int64_t delay_us);
int cs_venue_load(cs_hub *hub, const char *room, cs_venue **venue, cs_error *error);
/* The same within the limit on rooms, plus `spare`, for which it may free empty venues. */
int cs_venue_get(cs_hub *hub, const char *room, uint32_t spare, cs_venue **venue, cs_error *error);
int cs_venue_reset(cs_hub *hub, cs_venue *venue, cs_request_id origin, cs_error *error);
/* Moves each room whose log has been taken from under it to a new one, as a reset would but with
 * its state. It looks at each twice a second. */
void cs_venues_check(cs_hub *hub);
/* Frees the venues that have been empty since before `before_us`. */
void cs_venues_evict(cs_hub *hub, int64_t before_us);

static inline const char *cs_venue_name(const cs_venue *venue) {
    return venue->journal.log.header.room;
}

static inline void cs_venue_wake(cs_hub *hub, cs_venue *venue, int64_t due_us) {
    venue->due_us = cs_earlier(venue->due_us, due_us);
    hub->due_us = cs_earlier(hub->due_us, due_us);
}

/* session.c. A session that ends is only moved among those leaving, and freed in the flush. */
void cs_session_send(cs_session *session, int lane, cs_message *message);
void cs_session_refuse(cs_session *session, const cs_error *error);
void cs_session_end(cs_session *session);
/* From a venue that was reset to the room's present one. */
void cs_session_move_on(cs_session *session);
/* Sends what is due, and arranges to be called again. */
void cs_session_serve(cs_session *session);
void cs_session_sweep(cs_session *session);
/* Tries its parked join again. */
void cs_session_unpark(cs_session *session);

/* feed.c. `join` is NULL for a new snapshot. */
void cs_feed_start(cs_session *session, const cs_message *join);
void cs_feed_acknowledge(cs_session *session, const cs_message *ack);
int64_t cs_feed_serve(cs_session *session);

/* desk.c */
void cs_desk_receive(cs_session *session, const cs_message *requests);
int64_t cs_desk_serve(cs_session *session);
void cs_desk_free(cs_desk *desk);

/* commit.c: the one path of every change. */
/* False for a request that only takes or ends a hold. */
bool cs_request_is_stored(const cs_record *request);
int cs_commit(cs_hub *hub, cs_venue *venue, const cs_grant *grant, cs_request_id origin,
              cs_record *request, cs_receipt *receipt, cs_error *error);

/* relay.c */
int cs_relay_check_writable(const cs_hub *hub, cs_error *error);
int cs_relay_fail_behind(const char *room, cs_error *error);

/* holds.c */
int cs_holds_check(const cs_venue *venue, const cs_record *request, uint64_t writer,
                   cs_error *error);
int cs_holds_take(cs_hub *hub, cs_venue *venue, const char *camera, uint64_t writer,
                  const char *name, cs_error *error);
/* `camera` NULL: all of the writer's. */
void cs_holds_release(cs_hub *hub, cs_venue *venue, const char *camera, uint64_t writer);
int cs_holds_break(cs_hub *hub, cs_venue *venue, const char *camera, cs_error *error);
void cs_holds_heard(cs_venue *venue, uint64_t writer, int64_t now_us);
void cs_holds_expire(cs_hub *hub, cs_venue *venue);

/* presence.c */
void cs_presence_changed(cs_hub *hub, cs_venue *venue, uint64_t only_wanting);
void cs_presence_send(cs_session *session);

#endif
