/* Start camsyncd, then this twice: `stage [HOST:PORT of camsyncd [PORT for the figures]]`.
 * Neither window ever sends its camera's position, yet both show the same shot. */
#include "stage.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const cameras[] = {"both", "orange", "blue"};
static const char *const help = "WASD or the arrows walk. Drag with the mouse to grab the camera, "
                                "and scroll as you drag to move in. 1, 2 and 3 take a camera.";

static camsync_client *client;
static camsync_pose pose;
static figure figures[2] = {{.x = -1.5, .facing = 30}, {.x = 1.5, .facing = -30}};
static struct {
    bool holding;
    double heading, tilt, distance; /* round the camera's pivot */
} hand;

static void make_cameras(void) {
    camsync_set_players(client, "both", CAMSYNC_GROUP, (uint64_t[]){0, 1}, 2);
    camsync_set(client, "both", CAMSYNC_FIT, CAMSYNC_FIT_MOVE);
    camsync_set(client, "both", CAMSYNC_PADDING, 1.3);
    camsync_set(client, "both", CAMSYNC_FRAME, 0.7);
    camsync_set_player(client, "orange", CAMSYNC_TARGET, 0);
    camsync_set_player(client, "blue", CAMSYNC_TARGET, 1);
    for (int i = 0; i < 3; i++) {
        camsync_set(client, cameras[i], CAMSYNC_BONE, CAMSYNC_BONE_CHEST);
        camsync_set(client, cameras[i], CAMSYNC_MODE, CAMSYNC_MODE_WORLD);
        camsync_set(client, cameras[i], CAMSYNC_DISTANCE, 4);
        camsync_set(client, cameras[i], CAMSYNC_PITCH, 14);
        camsync_set(client, cameras[i], CAMSYNC_FOV, 45);
        camsync_set(client, cameras[i], CAMSYNC_DEADZONE, 0);
    }
    camsync_commit(client, NULL);
}

/* The first window to find the room empty makes the cameras. */
static void hear_room(void) {
    camsync_event event = {.size = sizeof event};
    camsync_camera_info info = {.size = sizeof info};
    while (camsync_poll(client, &event) > 0)
        if (event.type == CAMSYNC_EVENT_SNAPSHOT && camsync_camera_named(client, "both", &info) < 0)
            make_cameras();
        else if (event.code < 0)
            fprintf(stderr, "%s\n", event.text);
}

static void put_players(void) {
    for (int i = 0; i < 2; i++) {
        const figure *f = &figures[i];
        camsync_player player = {.id = i,
                                 .facing = f->facing,
                                 .bone_mask = 1 << CAMSYNC_BONE_HEAD | 1 << CAMSYNC_BONE_CHEST |
                                              1 << CAMSYNC_BONE_ROOT,
                                 .bones = {[CAMSYNC_BONE_HEAD] = {f->x, 1.65, f->z},
                                           [CAMSYNC_BONE_CHEST] = {f->x, 1.25, f->z},
                                           [CAMSYNC_BONE_ROOT] = {f->x, 0, f->z}}};
        camsync_put_player(client, &player);
    }
}

/* The game says only where the hand is. The library turns that into parameters, and sends those. */
static void hold_camera(void) {
    double h = hand.heading * RADIANS, t = hand.tilt * RADIANS;
    camsync_hand held = {.forward = {-sin(h) * cos(t), sin(t), -cos(h) * cos(t)},
                         .aspect = pose.aspect};
    for (int i = 0; i < 3; i++)
        held.position[i] = pose.pivot[i] - held.forward[i] * hand.distance;
    camsync_grab(client, NULL, &held);
}

static void handle(const SDL_Event *event) {
    if (event->type == SDL_MOUSEBUTTONDOWN) {
        hand.holding = true;
        hand.heading = pose.heading;
        hand.tilt = pose.tilt;
        hand.distance = 0;
        for (int i = 0; i < 3; i++)
            hand.distance += (pose.pivot[i] - pose.position[i]) * pose.forward[i];
    } else if (event->type == SDL_MOUSEMOTION) {
        hand.heading -= 0.3 * event->motion.xrel;
        hand.tilt = SDL_clamp(hand.tilt - 0.3 * event->motion.yrel, -85, 0);
    } else if (event->type == SDL_MOUSEWHEEL) {
        hand.distance = SDL_clamp(hand.distance * pow(0.9, event->wheel.y), 1.5, 20);
    } else if (event->type == SDL_MOUSEBUTTONUP) {
        hold_camera();
        hand.holding = false;
        camsync_release(client, NULL);
    } else if (event->type == SDL_KEYDOWN && !event->key.repeat && !hand.holding) {
        int number = (int)event->key.keysym.scancode - SDL_SCANCODE_1;
        camsync_blend blend = {.size = sizeof blend, .seconds = 1};
        if (number >= 0 && number < 3)
            camsync_take(client, cameras[number], &blend);
    }
}

