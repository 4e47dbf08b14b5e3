/* One player's timed samples, oldest first, and what they say about any instant.
 *
 * Between two samples the player moves in a straight line. Before a warp or a departure it holds
 * still, and the jump comes at the later sample's own time. Past the newest sample its motion runs
 * on for one step, and returns over another. The ring grows as needed, and never shrinks.
 */
#ifndef CS_HISTORY_H
#define CS_HISTORY_H

#include "client/players/sample.h"

enum { CS_HISTORY_MAX = 1 << 16 /* samples; beyond that the oldest are dropped */ };

/* Seconds. Samples that are further apart are not a fixed step: their motion does not run on, and
 * the distance between them does not make a warp. */
#define CS_FIXED_STEP_MAX 0.25

/* Zeroed, it is empty. */
typedef struct cs_history {
    cs_sample *ring;
    uint32_t first, count, capacity; /* the capacity is a power of two */
} cs_history;

/* Where an instant lies: `share` of the way between two samples, which may be the same one. */
typedef struct cs_bracket {
    const cs_sample *from, *to;
    double share;
    bool before_warp;
} cs_bracket;

void cs_history_free(cs_history *history);

static inline cs_sample *cs_history_at(const cs_history *history, uint32_t index) {
    return &history->ring[(history->first + index) & (history->capacity - 1)];
}

static inline cs_sample *cs_history_newest(const cs_history *history) {
    return cs_history_at(history, history->count - 1);
}

/* The slot for a sample of that time, with its `time` set; NULL when out of memory. A time that is
 * there already is a `repeat`, and any other that goes back starts the history afresh. */
cs_sample *cs_history_slot(cs_history *history, double time, bool *repeat);
/* Drops the samples that no instant from `time` on needs, but for the last few. */
void cs_history_forget_before(cs_history *history, double time);
void cs_history_drop_after(cs_history *history, double time);

/* How many samples are at or before `time`. */
uint32_t cs_history_count_by(const cs_history *history, double time);
/* False before the first sample, and after a departure. */
bool cs_history_bracket(const cs_history *history, double time, cs_query query,
                        cs_bracket *bracket);

/* Two times that differ by less than this are one instant, since the room counts microseconds. */
static inline double cs_time_slack(double time) {
    return 6e-7 + fabs(time) * 1e-15;
}

#endif
