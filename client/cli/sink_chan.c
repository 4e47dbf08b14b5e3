/* Nuke's .chan: frame, position, rotation about X, Y and Z, and vertical FOV. */
#include "client/cli/sink.h"
#include "proto/angle.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct chan {
    cs_sink sink;
    double tilt, heading, roll; /* of the last frame, unwrapped */
    double aspect;
    bool rolls, has_lens;
} chan;

static int write_line(cs_sink *sink, const cs_pose_frame *frame) {
    chan *out = (chan *)sink;
    const camsync_pose *pose = &frame->solved.pose;
    char text[2800]; /* holds any seven doubles */
    /* Readers interpolate each angle by itself, so 179 is followed by 181, not by -179. */
    out->tilt += cs_wrap_degrees(pose->tilt - out->tilt);
    out->heading += cs_wrap_degrees(pose->heading - out->heading);
    out->roll += cs_wrap_degrees(frame->solved.roll - out->roll);
    out->rolls |= out->roll != 0;
    out->has_lens |= frame->has_lens;
    /* The camera's Z axis points backward, so a turn about it is the opposite of a roll. */
    int size = snprintf(text, sizeof text, "%" PRIu64 " %.6f %.6f %.6f %.6f %.6f %.*f %.6f\n",
                        frame->index + 1, pose->position[0], pose->position[1], pose->position[2],
                        out->tilt, out->heading, out->rolls ? 6 : 0, 0 - out->roll, pose->fov);
    cs_buffer line = {
        .data = (uint8_t *)text, .size = (size_t)size, .capacity = sizeof text, .fixed = true};
    return cs_print(&line);
}

/* What the file itself cannot tell its reader. */
static void print_notes(const chan *out) {
    cs_say("note: a .chan file holds no film back; set the camera's to 36 x %.4g mm before "
           "importing, in Nuke or in Blender",
           36 / out->aspect);
    if (out->rolls)
        cs_say("note: the camera rolls, so import it with the rotation order ZXY");
    if (out->has_lens)
        cs_say("note: a .chan file has no place for focus or aperture; --format gltf has both");
}

static int close_chan(cs_sink *sink, bool failed) {
    if (!failed)
        print_notes((chan *)sink);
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
    out->aspect = options->aspect;
    *sink = &out->sink;
    return CS_DONE;
}
