#include "proto/tie.h"

#include <math.h>
#include <string.h>

/* A game clock that steps back by more has started again; by less, it has been corrected. */
static const double RESTART_US = 1e6;
/* A game time this near to a pause's is in the pause, whatever rounding it has been through. */
static const double PAUSE_SLACK_US = 1000;

static int64_t to_time(double time_us) {
    return llround(fmax(-(double)CS_TIME_MAX, fmin(time_us, (double)CS_TIME_MAX)));
}

static double ratio(int64_t rate) {
    return (double)rate / CS_RATE_ONE;
}

static double game_at(const cs_tie *tie, double room_us) {
    return (double)tie->game_us + (room_us - (double)tie->room_us) * ratio(tie->rate);
}

static bool restarts(const cs_ties *ties, uint32_t index) {
    const cs_tie *tie = &ties->at[index];
    return index > 0 && game_at(tie - 1, (double)tie->room_us) - (double)tie->game_us > RESTART_US;
}

cs_tie cs_tie_of(const cs_record *record) {
    int64_t room_us = record->time_us - record->late_us;
    if (room_us >= 0)
        return (cs_tie){room_us, record->game_us, record->rate};
    cs_tie early = {room_us, record->game_us, record->rate};
    return (cs_tie){0, to_time(game_at(&early, 0)), record->rate};
}

static void drop_oldest(cs_ties *ties) {
    memmove(ties->at, ties->at + 1, --ties->count * sizeof(cs_tie));
}

void cs_ties_add(cs_ties *ties, cs_tie tie) {
    while (ties->count && ties->at[ties->count - 1].room_us >= tie.room_us)
        ties->count--;
    if (ties->count == CS_TIES_MAX)
        drop_oldest(ties);
    ties->at[ties->count++] = tie;
}

void cs_ties_forget(cs_ties *ties, int64_t room_us) {
    while (ties->count > 1 && ties->at[1].room_us <= room_us)
        drop_oldest(ties);
}

bool cs_ties_game_time(const cs_ties *ties, int64_t room_us, int64_t *game_us) {
    uint32_t begun = ties->count;
    while (begun && ties->at[begun - 1].room_us > room_us)
        begun--;
    *game_us = begun ? to_time(game_at(&ties->at[begun - 1], (double)room_us)) : room_us;
    return begun > 0;
}

/* A room time, and by how much the game time then misses the one that is sought. */
typedef struct match {
    double room_us, miss_us;
    bool paused;
} match;

/* The first tie's line also reaches back, for a viewer that is drawing an earlier instant. */
static match match_under(const cs_ties *ties, uint32_t index, double game_us, double hint_us) {
    const cs_tie *tie = &ties->at[index];
    double first_us = index || !tie->rate ? (double)tie->room_us : -INFINITY;
    double last_us = index + 1 < ties->count ? (double)tie[1].room_us : INFINITY;
    double ahead_us = game_us - (double)tie->game_us;
    if (!tie->rate)
        return (match){fmin(fmax(hint_us, first_us), last_us),
                       fmax(fabs(ahead_us) - PAUSE_SLACK_US, 0), true};
    double exact_us = (double)tie->room_us + ahead_us / ratio(tie->rate);
    double room_us = fmin(fmax(exact_us, first_us), last_us);
    return (match){room_us, fabs(room_us - exact_us) * ratio(tie->rate), false};
}

/* Between two ties of one run of the clock. Only pauses consult the hint, so that viewers with
 * different hints agree where a correction has made the lines overlap. */
static bool fits_better(match later, match earlier, double hint_us) {
    if (later.miss_us != earlier.miss_us)
        return later.miss_us < earlier.miss_us;
    if (later.paused && earlier.paused)
        return fabs(later.room_us - hint_us) <= fabs(earlier.room_us - hint_us);
    return !earlier.paused;
}

/* Between two runs of the clock, such as two maps. */
static bool is_likelier(match later, match earlier, double hint_us) {
    if (later.miss_us > RESTART_US || earlier.miss_us > RESTART_US)
        return later.miss_us <= earlier.miss_us;
    return fabs(later.room_us - hint_us) <= fabs(earlier.room_us - hint_us);
}

bool cs_ties_room_time(const cs_ties *ties, int64_t game_us, int64_t hint_us, int64_t *room_us) {
    match best = {(double)game_us, INFINITY, false};
    for (uint32_t i = 0; i < ties->count;) {
        match in_run = match_under(ties, i, (double)game_us, (double)hint_us);
        for (i++; i < ties->count && !restarts(ties, i); i++) {
            match next = match_under(ties, i, (double)game_us, (double)hint_us);
            if (fits_better(next, in_run, (double)hint_us))
                in_run = next;
        }
        if (is_likelier(in_run, best, (double)hint_us))
            best = in_run;
    }
    *room_us = to_time(best.room_us);
    return ties->count > 0;
}

static cs_tie line_of(const cs_rewind *rewind) {
    return (cs_tie){rewind->start_us, rewind->from_us, rewind->speed};
}

/* A rewind ends when its length is played, or when it has caught up with the present. */
static int64_t end_of(const cs_rewind *rewind, const cs_ties *ties) {
    cs_tie shown = line_of(rewind);
    cs_tie live = ties->count ? ties->at[ties->count - 1] : (cs_tie){.rate = CS_RATE_ONE};
    double end_us = (double)CS_REWIND_OPEN;
    if (rewind->length_us)
        end_us = (double)shown.room_us +
                 (double)rewind->length_us / (shown.rate ? ratio(shown.rate) : 1);
    double since_us = fmax((double)shown.room_us, (double)live.room_us);
    double behind_us = game_at(&live, since_us) - game_at(&shown, since_us);
    if (shown.rate > live.rate && behind_us > -RESTART_US)
        end_us = fmin(end_us, since_us + fmax(behind_us, 0) / ratio(shown.rate - live.rate));
    return to_time(end_us);
}

cs_rewind cs_rewind_of(const cs_record *record, const cs_ties *ties) {
    cs_rewind rewind = {record->time_us, 0, record->game_us, record->length_us, record->rate};
    rewind.end_us = end_of(&rewind, ties);
    return rewind;
}

void cs_rewind_retie(cs_rewind *rewind, const cs_ties *ties, int64_t room_us) {
    if (rewind->end_us > room_us)
        rewind->end_us = restarts(ties, ties->count - 1) ? room_us : end_of(rewind, ties);
}

bool cs_rewind_shown(const cs_rewind *rewind, int64_t room_us, int64_t *game_us) {
    if (room_us < rewind->start_us || room_us >= rewind->end_us)
        return false;
    cs_tie shown = line_of(rewind);
    *game_us = to_time(game_at(&shown, (double)room_us));
    return true;
}
