/* The list of a room's clients that a console shows: directors first, and then in order of joining.
 *
 * It is encoded once for all who want it, as PEER items, together with its difference from the list
 * before. A client that has that earlier list is sent only the difference (see proto/presence.h).
 */
#ifndef CS_HUB_PEERS_H
#define CS_HUB_PEERS_H

#include "proto/message.h"

/* Zeroed, it is an empty list at version 0. */
typedef struct cs_peers {
    uint32_t version;
    uint32_t count;   /* of all the room's clients, listed or not */
    bool out_of_date; /* somebody has come or gone since */
    cs_buffer list, difference;
} cs_peers;

void cs_peers_free(cs_peers *peers);
/* Makes `list`, whose bytes it takes over, the next version. False when out of memory. */
bool cs_peers_replace(cs_peers *peers, cs_buffer *list, uint32_t count);

#endif
