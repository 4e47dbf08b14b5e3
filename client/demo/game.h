/* The game server's part, behind the console: it ties the clock, stores the level, publishes the
 * cast as the feed, and marks each throw of the ball. It uses only the public API, as a game does.
 */
#ifndef CS_DEMO_GAME_H
#define CS_DEMO_GAME_H

#include "client/demo/cast.h"
#include "client/include/camsync_level.h"

#define CS_GAME_NAME "demo game"

typedef struct cs_demo_game {
    const cs_cast *cast;
    camsync_client *client;
    camsync_level *level;
    uint64_t epoch;          /* of the room that has the level */
    double started, updated; /* on the clock of cs_seconds */
    int64_t ticks;           /* published so far */
} cs_demo_game;

/* `game` starts zeroed. Close it whether or not this succeeds. */
int cs_demo_game_open(cs_demo_game *game, const char *server, const cs_cast *cast);
void cs_demo_game_close(cs_demo_game *game);

/* Runs the ticks that are due. */
int cs_demo_game_update(cs_demo_game *game);

#endif
