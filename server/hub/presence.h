/* Tells one client who holds which camera and, if it asks, who is in the room and which rooms there
 * are. Each message replaces the last, so a client that is slow to read is only sent the newest.
 * All of it is about the present, so a viewer under a minimum delay is sent none. */
#ifndef CS_HUB_PRESENCE_H
#define CS_HUB_PRESENCE_H

#include "server/hub/rooms.h"

typedef struct cs_presence {
    cs_connection *connection;
    const cs_grant *grant;
    uint64_t writer;
    uint64_t wants;                        /* the flags of its JOIN */
    uint32_t holds_version, peers_version; /* of what it was last sent */
    bool has_peers;                        /* it has exactly the list of that version */
    bool owed;                             /* a message could not be made */
} cs_presence;

/* On entering a room. `peers` is an up-to-date list, needed only by a client that wants one. If
 * `always` is false, a client that would learn nothing is sent nothing. */
void cs_presence_start(cs_presence *self, const cs_rooms *rooms, const cs_hosted_room *room,
                       const cs_buffer *peers, bool always);
/* Sends what has changed, and returns when to be called again. */
int64_t cs_presence_serve(cs_presence *self, const cs_rooms *rooms, const cs_hosted_room *room);

#endif
