/* The table of record kinds, from kinds.def: each one's fields, role and cue. */
#ifndef CS_KINDS_H
#define CS_KINDS_H

#include "proto/choices.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum {
#define CS_KIND(number, NAME, ...) CS_##NAME = (number),
#include "proto/kinds.def"
#undef CS_KIND
} cs_kind;

/* Groups of cs_record's fields. */
typedef enum {
    CS_HAS_PARAMS = 1,    /* mask, values, turns */
    CS_HAS_BLEND = 2,     /* blend_us, ease */
    CS_HAS_ID = 4,        /* id: the revision that a cancel withdraws, or a roster's player */
    CS_HAS_POINTS = 8,    /* points */
    CS_HAS_PLAYERS = 16,  /* players */
    CS_HAS_GAME_TIME = 32 /* game_us, rate, and late_us or length_us */
} cs_part;

/* The columns are described in kinds.def. */
typedef struct cs_kind_info {
    const char *key, *subject;
    unsigned parts;
    cs_role role;
    const char *task, *immediate;
    bool stored;
} cs_kind_info;

/* NULL for a kind that this build does not know. */
const cs_kind_info *cs_kind_by_id(uint64_t kind);

static inline bool cs_kind_has(uint64_t kind, cs_part part) {
    const cs_kind_info *info = cs_kind_by_id(kind);
    return info && info->parts & part;
}

#endif
