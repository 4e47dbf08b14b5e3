/* Playing the source's records: each goes into the replica, and is applied when play time reaches
 * it. The prediction, the corrections and the game's events are told of each step. */
#ifndef CS_PLAYBACK_H
#define CS_PLAYBACK_H

#include "client/frame/client.h"

/* Takes all that the source has. `refusal` may be NULL; otherwise it receives the cause if an
 * answer refuses a request. */
int cs_playback_receive(camsync_client *client, cs_error *refusal);
/* Applies the records that play time has reached. */
int cs_playback_apply(camsync_client *client);

#endif
