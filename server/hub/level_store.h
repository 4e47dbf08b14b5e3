/* Levels for a route with no session: these check the grant, and level_files.h does the rest. */
#ifndef CS_HUB_LEVEL_STORE_H
#define CS_HUB_LEVEL_STORE_H

#include "server/hub/hub.h"
#include "server/hub/level_files.h"

/* Once the upload is finished, submit a CS_LEVEL record that names its hash. */
int cs_hub_level_upload(cs_hub *hub, const cs_grant *grant, const char *room, uint64_t size,
                        cs_level_upload **upload, cs_error *error);
/* An empty `hash` is the room's level as of now, less the grant's delay. */
int cs_hub_level_download(cs_hub *hub, const cs_grant *grant, const char *room, const char *hash,
                          cs_level_download **download, cs_error *error);

#endif
