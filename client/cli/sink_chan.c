/* Nuke's .chan: frame, position, rotation about X, Y and Z, and vertical FOV. */
#include "client/cli/sink.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct chan {
    cs_sink sink;
    double tilt, heading; /* of the last frame, unwrapped */
} chan;

static int write_line(cs_sink *sink, const cs_pose_frame *frame) {
    chan *out = (chan *)sink;
    const camsync_pose *pose = &frame->solved.pose;
    char text[2400]; /* holds any six doubles */
    /* Readers interpolate each angle by itself, so 179 is followed by 181, not by -179. */
    out->tilt += remainder(pose->tilt - out->tilt, 360);
    out->heading += remainder(pose->heading - out->heading, 360);
    int size = snprintf(text, sizeof text, "%" PRIu64 " %.6f %.6f %.6f %.6f %.6f 0 %.6f\n",
                        frame->index + 1, pose->position[0], pose->position[1], pose->position[2],
                        out->tilt, out->heading, pose->fov);
    cs_buffer line = {
        .data = (uint8_t *)text, .size = (size_t)size, .capacity = sizeof text, .fixed = true};
    return cs_print(&line);
}

static int close_chan(cs_sink *sink, bool failed) {
    (void)failed;
    free(sink);
    return CS_DONE;
}

int cs_sink_open_chan(const cs_options *options, cs_sink **sink) {
    if (options->format != CS_FORMAT_CHAN)
        return CS_DONE;
    chan *out = calloc(1, sizeof *out);
    if (!out)
        return cs_complain_memory();
    out->sink = (cs_sink){.write = write_line, .close = close_chan};
    *sink = &out->sink;
    return CS_DONE;
}
