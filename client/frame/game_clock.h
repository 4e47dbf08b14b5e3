/* A viewer's side of the game's clock: which room time a game time is played at, and which instant
 * of the game a frame shows.
 *
 * A client that opts in is played at the room time that the tie gives for its game time, so every
 * such viewer has a cut on the same tick of the game, whatever its lag. The instant shown is the
 * game's live time, except during a rewind, when the room says what it is. A game that has never
 * asked about rewinds goes on drawing the present, so for it they are only events.
 */
#ifndef CS_GAME_CLOCK_H
#define CS_GAME_CLOCK_H

#include "client/source/source.h"

/* As of the last update. Times are game seconds. */
typedef struct cs_game_clock {
    bool follows_tie;   /* the client has opted in */
    bool shows_rewinds; /* the game draws the instant that it is told */
    bool tied;          /* the room has a tie at play time */
    bool exact;         /* play time and `live` correspond through the tie */
    bool has_time;      /* the game gave its time, or asked for the room's */
    bool rewinding;     /* `shown` is a rewind's */
    bool jumped;        /* `shown` does not follow from the frame before */
    double live, shown;
    bool rewind_on; /* the room has a rewind on, shown here or not */
    cs_rewind rewind;
} cs_game_clock;

/* The room time for a game time, if the client follows the tie and there is one. `dt_us` is how far
 * play time would otherwise move, which it does in a pause. */
bool cs_game_clock_goal(const cs_game_clock *clock, cs_room_source *source, double game_time,
                        double dt_us, double *room_us);

/* The rewind that was last started by `room_us`, with the records that still wait in `room`. */
cs_rewind cs_rewind_at(const cs_room *room, int64_t room_us);

typedef struct cs_game_clock_step {
    const double *game_time; /* the game's live time, or NULL */
    bool from_room;          /* without one, take the room's */
    bool played_by_tie, sought;
} cs_game_clock_step;

/* Call when play time has moved, before `room` catches up with it. Returns CAMSYNC_EVENT_REWIND,
 * CAMSYNC_EVENT_LIVE or 0. */
int32_t cs_game_clock_update(cs_game_clock *clock, cs_room_source *source, const cs_room *room,
                             const cs_game_clock_step *step);

/* The game time that is shown at a room time. False if that is only an estimate, from the offset
 * between the two clocks in this frame. */
bool cs_game_clock_shown_at(const cs_game_clock *clock, const cs_room_source *source,
                            const cs_room *room, double room_us, double *shown);

#endif
