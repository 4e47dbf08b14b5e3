/* Where `solve` and `follow` send their frames: to every sink that the options ask for. */
#ifndef CS_OUTPUT_H
#define CS_OUTPUT_H

#include "client/cli/sink.h"

typedef struct cs_output {
    const cs_options *options;
    cs_sink *sinks;
    uint64_t frames, ready, lost, visible; /* counts of the frames so far */
    cs_pose_frame unready;                 /* the last frame, while none has had a camera */
} cs_output;

/* Close it whether or not opening succeeds. Closing returns `status`, unless it fails itself. */
int cs_output_open(cs_output *output, const cs_options *options);
int cs_output_close(cs_output *output, int status);

/* Gives the frame its index. */
int cs_output_write(cs_output *output, cs_pose_frame *frame);

#endif
