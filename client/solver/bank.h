/* Tipping an orbit with its subject's pitch and roll.
 *
 * At `bank` 1 the orbit has the subject's smoothed attitude, which is continuous through a loop.
 * A share of pitch and roll is not: it flips where the subject passes the vertical or is upside
 * down. So the orbit turns no faster than a few times the subject does, and catches up afterward.
 */
#ifndef CS_BANK_H
#define CS_BANK_H

#include "client/solver/tracker.h"

/* Zeroed, it takes its attitude at once. */
typedef struct cs_bank {
    bool started;
    cs_quat attitude; /* the subject's, and F, at the last step */
    double facing;
    cs_vec behind; /* a rotation vector: what a flip has left to catch up */
} cs_bank;

/* `follows_facing` is false for an orbit whose F does not come from the subject's own heading. */
void cs_bank_step(cs_bank *bank, cs_quat attitude, double facing, double share, bool follows_facing,
                  double dt);
/* The rotation vector from a level orbit to the banked one. */
cs_vec cs_bank_frame(const cs_bank *bank, double share, bool follows_facing);

#endif
