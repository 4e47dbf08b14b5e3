/* bench_dearest SHOT FRAMES: the dearest frames, for valgrind to count. A frame puts 32 timed
 * players, updates, and solves the program. It runs on release 1's library too. */
#include "camsync.h"
#include "tests/bench/load/bench.h"

#include <math.h>
#include <string.h>

enum { PLAYERS = 32, OFF_AIR = 64, FPS = 60 };

static camsync_client *client;
static long casts;

static void set(const char *camera, const char *name, const char *value) {
    REQUIRE(camsync_set_text(client, camera, camsync_param_id(name), value) == 0);
}

static void frame_group(const char *camera, const char *fit) {
    uint64_t ids[PLAYERS];
    for (int i = 0; i < PLAYERS; i++)
        ids[i] = (uint64_t)i;
    REQUIRE(camsync_set_players(client, camera, CAMSYNC_GROUP, ids, PLAYERS) == 0);
    set(camera, "fit", fit);
    set(camera, "pitch", "60");
    set(camera, "distance", "40");
}

/* A square room that just holds player 0's circle, so that a camera behind it meets the walls. */
static double cast_in_room(void *user, const double *from, const double *to, double radius) {
    (void)user;
    casts++;
    double share = 1, limit = 6 - radius;
    for (int axis = 0; axis < 3; axis += 2)
        if (fabs(to[axis]) > limit && fabs(to[axis]) > fabs(from[axis]))
            share = fmin(share, (copysign(limit, to[axis]) - from[axis]) / (to[axis] - from[axis]));
    return fmax(share, 0);
}

static void set_up(const char *shot) {
    if (strcmp(shot, "move") == 0 || strcmp(shot, "zoom") == 0)
        frame_group("main", shot);
    else
        set("main", "target", "0");
    if (strcmp(shot, "pull") == 0 || strcmp(shot, "steer") == 0) {
        REQUIRE(camsync_set_walls(client, cast_in_room, NULL) == 0);
        set("main", "yaw", "180");
        set("main", "distance", "3.5");
        set("main", "avoid", "0.2");
    }
    if (strcmp(shot, "steer") == 0)
        set("main", "avoid_style", "steer");
    REQUIRE(camsync_commit(client, NULL) == 0 && camsync_take(client, "main", NULL) == 0);
    for (int i = 0; i < OFF_AIR && strncmp(shot, "off-air-", 8) == 0; i++) {
        char name[16];
        snprintf(name, sizeof name, "spare%d", i);
        frame_group(name, shot + 8);
        REQUIRE(camsync_commit(client, NULL) == 0);
    }
}

/* They run in circles of 5 to 20 m, at 4 m/s. */
static void put_players(double time) {
    for (int i = 0; i < PLAYERS; i++) {
        double radius = 5 + i * 0.5, angle = 2.4 * i + 4 * time / radius;
        camsync_player player = {.id = (uint64_t)i,
                                 .bone_mask = 1 << CAMSYNC_BONE_HEAD,
                                 .flags = CAMSYNC_PLAYER_TIMED,
                                 .bones = {{radius * sin(angle), 1.6, radius * cos(angle)}},
                                 .facing = angle * 180 / M_PI + 90,
                                 .time = time};
        REQUIRE(camsync_put_player(client, &player) == 0);
    }
}

int main(int count, char **arguments) {
    REQUIRE(count == 3);
    int frames = bench_integer(arguments[2]);
    REQUIRE(camsync_open(&(camsync_config){.size = sizeof(camsync_config)}, &client) == 0);
    set_up(arguments[1]);
    for (int frame = 0; frame < frames; frame++) {
        camsync_step step = {.size = sizeof step,
                             .flags = CAMSYNC_STEP_GAME_TIME,
                             .dt = 1.0 / FPS,
                             .game_time = (double)frame / FPS};
        camsync_pose pose;
        put_players(step.game_time);
        REQUIRE(camsync_update_step(client, &step) == 0);
        REQUIRE(camsync_solve(client, NULL, 16 / 9.0, &pose) == 0);
        REQUIRE(!(pose.flags & CAMSYNC_POSE_LOST));
    }
    printf("{\"casts\":%g}\n", (double)casts / frames);
    camsync_close(client);
    return 0;
}
