/* A span of a room's kept feed, as samples, for a download. It stays readable through a reset, and
 * after the room or the hub has gone. */
#ifndef CS_HUB_FEED_EXPORT_H
#define CS_HUB_FEED_EXPORT_H

#include "proto/feed.h"
#include "server/hub/hub.h"

typedef struct cs_feed_export cs_feed_export;

/* What the daemon received between those room times, and by now less the grant's delay. */
int cs_feed_export_open(cs_hub *hub, const cs_grant *grant, const char *room, int64_t from_us,
                        int64_t to_us, cs_feed_export **feed, cs_error *error);
/* Straight after opening: keeps only that span of game time, in the run of the game's clock that
 * was being published at `room_us`, or in the run before if that one has yet to reach `from_us`. */
int cs_feed_export_by_game_time(cs_feed_export *self, int64_t room_us, int64_t from_us,
                                int64_t to_us, cs_error *error);
/* 1 and the next sample, 0 at the end, or an error. Each player's samples are in order of time,
 * until the game's clock starts again. */
int cs_feed_export_next(cs_feed_export *self, cs_feed_sample *sample, cs_error *error);
/* The run of the game's clock that the last sample belongs to: it goes up with each new map. */
uint64_t cs_feed_export_run(const cs_feed_export *self);
/* Takes NULL. */
void cs_feed_export_close(cs_feed_export *self);

#endif
