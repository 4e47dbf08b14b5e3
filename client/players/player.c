#include "client/players/player.h"

#define SLEW 0.005     /* the most that a player's own clock runs fast, to make up for drift */
#define FAR_BEHIND 0.1 /* seconds: more than this is made up by a jump */

/* Putting ---------------------------------------------------------------------------------------*/

static bool has_left(const cs_history *history) {
    return history->count > 0 && !cs_history_newest(history)->mask;
}

static bool put_timed(cs_player *player, const camsync_player_ex *given) {
    cs_history *history = &player->history;
    double time = given->player.time;
    bool repeat;
    /* A removal stands as a departure, which the game takes back by going on from before it. */
    if (player->removed && has_left(history) && time <= cs_history_newest(history)->time)
        history->count--;
    bool returns = has_left(history);
    cs_sample *sample = cs_history_slot(history, time, &repeat);
    if (!sample)
        return false;
    cs_sample_from_player(sample, given);
    bool flagged = given->player.flags & CAMSYNC_PLAYER_WARP;
    if (repeat && flagged && history->count > 1 && sample == cs_history_newest(history) &&
        sample->warps == cs_history_at(history, history->count - 2)->warps)
        sample->warps = ++player->warps;
    if (repeat)
        return true;
    player->warps = flagged ? player->warps + 1 : returns ? 0 : player->warps;
    sample->warps = player->warps;
    if (history->count == 1)
        player->clock[1] = time;
    player->fresh = true;
    return true;
}

static void put_untimed(cs_player *player, const camsync_player_ex *given) {
    if (player->removed)
        player->warps = 0;
    player->warps += (given->player.flags & CAMSYNC_PLAYER_WARP) != 0;
    player->newest.warps = player->warps;
    cs_sample_from_player(&player->newest, given);
}

bool cs_player_put(cs_player *player, const camsync_player_ex *sample) {
    bool timed = sample->player.flags & CAMSYNC_PLAYER_TIMED;
    if (timed != player->timed || player->removing)
        player->history.count = 0;
    if (timed && !put_timed(player, sample))
        return false;
    if (!timed)
        put_untimed(player, sample);
    player->timed = timed;
    player->put = true;
    player->removing = player->removed = false;
    return true;
}

/* A frame ---------------------------------------------------------------------------------------*/

/* Makes `sample` the player's last, at the game's present. If memory runs out, an instant replay
 * lacks it. */
static void append(cs_player *player, const cs_sample *sample, double time) {
    bool repeat;
    cs_history_drop_after(&player->history, time);
    /* A sample of this instant may be a rounding later. */
    if (player->history.count > 0)
        time = cs_max(time, cs_history_newest(&player->history)->time);
    cs_sample *slot = cs_history_slot(&player->history, time, &repeat);
    if (!slot)
        return;
    *slot = *sample;
    slot->time = time;
}

/* With no game time to go by, the frame shows one step behind the newest sample. That instant runs
 * at the frames' own pace, because when samples arrive says little about when they were taken. */
static void keep_time(cs_player *player, double dt) {
    cs_history *history = &player->history;
    double newest = cs_history_newest(history)->time;
    if (player->skipped && player->fresh) {
        history->first += history->count - 1;
        history->count = 1;
        player->clock[1] = newest;
    }
    double slew = cs_min(player->behind, SLEW * dt), time = player->clock[1] + dt + slew;
    player->behind -= slew;
    if (player->fresh && history->count > 1) {
        double due = cs_history_at(history, history->count - 2)->time;
        if (history->count == 2 || due - time > FAR_BEHIND)
            time = cs_max(due, player->clock[1]);
        player->behind = cs_max(due - time, 0);
    }
    double oldest = cs_history_at(history, 0)->time;
    player->clock[0] = cs_clamp(player->clock[1], oldest, newest);
    player->clock[1] = cs_clamp(time, oldest, newest);
    cs_history_forget_before(history, player->clock[0]);
}

