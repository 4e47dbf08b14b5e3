#include "client/cli/output.h"

int cs_output_open(cs_output *output, const cs_options *options) {
    *output = (cs_output){.options = options};
    char name[CS_NAME_SIZE];
    cs_error error;
    if (options->camera && cs_name_set(name, options->camera, "camera", &error))
        return cs_complain(CS_BAD_INPUT, "%s", error.text);
    return cs_sinks_open(options, &output->sinks);
}

/* A file for another tool cannot say that there is no camera yet, so it opens on the first pose. */
static bool holds_back(const cs_output *output) {
    return !output->ready && output->options->format != CS_FORMAT_JSONL;
}

static int write_held_back(cs_output *output, cs_pose_frame like, uint64_t count) {
    int status = CS_DONE;
    double first = like.time - (double)like.index / output->options->fps;
    for (like.index = 0; like.index < count && !status; like.index++) {
        like.time = first + (double)like.index / output->options->fps;
        status = cs_sinks_write(output->sinks, &like);
    }
    return status;
}

int cs_output_close(cs_output *output, int status) {
    if (!status && output->frames && holds_back(output))
        status = write_held_back(output, output->unready, output->frames);
    return cs_sinks_close(output->sinks, status);
}

int cs_output_write(cs_output *output, cs_pose_frame *frame) {
    frame->index = output->frames++;
    bool ready = *frame->camera;
    int status =
        ready && holds_back(output) ? write_held_back(output, *frame, frame->index) : CS_DONE;
    output->ready += ready;
    output->lost += (frame->solved.pose.flags & CAMSYNC_POSE_LOST) != 0;
    output->visible += (frame->solved.pose.flags & CAMSYNC_POSE_VISIBLE) != 0;
    if (holds_back(output)) {
        output->unready = *frame;
        return CS_DONE;
    }
    return status ? status : cs_sinks_write(output->sinks, frame);
}
