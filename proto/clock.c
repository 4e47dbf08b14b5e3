#include "proto/clock.h"

#include <math.h>

static const double DRIFT_MAX = 300e-6;
static const double DRIFT_USUAL = 70e-6;
static const double TIGHT_US = 2000, JITTER_HEAVY_US = 10000, JITTER_MAX_US = 50000,
                    NOISE_LEAST_US = 500;
/* Each sample halves the chance of being out by a quarter of the jitter's range. */
enum { LOCK_STEADY = 6, LOCK_JITTERY = 20, SETTLE = 40, LEARN_DRIFT = 120 };

void cs_clock_forget(cs_clock *clock) {
    clock->count = 0;
}

void cs_clock_guess(cs_clock *clock, int64_t now_us, int64_t room_us) {
    clock->origin_us = now_us;
    clock->offset_us = (double)(room_us - now_us);
    clock->drift = 0;
}

bool cs_clock_steady(const cs_clock *clock) {
    return clock->jitter_us < TIGHT_US;
}

bool cs_clock_locked(const cs_clock *clock) {
    return clock->count >= (cs_clock_steady(clock) ? LOCK_STEADY : LOCK_JITTERY) ||
           (clock->count && clock->width_us < 2 * TIGHT_US);
}

bool cs_clock_settled(const cs_clock *clock) {
    return clock->count >= SETTLE || (clock->count >= 2 && clock->width_us < TIGHT_US);
}

bool cs_clock_learning(const cs_clock *clock) {
    return clock->count < LEARN_DRIFT && clock->jitter_us > JITTER_HEAVY_US &&
           clock->width_us > JITTER_HEAVY_US;
}

double cs_clock_room_us(const cs_clock *clock, int64_t now_us) {
    return (double)now_us + clock->offset_us + clock->drift * (double)(now_us - clock->origin_us);
}

typedef struct {
    double low_us, high_us;
} span;

static uint32_t kept(const cs_clock *clock) {
    return clock->count < CS_CLOCK_SAMPLES ? clock->count : CS_CLOCK_SAMPLES;
}

/* What all the samples allow for the offset at `now_us`, given a drift. */
static span allowed(const cs_clock *clock, int64_t now_us, double drift) {
    span gap = {-INFINITY, INFINITY};
    for (uint32_t i = 0; i < kept(clock); i++) {
        const struct cs_clock_sample *sample = &clock->samples[i];
        double since_us = drift * (double)(now_us - sample->at_us);
        span own = {(double)sample->low_us + since_us, (double)sample->high_us + since_us};
        gap.low_us = own.low_us > gap.low_us ? own.low_us : gap.low_us;
        gap.high_us = own.high_us < gap.high_us ? own.high_us : gap.high_us;
    }
    return gap;
}

/* The mean by which a round trip exceeds the shortest. One stalled frame counts for little. */
static double jitter_us(const cs_clock *clock) {
    double least_us = INFINITY, sum_us = 0;
    for (uint32_t i = 0; i < kept(clock); i++)
        least_us = fmin(least_us, (double)(clock->samples[i].high_us - clock->samples[i].low_us));
    for (uint32_t i = 0; i < kept(clock); i++)
        sum_us += fmin((double)(clock->samples[i].high_us - clock->samples[i].low_us) - least_us,
                       JITTER_MAX_US);
    return sum_us / kept(clock);
}

/* What is known of the drift apart from the gap: a normal distribution. */
typedef struct {
    double mean, variance;
} trend;

/* The slope of the spans' middles, by least squares, weighed against what clocks usually do. */
static trend trend_of(const cs_clock *clock) {
    const struct cs_clock_sample *first = clock->samples;
    double n = kept(clock), x = 0, y = 0, xx = 0, xy = 0, yy = 0;
    for (const struct cs_clock_sample *each = first; each < first + kept(clock); each++) {
        double at = (double)(each->at_us - first->at_us);
        double middle = (double)(each->low_us + each->high_us - 2 * first->low_us) / 2;
        x += at, y += middle, xx += at * at, xy += at * middle, yy += middle * middle;
    }
    xx -= x * x / n, xy -= x * y / n, yy -= y * y / n;
    double noise = fmax(yy - xy * xy / (xx + 1), 0) / n + NOISE_LEAST_US * NOISE_LEAST_US;
    double variance = 1 / (xx / noise + 1 / (DRIFT_USUAL * DRIFT_USUAL));
    return (trend){fmax(-DRIFT_MAX, fmin(variance * xy / noise, DRIFT_MAX)), variance};
}

/* The logarithm of a drift's odds: it is believed as far as it follows the trend, and opens the gap
 * by more than jitter would by chance. */
static double merit(const cs_clock *clock, int64_t now_us, trend usual, double drift) {
    span gap = allowed(clock, now_us, drift);
    double chance_us = 2 * clock->jitter_us / kept(clock) + 1, off = drift - usual.mean;
    return (gap.high_us - gap.low_us) / chance_us - off * off / (2 * usual.variance);
}

/* The merit is concave in the drift, so thirds can be cut away. */
static double best_drift(const cs_clock *clock, int64_t now_us) {
    trend usual = trend_of(clock);
    double low = -DRIFT_MAX, high = DRIFT_MAX;
    while (high - low > 1e-6) {
        double third = (high - low) / 3;
        if (merit(clock, now_us, usual, low + third) < merit(clock, now_us, usual, high - third))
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
    clock->jitter_us = jitter_us(clock);
    double drift = best_drift(clock, received_us);
    span gap = allowed(clock, received_us, drift);
    clock->width_us = gap.high_us - gap.low_us;
    if (!cs_clock_locked(clock))
        return;
    clock->origin_us = received_us;
    clock->offset_us = (gap.low_us + gap.high_us) / 2;
    clock->drift = drift;
}
