/* The command that is a live viewer with no screen. */
#include "client/cli/commands.h"
#include "client/cli/live_viewer.h"
#include "client/cli/output.h"

/* Frames that were missed, behind a slow reader or in a stopped process, are not made up for. */
static int follow(cs_live_viewer *live, cs_output *output, const cs_options *options) {
    double start = cs_seconds(), fps = options->fps;
    int status = CS_DONE;
    cs_catch_signals();
    for (int64_t k = 0; !status && (double)k / fps <= options->duration;) {
        cs_pose_frame frame;
        if ((status = cs_live_viewer_frame(live, start + (double)k / fps, &frame)) || cs_stopping())
            break;
        status = cs_output_write(output, &frame);
        cs_flush();
        int64_t due = (int64_t)((cs_seconds() - start) * fps);
        k = due > k ? due : k + 1;
    }
    return status;
}

int cs_command_follow(const cs_options *options) {
    cs_live_viewer live = {0};
    cs_output output;
    int status = cs_output_open(&output, options);
    if (!status)
        status = cs_live_viewer_open(&live, options, options->delay);
    if (!status)
        status = follow(&live, &output, options);
    if (!status && options->camera && output.frames && !output.ready)
        cs_warn("the room had no camera \"%s\"", options->camera);
    status = cs_output_close(&output, status);
    cs_live_viewer_close(&live);
    return status;
}
