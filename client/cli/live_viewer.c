#include "client/cli/live_viewer.h"

#include <math.h>
#include <time.h>

void cs_live_viewer_close(cs_live_viewer *live) {
    cs_connection_close(&live->connection);
    cs_viewer_close(&live->viewer);
    cs_world_close(&live->world);
    cs_room_free(&live->room);
}

/* Only the update finds the play time, so the players are put for an estimate of it and a little
 * beyond, and the library takes the game time from the room. */
static int step(cs_live_viewer *live) {
    cs_connection *connection = &live->connection;
    double now = cs_seconds(), time = connection->status.play_time + now - connection->updated;
    camsync_step next = {.flags = CAMSYNC_STEP_ROOM_CLOCK};
    int status = cs_connection_room_at(connection, &live->room, llround(time * CS_SECOND));
    if (!status)
        status = cs_viewer_put_players(&live->viewer, &live->room, time);
    return status ? status : cs_connection_step(connection, now, next);
}

/* How many seconds to wait for what is still missing. The feed's first datagram need not hold the
 * camera's target. */
static double patience(cs_live_viewer *live) {
    const cs_options *options = live->viewer.options;
    uint32_t flags = live->connection.status.flags;
    camsync_pose pose = {0};
    if (flags & CAMSYNC_STATUS_LEVEL_DUE)
        return 60;
    if (!(flags & CAMSYNC_STATUS_FEED))
        return 1;
    camsync_solve(live->connection.client, options->camera, options->aspect, &pose);
    return pose.flags & CAMSYNC_POSE_LOST ? 1 : 0;
}

/* So that the first frame has the players and the walls. */
static int await_feed(cs_live_viewer *live) {
    const uint32_t *flags = &live->connection.status.flags;
    double start = cs_seconds();
    int status = step(live);
    while (!status && cs_seconds() - start < patience(live)) {
        camsync_wait(live->connection.client, 0.02);
        status = step(live);
    }
    if (!status && !(*flags & CAMSYNC_STATUS_FEED))
        cs_warn("the feed has no players yet; a game server or `camsync feed` publishes them");
    return status;
}

int cs_live_viewer_open(cs_live_viewer *live, const cs_options *options, double delay) {
    int status = cs_world_open(&live->world, options);
    if (!status)
        status = cs_connection_open(&live->connection, options,
                                    CAMSYNC_OPEN_RECORDS | (options->feed ? CAMSYNC_OPEN_FEED : 0),
                                    delay);
    if (!status)
        cs_viewer_open(&live->viewer, options, &live->world, live->connection.client);
    live->viewer.cursors.ahead = 0.05;
    return !status && options->feed ? await_feed(live) : status;
}

/* At a very low frame rate there are steps between frames too, to keep the link served. */
int cs_live_viewer_frame(cs_live_viewer *live, double due, cs_pose_frame *frame) {
    const double nap = 0.1;
    int status = CS_DONE;
    for (double left; !status && !cs_stopping() && (left = due - cs_seconds()) > 0;) {
        nanosleep(&(struct timespec){.tv_nsec = (long)(fmin(left, nap) * 1e9)}, NULL);
        if (left > nap)
            status = step(live);
    }
    if (status || (status = step(live)))
        return status;
    frame->time = live->connection.status.play_time;
    return cs_viewer_solve(&live->viewer, frame);
}
