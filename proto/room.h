/* A room's state, and the one way in which records change it.
 *
 * Records are pushed in order of revision and wait in a queue; advancing the room applies them in
 * order of (time, revision). The daemon, a viewer, a replay and recovery all do just that.
 */
#ifndef CS_ROOM_H
#define CS_ROOM_H

#include "proto/camera.h"
#include "proto/tie.h"

enum {
    CS_CAMERAS_MAX = 256,
    CS_RAILS_MAX = 64,
    CS_ROSTER_MAX = 1024,
    CS_MARKS_KEPT = 16,
    CS_SCHEDULED_MAX = 1024,
    CS_SNAPSHOT_MAX = 8 << 20 /* encoded bytes; above what the other limits allow */
};

typedef struct cs_take {
    char camera[CS_NAME_SIZE];
    cs_blend blend; /* in over the takes beneath */
} cs_take;

typedef struct cs_roster_entry {
    uint64_t id;
    char name[CS_NAME_SIZE];
} cs_roster_entry;

/* The last mark of a name, so that a rewind can ask for it. */
typedef struct cs_kept_mark {
    char name[CS_NAME_SIZE];
    int64_t game_us;
} cs_kept_mark;

typedef struct cs_waiting {
    int64_t time_us;
    uint64_t rev;
    uint8_t *data; /* the encoded record */
    size_t size;
    uint32_t kind;
} cs_waiting;

/* Zeroed, it is an empty room. Cameras and rails are in the order in which they were made. */
typedef struct cs_room {
    uint64_t rev;      /* of the last record pushed */
    int64_t commit_us; /* of that record */
    int64_t time_us;   /* when the last record applied took effect */
    uint32_t camera_count, rail_count, roster_count, take_count, mark_count;
    cs_camera **cameras;
    cs_rail **rails;
    cs_roster_entry *roster;
    cs_take takes[CS_LAYERS_MAX]; /* oldest first; the last is the program */
    cs_kept_mark *marks;          /* the newest CS_MARKS_KEPT names, oldest first */
    cs_ties ties;                 /* those applied, back to a minute before the newest */
    cs_rewind rewind;             /* the last one, which may be over */
    char level[CS_NAME_SIZE];     /* its hash, or empty */
    cs_waiting *queue;            /* entries queue_first to queue_end - 1, soonest first */
    size_t queue_first, queue_end, queue_capacity;
} cs_room;

void cs_room_free(cs_room *room);
/* Replaces `copy`, or leaves it as it was. */
int cs_room_copy(cs_room *copy, const cs_room *room);

cs_camera *cs_room_camera(const cs_room *room, const char *name);
const cs_rail *cs_room_rail(const cs_room *room, const char *name);
/* NULL in a room with no camera. */
const char *cs_room_program(const cs_room *room);
/* The oldest take that still shows in the program. */
uint32_t cs_room_first_take(const cs_room *room, double time_us);
/* `roster_count` for a player that is not on the roster. */
uint32_t cs_room_roster_index(const cs_room *room, uint64_t id);
/* NULL unless that revision is in the queue. */
const cs_waiting *cs_room_waiting(const cs_room *room, uint64_t rev);
/* NULL unless it is among the names that were marked last. */
const cs_kept_mark *cs_room_mark(const cs_room *room, const char *name);
/* The room's ties, followed by those that still wait in its queue. */
void cs_room_ties(const cs_room *room, cs_ties *ties);
bool cs_room_can_remove(const cs_room *room, const char *camera);

static inline bool cs_room_due(const cs_room *room, int64_t time_us) {
    return room->queue_first < room->queue_end && room->queue[room->queue_first].time_us <= time_us;
}

int cs_room_check_role(const cs_room *room, cs_role role, const cs_record *request,
                       cs_error *error);
/* The rules for a commit, in the daemon and in a local room alike. Turns a request into the room's
 * next record, committed at `now_us`, or says why not. It advances the room to then, and pushes
 * nothing. A request that is not stored (see cs_record_is_stored) keeps a `rev` of 0. */
int cs_room_admit(cs_room *room, cs_record *request, int64_t now_us, cs_error *error);

/* Queues an encoded record, which must be the next revision. `record` receives it, decoded. */
int cs_room_push(cs_room *room, cs_bytes bytes, cs_record *record, cs_error *error);

/* Applies the next record due by `time_us`. Returns 1 and fills `applied`, 0, or CS_E_MEMORY. */
int cs_room_step(cs_room *room, int64_t time_us, cs_record *applied);
int cs_room_advance(cs_room *room, int64_t time_us);

/* When the last queued record, the last blend and a rewind of a given length are over. */
int64_t cs_room_end_us(const cs_room *room);

/* A snapshot holds the whole of a room, queue included. Decoding replaces `room` or leaves it. */
void cs_snapshot_encode(const cs_room *room, cs_buffer *out);
int cs_snapshot_decode(cs_bytes bytes, cs_room *room, cs_error *error);

/* The halves of pushing and stepping, for the snapshot decoder. They fail only for memory. */
int cs_room_apply(cs_room *room, const cs_record *record);
int cs_room_keep_mark(cs_room *room, const char *name, int64_t game_us);
int cs_room_enqueue(cs_room *room, cs_bytes bytes, const cs_record *record);

#endif
