#include "history.h"

#include <stddef.h>
#include <string.h>

enum { KEPT = 1280 };               /* 64 s at the server's 20 ticks a second */
enum { ENGINE_KEEPS = 32 };         /* snapshots */
enum { SNAPSHOT_INACTIVE = 2 };     /* sent while connecting */
enum { JUMP_MS = 1000 };            /* a longer step forward is not played through */
enum { EFFECTS_MS = 3000 };         /* added at a jump, so that smoke and debris are gone */
enum { COMMANDS_WAITING_MAX = 16 }; /* the engine disconnects when the game is 64 behind */

static snapshot kept[KEPT];
static int32_t received;      /* how many were ever kept; they are indexed by that count */
static int32_t engine_number; /* the engine's number of the last one taken */

/* What the game is being given. */
static struct {
    int32_t index, number; /* of the latest snapshot on offer: here, and as the game knows it */
    int32_t latest_ms;     /* its time, on the game's own clock */
    int32_t shown_ms, offset_ms;
    int32_t last_command; /* of the last snapshot that the game took */
} played;

static snapshot *at(int32_t index) {
    return &kept[index % KEPT];
}

static int32_t oldest(void) {
    return received > KEPT ? received - KEPT : 0;
}

const snapshot *history_receive(void) {
    static snapshot next;
    int32_t latest = 0, time_ms;
    engine(CALL_LATEST_SNAPSHOT, &latest, &time_ms);
    if (engine_number < latest - ENGINE_KEEPS)
        engine_number = latest - ENGINE_KEEPS;
    while (engine_number < latest) {
        if (!(int32_t)engine(CALL_GET_SNAPSHOT, (intptr_t)++engine_number, &next) ||
            next.flags & SNAPSHOT_INACTIVE ||
            (received && next.time_ms <= at(received - 1)->time_ms))
            continue;
        snapshot *copy = at(received++);
        memcpy(copy, &next,
               offsetof(snapshot, entities) + next.entity_count * sizeof(entity_state));
        copy->last_command = next.last_command;
        return copy;
    }
    return NULL;
}

bool history_clamp(int32_t *time_ms) {
    if (!received)
        return false;
    int32_t first = at(oldest())->time_ms, last = at(received - 1)->time_ms;
    *time_ms = *time_ms < first ? first : *time_ms > last ? last : *time_ms;
    return true;
}

/* Starts again from the last snapshot at or before `time_ms`. */
static void jump(int32_t time_ms, int32_t gap_ms) {
    int32_t index = received - 1;
    while (index > oldest() && at(index)->time_ms > time_ms)
        index--;
    if (played.number)
        played.offset_ms = played.latest_ms + gap_ms - at(index)->time_ms;
    played.index = index;
    played.number++;
}

int32_t history_show(int32_t time_ms) {
    history_clamp(&time_ms);
    if (!played.number || time_ms < played.shown_ms || time_ms > played.shown_ms + JUMP_MS ||
        played.index < oldest())
        jump(time_ms, EFFECTS_MS);
    /* The game runs the server's commands only between snapshots, which a freeze never reaches. */
    else if (at(received - 1)->last_command - played.last_command > COMMANDS_WAITING_MAX)
        jump(time_ms, 1);
    for (; played.index < received - 1 && at(played.index)->time_ms <= time_ms; played.index++)
        played.number++;
    played.shown_ms = time_ms;
    played.latest_ms = at(played.index)->time_ms + played.offset_ms;
    return time_ms + played.offset_ms;
}

void history_latest(int32_t *number, int32_t *time_ms) {
    *number = played.number;
    *time_ms = played.latest_ms;
}

bool history_get(int32_t number, int hidden, snapshot *out) {
    int32_t index = played.index - (played.number - number);
    if (index < oldest() || index > played.index)
        return false;
    *out = *at(index);
    out->time_ms += played.offset_ms;
    out->last_command = played.last_command = at(received - 1)->last_command;
    for (entity_state *entity = out->entities; entity < out->entities + out->entity_count;
         entity++) {
        entity->position.start_ms += played.offset_ms;
        entity->angles.start_ms += played.offset_ms;
        entity->time_ms += entity->time_ms ? played.offset_ms : 0;
        if (entity->number == hidden)
            entity->type = ENTITY_INVISIBLE;
    }
    return true;
}
