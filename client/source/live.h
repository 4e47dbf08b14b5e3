/* A room on a daemon.
 *
 * Play time follows the link's estimate of the room clock, less the delay. It takes up a small
 * error by running a little fast or slow, jumps forward over a large one, and waits out a large one
 * the other way: within a match it never goes back. A client that follows the game's clock is put
 * where the tie says instead, unless that is far from the present or inside an enforced delay.
 */
#ifndef CS_LIVE_H
#define CS_LIVE_H

#include "client/net/link.h"
#include "client/source/source.h"

/* The source owns the pipe, also if it cannot be made. Destroy `*source` unless it is NULL. */
int cs_live_open(const camsync_config *config, const cs_pipe *pipe, cs_room_source **source,
                 cs_error *error);
/* NULL for another kind of source. */
cs_link *cs_live_link(cs_room_source *source);
/* When a live source next has work, on its pipe's clock. */
int64_t cs_live_due_us(const cs_room_source *source);

#endif
