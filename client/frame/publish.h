/* Publishing the feed: what a game server puts between two updates goes out with the second.
 *
 * A sample with no time of its own is stamped then, with the game's time in that update. Players
 * are in camsync's own axes. These do nothing for a client that does not publish.
 */
#ifndef CS_PUBLISH_H
#define CS_PUBLISH_H

#include "client/frame/client.h"

void cs_publish_player(camsync_client *client, const camsync_player_ex *player);
void cs_publish_removal(camsync_client *client, uint64_t id);
/* `game_time` is the update's, or NULL. */
int cs_publish_frame(camsync_client *client, const double *game_time);

#endif
