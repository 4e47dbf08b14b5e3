/* The JSON form of a change. docs/files.md lists the keys. */
#ifndef CS_JSON_CUE_H
#define CS_JSON_CUE_H

#include "proto/room.h"

/* What a cue says beside its request. */
typedef struct cs_cue_stamps {
    bool timed;        /* it has "t"; without, the request is for now, or for "in" seconds on */
    uint64_t rev;      /* "rev", or 0 */
    int64_t stored_us; /* "stored", or else the request's time; never later than that */
} cs_cue_stamps;

/* Reads one cue. `request->by` is the cue's own claim. `stamps` may be NULL.
 * Players' names are those of `room`. With that NULL, a cue that has one sets `request->skipped`,
 * and is to be read again with its room. */
int cs_cue_read(cs_bytes text, const cs_room *room, cs_record *request, cs_cue_stamps *stamps,
                cs_error *error);

#endif
