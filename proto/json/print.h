/* Records, rooms and the parameter table as JSON. Each function appends one line, with its
 * newline and no NUL, and sets `out->failed` when out of memory. Positions are printed in
 * `axes`; see proto/axes.h. */
#ifndef CS_JSON_PRINT_H
#define CS_JSON_PRINT_H

#include "proto/feed.h"
#include "proto/room.h"

/* A stored record as a cue; nothing for a kind that this build does not know. `restated` marks
 * one that stands for part of a snapshot. */
void cs_json_print_cue(const cs_record *record, bool restated, int32_t axes, cs_buffer *out);

/* What `camsync get` prints. The room has been advanced to `time_us`. */
void cs_json_print_room(const cs_room *room, const char *name, int64_t time_us, int32_t axes,
                        cs_buffer *out);

/* A sample of the feed, as a line of a track. */
void cs_json_print_sample(const cs_feed_sample *sample, int32_t axes, cs_buffer *out);

/* A list with an object for each parameter. */
void cs_json_print_params(cs_buffer *out);

/* Text in quotes, with no newline. */
void cs_json_print_string(const char *text, cs_buffer *out);

#endif
