/* Between a player as a game puts it, in camsync's own axes, and a sample of the feed. */
#ifndef CS_FEED_SAMPLES_H
#define CS_FEED_SAMPLES_H

#include "camsync.h"
#include "proto/feed.h"

/* The time of a sample that has none. */
#define CS_UNTIMED INT64_MIN

/* A time that is out of range stays so, for the publisher to refuse. */
int64_t cs_game_us(double seconds);
cs_feed_sample cs_player_to_feed(const camsync_player_ex *player);
camsync_player_ex cs_player_of_feed(const cs_feed_sample *sample);
/* Makes a timed player what a reader of the feed would get. Steering can turn a millimetre into a
 * different way round a wall, so only then is a game's shot the console's. */
void cs_player_round_as_feed(camsync_player_ex *player);

#endif
