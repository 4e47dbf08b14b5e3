/* pinned_show [LOG]: plays LOG over scripted players and a wall, with untimed samples, and prints
 * the poses of the program and of every camera. With no LOG it prints those players as a track.
 * It uses only what release 1's header has. */
#include <camsync.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { FPS = 60, FRAMES = 12 * FPS, PLAYERS = 4, PRINT_EVERY = 23 };
enum { FLAGGED_WARP = 3 * FPS, UNFLAGGED_WARP = 5 * FPS, LEAVES = 7 * FPS, RETURNS = 9 * FPS };
enum { RELEASED_FLAGS = 15 };

static const double WALL_Z = -6;
static camsync_client *client;

static void check(int32_t result) {
    if (result >= 0)
        return;
    fprintf(stderr, "%s\n", camsync_last_error(client));
    exit(1);
}

/* Player 1 runs a figure of eight, 2 strolls past 4, who stands, and 3 warps and leaves. */
static bool player_at(int id, int frame, camsync_player *player) {
    double t = (double)frame / FPS;
    double jumps = (frame >= FLAGGED_WARP ? 9 : 0) - (frame >= UNFLAGGED_WARP ? 14 : 0);
    const double x[] = {5 * sin(0.7 * t), 8 + 0.1 * t, jumps + 0.5 * t, 8.2};
    const double z[] = {3 * sin(1.4 * t), 2 + 0.3 * sin(t), 10 + cos(t), 0.3};
    const double facing[] = {90 + 120 * sin(0.9 * t), -20 * t, 45, 0};
    *player = (camsync_player){.id = (uint64_t)id,
                               .bone_mask = 1 << CAMSYNC_BONE_HEAD | 1 << CAMSYNC_BONE_HIPS |
                                            1 << CAMSYNC_BONE_ROOT,
                               .flags = id == 3 && frame == FLAGGED_WARP ? CAMSYNC_PLAYER_WARP : 0,
                               .facing = facing[id - 1],
                               .height = 1.8};
    for (int bone = CAMSYNC_BONE_HEAD; bone <= CAMSYNC_BONE_ROOT; bone++) {
        player->bones[bone][0] = x[id - 1];
        player->bones[bone][2] = z[id - 1];
    }
    player->bones[CAMSYNC_BONE_HEAD][1] = 1.65 + (id == 1 ? 0.05 * sin(9 * t) : 0);
    player->bones[CAMSYNC_BONE_HIPS][1] = 0.95;
    return id != 3 || frame < LEAVES || frame >= RETURNS;
}

static double cast_at_wall(void *user, const double *from, const double *to, double radius) {
    (void)user;
    double limit = WALL_Z + radius;
    return to[2] >= limit || to[2] >= from[2] ? 1 : fmax((from[2] - limit) / (from[2] - to[2]), 0);
}

static void print_pose(const char *camera, int frame) {
    camsync_pose pose;
    check(camsync_solve(client, camera, 16 / 9.0, &pose));
    printf("%s %d", camera ? camera : "program", frame);
    for (int i = 0; i < 6; i++)
        printf(" %.6f", i < 3 ? pose.position[i] : pose.forward[i - 3]);
    printf(" %.6f %u\n", pose.fov, (unsigned)pose.flags & RELEASED_FLAGS);
}

static void play(const char *log) {
    camsync_config config = {.size = sizeof config, .log = log};
    check(camsync_open(&config, &client));
    check(camsync_set_walls(client, cast_at_wall, NULL));
    for (int frame = 0; frame <= FRAMES; frame++) {
        camsync_player player;
        for (int id = 1; id <= PLAYERS; id++)
            if (player_at(id, frame, &player))
                check(camsync_put_player(client, &player));
            else if (frame == LEAVES)
                check(camsync_remove_player(client, player.id));
        check(camsync_update(client, frame ? 1.0 / FPS : 0));
        if (frame % PRINT_EVERY)
            continue;
        print_pose(NULL, frame);
        camsync_camera_info camera = {.size = sizeof camera};
        for (uint32_t i = 0; camsync_camera_at(client, i, &camera) == CAMSYNC_OK; i++)
            print_pose(camera.name, frame);
    }
    camsync_close(client);
}

static void print_sample(int frame, const camsync_player *player, bool present) {
    printf("{\"t\":%.6f,\"player\":%d,", (double)frame / FPS, (int)player->id);
    if (!present) {
        puts("\"gone\":true}");
        return;
    }
    const char *names[] = {"head", NULL, NULL, "hips", "root"};
    for (int bone = CAMSYNC_BONE_HEAD; bone <= CAMSYNC_BONE_ROOT; bone++)
        if (names[bone])
            printf("\"%s\":[%.6f,%.6f,%.6f],", names[bone], player->bones[bone][0],
                   player->bones[bone][1], player->bones[bone][2]);
    printf("\"facing\":%.6f,\"height\":%g%s}\n", player->facing, player->height,
           player->flags ? ",\"warp\":true" : "");
}

static void print_track(void) {
    for (int frame = 0; frame <= FRAMES; frame += 2)
        for (int id = 1; id <= PLAYERS; id++) {
            camsync_player player;
            bool present = player_at(id, frame, &player);
            if (present || frame == LEAVES)
                print_sample(frame, &player, present);
        }
}

int main(int argc, char **argv) {
    if (argc > 1)
        play(argv[1]);
    else
        print_track();
    return 0;
}
