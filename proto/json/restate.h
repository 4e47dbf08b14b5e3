/* A room's state as the changes that would bring an empty room to it. */
#ifndef CS_JSON_RESTATE_H
#define CS_JSON_RESTATE_H

#include "proto/log.h"

/* Appends stored records to `out`, each as a blob, in order of time. Applied at their times, they
 * give the room's shots from `now_us` on: whatever still moves then is set going when it began.
 * They carry the room's revision, and leave out its queue. */
void cs_restate(const cs_room *room, int64_t now_us, cs_buffer *out);

/* The same as cue lines, followed by the queue. */
void cs_json_print_snapshot(const cs_room *room, int64_t now_us, int32_t axes, cs_buffer *out);

/* One frame of a log as cue lines: a record's cue, or a snapshot restated. */
int cs_json_print_frame(const cs_frame *frame, int32_t axes, cs_buffer *out, cs_error *error);

/* Makes whatever moves at `now_us` begin then, from where it has got to, for a room that cannot be
 * changed in the past. Ends and goals stay; the rest of an eased blend takes the nearest ease. */
void cs_restate_rebase(cs_room *room, int64_t now_us);

#endif
