/* What a game server keeps true in its room: the tie of its clock, its roster and its level. Each
 * is sent again after a reset, and none while the daemon is out of reach. */
#ifndef CS_UPKEEP_H
#define CS_UPKEEP_H

#include "client/frame/client.h"

/* `tick` is a checked clock record. */
int cs_upkeep_tie(camsync_client *client, const cs_record *tick);
/* Sends what the room's roster lacks of the game's. */
int cs_upkeep_roster(camsync_client *client);
/* Takes an encoded level, which is empty for none. It is stored first, and then named in the room.
 */
int cs_upkeep_set_level(camsync_client *client, cs_buffer *mesh);
int cs_upkeep_level(camsync_client *client);

#endif
