#include "client/following/timing.h"

double cs_timing_play_us(const cs_timing *timing, double game) {
    const cs_time_pair *from = &timing->from, *to = &timing->to;
    if (game >= to->game)
        return to->play_us;
    if (game >= from->game)
        return cs_lerp(from->play_us, to->play_us, (game - from->game) / (to->game - from->game));
    return from->play_us - (timing->rate > 0 ? (from->game - game) / timing->rate * 1e6 : 0);
}

double cs_timing_game(const cs_timing *timing, double play_us) {
    const cs_time_pair *from = &timing->from, *to = &timing->to;
    if (play_us >= to->play_us)
        return to->game;
    if (play_us >= from->play_us)
        return cs_lerp(from->game, to->game,
                       (play_us - from->play_us) / (to->play_us - from->play_us));
    return timing->rate > 0 ? from->game - (from->play_us - play_us) / 1e6 * timing->rate
                            : from->game - CS_CATCH_UP_MAX;
}

static cs_instant instant_at(const cs_timing *timing, double at) {
    double before = timing->before.game, now = timing->now.game;
    if (!timing->ticked)
        return (cs_instant){now, at};
    return (cs_instant){at,
                        at < now && before < now ? cs_max((at - before) / (now - before), 0) : 1};
}

cs_players_scene cs_timing_scene(const cs_timing *timing, double from, double to) {
    return cs_players_between(timing->players, timing->walls, instant_at(timing, from),
                              instant_at(timing, to));
}

double cs_timing_now(const cs_timing *timing) {
    return timing->ticked ? timing->now.game : 1;
}

bool cs_timing_frame_plans(const cs_timing *timing) {
    const double plan_us = 1e6 * CS_TICKS_PER_PLAN / CS_TICK_RATE;
    double frame_us = cs_max(timing->now.play_us - timing->before.play_us, 0);
    /* A paused replay has no room time to count by. */
    if (frame_us == 0)
        return timing->rig_dt > 0;
    return floor(timing->now.play_us / plan_us) != floor(timing->before.play_us / plan_us);
}

double cs_tick_after(double time) {
    return floor((time + cs_time_slack(time)) * CS_TICK_RATE) + 1;
}
