/* The room's feed and level, for a client that has no game: they are its players and its walls. */
#ifndef CS_FRAME_FEED_H
#define CS_FRAME_FEED_H

#include "client/frame/client.h"

/* Puts the players of the instant shown. Call it when the game clock has been updated. */
void cs_feed_put_players(camsync_client *client);
/* Makes `room_level` the level that the room names, once that has come. */
void cs_feed_load_level(camsync_client *client);

#endif
