/* Splits a room's log into chunks. */
#ifndef CS_SPLIT_H
#define CS_SPLIT_H

#include "server/nats/chunk.h"

/* Whether the chunk's body is what the log has in that place. */
bool cs_log_holds_chunk(cs_log *log, const cs_chunk *chunk);

/* The chunk after `last`, or a first one if that is NULL: 1, 0 if there is no more, or an error.
 * A first one starts far enough before `unix_us` for the longest delay. It fills in all but `seq`,
 * `run` and `publisher`; the body points into `body`. */
int cs_log_next_chunk(cs_log *log, const cs_chunk *last, int64_t unix_us, cs_chunk *chunk,
                      cs_buffer *body, cs_error *error);

#endif
