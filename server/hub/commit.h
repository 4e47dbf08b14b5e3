/* The one path of every change, from whatever route: its role, the holds, the room's own rules
 * (cs_room_admit), and then the log. */
#ifndef CS_HUB_COMMIT_H
#define CS_HUB_COMMIT_H

#include "server/hub/rooms.h"

/* Who asks for a change. `seq` and the holder's `writer` are 0 on a route with no session. */
typedef struct cs_author {
    const cs_grant *grant;
    const cs_holder *holder;
    uint64_t seq;
} cs_author;

int cs_commit(cs_rooms *rooms, cs_hosted_room *room, const cs_author *author, cs_record *request,
              cs_receipt *receipt, cs_error *error);

#endif
