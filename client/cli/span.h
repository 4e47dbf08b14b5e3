/* The part of a recording that --from and --to name, each by a room time or by a mark. */
#ifndef CS_SPAN_H
#define CS_SPAN_H

#include "client/cli/input.h"
#include "client/cli/options.h"

typedef struct cs_span {
    double from, to; /* room seconds; `to` is infinite without --to */
} cs_span;

/* Finds the faults that show without the recording. */
int cs_span_check(const cs_options *options);

/* --from takes the first mark of its name, and --to the first of its name after that. */
int cs_span_find(const cs_options *options, const cs_recording *recording, cs_span *span);

#endif
