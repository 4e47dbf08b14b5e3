/* Easing in a change that came late.
 *
 * A late change rewrites a past that has been shown, so a camera's numbers would jump. Instead the
 * difference between what was shown and what should have been is added to the shot, and fades to
 * exactly nothing in 0.3 s. A late blend to another rig or camera has its weight faded in likewise.
 */
#ifndef CS_CORRECTION_H
#define CS_CORRECTION_H

#include "proto/camera.h"

/* A share that falls from 1 to exactly 0, in play time. Zeroed, it is over. */
typedef struct cs_fade {
    double start_us, length_us;
} cs_fade;

/* The fade for a late blend. It is over no later than the blend, which so ends where it should. */
cs_fade cs_fade_into(const cs_record *late, double play_us);
double cs_fade_left(const cs_fade *fade, double play_us);

/* Zeroed, it corrects nothing. */
typedef struct cs_correction {
    double offsets[CS_SLOT_COUNT]; /* what was shown, less what should have been */
    cs_fade offset_fade, layer_fade;
} cs_correction;

/* Starts easing from `shown` to the uncorrected `right`, but for the parameters in `cuts`. Returns
 * whether they differ. */
bool cs_correction_begin(cs_correction *correction, const cs_shot *shown, const cs_shot *right,
                         uint64_t cuts, double play_us);
/* Those parameters have been cut: nothing of them is left to ease in. */
void cs_correction_cut(cs_correction *correction, uint64_t mask);
/* Returns whether the shot's numbers are still being corrected. */
bool cs_correction_apply(const cs_correction *correction, double play_us, cs_shot *shot);

#endif
