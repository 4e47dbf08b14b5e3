#include "client/players/history.h"

#include <stdlib.h>

enum { ALWAYS_KEPT = 16 };

void cs_history_free(cs_history *history) {
    free(history->ring);
    *history = (cs_history){0};
}

/* How many samples are before `time`. It is nearly always all of them but a few. */
static uint32_t count_before(const cs_history *history, double time) {
    uint32_t low = 0, high = history->count;
    for (; high > 0 && high + 3 > history->count; high--)
        if (cs_history_at(history, high - 1)->time < time)
            return high;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (cs_history_at(history, middle)->time < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t cs_history_count_by(const cs_history *history, double time) {
    return count_before(history, time + cs_time_slack(time));
}

static bool grow(cs_history *history) {
    uint32_t capacity = history->capacity ? 2 * history->capacity : 2 * ALWAYS_KEPT;
    cs_sample *ring = malloc(capacity * sizeof *ring);
    if (!ring)
        return false;
    for (uint32_t i = 0; i < history->count; i++)
        ring[i] = *cs_history_at(history, i);
    free(history->ring);
    *history = (cs_history){ring, 0, history->count, capacity};
    return true;
}

static void drop_oldest(cs_history *history, uint32_t count) {
    history->first += count;
    history->count -= count;
}

cs_sample *cs_history_slot(cs_history *history, double time, bool *repeat) {
    *repeat = false;
    if (history->count > 0 && time <= cs_history_newest(history)->time) {
        cs_sample *found = cs_history_at(history, count_before(history, time));
        *repeat = found->time == time;
        if (*repeat)
            return found;
        history->count = 0;
    }
    if (history->count == CS_HISTORY_MAX)
        drop_oldest(history, 1);
    if (history->count == history->capacity && !grow(history))
        return NULL;
    cs_sample *slot = cs_history_at(history, history->count++);
    *slot = (cs_sample){.time = time};
    return slot;
}

void cs_history_forget_before(cs_history *history, double time) {
    while (history->count > ALWAYS_KEPT && cs_history_at(history, 1)->time < time)
        drop_oldest(history, 1);
}

void cs_history_drop_after(cs_history *history, double time) {
    history->count = cs_history_count_by(history, time);
}

static bool is_fixed_step(const cs_sample *from, const cs_sample *to) {
    return to->time - from->time <= CS_FIXED_STEP_MAX + cs_time_slack(to->time);
}

/* At `teleport` 0 every move is a warp, and holding still before each would only make it jerky. */
static bool jumps(const cs_sample *from, const cs_sample *to, cs_query query) {
    if (from->warps != to->warps)
        return true;
    return query.teleport > 0 && is_fixed_step(from, to) &&
           cs_distance(cs_sample_bone(from, query.bone), cs_sample_bone(to, query.bone)) >
               query.teleport;
}

bool cs_history_bracket(const cs_history *history, double time, cs_query query,
                        cs_bracket *bracket) {
    uint32_t reached = cs_history_count_by(history, time);
    if (reached == 0 || !cs_history_at(history, reached - 1)->mask)
        return false;
    const cs_sample *last = cs_history_at(history, reached - 1);
    bool past = reached == history->count;
    *bracket = (cs_bracket){last, last, 0, false};
    if (time <= last->time || history->count == 1)
        return true;
    const cs_sample *from = past ? cs_history_at(history, reached - 2) : last;
    const cs_sample *to = past ? last : cs_history_at(history, reached);
    if (!from->mask || !to->mask)
        return true;
    double share = (time - from->time) / (to->time - from->time);
    if (jumps(from, to, query))
        bracket->before_warp =
            !past && is_fixed_step(from, to) && time > last->time + cs_time_slack(time);
    else if (!past || is_fixed_step(from, to))
        *bracket =
            (cs_bracket){from, to, past ? cs_max(cs_min(share, 4 - share), 1) : share, false};
    return true;
}