static void walk(figure *f, double dt) {
    const Uint8 *key = SDL_GetKeyboardState(NULL);
    int right = (key[SDL_SCANCODE_D] | key[SDL_SCANCODE_RIGHT]) -
                (key[SDL_SCANCODE_A] | key[SDL_SCANCODE_LEFT]);
    int back = (key[SDL_SCANCODE_S] | key[SDL_SCANCODE_DOWN]) -
               (key[SDL_SCANCODE_W] | key[SDL_SCANCODE_UP]);
    double step = right || back ? 2.5 * dt : 0, way = pose.heading * RADIANS + atan2(right, back);
    f->walked = step > 0 ? f->walked + step : 0;
    f->facing += remainder(way / RADIANS - f->facing, 360) * fmin(5 * step, 1);
    f->x += sin(way) * step;
    f->z += cos(way) * step;
    double beyond = fmax(hypot(f->x, f->z) / (STAGE_RADIUS - 0.5), 1);
    f->x /= beyond;
    f->z /= beyond;
}

static void entitle(SDL_Window *window, int mine) {
    camsync_status status = {.size = sizeof status};
    camsync_camera_info info = {.size = sizeof info};
    camsync_get_status(client, &status);
    camsync_camera_named(client, NULL, &info);
    char title[400];
    if (status.state == CAMSYNC_STATE_LIVE)
        snprintf(title, sizeof title, "%s player - camera %s at %.2f %.2f %.2f%s%s",
                 cameras[1 + mine], info.name, pose.position[0], pose.position[1], pose.position[2],
                 *info.holder ? " - held by " : "", info.holder);
    else
        snprintf(title, sizeof title, "%s player - waiting for camsyncd: %s", cameras[1 + mine],
                 status.reason);
    SDL_SetWindowTitle(window, title);
}

static void play(SDL_Window *window, SDL_Renderer *renderer, int mine) {
    for (Uint64 last = SDL_GetPerformanceCounter();; SDL_Delay(4)) {
        Uint64 now = SDL_GetPerformanceCounter();
        double dt = (double)(now - last) / (double)SDL_GetPerformanceFrequency();
        last = now;
        for (SDL_Event event; SDL_PollEvent(&event); handle(&event))
            if (event.type == SDL_QUIT)
                return;
        walk(&figures[mine], fmin(dt, 0.1));
        figures_exchange(figures, mine);

        put_players();
        camsync_update(client, dt);
        hear_room();
        if (hand.holding)
            hold_camera();
        int width, height;
        SDL_GetWindowSize(window, &width, &height);
        camsync_solve(client, NULL, (double)width / height, &pose);

        draw_stage(renderer, &pose, figures);
        entitle(window, mine);
    }
}

static int fail(const char *cause) {
    fprintf(stderr, "stage: %s\n", cause);
    return 1;
}

int main(int argc, char **argv) {
    long port = argc > 2 ? strtol(argv[2], NULL, 10) : 7479;
    if (argc > 3 || port < 1 || port > 65535 || (argc > 1 && *argv[1] == '-'))
        return fail("usage: stage [HOST:PORT of camsyncd [PORT for the figures]]");
    int mine = figures_connect((int)port);
    if (mine < 0)
        return fail("cannot open a UDP socket on loopback");
    camsync_config config = {.size = sizeof config,
                             .server = argc > 1 ? argv[1] : "127.0.0.1:7470",
                             .room = "stage",
                             .name = cameras[1 + mine]};
    if (camsync_open(&config, &client) < 0)
        return fail(camsync_last_error(NULL));

    if (SDL_Init(SDL_INIT_VIDEO) < 0)
        return fail(SDL_GetError());
    SDL_Window *window = SDL_CreateWindow("", 40 + 660 * mine, 80, 640, 400, SDL_WINDOW_RESIZABLE);
    SDL_Renderer *renderer =
        window ? SDL_CreateRenderer(window, -1, SDL_RENDERER_PRESENTVSYNC) : NULL;
    if (!renderer)
        return fail(SDL_GetError());
    puts(help);
    play(window, renderer, mine);
    camsync_close(client);
    SDL_Quit();
    return 0;
}
