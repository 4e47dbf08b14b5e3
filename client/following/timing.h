/* The times of one frame, as following needs them.
 *
 * A frame is ticked if it has a game time and timed samples. Following then steps on a fixed grid
 * of game time, and each tick has the parameters of its own room time. What is shown between two
 * ticks is worked out on a copy and thrown away, so no frame leaves a trace, and the frame rate
 * cannot matter. Any other frame is one step of following.
 */
#ifndef CS_TIMING_H
#define CS_TIMING_H

#include "client/players/players.h"

enum {
    CS_TICK_RATE = 60,
    CS_TICKS_PER_PLAN = 3 /* steering looks ahead on every third tick */
};

/* Seconds of ticks that one frame runs at most, for a joiner or after a stall. */
#define CS_CATCH_UP_MAX 8.0

/* A room time, and the game time that is shown then. */
typedef struct cs_time_pair {
    double play_us, game;
} cs_time_pair;

typedef struct cs_timing {
    cs_players *players;
    cs_walls walls;
    uint64_t frame; /* counts from 1 */

    bool open; /* the frame is being followed */
    bool has_time, ticked;
    bool continues;           /* the game time follows from the frame before */
    double still;             /* seconds for which the game time has not moved */
    cs_time_pair before, now; /* the frame before, and this one */
    double rig_dt;

    /* The part of the frame that is being followed, which lies between two records. Game time runs
     * evenly within it, and at `rate` game seconds to a room second outside it. */
    cs_time_pair from, to;
    double rate;
} cs_timing;

double cs_timing_play_us(const cs_timing *timing, double game);
double cs_timing_game(const cs_timing *timing, double play_us);

/* The scene of a step between two game times; or between two shares of a frame that has no ticks.
 */
cs_players_scene cs_timing_scene(const cs_timing *timing, double from, double to);
/* The frame's own instant, in the same terms. */
double cs_timing_now(const cs_timing *timing);
/* Whether steering looks ahead in a step that is a whole frame. */
bool cs_timing_frame_plans(const cs_timing *timing);

/* Ticks are numbered from game time 0. */
double cs_tick_after(double time);

static inline double cs_tick_time(double tick) {
    return tick / CS_TICK_RATE;
}

static inline bool cs_tick_plans(double tick) {
    return fmod(tick, CS_TICKS_PER_PLAN) == 0;
}

#endif
