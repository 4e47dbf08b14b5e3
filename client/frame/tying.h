/* A game server's side of the game's clock: deciding, from one report a tick, when the room needs a
 * new tie.
 *
 * A change of rate or a jump is tied at once. Otherwise each tick is compared with the line of the
 * last tie. A busy server runs its ticks late but never early, so only the least lateness in each
 * second counts, and a new tie is made when that passes 10 ms. An error that built up gradually is
 * drift between the two clocks, and goes into the rate, so that it is corrected only once.
 */
#ifndef CS_TYING_H
#define CS_TYING_H

#include "proto/tie.h"

/* Zeroed, it has made no tie. */
typedef struct cs_tying {
    bool tied;
    cs_tie tie;       /* the last one made */
    double rate;      /* as the game gave it then */
    double drift;     /* the share by which the game's clock runs faster than it says */
    double game_us;   /* at the last tick */
    double window_us; /* room time at which the present second began */
    double least_late_us, late_before_us; /* in the present second, and in the one before */
    bool stepped;                         /* the last tie was for a sudden error */
} cs_tying;

/* The game's clock read `game_us` at `room_us`. Returns whether `tie` is new, and must be sent. */
bool cs_tying_tick(cs_tying *tying, double room_us, double game_us, double rate);

#endif
