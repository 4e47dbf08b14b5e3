/* A room's kept feed, downloaded as a track: one line of JSON for each sample. */
#ifndef CS_HTTP_TRACK_H
#define CS_HTTP_TRACK_H

#include "server/http/downloads.h"

/* Which samples are wanted. A track's clock cannot go back, so it holds one run of the game's
 * clock; a new map starts another. */
typedef struct cs_track_span {
    bool by_game_time;
    int64_t from_us, to_us; /* game times, or else the room times at which the samples came */
    int64_t at_us;          /* by game time: the room time that picks the run */
    uint64_t run; /* by room time: which run in the span, from 1. With 0, a second is an error */
} cs_track_span;

int cs_track_span_read(const char *query, cs_track_span *span, cs_error *error);
/* Gives NULL when out of memory. */
cs_body *cs_track_body(cs_worker *worker, const cs_room_access *access, cs_track_span span);

#endif
