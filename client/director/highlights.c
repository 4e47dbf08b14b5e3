#include "client/director/highlights.h"

#define SPACING 30.0 /* seconds between replays */
#define SETTLED 2.0  /* seconds after the last moment */
#define TOGETHER 3.0 /* seconds within which moments add to each other */
#define QUIET 1.0    /* no encounter is stronger */

static bool is_quiet(const cs_action *action) {
    for (uint32_t i = 0; i < action->count; i++)
        if (action->actors[i].encounter > QUIET)
            return false;
    return true;
}

const cs_direct_moment *cs_highlight(const cs_action *action, const cs_moments *moments, double now,
                                     double last_replay) {
    const cs_direct_moment *end = moments->at + moments->count, *best = NULL;
    if (moments->count == 0 || end[-1].time > now - SETTLED || now < last_replay + SPACING ||
        !is_quiet(action))
        return NULL;
    double most = 0;
    for (const cs_direct_moment *moment = moments->at; moment < end; moment++) {
        const cs_actor *doer = cs_action_find(action, moment->players[0]);
        if (!doer)
            continue;
        double points = doer->fame + (moment->count > 1);
        for (const cs_direct_moment *other = moments->at; other < end; other++)
            points += fabs(other->time - moment->time) <= TOGETHER;
        if (points >= most) {
            most = points;
            best = moment;
        }
    }
    return best;
}
