/* Where a client's records come from: a daemon (live.h), the client itself (local.h) or a log
 * (replay.h), behind one interface.
 *
 * A source keeps the room as it has been received, and the clock that it is played by. It pushes
 * each record into that room and then hands it up as an arrival; it never calls up. `received` is
 * advanced no further than its newest commit, so no record still to come belongs in its past, and
 * the replica can always be made again from it.
 */
#ifndef CS_SOURCE_H
#define CS_SOURCE_H

#include "camsync.h"
#include "client/source/feed_cursor.h"
#include "client/source/index.h"

/* The room time that this client shows. */
typedef struct cs_playhead {
    double us;
    bool playing; /* false until a live client has the room and its clock */
} cs_playhead;

static inline int64_t cs_playhead_us(const cs_playhead *playhead) {
    return (int64_t)(playhead->us + (playhead->us < 0 ? -0.5 : 0.5));
}

typedef enum {
    CS_ARRIVED_RECORD,   /* bytes, record: it has been pushed into `received` */
    CS_ARRIVED_SNAPSHOT, /* bytes, new_match: it has replaced `received` */
    CS_ARRIVED_SKIP,     /* a replay has moved `received` on or back, with no records to show */
    CS_ARRIVED_ANSWER,   /* ticket, record with its rev and time; error if it was refused */
    CS_ARRIVED_HOLDS,    /* this client's holds may have changed */
    CS_ARRIVED_CONNECTED,
    CS_ARRIVED_DISCONNECTED, /* error */
    CS_ARRIVED_WARNING       /* error */
} cs_arrival_type;

/* What it points to lasts until the next poll. */
typedef struct cs_arrival {
    cs_arrival_type type;
    cs_bytes bytes;
    bool new_match; /* the snapshot is of another epoch than the client had */
    uint64_t ticket;
    const cs_error *error;
    cs_record record;
} cs_arrival;

/* How a frame asks play time to move. */
typedef struct cs_advance {
    double dt_us;
    enum {
        CS_ADVANCE_BY_CLOCK, /* by `dt_us`, or with the room clock */
        CS_ADVANCE_TIED,     /* to `to_us`, the room time of the game's time, if the source can */
        CS_ADVANCE_TO,       /* to `to_us` */
        CS_ADVANCE_SEEK      /* the same, and following starts afresh */
    } how;
    double to_us;
} cs_advance;

/* What `advance`, `submit` and `serve` return, besides CS_OK or an error. */
enum {
    CS_SOURCE_POLL = 1,   /* there are arrivals */
    CS_SOURCE_JUMPED = 2, /* play time has jumped */
    CS_SOURCE_TIED = 4    /* it went where CS_ADVANCE_TIED asked */
};

typedef struct cs_room_source cs_room_source;

/* Those after `destroy` may be NULL, but for `store_level` if there is a `submit`. */
typedef struct cs_source_ops {
    /* 1 and an arrival, 0, or CS_E_MEMORY. */
    int (*poll)(cs_room_source *source, cs_arrival *arrival);
    int (*advance)(cs_room_source *source, const cs_advance *advance, cs_error *error);
    void (*describe)(cs_room_source *source, camsync_status *status);
    /* 1 and the encoded level of that hash, 0 while it is on its way, or an error. */
    int (*fetch_level)(cs_room_source *source, const char *hash, cs_buffer *mesh, cs_error *error);
    void (*destroy)(cs_room_source *source);
    /* Takes a request, whose answer arrives with the next ticket. NULL if the room is read-only. */
    int (*submit)(cs_room_source *source, const cs_record *request, cs_error *error);
    /* Sends what has been submitted. */
    void (*flush)(cs_room_source *source);
    /* Ends a frame. With `holding`, the daemon must hear from this client soon. */
    int (*serve)(cs_room_source *source, bool holding);
    /* The room clock, if that is not play time. */
    double (*now_us)(const cs_room_source *source);
    /* Completes `index` as far as that room time, if it is not kept whole. */
    void (*survey)(cs_room_source *source, double until_us);
    /* Takes an encoded level, or with NULL asks after the last. 1 once it is stored, 0, or an
     * error. */
    int (*store_level)(cs_room_source *source, cs_buffer *mesh, const char *hash, cs_error *error);
    int (*publish)(cs_room_source *source, const cs_feed_sample *sample, cs_error *error);
    /* The feed to read for that goal, or NULL. Sets `goal->jumped` if the reader must start again.
     */
    cs_feed_file *(*feed)(cs_room_source *source, cs_feed_goal *goal);
} cs_source_ops;

/* Each kind of source starts with this. */
struct cs_room_source {
    const cs_source_ops *ops;
    cs_room received;
    cs_index index;
    uint64_t epoch;
    cs_playhead playhead;
    int64_t delay_us;   /* of play time behind the room clock */
    double speed;       /* room seconds in a real second */
    bool remote;        /* records may come after their time, and a daemon keeps the holds */
    bool ready;         /* the room and its clock are known */
    bool reachable;     /* a request would be sent now */
    bool paused;        /* set by the client while it can take no more records */
    cs_bytes presence;  /* the daemon's list of holds, peers and rooms */
    const char *reason; /* why it is not ready */
};

static inline double cs_source_now_us(const cs_room_source *source) {
    return source->ops->now_us ? source->ops->now_us(source) : source->playhead.us;
}

static inline const cs_index *cs_source_index(cs_room_source *source, double until_us) {
    if (source->ops->survey)
        source->ops->survey(source, until_us);
    return &source->index;
}

/* Frees what every kind of source has. */
static inline void cs_source_clear(cs_room_source *source) {
    cs_room_free(&source->received);
    cs_index_free(&source->index);
}

/* Where a source that has no clock but the frame's is asked to go. */
static inline int cs_advance_goal(const cs_advance *advance, const cs_playhead *playhead,
                                  double *to_us, cs_error *error) {
    double on_us = playhead->us + advance->dt_us, last_us = (double)CS_TIME_MAX;
    *to_us = advance->how != CS_ADVANCE_BY_CLOCK ? advance->to_us
             : on_us < last_us                   ? on_us
                                                 : last_us;
    if (advance->how == CS_ADVANCE_TIED && *to_us < 0)
        *to_us = 0;
    if (*to_us >= 0 && *to_us <= last_us)
        return CS_OK;
    return cs_fail(error, CS_E_INVALID, "there is no play time %g", *to_us / CS_SECOND);
}

#endif
