/* rebinder SERVER VIEWERS OUTAGE: joins that many viewers, and then gives each a new source port,
 * as a NAT that restarts would, after an outage of that many seconds. Prints how many are back, and
 * how many seconds after the outage. */
#include "camsync.h"

#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { VIEWERS_MAX = 4064, PATIENCE_SECONDS = 60 };

static camsync_client *viewers[VIEWERS_MAX];
static int connections[VIEWERS_MAX];

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Runs a frame of each viewer. Returns how many have connected at least that many times. */
static int frame(int count, int times) {
    int connected = 0;
    for (int i = 0; i < count; i++) {
        camsync_update(viewers[i], 0.02);
        for (camsync_event event = {.size = sizeof event}; camsync_poll(viewers[i], &event) == 1;)
            connections[i] += event.type == CAMSYNC_EVENT_CONNECTED;
        connected += connections[i] >= times;
    }
    usleep(20000);
    return connected;
}

static int await(int count, int times) {
    int connected = 0;
    for (double end = now() + PATIENCE_SECONDS; connected < count && now() < end;)
        connected = frame(count, times);
    return connected;
}

static void replace_udp_sockets(int fd_limit) {
    for (int fd = 0; fd < fd_limit; fd++) {
        int type = 0;
        socklen_t size = sizeof type;
        if (getsockopt(fd, SOL_SOCKET, SO_TYPE, &type, &size) || type != SOCK_DGRAM)
            continue;
        int fresh = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0);
        /* Bound while the old one is open, or it might get the same port and stay connected. */
        struct sockaddr_in any_port = {.sin_family = AF_INET};
        if (bind(fresh, (struct sockaddr *)&any_port, sizeof any_port))
            abort();
        dup2(fresh, fd);
        close(fresh);
    }
}

int main(int argc, char **argv) {
    struct rlimit files;
    int count = argc == 4 ? (int)strtol(argv[2], NULL, 10) : 0;
    if (count < 1 || count > VIEWERS_MAX || getrlimit(RLIMIT_NOFILE, &files))
        return 2;
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    for (int i = 0; i < count; i++)
        if (camsync_open(&(camsync_config){.size = sizeof(camsync_config), .server = argv[1]},
                         &viewers[i]))
            return 1;
    if (await(count, 1) < count)
        return 1;
    for (double end = now() + 1; now() < end;)
        frame(count, 1);
    usleep((useconds_t)(strtod(argv[3], NULL) * 1e6));
    replace_udp_sockets(2 * count + 64);
    double start = now();
    int back = await(count, 2);
    printf("%d %.1f\n", back, now() - start);
    for (int i = 0; i < count; i++)
        camsync_close(viewers[i]);
    return 0;
}
