/* The clock by which rooms age while they are not in memory: the wall clock as it would read had it
 * never been stepped.
 *
 * It is the monotonic clock plus a fixed lead. The lead is kept on the data folder with the
 * system's boot id, so a daemon that restarts within one boot carries on exactly. After a reboot it
 * starts from the wall clock, corrected by the steps seen before, and never earlier than it had
 * reached.
 */
#ifndef CS_STEADY_CLOCK_H
#define CS_STEADY_CLOCK_H

#include <stdint.h>

enum { CS_BOOT_ID_SIZE = 40 };

typedef struct cs_steady_clock {
    int directory;
    char boot_id[CS_BOOT_ID_SIZE];
    int64_t lead_us;  /* over the monotonic clock */
    int64_t skew_us;  /* over the wall clock, when last checked */
    int64_t saved_us; /* on the monotonic clock */
} cs_steady_clock;

void cs_steady_clock_open(cs_steady_clock *self, int directory, int64_t now_us, int64_t unix_us);
/* Reports a step of the wall clock, and now and then saves how far the clock has got. Call it in
 * each turn of the loop. */
void cs_steady_clock_check(cs_steady_clock *self, int64_t now_us, int64_t unix_us);

#endif
