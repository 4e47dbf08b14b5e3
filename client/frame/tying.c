#include "client/frame/tying.h"

#include <math.h>

static const double TOLERANCE_US = 10e3, JUMP_US = 250e3;
static const double WINDOW_US = 1e6, HURRIED_WINDOW_US = 250e3;
static const double RATE_TOLERANCE = 0.002, DRIFT_MAX = 0.2;

static bool make_tie(cs_tying *tying, double now_us, double room_us, double game_us, double rate) {
    double least_us = tying->tied ? (double)tying->tie.room_us + 1 : 1;
    double speed = fmin(rate * (1 + tying->drift), (double)CS_RATE_MAX / CS_RATE_ONE);
    tying->tie =
        (cs_tie){llround(fmax(room_us, least_us)), llround(game_us), llround(speed * CS_RATE_ONE)};
    tying->tied = true;
    tying->rate = rate;
    tying->window_us = now_us;
    tying->least_late_us = INFINITY;
    tying->late_before_us = 0;
    return true;
}

/* By how much room time this tick comes after the last tie says that it should. */
static double lateness(const cs_tie *tie, double room_us, double game_us) {
    return room_us - (double)tie->room_us -
           (game_us - (double)tie->game_us) * CS_RATE_ONE / (double)tie->rate;
}

/* `due_us` is the room time that the last tie gives for `game_us`. */
static bool end_window(cs_tying *tying, double room_us, double due_us, double game_us) {
    double late_us = tying->least_late_us, span_us = room_us - (double)tying->tie.room_us;
    bool sudden = fabs(late_us - tying->late_before_us) > TOLERANCE_US;
    bool again = tying->stepped && span_us < 3 * WINDOW_US && fabs(late_us) < DRIFT_MAX * span_us;
    tying->window_us = room_us;
    tying->least_late_us = INFINITY;
    tying->late_before_us = late_us;
    if (fabs(late_us) <= TOLERANCE_US)
        return false;
    if (!sudden || again)
        tying->drift = fmax(-DRIFT_MAX, fmin(tying->drift - late_us / span_us, DRIFT_MAX));
    tying->stepped = sudden;
    return make_tie(tying, room_us, due_us + late_us, game_us, tying->rate);
}

bool cs_tying_tick(cs_tying *tying, double room_us, double game_us, double rate) {
    bool went_back = game_us < tying->game_us - TOLERANCE_US;
    bool new_rate = fabs(rate - tying->rate) > RATE_TOLERANCE * tying->rate;
    tying->game_us = game_us;
    if (!tying->tied || went_back)
        return make_tie(tying, room_us, room_us, game_us, rate);
    if (!tying->tie.rate) {
        bool moved = fabs(game_us - (double)tying->tie.game_us) > 1000;
        return (new_rate || moved) && make_tie(tying, room_us, room_us, game_us, rate);
    }
    double late_us = lateness(&tying->tie, room_us, game_us), due_us = room_us - late_us;
    if (late_us < -JUMP_US)
        return make_tie(tying, room_us, room_us, game_us, rate);
    if (new_rate) /* from the old line, if it can, so that the two join */
        return make_tie(tying, room_us, late_us < JUMP_US ? due_us : room_us, game_us, rate);
    tying->least_late_us = fmin(tying->least_late_us, late_us);
    double window_us = tying->least_late_us > JUMP_US ? HURRIED_WINDOW_US : WINDOW_US;
    return room_us - tying->window_us >= window_us && end_window(tying, room_us, due_us, game_us);
}
