/* Turns the game's entities into camsync's samples. The server and the spectators both use only
 * what a snapshot carries, so that the feed and every spectator have the same samples. */
#ifndef OPENARENA_PLAYERS_H
#define OPENARENA_PLAYERS_H

#include "engine.h"

#include <camsync.h>

/* Each client's entity flags at the tick before, from which a warp or a departure shows. */
typedef struct {
    bool present[CLIENTS_MAX];
    int32_t flags[CLIENTS_MAX];
} last_tick;

bool is_player(const entity_state *entity);
/* Puts one tick. `entities` is by client number, which is the player's id; NULL is nobody. */
void put_players(camsync_client *client, last_tick *last,
                 const entity_state *const entities[CLIENTS_MAX], int32_t time_ms);

#endif
