#include "client/demo/viewer.h"

#include "client/cli/terminal.h"
#include "client/demo/canvas.h"

int cs_demo_viewer_open(cs_demo_viewer *viewer, camsync_config config) {
    config.size = sizeof config;
    viewer->status.size = sizeof viewer->status;
    viewer->updated = cs_seconds();
    if (camsync_open(&config, &viewer->client) < 0)
        return cs_complain(CS_FAILED, "%s", camsync_last_error(NULL));
    return CS_DONE;
}

void cs_demo_viewer_close(cs_demo_viewer *viewer) {
    camsync_close(viewer->client);
    cs_buffer_free(&viewer->frames);
}

static int update(cs_demo_viewer *viewer, camsync_step step) {
    step.size = sizeof step;
    step.flags |= CAMSYNC_STEP_FOLLOW_DT;
    if (camsync_update_step(viewer->client, &step) < 0 ||
        camsync_get_status(viewer->client, &viewer->status) < 0)
        return cs_complain(CS_FAILED, "%s", camsync_last_error(viewer->client));
    return CS_DONE;
}

/* The performers move on the room's clock, so they are put once play time is known. A frame that
 * comes late takes the steps that it missed, as a game with a fixed step does. */
static int follow(cs_demo_viewer *viewer) {
    int status;
    do {
        double from = viewer->followed, left = viewer->status.play_time - from;
        double steps = cs_max(round(left * viewer->fps), 1);
        viewer->followed = steps > 1 ? from + left / steps : viewer->status.play_time;
        status = cs_cast_put(viewer->cast, viewer->client, from, viewer->followed);
        if (!status)
            status = update(viewer, (camsync_step){.follow_dt = viewer->followed - from});
    } while (!status && viewer->followed < viewer->status.play_time);
    return status;
}

static int show(cs_demo_viewer *viewer) {
    camsync_pose pose;
    if (!cs_frame_count(viewer))
        viewer->followed = viewer->status.play_time;
    int status = follow(viewer);
    if (status)
        return status;
    camsync_solve(viewer->client, NULL, CS_ASPECT, &pose);
    cs_write_raw(&viewer->frames, &pose, sizeof pose);
    return viewer->frames.failed ? cs_complain_memory() : CS_DONE;
}

int cs_demo_viewer_live_frame(cs_demo_viewer *viewer) {
    camsync_pose pose;
    double now = cs_seconds(), dt = now - viewer->updated;
    viewer->updated = now;
    int status = update(viewer, (camsync_step){.dt = dt});
    return status || camsync_solve(viewer->client, NULL, CS_ASPECT, &pose) < 0 ? status
                                                                               : show(viewer);
}

int cs_demo_viewer_replay_frame(cs_demo_viewer *viewer, double time) {
    if (!cs_frame_count(viewer) && camsync_seek(viewer->client, time) < 0)
        return cs_complain(CS_FAILED, "%s", camsync_last_error(viewer->client));
    int status = update(viewer, (camsync_step){.flags = CAMSYNC_STEP_PLAY_TIME, .play_time = time});
    return status ? status : show(viewer);
}

const camsync_pose *cs_frame_from(const cs_demo_viewer *viewer, double time) {
    const camsync_pose *frame = cs_frames(viewer), *last = frame + cs_frame_count(viewer) - 1;
    while (frame < last && frame->time < time)
        frame++;
    return frame;
}
