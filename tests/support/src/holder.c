/* holder SERVER: as Ada, drags the camera "main" round with a FOV of 45. Exits with 0 once the hold
 * is taken from it, or with 1 after a minute. */
#include "client/include/camsync.h"

#include <time.h>

int main(int argc, char **argv) {
    camsync_config config = {.size = sizeof config, .server = argv[argc - 1], .name = "Ada"};
    camsync_client *client;
    if (camsync_open(&config, &client) < 0)
        return 2;
    int32_t held = CAMSYNC_OK;
    for (int frame = 0; frame < 6000 && held != CAMSYNC_E_HELD; frame++) {
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
        camsync_update(client, 0.01);
        camsync_set(client, "main", CAMSYNC_FOV, 45);
        camsync_set(client, "main", CAMSYNC_YAW, frame);
        held = camsync_drag(client, "main");
    }
    camsync_close(client);
    return held != CAMSYNC_E_HELD;
}
