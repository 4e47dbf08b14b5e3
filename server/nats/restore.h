/* Making a log that was fetched from the stream the room's own, in place of any that it has. */
#ifndef CS_NATS_RESTORE_H
#define CS_NATS_RESTORE_H

#include "server/hub/relay.h"

/* The old log is kept aside. With `carry_over`, the old log was begun in ignorance of the stream,
 * and its changes are then made again in the restored room. */
int cs_restore_room(cs_hub *hub, const char *room, cs_bytes fetched, bool carry_over,
                    cs_error *error);

#endif
