/* sdk_game SERVER KEY: makes a token from the key, joins, and sets a FOV of 41. When the connection
 * has been lost and made again, it sets 42. It prints each step, and uses only the public header.
 */
#include <camsync.h>

#include <stdio.h>
#include <stdlib.h>

static camsync_client *client;

static void check(int32_t result) {
    if (result >= 0)
        return;
    fprintf(stderr, "%s\n", camsync_last_error(client));
    exit(1);
}

static void await(int32_t type, const char *step) {
    camsync_event event = {.size = sizeof event};
    for (int turn = 0; turn < 6000; turn++) {
        while (camsync_poll(client, &event) > 0) {
            if (event.type != type)
                continue;
            printf("%s\n", step);
            fflush(stdout);
            return;
        }
        check(camsync_wait(client, 0.01));
        check(camsync_update(client, 0.01));
    }
    camsync_status status = {.size = sizeof status};
    check(camsync_get_status(client, &status));
    fprintf(stderr, "never %s: %s\n", step, status.reason);
    exit(1);
}

static void store_fov(double fov) {
    check(camsync_set(client, "main", CAMSYNC_FOV, fov));
    check(camsync_commit(client, NULL));
    await(CAMSYNC_EVENT_STORED, "stored");
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    char token[CAMSYNC_TOKEN_SIZE];
    camsync_grant grant = {.size = sizeof grant, .role = CAMSYNC_ROLE_OPERATOR, .room = "default"};
    check(camsync_make_token(argv[2], &grant, token));
    camsync_config config = {.size = sizeof config, .server = argv[1], .token = token};
    check(camsync_open(&config, &client));
    await(CAMSYNC_EVENT_CONNECTED, "connected");
    store_fov(41);
    await(CAMSYNC_EVENT_CONNECTED, "connected again");
    store_fov(42);
    camsync_close(client);
    return 0;
}
