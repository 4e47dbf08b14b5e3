/* The match: the game's clock, instant replay, marks, and the players that the room names. */
#include "client/api/arguments.h"
#include "client/frame/changes.h"
#include "client/frame/shots.h"
#include "client/frame/upkeep.h"

#include <math.h>
#include <string.h>

enum { NEEDED_MAX = 4096 };

int32_t camsync_tie_clock(camsync_client *client, double game_time, double rate) {
    cs_record tick;
    cs_record_init(&tick, CS_CLOCK);
    if (!client || cs_record_set_clock(&tick, game_time, rate, &client->error))
        return CS_E_INVALID;
    return cs_upkeep_tie(client, &tick);
}

/* Instant replay --------------------------------------------------------------------------------*/

int32_t camsync_rewind(camsync_client *client, double from, double seconds, double speed) {
    cs_record request;
    cs_record_init(&request, CS_REWIND);
    if (!client || cs_record_set_rewind(&request, from, seconds, speed, &client->error))
        return CS_E_INVALID;
    return cs_changes_send(client, &request);
}

int32_t camsync_rewind_before(camsync_client *client, const char *mark, double before,
                              double seconds, double speed) {
    cs_record request;
    cs_record_init(&request, CS_REWIND);
    if (!client || (mark && cs_name_set(request.name, mark, "mark", &client->error)) ||
        cs_record_set_rewind(&request, -before, seconds, speed, &client->error))
        return CS_E_INVALID;
    request.flags = CS_OFFSET;
    return cs_changes_send(client, &request);
}

int32_t camsync_go_live(camsync_client *client) {
    cs_record request;
    cs_record_init(&request, CS_LIVE);
    return client ? cs_changes_send(client, &request) : CS_E_INVALID;
}

int32_t camsync_shown_time(camsync_client *client, double game_time, double *shown) {
    if (!client || !shown)
        return cs_argument_null(client);
    if (!isfinite(game_time))
        return cs_fail(&client->error, CS_E_INVALID, "game_time is not finite");
    cs_game_clock *clock = &client->game_clock;
    clock->shows_rewinds = true;
    /* Play time is where an update with this game time would put it. */
    double play_us = cs_client_time_us(client), goal_us;
    double dt_us = clock->has_time ? fmax(0, fmin(game_time - clock->live, 0.25)) * CS_SECOND : 0;
    if (!clock->exact || !cs_game_clock_goal(clock, client->source, game_time, dt_us, &goal_us))
        goal_us = play_us + dt_us;
    int64_t room_us = llround(fmax(goal_us, play_us)), rewound_us;
    cs_rewind rewind = cs_rewind_at(&client->replica.room, room_us);
    bool on = cs_client_playing(client) && cs_rewind_shown(&rewind, room_us, &rewound_us);
    *shown = on ? (double)rewound_us / CS_SECOND : game_time;
    return on;
}

/* Marks -----------------------------------------------------------------------------------------*/

int32_t camsync_mark_players(camsync_client *client, const char *name, const uint64_t *ids,
                             uint32_t count) {
    cs_record request;
    cs_record_init(&request, CS_MARK);
    if (!client || (count && !ids))
        return cs_argument_null(client);
    if (cs_name_set(request.name, name, "mark", &client->error) ||
        cs_record_set_players(&request, ids, count, &client->error))
        return CS_E_INVALID;
    return cs_changes_send(client, cs_changes_of_game(client, &request));
}

int32_t camsync_mark(camsync_client *client, const char *name) {
    return camsync_mark_players(client, name, NULL, 0);
}

int32_t camsync_mark_at(camsync_client *client, uint32_t index, camsync_mark_info *info) {
    if (!client || CS_SIZED_CHECK(camsync_mark_info, info, &client->error))
        return CS_E_INVALID;
    const cs_index *all = cs_source_index(client->source, INFINITY);
    const cs_index_mark *mark = cs_index_mark_at(all, index);
    if (!mark)
        return cs_argument_past_end(client, "mark", index);
    double game_us;
    cs_index_game_time(all, (double)mark->stamp.time_us, &game_us, NULL);
    camsync_mark_info own = {.player_count = (uint32_t)mark->players.count,
                             .rev = mark->stamp.rev,
                             .time = (double)mark->stamp.time_us / CS_SECOND,
                             .game_time = game_us / CS_SECOND};
    cs_name_copy(own.name, mark->name);
    memcpy(own.players, mark->players.id, own.player_count * sizeof *own.players);
    return CS_SIZED_WRITE(info, &own);
}

