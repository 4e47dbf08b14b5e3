#include "client/cli/playhead.h"

#include <math.h>

/* Seconds. The library skips part of a long step, to bound the cost of a stall. */
static const double step_max = 0.1;
/* No more than this is followed on the way to one frame. */
static const double run_up_max = 6 * 3600;
/* With no players, only a camera's own parts have to settle. */
static const double run_up_empty = 10;

static double run_up(const cs_options *options, const cs_world *world) {
    return cs_world_count(world) || options->feed ? run_up_max : run_up_empty;
}

double cs_playhead_start_for(const cs_options *options, const cs_world *world, double time) {
    return fmax(time - run_up(options, world), 0);
}

int cs_playhead_open(cs_playhead *playhead, const cs_options *options, const cs_world *world,
                     const cs_recording *recording, double start) {
    *playhead = (cs_playhead){.recording = recording, .time = start};
    camsync_config config = {.size = sizeof config,
                             .flags = options->feed ? CAMSYNC_OPEN_FEED : 0,
                             .log = recording->file >= 0 ? recording->path : NULL,
                             .log_data = recording->bytes.data,
                             .log_size = recording->bytes.size};
    camsync_client *client;
    cs_error error;
    if (options->feed && recording->file < 0)
        return cs_complain(
            CS_BAD_INPUT,
            "%s: --feed needs a log in a daemon's data folder, with its feed beside it",
            recording->path);
    int32_t code = camsync_open(&config, &client);
    if (code < 0)
        return cs_complain(code == CAMSYNC_E_MEMORY ? CS_FAILED : CS_BAD_INPUT, "%s: %s",
                           recording->path, camsync_last_error(NULL));
    cs_viewer_open(&playhead->viewer, options, world, client);
    if (cs_log_open(&playhead->log, recording->log.source, &error) ||
        cs_log_seek(&playhead->log, llround(start * CS_SECOND), &playhead->room, &error))
        return cs_recording_fault(recording, &error);
    return CS_DONE;
}

void cs_playhead_close(cs_playhead *playhead) {
    camsync_close(playhead->viewer.client);
    cs_viewer_close(&playhead->viewer);
    cs_log_close(&playhead->log);
    cs_room_free(&playhead->room);
}

static int step_to(cs_playhead *playhead, double time) {
    camsync_client *client = playhead->viewer.client;
    camsync_step step = {.size = sizeof step,
                         .flags = CAMSYNC_STEP_PLAY_TIME | CAMSYNC_STEP_ROOM_CLOCK,
                         .dt = fmin(time - playhead->time, run_up_max),
                         .play_time = time};
    cs_error error;
    if (cs_log_play(&playhead->log, llround(time * CS_SECOND), &playhead->room, &error))
        return cs_recording_fault(playhead->recording, &error);
    int32_t code = playhead->started ? CAMSYNC_OK : camsync_seek(client, time);
    int status = cs_viewer_put_players(&playhead->viewer, &playhead->room, time);
    if (!status && (code < 0 || camsync_update_step(client, &step) < 0))
        return cs_complain(CS_FAILED, "%s: %s", playhead->recording->path,
                           camsync_last_error(client));
    playhead->started = true;
    playhead->time = time;
    return status;
}

/* The camera is solved at each step, since the library does less for one that nobody solves. */
static int pass(cs_playhead *playhead, double time) {
    const cs_options *options = playhead->viewer.options;
    camsync_pose unshown;
    int status = step_to(playhead, time);
    camsync_solve(playhead->viewer.client, options->camera, options->aspect, &unshown);
    return status;
}

int cs_playhead_frame(cs_playhead *playhead, double time, cs_pose_frame *frame) {
    double start = cs_playhead_start_for(playhead->viewer.options, playhead->viewer.world, time);
    int status = CS_DONE;
    if (!playhead->started || start > playhead->time)
        status = pass(playhead, fmax(start, playhead->time));
    while (!status && time - playhead->time > step_max * 1.001 && !cs_interrupted())
        status = pass(playhead, playhead->time + step_max);
    if (!status)
        status = step_to(playhead, time);
    frame->time = time;
    return status ? status : cs_viewer_solve(&playhead->viewer, frame);
}
