/* The command that is a live viewer with no screen. */
#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/output.h"

#include <math.h>
#include <time.h>

typedef struct follower {
    cs_connection connection;
    cs_room room; /* kept beside the client, to know the game time before each update */
    cs_world world;
    cs_viewer viewer;
    cs_output output;
} follower;

/* The players are put for the play time that the update is about to reach. */
static int step(follower *f) {
    double now = cs_seconds();
    double time = f->connection.status.play_time + now - f->connection.updated;
    camsync_step step = {0};
    int status = cs_connection_room_at(&f->connection, &f->room, llround(time * CS_SECOND));
    if (!status)
        status = cs_viewer_prepare(&f->viewer, &f->room, time, &step);
    return status ? status : cs_connection_step(&f->connection, now, step);
}

/* At a very low frame rate there are steps between frames too, to keep the link served. */
static int wait_for_frame(follower *f, double due) {
    const double nap = 0.1;
    int status = CS_DONE;
    for (double left; !status && !cs_stopping() && (left = due - cs_seconds()) > 0;) {
        nanosleep(&(struct timespec){.tv_nsec = (long)(fmin(left, nap) * 1e9)}, NULL);
        if (left > nap)
            status = step(f);
    }
    return status;
}

static int show(follower *f) {
    cs_pose_frame frame = {.time = f->connection.status.play_time};
    int status = cs_viewer_solve(&f->viewer, &frame);
    if (!status)
        status = cs_output_write(&f->output, &frame);
    cs_flush();
    return status;
}

/* Frames that were missed, behind a slow reader or in a stopped process, are not made up for. */
static int follow(follower *f, const cs_options *options) {
    double start = cs_seconds(), fps = options->fps;
    int status = CS_DONE;
    cs_viewer_open(&f->viewer, options, &f->world, f->connection.client);
    cs_catch_signals();
    for (int64_t k = 0; !status && (double)k / fps <= options->duration;) {
        status = wait_for_frame(f, start + (double)k / fps);
        if (status || cs_stopping() || (status = step(f)))
            break;
        status = show(f);
        int64_t due = (int64_t)((cs_seconds() - start) * fps);
        k = due > k ? due : k + 1;
    }
    return status;
}

int cs_command_follow(const cs_options *options) {
    follower f = {0};
    int status = cs_world_open(&f.world, options);
    if (!status)
        status = cs_output_open(&f.output, options);
    if (!status)
        status = cs_connection_open(&f.connection, options, CAMSYNC_OPEN_RECORDS, options->delay);
    if (!status)
        status = follow(&f, options);
    if (!status && options->camera && f.output.frames && !f.output.ready)
        cs_warn("the room had no camera \"%s\"", options->camera);
    status = cs_output_close(&f.output, status);
    cs_connection_close(&f.connection);
    cs_viewer_close(&f.viewer);
    cs_world_close(&f.world);
    cs_room_free(&f.room);
    return status;
}
