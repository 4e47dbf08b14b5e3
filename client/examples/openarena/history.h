/* Keeps the last minute of snapshots, and plays them to the game from any instant.
 *
 * The game draws whatever snapshots it is given, but fails if their time ever goes back. So it is
 * given a clock of its own, which only runs forward: at each jump into or out of an instant replay,
 * an offset is added to the times in the snapshots that follow. */
#ifndef OPENARENA_HISTORY_H
#define OPENARENA_HISTORY_H

#include "engine.h"

enum { CALL_LATEST_SNAPSHOT = 51, CALL_GET_SNAPSHOT = 52 };

typedef struct {
    int32_t flags, ping, time_ms;
    uint8_t hidden_areas[32];
    player_state body;
    int32_t entity_count;
    entity_state entities[SNAPSHOT_ENTITIES_MAX];
    int32_t command_count, last_command;
} snapshot;

/* Takes the next snapshot that the engine has received, or gives NULL. */
const snapshot *history_receive(void);
/* The nearest time to `time_ms` that the kept snapshots cover. False while there is none. */
bool history_clamp(int32_t *time_ms);
/* Moves to a game time, and returns it on the game's own clock. */
int32_t history_show(int32_t time_ms);

/* These answer the game's two calls for snapshots. The player `hidden`, or -1, is not drawn. */
void history_latest(int32_t *number, int32_t *time_ms);
bool history_get(int32_t number, int hidden, snapshot *out);

#endif
