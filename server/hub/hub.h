/* The daemon without its I/O: rooms, sessions, roles, holds and logs.
 *
 * Bytes and the time go in; bytes come out through a transport and a store. It is not reentrant:
 * no callback may call back into the hub.
 */
#ifndef CS_HUB_H
#define CS_HUB_H

#include "proto/log.h"
#include "proto/message.h"
#include "proto/token.h"

typedef struct cs_hub cs_hub;
typedef struct cs_session cs_session;

/* How a session's messages leave. */
typedef struct cs_transport {
    /* The transport has no sealing of its own to do (WebSocket): the token comes whole. */
    bool bearer;
    void (*send)(void *peer, int lane, cs_bytes message);
    /* Bytes given to `send` that are still held in memory. */
    size_t (*backlog)(void *peer);
    /* The hub has freed the session. Close the connection once what was sent has left. */
    void (*drop)(void *peer);
} cs_transport;

/* Where logs are kept. A `file` stays usable after another has replaced it. */
typedef struct cs_store {
    void *context;
    /* 1 and the room's log, 0 if it has none, or an error. */
    int (*open)(void *context, const char *room, void **file, cs_error *error);
    /* Makes `start` the room's log, atomically. A log that it had is kept aside, under a name
     * that includes `why`: "reset", "damaged" or "displaced". */
    int (*create)(void *context, const char *room, cs_bytes start, const char *why, void **file,
                  cs_error *error);
    int64_t (*read)(void *file, uint64_t offset, void *buffer, size_t size);
    uint64_t (*size)(void *file);
    /* Whole or not at all. Once it returns, the bytes survive the death of the process. */
    int (*append)(void *file, cs_bytes bytes, cs_error *error);
    int (*truncate)(void *file, uint64_t size, cs_error *error);
    void (*close)(void *file);
    /* What has been done to the file by others, if it is no longer the room's log as it was
     * written; or NULL. A store that others cannot reach leaves this out. */
    const char *(*lost)(void *file);
} cs_store;

typedef enum { CS_DEBUG, CS_INFO, CS_WARNING, CS_FAULT } cs_severity;

typedef struct cs_hub_limits {
    uint32_t viewers; /* sessions in all */
    uint32_t rooms;   /* in memory at once */
    uint32_t rate;    /* changes a second from one writer */
} cs_hub_limits;

#define CS_HUB_LIMITS ((cs_hub_limits){.viewers = 4064, .rooms = 1024, .rate = 5000})

typedef struct cs_hub_config {
    cs_store store;
    cs_hub_limits limits;
    void *context;
    int64_t (*now_us)(void *context); /* monotonic */
    int64_t (*unix_us)(void *context);
    void (*random)(void *context, void *bytes, size_t size);
    /* `room` may be NULL. Both texts are safe to print. */
    void (*report)(void *context, cs_severity severity, const char *room, const char *text);
} cs_hub_config;

typedef struct cs_hub_stats {
    uint64_t viewers, rooms;           /* now */
    uint64_t changes, snapshots;       /* stored, and sent, since the start */
    uint64_t refusals[CS_ERROR_COUNT]; /* of changes and joins, by the negated code */
} cs_hub_stats;

typedef struct cs_room_info {
    const char *name;
    uint64_t epoch, rev;
    int64_t time_us;
    uint32_t viewers, cameras;
} cs_room_info;

typedef struct cs_receipt {
    uint64_t rev;
    int64_t time_us; /* when the change takes effect */
} cs_receipt;

cs_hub *cs_hub_create(const cs_hub_config *config);
/* Drops every session. */
void cs_hub_destroy(cs_hub *hub);

/* From now on a joiner needs a token from one of these keys. Sessions that are in stay in. */
void cs_hub_set_keys(cs_hub *hub, const cs_keys *keys);

/* Reads a room's log, mends and reports what a crash left, and lets the room go again. */
int cs_hub_recover(cs_hub *hub, const char *room, cs_error *error);

/* NULL when out of memory. A session over the limit is accepted, and refused when it speaks. */
cs_session *cs_hub_accept(cs_hub *hub, const cs_transport *transport, void *peer);
/* May drop the session. */
void cs_session_receive(cs_session *session, int lane, cs_bytes message);
/* The connection is gone. Frees the session without calling `drop`. */
void cs_session_lost(cs_session *session);

/* Sends what is due. Call it once per loop turn, and again within the microseconds returned. */
int64_t cs_hub_flush(cs_hub *hub);

/* For routes with no session (HTTP, OSC). `token` may be NULL. With no keys, all are directors. */
int cs_hub_authorize(cs_hub *hub, const char *token, cs_grant *grant, cs_error *error);
/* The same checks, holds and log as for a session's request. */
int cs_hub_submit(cs_hub *hub, const cs_grant *grant, const char *room, cs_record *request,
                  cs_receipt *receipt, cs_error *error);
/* Replaces `state` with the room as of now, less the grant's delay, and gives that time. */
int cs_hub_read(cs_hub *hub, const cs_grant *grant, const char *room, cs_room *state,
                int64_t *time_us, cs_error *error);

const cs_hub_stats *cs_hub_statistics(const cs_hub *hub);
/* It is in memory, or its log has yet to be published. */
bool cs_hub_room_in_use(const cs_hub *hub, const char *room);
/* Visits the rooms in memory. */
void cs_hub_each_room(cs_hub *hub, void (*visit)(void *context, const cs_room_info *room),
                      void *context);

#endif
