#include "client/cli/sink.h"

static cs_sink_opener *const openers[] = {
    cs_sink_open_jsonl, cs_sink_open_gltf,        cs_sink_open_chan,
    cs_sink_open_freed, cs_sink_open_opentrackio,
};

int cs_sinks_open(const cs_options *options, cs_sink **sinks) {
    int status = CS_DONE;
    *sinks = NULL;
    for (size_t i = 0; i < sizeof openers / sizeof *openers && !status; i++) {
        status = openers[i](options, sinks);
        if (*sinks) {
            sinks = &(*sinks)->next;
            *sinks = NULL;
        }
    }
    return status;
}

int cs_sinks_write(cs_sink *sinks, const cs_pose_frame *frame) {
    int status = CS_DONE;
    for (cs_sink *sink = sinks; sink && !status; sink = sink->next)
        status = sink->write(sink, frame);
    return status;
}

int cs_sinks_close(cs_sink *sinks, int status) {
    while (sinks) {
        cs_sink *next = sinks->next;
        int closed = sinks->close(sinks, status != CS_DONE);
        status = status ? status : closed;
        sinks = next;
    }
    return status;
}
