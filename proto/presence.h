/* The body of a PRESENCE message: HOLD, PEER and ROOM items.
 *
 * A room may have thousands of consoles, each of which wants the list of peers. So a client that
 * joins with CS_TAKES_PARTS may be sent a body, flagged CS_PEERS_DIFFER, whose PEER items are only
 * those that have come, or with CS_LEFT gone, since its last. Peers are in order of role, highest
 * first, and then of number.
 */
#ifndef CS_PRESENCE_H
#define CS_PRESENCE_H

#include "proto/message.h"

/* Appends the PEER items by which `after` differs from `before`. */
void cs_presence_subtract(cs_bytes before, cs_bytes after, cs_buffer *difference);
/* Makes `body`, which has the last PRESENCE in full, that of `message`. False when out of memory.
 */
bool cs_presence_apply(cs_buffer *body, const cs_message *message);

#endif
