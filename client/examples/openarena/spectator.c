/* The spectator's module. It puts the players of each snapshot, and has the game draw the instant
 * and the view that camsync gives.
 *
 * The cvars camsync_server, camsync_room and camsync_token name a live room; or camsync_log names a
 * log, to go with one of the game's demos. With neither, the game runs as usual. camsync_trace
 * names a file for the pose of each frame. With camsync_step, frames show only multiples of that
 * many ms, so that the traces of two spectators have instants in common. */
#include "history.h"
#include "map.h"
#include "players.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GAME_START = 0, GAME_STOP = 1, GAME_DRAW = 3 };
enum { CALL_MILLISECONDS = 2, CALL_CVAR_TEXT = 6, CALL_LOAD_MAP = 18, CALL_PLACE_LISTENER = 33 };
enum { CALL_FIND_SHADER = 39, CALL_DRAW_SCENE = 44, CALL_DRAW_PICTURE = 46 };
enum { SCENE_WITHOUT_WORLD = 1, CVAR_SIZE = 1024, HISTORY_SECONDS = 60 };
/* Frames are drawn two ticks late, so that each player has a sample on either side of them. */
enum { DRAW_DELAY_MS = 100 };

typedef struct {
    int32_t x, y, width, height;
    float fov_x, fov_y, origin[3], axes[3][3]; /* forward, left and up */
    int32_t time_ms, flags;
    uint8_t hidden_areas[32];
} scene;

static camsync_client *client;
static camsync_level *level;
static FILE *trace;
static last_tick last;
static int32_t live_ms, last_frame_ms, step_ms, font;
static camsync_pose_ex shot = {.size = sizeof shot};
static scene view;

static void check(int32_t result) {
    if (result < 0 && result != CAMSYNC_E_NOT_READY)
        complain(camsync_last_error(client));
}

static const char *read_cvar(const char *name, char text[CVAR_SIZE]) {
    engine(CALL_CVAR_TEXT, name, text, (intptr_t)CVAR_SIZE);
    return text[0] ? text : NULL;
}

static void start(void) {
    char server[CVAR_SIZE], room[CVAR_SIZE], token[CVAR_SIZE], log[CVAR_SIZE], text[CVAR_SIZE];
    camsync_config config = {.size = sizeof config,
                             .flags = CAMSYNC_OPEN_GAME_CLOCK | CAMSYNC_OPEN_FEED_PRECISION,
                             .log = read_cvar("camsync_log", log),
                             .history = HISTORY_SECONDS,
                             .axes = CAMSYNC_AXES_SOURCE};
    if (!config.log) {
        config.server = read_cvar("camsync_server", server);
        config.room = read_cvar("camsync_room", room);
        config.token = read_cvar("camsync_token", token);
    }
    if (config.log || config.server)
        check(camsync_open(&config, &client));
    if (client && level)
        check(camsync_set_walls(client, camsync_level_cast, level));
    if (read_cvar("camsync_trace", text) && !(trace = fopen(text, "a")))
        complain("cannot write to camsync_trace");
    step_ms = read_cvar("camsync_step", text) ? (int32_t)strtol(text, NULL, 10) : 0;
    font = (int32_t)engine(CALL_FIND_SHADER, "gfx/2d/bigchars");
    last_frame_ms = (int32_t)engine(CALL_MILLISECONDS);
}

static void put_new_snapshots(void) {
    for (const snapshot *next; (next = history_receive());) {
        const entity_state *players[CLIENTS_MAX] = {0};
        for (int i = 0; i < next->entity_count; i++)
            if (is_player(&next->entities[i]))
                players[next->entities[i].number] = &next->entities[i];
        put_players(client, &last, players, next->time_ms);
    }
}

/* Returns the time at which the game should draw. */
static int32_t advance(int32_t server_ms) {
    put_new_snapshots();
    int32_t wanted_ms = server_ms - DRAW_DELAY_MS, now_ms = (int32_t)engine(CALL_MILLISECONDS);
    if (!history_clamp(&wanted_ms))
        return server_ms;
    live_ms = wanted_ms - (step_ms > 0 ? wanted_ms % step_ms : 0);
    check(camsync_update_step(client, &(camsync_step){.size = sizeof(camsync_step),
                                                      .flags = CAMSYNC_STEP_GAME_TIME,
                                                      .dt = (now_ms - last_frame_ms) / 1e3,
                                                      .game_time = live_ms / 1e3}));
    last_frame_ms = now_ms;
    camsync_event event = {.size = sizeof event};
    while (camsync_poll(client, &event) == 1)
        if (event.type == CAMSYNC_EVENT_DISCONNECTED || event.type == CAMSYNC_EVENT_WARNING)
            complain(event.text);
    double shown = live_ms / 1e3;
    check(camsync_shown_time(client, shown, &shown));
    return history_show((int32_t)lround(shown * 1e3));
}

