/* rotator SERVER: auto-directs the camera "main" among players 1 to 3 in turn, for a minute. It
 * prints how many changes it sent in each frame in which somebody holds the camera. */
#include "client/include/camsync.h"

#include <stdio.h>
#include <time.h>

int main(int argc, char **argv) {
    camsync_config config = {.size = sizeof config, .server = argv[argc - 1], .name = "auto"};
    camsync_director_rules rules = {
        .size = sizeof rules, .pick = CAMSYNC_PICK_ROTATION, .min_shot = 0.05};
    camsync_client *client;
    camsync_director *director;
    if (camsync_open(&config, &client) < 0 ||
        camsync_director_open(client, "main", &rules, &director) < 0)
        return 2;
    for (uint64_t id = 1; id <= 3; id++)
        camsync_put_player(client, &(camsync_player){.id = id, .bone_mask = 1});
    int32_t sent = 0;
    for (int frame = 0; frame < 6000 && sent >= 0; frame++) {
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
        camsync_update(client, 0.01);
        sent = camsync_director_update(director, 0.01);
        camsync_camera_info info = {.size = sizeof info};
        if (camsync_camera_named(client, "main", &info) >= 0 && info.flags & CAMSYNC_CAMERA_HELD) {
            printf("held, sent %d\n", (int)sent);
            fflush(stdout);
        }
    }
    camsync_director_close(director);
    camsync_close(client);
    return sent < 0;
}
