/* What the hub is given by the program around it, and the plain values that it gives back. The hub
 * does no I/O and reads no clock of its own: all of that comes through these structs. */
#ifndef CS_HUB_CONFIG_H
#define CS_HUB_CONFIG_H

#include "proto/log.h"
#include "proto/message.h"
#include "proto/token.h"

/* How a session's messages leave. */
typedef struct cs_transport {
    /* The transport has no sealing of its own to do (WebSocket): the token comes whole. */
    bool bearer;
    void (*send)(void *peer, int lane, cs_bytes message);
    /* Bytes given to `send` that are still held in memory. */
    size_t (*backlog)(void *peer);
    /* The hub has freed the session. Close the connection once what was sent has left. */
    void (*drop)(void *peer);
    /* Optional. The path may be dropping large datagrams: send only small ones from now on. */
    void (*narrow)(void *peer);
} cs_transport;

/* Where logs, feeds and levels are kept. A `file` stays usable after another has replaced it. */
typedef struct cs_store {
    void *context;
    /* 1 and the room's log, 0 if it has none, or an error. */
    int (*open)(void *context, const char *room, void **file, cs_error *error);
    /* Makes `start` the room's log, atomically. A log that it had is kept aside with its feed,
     * under a name that includes `why`: "reset", "damaged" or "displaced". */
    int (*create)(void *context, const char *room, cs_bytes start, const char *why, void **file,
                  cs_error *error);
    int64_t (*read)(void *file, uint64_t offset, void *buffer, size_t size);
    uint64_t (*size)(void *file);
    /* Whole or not at all. Once it returns, the bytes survive the death of the process. */
    int (*append)(void *file, cs_bytes bytes, cs_error *error);
    int (*truncate)(void *file, uint64_t size, cs_error *error);
    void (*close)(void *file);

    /* Each of the rest may be NULL. */

    /* What others have done to a log, if it is no longer the room's log as written; or NULL. */
    const char *(*lost)(void *file);
    /* Gives the file one more user, who also closes it. Downloads of logs and feeds need this. */
    void (*share)(void *file);
    /* Whether the disk has no space left. */
    bool (*full)(void *context);
    /* 1 and the feed beside the room's log, 0 if it has none and `create` is false, or an error. */
    int (*open_feed)(void *context, const char *room, bool create, void **file, cs_error *error);
    /* These three come together. 1 and the level of that hash, 0 if there is none, or an error. */
    int (*open_level)(void *context, const char *hash, void **file, cs_error *error);
    /* A new, empty file, which closing deletes unless `keep_level` has given it a name. */
    int (*draft_level)(void *context, void **file, cs_error *error);
    int (*keep_level)(void *file, const char *hash, cs_error *error);
} cs_store;

typedef enum { CS_DEBUG, CS_INFO, CS_WARNING, CS_FAULT } cs_severity;

typedef struct cs_hub_limits {
    uint32_t viewers; /* sessions in all */
    uint32_t rooms;   /* in use at once */
    uint32_t rate;    /* changes a second from one writer */
} cs_hub_limits;

#define CS_HUB_LIMITS ((cs_hub_limits){.viewers = 4064, .rooms = 1024, .rate = 5000})

typedef struct cs_hub_config {
    cs_store store;
    cs_hub_limits limits;
    void *context;
    int64_t (*now_us)(void *context);  /* monotonic */
    int64_t (*unix_us)(void *context); /* the wall clock, which may be stepped */
    void (*random)(void *context, void *bytes, size_t size);
    /* `room` may be NULL. Both texts are safe to print. */
    void (*report)(void *context, cs_severity severity, const char *room, const char *text);
    /* The most bytes of feed that are kept beside one log; 0 keeps none. */
    uint64_t feed_bytes;
    /* Rooms that are not in memory age by the steady clock: the wall clock as it would read had it
     * never been stepped. This is its lead over `now_us`; 0 takes that of `unix_us` at the start.
     */
    int64_t steady_lead_us;
} cs_hub_config;

typedef struct cs_hub_stats {
    uint64_t viewers, rooms;           /* now */
    uint64_t changes, snapshots;       /* stored, and sent, since the start */
    uint64_t refusals[CS_ERROR_COUNT]; /* of changes and joins, by the negated code */
    uint64_t feed_packets;             /* taken from publishers since the start */
    uint64_t feed_skips;               /* times that a slow reader lost one or more packets */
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

typedef void cs_relay_call(void *context, const char *room);

/* How an origin or an edge hears from the hub; see relay.h. All NULL in a daemon on its own. */
typedef struct cs_relay {
    void *context;
    cs_relay_call *changed; /* origin: the room's log has grown */
    cs_relay_call *ending;  /* origin: a reset is about to replace the room's log */
    cs_relay_call *wanted;  /* edge: the room has come into memory, empty; joiners wait for it */
    /* Origin: whether the room's log may have something still to be published. */
    bool (*owes)(void *context, const char *room);
    /* Origin: the room has come into memory. Whether nobody may use it yet. */
    bool (*holds_back)(void *context, const char *room, bool has_log);
} cs_relay;

#endif
