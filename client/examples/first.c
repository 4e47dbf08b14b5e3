/* A first integration: `first [HOST:PORT]` swings a camera round a walker, and prints its pose. */
#include <camsync.h>
#include <stdio.h>
#include <time.h>

int main(int argc, char **argv) {
    const char *server = argc > 1 ? argv[1] : "127.0.0.1:7470";
    camsync_config config = {.size = sizeof config, .server = server};
    camsync_client *client;
    if (camsync_open(&config, &client) < 0) {
        fprintf(stderr, "%s\n", camsync_last_error(NULL));
        return 1;
    }

    /* Any one machine directs; so can the camsync command, or the console. */
    camsync_set_player(client, "main", CAMSYNC_TARGET, 7);
    camsync_commit(client, NULL);
    camsync_set(client, "main", CAMSYNC_YAW, 90);
    camsync_commit(client, &(camsync_blend){.size = sizeof(camsync_blend), .seconds = 1.5});

    /* Every machine does this each frame, after animation. */
    camsync_pose pose;
    for (int frame = 0; frame < 120; frame++) {
        camsync_player player = {.id = 7, .bone_mask = 1 << CAMSYNC_BONE_HEAD};
        player.bones[CAMSYNC_BONE_HEAD][1] = 1.6;
        player.bones[CAMSYNC_BONE_HEAD][2] = frame / 60.0;
        camsync_put_player(client, &player);
        camsync_update(client, 1 / 60.0);
        if (camsync_solve(client, NULL, 16 / 9.0, &pose) == CAMSYNC_OK)
            printf("%.3f %.3f %.3f\n", pose.position[0], pose.position[1], pose.position[2]);
        nanosleep(&(struct timespec){.tv_nsec = 1000000000 / 60}, NULL);
    }

    camsync_status status = {.size = sizeof status};
    camsync_get_status(client, &status);
    if (status.state != CAMSYNC_STATE_LIVE)
        fprintf(stderr, "not connected to %s: %s\n", server, status.reason);
    camsync_close(client);
    return status.state != CAMSYNC_STATE_LIVE;
}
