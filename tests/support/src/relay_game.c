/* A game server whose host passes a carried client on to the daemon at SERVER. The client, which
 * has TOKEN, sets a FOV of 33, and ends once it has seen someone else make that 44. */
#include "camsync_host.h"

#include <stdio.h>
#include <unistd.h>

static void carry(camsync_client *client, camsync_host *host) {
    static unsigned count;
    uint8_t datagram[CAMSYNC_DATAGRAM_SIZE];
    uint64_t peer;
    for (int32_t size; (size = camsync_next_datagram(client, datagram)) > 0;)
        if (++count % 7)
            camsync_host_receive(host, 1, datagram, (uint32_t)size);
    camsync_host_update(host);
    for (int32_t size; (size = camsync_host_next_datagram(host, &peer, datagram)) > 0;)
        if (++count % 7)
            camsync_receive(client, datagram, (uint32_t)size);
}

int main(int argc, char **argv) {
    camsync_host *host;
    camsync_client *client;
    double fov = 0;
    if (argc != 3 ||
        camsync_host_open(
            &(camsync_host_config){.size = sizeof(camsync_host_config), .server = argv[1]},
            &host) ||
        camsync_open_carried(&(camsync_config){.size = sizeof(camsync_config), .token = argv[2]}, 0,
                             &client)) {
        fprintf(stderr, "usage: relay_game SERVER TOKEN. %s\n", camsync_last_error(NULL));
        return 2;
    }
    camsync_set(client, "main", CAMSYNC_FOV, 33);
    camsync_commit(client, NULL);
    for (int frames = 0; frames < 15000 && fov != 44; frames++) {
        usleep(2000);
        camsync_update(client, 0.002);
        carry(client, host);
        camsync_get(client, "main", CAMSYNC_FOV, &fov);
    }
    camsync_close(client);
    camsync_host_close(host);
    return fov != 44;
}
