/* One change to a room. The same encoding serves requests, the wire and the log. */
#ifndef CS_RECORD_H
#define CS_RECORD_H

#include "proto/params.h"
#include "proto/rail.h"

#define CS_SECOND INT64_C(1000000)
#define CS_TIME_MAX (INT64_C(4000000000) * CS_SECOND) /* below 2^53, so exact in a double */
#define CS_BLEND_MAX (86400 * CS_SECOND)
#define CS_DELAY_MAX (300 * CS_SECOND)
#define CS_REV_MAX (INT64_C(1) << 53)
enum { CS_TURNS_MAX = 1000, CS_RECORD_MAX = 4608 /* encoded bytes */ };

typedef enum {
    CS_SET = 1,    /* name: camera; mask, values, blend, ease, turns */
    CS_TAKE = 2,   /* name: camera; blend, ease */
    CS_REMOVE = 3, /* name: camera */
    CS_MARK = 4,   /* name */
    CS_CANCEL = 5, /* id: the revision withdrawn */
    CS_POINTS = 6, /* name: rail; points */
    CS_ROSTER = 7, /* id: player; name, or empty to strike the player off */
    /* Requests that the daemon acts on and does not store. */
    CS_RESET = 32,
    CS_RELEASE = 33, /* name: camera */
    CS_BREAK = 34    /* name: camera */
} cs_kind;

enum {
    CS_IF_EXISTS = 1, /* a scheduled set: it does nothing if its camera has gone */
    CS_HOLDING = 2,   /* request only: takes or keeps the hold on the camera */
    CS_RELATIVE = 4   /* request only: time_us counts from the commit */
};

typedef struct cs_record {
    uint32_t kind;     /* a cs_kind, or one from a later version */
    uint64_t rev;      /* 0 in a request */
    int64_t commit_us; /* room time at which it was stored; never decreases with rev */
    int64_t time_us;   /* when it takes effect: >= commit_us. In a request, a past time is now */
    uint32_t flags;
    char name[CS_NAME_SIZE], by[CS_NAME_SIZE];
    int64_t blend_us;
    cs_ease ease;
    int32_t turns;
    uint64_t id;
    uint64_t skipped; /* decoding: id of a parameter whose id or value this build does not know */
    uint64_t mask;    /* CS_BIT of each parameter set; other entries of `values` are unset */
    cs_rail_points points;
    cs_value values[CS_PARAM_END];
} cs_record;

/* Clears all but the large arrays. */
void cs_record_init(cs_record *record, cs_kind kind);
/* The same with a name that is known to be good. Returns `record`. */
cs_record *cs_record_begin(cs_record *record, cs_kind kind, const char *name);
void cs_record_set(cs_record *record, cs_param_id id, const cs_value *value);

/* Where times, blends and points enter: each checks and rounds. `what` names the time. */
int cs_time_from_seconds(double seconds, int64_t max_us, const char *what, int64_t *time_us,
                         cs_error *error);
int cs_record_set_blend(cs_record *record, double seconds, int ease, int64_t turns,
                        cs_error *error);
/* `points` is x, y, z in metres, `count` times. */
int cs_record_set_points(cs_record *record, const double *points, size_t count, bool loop,
                         cs_error *error);

void cs_record_encode(const cs_record *record, cs_buffer *out);
int cs_record_decode(cs_bytes bytes, cs_record *record, cs_error *error);
/* Reads only the stamps, which lead a stored record. */
bool cs_record_peek(cs_bytes bytes, uint64_t *rev, int64_t *commit_us);

#endif