static void point_camera(scene *drawn) {
    check(camsync_solve_ex(client, NULL, (double)drawn->width / drawn->height, &shot));
    const camsync_pose *pose = &shot.pose;
    if (!(pose->flags & CAMSYNC_POSE_READY))
        return;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        drawn->origin[i] = (float)pose->position[i];
        drawn->axes[0][i] = (float)pose->forward[i];
        drawn->axes[1][i] =
            (float)(pose->up[j] * pose->forward[k] - pose->up[k] * pose->forward[j]);
        drawn->axes[2][i] = (float)pose->up[i];
    }
    drawn->fov_y = (float)pose->fov;
    drawn->fov_x = (float)camsync_horizontal_fov(pose->fov, pose->aspect);
    drawn->flags = 0;
    memset(drawn->hidden_areas, 0, sizeof drawn->hidden_areas);
    view = *drawn;
}

static bool filter_call(intptr_t number, intptr_t *arguments, intptr_t *answer) {
    if (number == CALL_LOAD_MAP && !level)
        level = read_map(as_pointer(arguments[0]));
    if (!client)
        return false;
    if (number == CALL_DRAW_SCENE) {
        scene *drawn = as_pointer(arguments[0]);
        if (!(drawn->flags & SCENE_WITHOUT_WORLD))
            point_camera(drawn);
    }
    if (number == CALL_PLACE_LISTENER && view.width) {
        arguments[1] = (intptr_t)view.origin;
        arguments[2] = (intptr_t)view.axes;
    }
    if (number == CALL_LATEST_SNAPSHOT)
        history_latest(as_pointer(arguments[0]), as_pointer(arguments[1]));
    if (number == CALL_GET_SNAPSHOT) {
        int hidden = shot.pose.flags & CAMSYNC_POSE_HIDE ? (int)shot.hide : -1;
        *answer = history_get((int32_t)arguments[0], hidden, as_pointer(arguments[1]));
    }
    return number == CALL_LATEST_SNAPSHOT || number == CALL_GET_SNAPSHOT;
}

/* A system call takes a float as its bits. */
static intptr_t bits(float number) {
    int32_t whole;
    memcpy(&whole, &number, sizeof whole);
    return whole;
}

/* The font is a picture of 16 by 16 characters. */
static void draw_caption(const char *text) {
    float size = view.height / 14.0F, cell = 1 / 16.0F;
    for (int i = 0; text[i]; i++) {
        float s = (text[i] & 15) * cell, t = (text[i] >> 4) * cell;
        engine(CALL_DRAW_PICTURE, bits((i + 1) * size), bits(size), bits(size), bits(size), bits(s),
               bits(t), bits(s + cell), bits(t + cell), (intptr_t)font);
    }
}

/* The view as it was given to the renderer, in the game's axes and inches. */
static void trace_frame(void) {
    fprintf(trace, "{\"live_ms\":%d,\"game_time\":%.6f,\"t\":%.6f,", live_ms, shot.game_time,
            shot.pose.time);
    fprintf(trace, "\"position\":[%.4f,%.4f,%.4f],\"flags\":%u}\n", view.origin[0], view.origin[1],
            view.origin[2], shot.pose.flags);
    fflush(trace);
}

static intptr_t draw(int32_t server_ms, int stereo) {
    /* As if from a demo, so that the game predicts nothing from this client's own input. */
    intptr_t answer = game(GAME_DRAW, advance(server_ms), stereo, true);
    if (shot.pose.flags & CAMSYNC_POSE_REWIND)
        draw_caption("REPLAY");
    if (trace && shot.pose.flags & CAMSYNC_POSE_READY)
        trace_frame();
    return answer;
}

void dllEntry(system_call call) {
    load_game(call, "cgamex86_64.so", filter_call);
}

intptr_t vmMain(int command, int a, int b, int c) {
    if (command == GAME_DRAW && client)
        return draw(a, b);
    intptr_t answer = game(command, a, b, c);
    if (command == GAME_START)
        start();
    if (command == GAME_STOP) {
        if (trace)
            fclose(trace);
        camsync_close(client);
        camsync_level_close(level);
        unload_game();
    }
    return answer;
}
