/* The game's clock on the room's timeline, and instant replay.
 *
 * A tie says that at one room time the game's clock read so much, and ran on at some rate. It holds
 * until the next tie, so game time is a chain of straight lines over room time. The chain is flat
 * in a pause, and drops where a new map starts the clock again.
 *
 * A rewind is one more straight line, with a start and an end: the game time that screens show
 * instead of the present one.
 */
#ifndef CS_TIE_H
#define CS_TIE_H

#include "proto/record.h"

enum { CS_TIES_MAX = 32 };

typedef struct cs_tie {
    int64_t room_us, game_us;
    int64_t rate; /* CS_RATE_ONE is real time, and 0 a pause */
} cs_tie;

typedef struct cs_ties {
    uint32_t count;
    cs_tie at[CS_TIES_MAX]; /* in order of room time */
} cs_ties;

/* Zeroed, it is never on. */
typedef struct cs_rewind {
    int64_t start_us, end_us; /* room times; `end_us` is CS_REWIND_OPEN while no end is in sight */
    int64_t from_us;          /* the game time shown at the start */
    int64_t length_us, speed; /* as in its record */
} cs_rewind;

#define CS_REWIND_OPEN CS_TIME_MAX

/* The tie that a CS_CLOCK record makes. */
cs_tie cs_tie_of(const cs_record *record);
/* Replaces any ties that start no earlier. When the list is full, the oldest goes. */
void cs_ties_add(cs_ties *ties, cs_tie tie);
/* Forgets the ties that had been replaced by `room_us`. */
void cs_ties_forget(cs_ties *ties, int64_t room_us);

/* False before the first tie: the game's clock is then the room's, and `*game_us` is `room_us`. */
bool cs_ties_game_time(const cs_ties *ties, int64_t room_us, int64_t *game_us);
/* The room time at which the game's clock read `game_us`. Where it did so for a while (a pause) or
 * twice (a restart), it is the time nearest to `hint_us`. With no tie, false and `game_us`. */
bool cs_ties_room_time(const cs_ties *ties, int64_t game_us, int64_t hint_us, int64_t *room_us);

/* The rewind that a CS_REWIND record starts, under the ties so far. */
cs_rewind cs_rewind_of(const cs_record *record, const cs_ties *ties);
/* Call it when a tie has been added, at `room_us`. A rewind that is on ends if the clock has
 * started again, and may otherwise reach the present at another time. */
void cs_rewind_retie(cs_rewind *rewind, const cs_ties *ties, int64_t room_us);
/* Whether the rewind is on at `room_us`. Only then is `*game_us` set, to the game time shown. */
bool cs_rewind_shown(const cs_rewind *rewind, int64_t room_us, int64_t *game_us);

#endif
