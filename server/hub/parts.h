/* What a hub is made of. Only the files that implement its interfaces see all of it: hub.c,
 * relay.c, archive.c, feed_export.c and level_store.c. Below them the modules point one way:
 *
 *     session -> commit, presence -> rooms -> delivery, feed_store, holds, peers -> journal
 *
 * with requests, handshake, feed_delivery and level_transfer beside them, on a connection, and all
 * of them on the context.
 */
#ifndef CS_HUB_PARTS_H
#define CS_HUB_PARTS_H

#include "server/hub/session.h"

struct cs_hub {
    cs_context context;
    cs_rooms rooms;
    cs_sessions sessions;
    int64_t sweep_us;
};

#endif
