/* The JSON form of a change. docs/files.md lists the keys. */
#ifndef CS_JSON_CUE_H
#define CS_JSON_CUE_H

#include "proto/json/roster.h"

/* What a cue says beside its request. */
typedef struct cs_cue_stamps {
    bool timed;        /* it has "t"; without, the request is for now, or for "in" seconds on */
    uint64_t rev;      /* "rev", or 0 */
    int64_t stored_us; /* "stored", or else the request's time; never later than that */
} cs_cue_stamps;

/* Reads one cue. `request->by` is the cue's own claim. `context` and `stamps` may be NULL.
 * If the cue names a player and the context has no roster, the rest is still checked, and
 * `request->skipped` is set: a cue sheet reads such a line again when its time has come. */
int cs_cue_read(cs_bytes text, cs_cue_context *context, cs_record *request, cs_cue_stamps *stamps,
                cs_error *error);

#endif
