/* The daemon's hub inside a game's process, with a store in a folder or in memory. */
#ifndef CS_HOSTED_ROOMS_H
#define CS_HOSTED_ROOMS_H

#include "camsync_host.h"
#include "client/frame/events.h"
#include "server/hub/hub.h"

typedef struct cs_hosted_rooms cs_hosted_rooms;

/* The hub's warnings go to `events`. */
int cs_hosted_rooms_open(const camsync_host_config *config, cs_events *events,
                         cs_hosted_rooms **rooms, cs_error *error);
/* Drops every session. A client from cs_hosted_rooms_join is left trying to reconnect. */
void cs_hosted_rooms_close(cs_hosted_rooms *rooms);
cs_hub *cs_hosted_rooms_hub(const cs_hosted_rooms *rooms);
/* Has the hub send what is due. */
void cs_hosted_rooms_flush(cs_hosted_rooms *rooms);
/* A client whose messages go straight to the hub. `config` is of this library's own size. */
int cs_hosted_rooms_join(cs_hosted_rooms *rooms, const camsync_config *config,
                         camsync_client **client);

#endif
