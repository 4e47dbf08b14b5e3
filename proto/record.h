/* One change to a room. The same encoding serves requests, the wire and the log. */
#ifndef CS_RECORD_H
#define CS_RECORD_H

#include "proto/kinds.h"
#include "proto/params.h"
#include "proto/rail.h"

#define CS_SECOND INT64_C(1000000)
#define CS_TIME_MAX (INT64_C(4000000000) * CS_SECOND) /* below 2^53, so exact in a double */
#define CS_BLEND_MAX (86400 * CS_SECOND)
#define CS_DELAY_MAX (300 * CS_SECOND)
#define CS_REV_MAX (INT64_C(1) << 53)
#define CS_RATE_ONE INT64_C(1000000000) /* a game clock or a rewind that runs in real time */
#define CS_RATE_MAX (1000 * CS_RATE_ONE)
enum { CS_TURNS_MAX = 1000, CS_LEVEL_HASH_DIGITS = 32, CS_RECORD_MAX = 4608 /* encoded bytes */ };

enum {
    CS_IF_EXISTS = 1, /* a scheduled set: it does nothing if its camera has gone */
    CS_HOLDING = 2,   /* request only: takes or keeps the hold on the camera */
    CS_RELATIVE = 4,  /* request only: time_us counts from the commit */
    CS_OFFSET = 8 /* request only: a rewind's game_us counts from the mark `name`, or from now */
};

/* kinds.def says which fields each kind uses. Two kinds may leave `name` empty: a roster record, to
 * take the player off, and a level record, where it is the level's hash, for no level. */
typedef struct cs_record {
    uint32_t kind;       /* a cs_kind, or one from a later version */
    uint64_t rev;        /* 0 in a request */
    int64_t commit_us;   /* room time at which it was stored; never decreases with rev */
    int64_t time_us;     /* when it takes effect: >= commit_us. In a request, a past time is now */
    int64_t deadline_us; /* request only: the room time after which it is refused, or 0 */
    uint32_t flags;
    char name[CS_NAME_SIZE], by[CS_NAME_SIZE];
    int64_t blend_us;
    cs_ease ease;
    int32_t turns;
    uint64_t id;
    int64_t game_us;   /* the game's time, or where a rewind starts */
    int64_t rate;      /* of the game's clock, or a rewind's speed; see CS_RATE_ONE */
    int64_t late_us;   /* clock: the game's time was read this long before time_us */
    int64_t length_us; /* rewind: game time to show, or room time for a freeze; 0 is no limit */
    cs_ids players;    /* whom a mark is about, the doer first */
    uint64_t skipped;  /* decoding: id of a parameter whose id or value this build does not know */
    uint64_t mask;     /* CS_BIT of each parameter set; other entries of `values` are unset */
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
int cs_record_set_players(cs_record *record, const uint64_t *ids, size_t count, cs_error *error);
int cs_record_set_clock(cs_record *record, double game_time, double rate, cs_error *error);
int cs_record_set_rewind(cs_record *record, double from, double seconds, double speed,
                         cs_error *error);
/* `hash` is hexadecimal, or empty for no level. */
int cs_record_set_level(cs_record *record, const char *hash, cs_error *error);

/* False for a request that the daemon only acts on: a reset, or one that is only about a hold. */
bool cs_record_is_stored(const cs_record *request);

void cs_record_encode(const cs_record *record, cs_buffer *out);
int cs_record_decode(cs_bytes bytes, cs_record *record, cs_error *error);
/* Reads only the stamps, which lead a stored record. */
bool cs_record_peek(cs_bytes bytes, uint64_t *rev, int64_t *commit_us);

#endif
