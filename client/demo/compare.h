/* How far apart two viewers' cameras were, at equal play times. */
#ifndef CS_DEMO_COMPARE_H
#define CS_DEMO_COMPARE_H

#include "client/demo/viewer.h"

/* Each figure is the greatest over the frames compared. */
typedef struct cs_gap {
    double metres;  /* between the positions */
    double degrees; /* between the directions, or the FOVs */
    size_t frames;
} cs_gap;

/* Between two viewers that showed the very same play times. */
cs_gap cs_gap_by_frame(const cs_demo_viewer *a, const cs_demo_viewer *b);

/* Between the frames of `sparse` from `from` to before `to`, and `dense` interpolated to their
 * times. A frame is passed over where `dense` has a stall there, or one of `cues` is a cut. */
cs_gap cs_gap_by_time(const cs_demo_viewer *sparse, const cs_demo_viewer *dense,
                      const cs_buffer *cues, double from, double to);

#endif
