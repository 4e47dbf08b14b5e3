#include "client/demo/game.h"

#include "client/cli/terminal.h"
#include "client/demo/scenery.h"

enum { TICK_RATE = 60 };

int cs_demo_game_open(cs_demo_game *game, const char *server, const cs_cast *cast) {
    camsync_config config = {.size = sizeof config,
                             .flags = CAMSYNC_OPEN_PUBLISH,
                             .server = server,
                             .name = CS_GAME_NAME};
    game->cast = cast;
    game->started = game->updated = cs_seconds();
    if (camsync_open(&config, &game->client) < 0)
        return cs_complain(CS_FAILED, "%s", camsync_last_error(NULL));
    return cs_scenery_level(&game->level);
}

void cs_demo_game_close(cs_demo_game *game) {
    camsync_close(game->client);
    camsync_level_close(game->level);
}

static bool run_tick(cs_demo_game *game, double previous, double time) {
    static const uint64_t thrower_and_ball[] = {CS_PERFORMERS, CS_BALL};
    for (size_t i = 0; i <= game->cast->people; i++) {
        camsync_player player;
        cs_cast_at(game->cast, i, previous, time, &player);
        player.flags |= CAMSYNC_PLAYER_TIMED;
        player.time = time;
        if (camsync_put_player(game->client, &player) < 0)
            return false;
    }
    return !cs_ball_thrown(previous, time) ||
           camsync_mark_players(game->client, "throw", thrower_and_ball, 2) >= 0;
}

/* A reset of the room takes its level away. */
static bool keep_level_stored(cs_demo_game *game) {
    camsync_status status = {.size = sizeof status};
    camsync_get_status(game->client, &status);
    bool stored = status.epoch == game->epoch;
    game->epoch = status.epoch;
    return stored || camsync_set_level(game->client, game->level) >= 0;
}

int cs_demo_game_update(cs_demo_game *game) {
    double now = cs_seconds(), time = now - game->started;
    int64_t due = (int64_t)(time * TICK_RATE);
    bool sound = keep_level_stored(game) && camsync_tie_clock(game->client, time, 1) >= 0;
    if (due - game->ticks > TICK_RATE) /* the process was stopped for a while */
        game->ticks = due;
    for (; sound && game->ticks <= due; game->ticks++)
        sound =
            run_tick(game, (double)(game->ticks - 1) / TICK_RATE, (double)game->ticks / TICK_RATE);
    sound = sound && camsync_update(game->client, now - game->updated) >= 0;
    game->updated = now;
    return sound ? CS_DONE
                 : cs_complain(CS_FAILED, "the game server: %s", camsync_last_error(game->client));
}
