/* What a game server keeps true in its room: the tie of its clock, and its roster. Both are sent
 * again after a reset, and neither while the daemon is out of reach. */
#ifndef CS_UPKEEP_H
#define CS_UPKEEP_H

#include "client/frame/client.h"

/* `tick` is a checked clock record. */
int cs_upkeep_tie(camsync_client *client, const cs_record *tick);
/* Sends what the room's roster lacks of the game's. */
int cs_upkeep_roster(camsync_client *client);

#endif