int32_t camsync_seek_mark(camsync_client *client, const char *name) {
    if (!client || !name)
        return cs_argument_null(client);
    const cs_index *all = cs_source_index(client->source, INFINITY);
    const cs_index_mark *mark, *found = NULL;
    for (size_t i = 0; (mark = cs_index_mark_at(all, i)); i++) {
        if (strcmp(mark->name, name) != 0)
            continue;
        bool ahead = mark->stamp.time_us > cs_play_us(client);
        if (!found || ahead)
            found = mark;
        if (ahead)
            break;
    }
    if (!found)
        return cs_fail(&client->error, CS_E_NOT_FOUND, "there is no mark \"%.64s\"", name);
    return camsync_seek(client, (double)found->stamp.time_us / CS_SECOND);
}

/* Players ---------------------------------------------------------------------------------------*/

int32_t camsync_set_roster(camsync_client *client, const uint64_t *ids, const char *const *names,
                           uint32_t count) {
    if (!client || (count && (!ids || !names)))
        return cs_argument_null(client);
    int result = cs_check_writable(client);
    if (result || (result = cs_roster_goal_set(&client->roster, ids, names, count, &client->error)))
        return result;
    return cs_upkeep_roster(client);
}

typedef struct id_set {
    uint32_t count;
    uint64_t ids[NEEDED_MAX];
} id_set;

static void add_ids(id_set *set, const cs_value *value) {
    for (uint32_t i = 0; i < value->count && set->count < NEEDED_MAX; i++) {
        uint32_t at = 0;
        while (at < set->count && set->ids[at] != value->ids[i])
            at++;
        set->ids[at] = value->ids[i];
        set->count += at == set->count;
    }
}

static void add_camera(id_set *set, const cs_camera *camera) {
    for (uint32_t layer = camera ? camera->layer_count : 0; layer-- > 0;) {
        const cs_layer *each = &camera->layers[layer];
        for (int id = 1; id < CS_PARAM_END; id++) {
            cs_value value;
            if (!cs_param_holds_ids(cs_param_by_id(id)))
                continue;
            cs_rig_get(&each->rig, cs_param_by_id(id), &value);
            add_ids(set, &value);
        }
    }
}

static void add_waiting(id_set *set, const cs_waiting *waiting) {
    cs_record record;
    if (waiting->kind != CS_SET ||
        cs_record_decode((cs_bytes){waiting->data, waiting->size}, &record, NULL))
        return;
    for (int id = 1; id < CS_PARAM_END; id++)
        if (record.mask & CS_BIT(id) && cs_param_holds_ids(cs_param_by_id(id)))
            add_ids(set, &record.values[id]);
}

int32_t camsync_needed_players(camsync_client *client, uint64_t *ids, uint32_t capacity) {
    const int64_t soon_us = 5 * CS_SECOND;
    if (!client || (capacity && !ids))
        return cs_argument_null(client);
    const cs_room *room = &client->replica.room;
    cs_camera_state *on_air[CS_LAYERS_MAX];
    double weights[CS_LAYERS_MAX];
    id_set set;
    set.count = 0;
    for (uint32_t i = cs_program_layers(client, on_air, weights); i-- > 0;)
        add_camera(&set, cs_camera_seen(on_air[i]));
    for (uint32_t i = 0; i < client->cameras.count; i++)
        add_camera(&set, cs_camera_seen(client->cameras.at[i]));
    for (size_t i = room->queue_first;
         i < room->queue_end && room->queue[i].time_us <= cs_play_us(client) + soon_us; i++)
        add_waiting(&set, &room->queue[i]);
    for (uint32_t i = 0; i < set.count && i < capacity; i++)
        ids[i] = set.ids[i];
    return (int32_t)set.count;
}
