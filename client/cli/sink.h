/* Where solved frames go. A new output is a file with an opener, and a row in sink.c. */
#ifndef CS_SINK_H
#define CS_SINK_H

#include "client/cli/viewer.h"

enum { CS_FORMAT_JSONL, CS_FORMAT_GLTF, CS_FORMAT_CHAN }; /* the words of --format */

/* The first member of each sink's own struct. */
typedef struct cs_sink {
    int (*write)(struct cs_sink *sink, const cs_pose_frame *frame);
    /* Frees the sink, and first ends its output unless the command has `failed`. */
    int (*close)(struct cs_sink *sink, bool failed);
    struct cs_sink *next;
} cs_sink;

/* Leaves `*sink` NULL if the options do not ask for this output. */
typedef int cs_sink_opener(const cs_options *options, cs_sink **sink);
cs_sink_opener cs_sink_open_jsonl, cs_sink_open_gltf, cs_sink_open_chan, cs_sink_open_freed,
    cs_sink_open_opentrackio;

/* All that the options ask for, as a list. Close it whether or not opening succeeds. */
int cs_sinks_open(const cs_options *options, cs_sink **sinks);
int cs_sinks_write(cs_sink *sinks, const cs_pose_frame *frame);
/* Returns `status`, or that of a sink that fails to end its output. */
int cs_sinks_close(cs_sink *sinks, int status);

#endif
