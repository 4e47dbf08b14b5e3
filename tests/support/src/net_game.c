/* net_game SERVER NAME RATE [TOKEN]: a game at about 60 fps, with one player who runs in a circle.
 *
 * RATE times a second it sets the height of the camera NAME, to n millimetres in its change number
 * n. It prints what it sees as JSON Lines, and ends with its input, where "q" has it stop writing
 * and "s" has it stall for 30 s.
 */
#include "camsync.h"
#include "proto/record.h"

#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { FRAME_MS = 16, STALL_SECONDS = 30, FRAMES_PER_STATUS = 6 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void print_news(camsync_client *client) {
    for (camsync_event event = {.size = sizeof event}; camsync_poll(client, &event) == 1;)
        printf("{\"is\":\"event\",\"type\":%d,\"ticket\":%" PRIu64 ",\"rev\":%" PRIu64 "}\n",
               event.type, event.ticket, event.rev);
    const void *data;
    uint32_t size;
    uint64_t rev;
    int64_t commit_us;
    for (int32_t kind; (kind = camsync_next_record(client, &data, &size)) > 0;)
        if (kind == CAMSYNC_RECORD_CHANGE &&
            cs_record_peek((cs_bytes){data, size}, &rev, &commit_us))
            printf("{\"is\":\"record\",\"rev\":%" PRIu64 ",\"commit\":%.6f,\"now\":%.6f}\n", rev,
                   (double)commit_us / CS_SECOND, now());
}

static void print_status(camsync_client *client) {
    camsync_status status = {.size = sizeof status};
    camsync_camera_info camera = {.size = sizeof camera};
    camsync_pose pose;
    double before = now();
    camsync_get_status(client, &status);
    double after = now();
    camsync_solve(client, NULL, 1, &pose);
    printf("{\"is\":\"status\",\"live\":%d,\"rev\":%" PRIu64 ",\"written\":%" PRIu64
           ",\"unsent\":%u,\"loss\":%g,\"now\":%.6f,\"room_time\":%.6f,\"took\":%.6f,\"x\":%g,"
           "\"heights\":{",
           status.state == CAMSYNC_STATE_LIVE, status.rev, camsync_last_ticket(client),
           status.unsent, status.loss, after, status.room_time, after - before, pose.position[0]);
    for (uint32_t i = 0; camsync_camera_at(client, i, &camera) == CAMSYNC_OK; i++) {
        double height = 0;
        camsync_get_current(client, camera.name, CAMSYNC_HEIGHT, &height);
        printf("%s\"%s\":%.3f", i ? "," : "", camera.name, height);
    }
    puts("}}");
    fflush(stdout);
}

/* Waits out the frame. Returns false at the end of the input. */
static bool obey(double *rate) {
    char order = 0;
    if (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, FRAME_MS) > 0 &&
        read(STDIN_FILENO, &order, 1) != 1)
        return false;
    if (order == 'q')
        *rate = 0;
    if (order == 's')
        sleep(STALL_SECONDS);
    return true;
}

static void write_next(camsync_client *client, const char *camera) {
    camsync_set(client, camera, CAMSYNC_HEIGHT, (double)(camsync_last_ticket(client) + 1) / 1000);
    camsync_commit(client, NULL);
}

int main(int argc, char **argv) {
    camsync_client *client;
    if (argc < 4 || camsync_open(&(camsync_config){.size = sizeof(camsync_config),
                                                   .flags = CAMSYNC_OPEN_RECORDS,
                                                   .server = argv[1],
                                                   .name = argv[2],
                                                   .token = argv[4]},
                                 &client))
        return 2;
    double rate = strtod(argv[3], NULL), owed = 0, last = now();
    for (uint64_t frame = 0; obey(&rate); frame++) {
        double time = now(), dt = time - last;
        last = time;
        camsync_player runner = {.id = 1, .bone_mask = 1};
        runner.bones[CAMSYNC_BONE_HEAD][0] = 5 * sin(time);
        runner.bones[CAMSYNC_BONE_HEAD][2] = 5 * cos(time);
        camsync_put_player(client, &runner);
        camsync_update(client, dt);
        owed += rate * fmin(dt, 0.1);
        for (uint64_t n = camsync_last_ticket(client); n < (uint64_t)owed; n++)
            write_next(client, argv[2]);
        print_news(client);
        if (frame % FRAMES_PER_STATUS == 0)
            print_status(client);
    }
    camsync_close(client);
    return 0;
}
