/* Estimates the room clock from round trips.
 *
 * A probe sent at s, stamped T by the daemon and answered at r, puts the clock's offset between
 * T - r and T - s. Queueing only ever widens such a span, so the estimate is the line, of offset
 * against time, that passes through all the spans with the most room to spare, and whose slope
 * is not far from that of their middles.
 */
#ifndef CS_CLOCK_H
#define CS_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

enum { CS_CLOCK_SAMPLES = 128 };

typedef struct cs_clock {
    struct cs_clock_sample {
        int64_t at_us, low_us, high_us;
    } samples[CS_CLOCK_SAMPLES];
    uint32_t count;    /* since the samples were last forgotten */
    int64_t origin_us; /* the offset is offset_us + drift * (now - origin_us) */
    double offset_us, drift;
    double width_us; /* of the gap that the spans leave open */
    double jitter_us;
} cs_clock;

/* Forgets the samples, and keeps the estimate until new ones are good enough to replace it. */
void cs_clock_forget(cs_clock *clock);
/* A first guess: the room clock read `room_us` at `now_us`. */
void cs_clock_guess(cs_clock *clock, int64_t now_us, int64_t room_us);
void cs_clock_add(cs_clock *clock, int64_t sent_us, int64_t room_us, int64_t received_us);

/* Round trips vary so little that one sample is nearly exact. */
bool cs_clock_steady(const cs_clock *clock);
/* Good enough to play by; and so good that more samples can wait. */
bool cs_clock_locked(const cs_clock *clock);
bool cs_clock_settled(const cs_clock *clock);
/* Under heavy jitter, samples that are seconds apart would not show a drift until it was too large.
 */
bool cs_clock_learning(const cs_clock *clock);

double cs_clock_room_us(const cs_clock *clock, int64_t now_us);

#endif