static void step_untimed(cs_player *player, const cs_players_frame *frame) {
    bool was_shown = player->reading == CS_READ_FRAMES;
    player->frames[0] = was_shown ? player->frames[1] : player->newest;
    player->frames[1] = player->newest;
    player->reading = CS_READ_FRAMES;
    if (frame->has_time && frame->history > 0)
        append(player, &player->newest, frame->live_time);
}

static void remove_now(cs_player *player, const cs_players_frame *frame) {
    if (frame->has_time && player->history.count > 0)
        append(player, &(cs_sample){0}, frame->live_time);
    player->removing = false;
    player->removed = true;
}

bool cs_player_step(cs_player *player, const cs_players_frame *frame, double needed_from) {
    cs_history *history = &player->history;
    if (player->removing || (frame->drop_unput && !player->put && !player->removed))
        remove_now(player, frame);
    if (player->removed)
        player->reading = CS_READ_NOTHING;
    else if (!player->timed)
        step_untimed(player, frame);
    else if (!frame->has_time)
        keep_time(player, frame->dt);
    if (frame->has_time && history->count > 0 && (player->timed || frame->rewound)) {
        player->reading = CS_READ_GAME_TIME;
        player->clock[1] = frame->time;
    } else if (player->timed && !player->removed) {
        player->reading = CS_READ_OWN_CLOCK;
    }
    player->skipped &= !player->fresh;
    player->put = player->fresh = false;
    if (!frame->has_time)
        return !player->removed &&
               !(has_left(history) && cs_history_newest(history)->time <= player->clock[0]);
    cs_history_forget_before(history, needed_from);
    if (!has_left(history))
        return !player->removed;
    double left = cs_history_newest(history)->time;
    return left >= needed_from &&
           !(player->removed && left > frame->live_time + cs_time_slack(left));
}

/* Reading ---------------------------------------------------------------------------------------*/

static double time_at(const cs_player *player, cs_instant at) {
    if (player->reading == CS_READ_GAME_TIME)
        return at.time;
    return at.share < 1 ? cs_lerp(player->clock[0], player->clock[1], at.share) : player->clock[1];
}

bool cs_player_bracket(const cs_player *player, cs_instant at, cs_query query,
                       cs_bracket *bracket) {
    if (player->reading != CS_READ_FRAMES)
        return player->reading != CS_READ_NOTHING &&
               cs_history_bracket(&player->history, time_at(player, at), query, bracket);
    const cs_sample *before = &player->frames[0], *now = &player->frames[1];
    bool moves = at.share < 1 && before->warps == now->warps &&
                 cs_distance(cs_sample_bone(before, query.bone), cs_sample_bone(now, query.bone)) <=
                     query.teleport;
    *bracket = (cs_bracket){moves ? before : now, now, moves ? at.share : 1, false};
    return true;
}

double cs_player_next_sample(const cs_player *player, cs_instant from, cs_instant to,
                             double share) {
    if (player->reading == CS_READ_FRAMES || player->reading == CS_READ_NOTHING)
        return 1;
    double start = time_at(player, from), end = time_at(player, to);
    uint32_t next = cs_history_count_by(&player->history, cs_lerp(start, end, share));
    if (next == player->history.count)
        return 1;
    double time = cs_history_at(&player->history, next)->time;
    return time > start && time < end - cs_time_slack(end) ? (time - start) / (end - start) : 1;
}

/* A sample is waited for as long as the motion before it runs on. */
double cs_player_settled_time(const cs_player *player, double time) {
    const cs_history *history = &player->history;
    if (player->reading != CS_READ_GAME_TIME || history->count == 0 || has_left(history))
        return time;
    double newest = cs_history_newest(history)->time, wait = CS_FIXED_STEP_MAX;
    if (history->count > 1)
        wait = cs_min(wait, 2 * (newest - cs_history_at(history, history->count - 2)->time));
    return newest < time && time - newest <= wait ? newest : time;
}
