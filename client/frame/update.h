/* A frame: records arrive, play time moves on, the replica catches up with it, the cameras follow
 * the players, and what is due is sent. */
#ifndef CS_UPDATE_H
#define CS_UPDATE_H

#include "client/frame/client.h"

/* `step` has been checked. */
int cs_client_update(camsync_client *client, const camsync_step *step);
/* For a replay. Following starts afresh. */
int cs_client_seek(camsync_client *client, double time_us);

#endif
