#include "proto/clock.h"

#include <math.h>

static const double DRIFT_MAX = 300e-6;
/* A drift is believed only as far as it opens the gap by this many microseconds for each unit,
 * which takes samples that span several seconds. */
static const double DRIFT_DOUBT_US = 3e6;
static const double TIGHT_US = 2000;

void cs_clock_forget(cs_clock *clock) {
    clock->count = 0;
}

void cs_clock_guess(cs_clock *clock, int64_t now_us, int64_t room_us) {
    clock->origin_us = now_us;
    clock->offset_us = (double)(room_us - now_us);
    clock->drift = 0;
}

bool cs_clock_locked(const cs_clock *clock) {
    return clock->count >= 6 || (clock->count && clock->width_us < 2 * TIGHT_US);
}

bool cs_clock_settled(const cs_clock *clock) {
    return clock->count >= 20 || (clock->count >= 2 && clock->width_us < TIGHT_US);
}

double cs_clock_room_us(const cs_clock *clock, int64_t now_us) {
    return (double)now_us + clock->offset_us + clock->drift * (double)(now_us - clock->origin_us);
}

typedef struct {
    double low_us, high_us;
} span;

/* What all the samples allow for the offset at `now_us`, given a drift. */
static span allowed(const cs_clock *clock, int64_t now_us, double drift) {
    span gap = {-INFINITY, INFINITY};
    for (uint32_t i = 0; i < clock->count && i < CS_CLOCK_SAMPLES; i++) {
        const struct cs_clock_sample *sample = &clock->samples[i];
        double since_us = drift * (double)(now_us - sample->at_us);
        gap.low_us = fmax(gap.low_us, (double)sample->low_us + since_us);
        gap.high_us = fmin(gap.high_us, (double)sample->high_us + since_us);
    }
    return gap;
}

static double merit(const cs_clock *clock, int64_t now_us, double drift) {
    span gap = allowed(clock, now_us, drift);
    return gap.high_us - gap.low_us - DRIFT_DOUBT_US * fabs(drift);
}

/* The merit is concave in the drift, so thirds can be cut away. */
static double best_drift(const cs_clock *clock, int64_t now_us) {
    double low = -DRIFT_MAX, high = DRIFT_MAX;
    while (high - low > 1e-6) {
        double third = (high - low) / 3;
        if (merit(clock, now_us, low + third) < merit(clock, now_us, high - third))
            low += third;
        else
            high -= third;
    }
    return (low + high) / 2;
}

void cs_clock_add(cs_clock *clock, int64_t sent_us, int64_t room_us, int64_t received_us) {
    struct cs_clock_sample sample = {received_us, room_us - received_us, room_us - sent_us};
    double expected_us = cs_clock_room_us(clock, received_us) - (double)received_us;
    /* One of the clocks has stepped, as after a suspend: what came before no longer holds. */
    if (cs_clock_locked(clock) && (expected_us < (double)sample.low_us - TIGHT_US ||
                                   expected_us > (double)sample.high_us + TIGHT_US))
        cs_clock_forget(clock);
    clock->samples[clock->count++ % CS_CLOCK_SAMPLES] = sample;
    double drift = best_drift(clock, received_us);
    span gap = allowed(clock, received_us, drift);
    clock->width_us = gap.high_us - gap.low_us;
    if (!cs_clock_locked(clock))
        return;
    clock->origin_us = received_us;
    clock->offset_us = (gap.low_us + gap.high_us) / 2;
    clock->drift = drift;
}
