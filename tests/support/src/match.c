/* match log|server WHERE AXES FRAMES [TRACK]: a scripted game, in the user's locale, that prints
 * the pose of each frame and may record its players. It uses only the public header. */
#include <camsync.h>

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static camsync_client *client;

static void check(int32_t result) {
    if (result >= 0)
        return;
    fprintf(stderr, "%s\n", camsync_last_error(client));
    exit(1);
}

/* Player 1 warps by less than `teleport`, and is away for a while; player 2 stands, then walks. */
static void put_players(int frame, double unit) {
    double t = frame / 60.0, jump = frame >= 40 ? 20 : 0;
    camsync_player one = {.id = 1,
                          .bone_mask = 1 << CAMSYNC_BONE_HEAD | 1 << CAMSYNC_BONE_HIPS,
                          .flags = frame == 40 ? CAMSYNC_PLAYER_WARP : 0,
                          .facing = 100 * t,
                          .height = 1.8 * unit};
    camsync_player two = {.id = 2, .bone_mask = 1 << CAMSYNC_BONE_HEAD};
    for (int i = 0; i < 3; i++) {
        one.bones[CAMSYNC_BONE_HEAD][i] = (jump + (i + 1) * sin(t * (i + 1))) * unit;
        one.bones[CAMSYNC_BONE_HIPS][i] = one.bones[CAMSYNC_BONE_HEAD][i] - 0.3 * unit;
        two.bones[CAMSYNC_BONE_HEAD][i] = (18 + i * fmax(t - 1.5, 0)) * unit;
    }
    if (frame == 70)
        check(camsync_remove_player(client, 1));
    if (frame < 70 || frame >= 110)
        check(camsync_put_player(client, &one));
    check(camsync_put_player(client, &two));
}

/* In millionths, which no locale changes. */
static void print_pose(const camsync_pose *pose) {
    printf("%.0f %u %.0f", pose->time * 1e6, (unsigned)pose->flags, pose->fov * 1e6);
    for (int i = 0; i < 6; i++)
        printf(" %.0f", (i < 3 ? pose->position[i] : pose->forward[i - 3]) * 1e6);
    printf("\n");
}

static void join(void) {
    camsync_status status = {.size = sizeof status};
    for (int i = 0; i < 3000 && status.state != CAMSYNC_STATE_LIVE; i++) {
        check(camsync_wait(client, 0.01));
        check(camsync_update(client, 0.01));
        check(camsync_get_status(client, &status));
    }
    if (status.state != CAMSYNC_STATE_LIVE) {
        fprintf(stderr, "%s\n", status.reason);
        exit(1);
    }
}

static void play(int frames, double unit, camsync_recorder *recorder) {
    for (int frame = 0; frame < frames; frame++) {
        camsync_pose pose;
        put_players(frame, unit);
        check(camsync_update(client, frame ? 1 / 60.0 : 0));
        if (recorder)
            check(camsync_recorder_update(recorder));
        if (camsync_solve(client, NULL, 16 / 9.0, &pose) == CAMSYNC_OK)
            print_pose(&pose);
    }
}

int main(int argc, char **argv) {
    if (argc < 5)
        return 2;
    setlocale(LC_ALL, "");
    fprintf(stderr, "decimal point %s\n", localeconv()->decimal_point);
    camsync_config config = {.size = sizeof config, .axes = (int32_t)strtol(argv[3], NULL, 10)};
    *(strcmp(argv[1], "log") == 0 ? &config.log : &config.server) = argv[2];
    check(camsync_open(&config, &client));
    if (config.server)
        join();
    camsync_recorder *recorder = NULL;
    if (argc > 5)
        check(camsync_recorder_open(client, argv[5], 0, &recorder));
    play((int)strtol(argv[4], NULL, 10), config.axes == CAMSYNC_AXES_UNREAL ? 100 : 1, recorder);
    check(camsync_recorder_close(recorder));
    camsync_close(client);
    return 0;
}
