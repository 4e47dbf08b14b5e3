/* The server's module. It ties the game's clock, and publishes the level, the roster, the players
 * and the frags. The cvars camsync_server, camsync_room and camsync_token say where. */
#include "map.h"
#include "players.h"
#include "portals.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GAME_START = 0, GAME_STOP = 1, GAME_TICK = 8 };
enum { CALL_CVAR_NUMBER = 6, CALL_CVAR_TEXT = 7, CALL_LOCATE_DATA = 15, CALL_CONFIG_STRING = 19 };
enum { FIRST_PLAYER_STRING = 544, FRAGS_MAX = 2 * CLIENTS_MAX };

typedef struct {
    uint64_t players[2]; /* the killer and the victim, or the victim alone */
    uint32_t count;
} frag;

static camsync_client *client;
static camsync_level *level;
static game_data data;
static last_tick last;
static int32_t last_ms;
static frag frags[FRAGS_MAX];
static int frag_count;

static void check(int32_t result) {
    if (result < 0 && result != CAMSYNC_E_NOT_READY)
        complain(camsync_last_error(client));
}

static const char *read_cvar(const char *name, char text[CAMSYNC_TOKEN_SIZE]) {
    engine(CALL_CVAR_TEXT, name, text, (intptr_t)CAMSYNC_TOKEN_SIZE);
    return text[0] ? text : NULL;
}

static void start(int32_t time_ms) {
    char server[CAMSYNC_TOKEN_SIZE], room[CAMSYNC_TOKEN_SIZE], token[CAMSYNC_TOKEN_SIZE];
    char map[CAMSYNC_TOKEN_SIZE], path[CAMSYNC_TOKEN_SIZE + 16];
    camsync_config config = {.size = sizeof config,
                             .flags = CAMSYNC_OPEN_PUBLISH | CAMSYNC_OPEN_NO_DELAY,
                             .server = read_cvar("camsync_server", server),
                             .room = read_cvar("camsync_room", room),
                             .token = read_cvar("camsync_token", token),
                             .name = "OpenArena",
                             .axes = CAMSYNC_AXES_SOURCE};
    data.slots = (int)engine(CALL_CVAR_NUMBER, "sv_maxclients");
    last_ms = time_ms;
    if (!config.server || data.slots > SLOTS_MAX) {
        complain("set camsync_server, and sv_maxclients to at most 31");
        return;
    }
    check(camsync_open(&config, &client));
    read_cvar("mapname", map);
    snprintf(path, sizeof path, "maps/%s.bsp", map);
    level = client ? read_map(path) : NULL;
    if (level) {
        check(camsync_set_walls(client, camsync_level_cast, level));
        check(camsync_set_level(client, level));
    }
}

/* The game logs "Kill: KILLER VICTIM ...", where the killer may be the world. */
static void note_frag(const char *line) {
    if (strncmp(line, "Kill: ", 6) != 0 || frag_count == FRAGS_MAX)
        return;
    char *rest;
    uint64_t killer = strtoull(line + 6, &rest, 10), victim = strtoull(rest, NULL, 10);
    frags[frag_count++] = killer < CLIENTS_MAX && killer != victim ? (frag){{killer, victim}, 2}
                                                                   : (frag){{victim}, 1};
}

static bool watch_call(intptr_t number, intptr_t *arguments, intptr_t *answer) {
    (void)answer;
    if (number == CALL_PRINT)
        note_frag(as_pointer(arguments[0]));
    if (number == CALL_LOCATE_DATA) {
        data.entities = as_pointer(arguments[0]);
        data.entity_stride = (int)arguments[2];
        data.clients = as_pointer(arguments[3]);
        data.client_stride = (int)arguments[4];
    }
    return false;
}

/* A player's config string starts with "n\NAME\". In the name, "^1" and the like are colours. */
static void read_name(int id, char name[CAMSYNC_NAME_SIZE]) {
    char info[CAMSYNC_NAME_SIZE] = "";
    engine(CALL_CONFIG_STRING, (intptr_t)FIRST_PLAYER_STRING + id, info, (intptr_t)sizeof info);
    int length = 0;
    for (const char *c = info + 2; *c && *c != '\\'; c++)
        if (*c == '^' && c[1] >= '0' && c[1] <= '9')
            c++;
        else if (*c >= ' ' && *c <= '~')
            name[length++] = *c;
    name[length] = '\0';
}

static void publish_roster(const entity_state *const players[CLIENTS_MAX]) {
    char texts[CLIENTS_MAX][CAMSYNC_NAME_SIZE];
    const char *names[CLIENTS_MAX];
    uint64_t ids[CLIENTS_MAX];
    uint32_t count = 0;
    for (int id = 0; id < data.slots; id++) {
        read_name(id, texts[id]);
        if (players[id] && texts[id][0]) {
            ids[count] = (uint64_t)id;
            names[count++] = texts[id];
        }
    }
    check(camsync_set_roster(client, ids, names, count));
}

static void tick(int32_t time_ms) {
    const entity_state *players[CLIENTS_MAX] = {0};
    for (int id = 0; id < data.slots; id++) {
        const server_entity *entity = entity_at(&data, id);
        players[id] = entity->linked && is_player(&entity->state) ? &entity->state : NULL;
    }
    put_players(client, &last, players, time_ms);
    publish_roster(players);
    check(camsync_tie_clock(client, time_ms / 1e3, 1));
    for (int i = 0; i < frag_count; i++)
        check(camsync_mark_players(client, "frag", frags[i].players, frags[i].count));
    frag_count = 0;
    check(camsync_update_step(client, &(camsync_step){.size = sizeof(camsync_step),
                                                      .flags = CAMSYNC_STEP_GAME_TIME,
                                                      .dt = (time_ms - last_ms) / 1e3,
                                                      .game_time = time_ms / 1e3}));
    last_ms = time_ms;

    camsync_pose pose;
    bool on_air = camsync_solve(client, NULL, 16 / 9.0, &pose) == CAMSYNC_OK;
    place_portals(&data, players, on_air ? pose.position : NULL);

    camsync_event event = {.size = sizeof event};
    while (camsync_poll(client, &event) == 1)
        if (event.type == CAMSYNC_EVENT_REFUSED || event.type == CAMSYNC_EVENT_DISCONNECTED)
            complain(event.text);
}

void dllEntry(system_call call) {
    load_game(call, "qagamex86_64.so", watch_call);
}

intptr_t vmMain(int command, int a, int b, int c) {
    intptr_t answer = game(command, a, b, c);
    if (command == GAME_START)
        start(a);
    if (command == GAME_TICK && client)
        tick(a);
    if (command == GAME_STOP) {
        camsync_close(client);
        camsync_level_close(level);
        unload_game();
    }
    return answer;
}
