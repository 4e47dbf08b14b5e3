/* Choosing a moment to show again, and when.
 *
 * A moment is the better the more others came close to it, and the more its doer has done lately.
 * The best of the last few seconds is replayed once play is quiet and no moment is known to be
 * coming, and no sooner than half a minute after the replay before.
 */
#ifndef CS_DIRECTOR_HIGHLIGHTS_H
#define CS_DIRECTOR_HIGHLIGHTS_H

#include "client/director/action.h"
#include "client/director/moments.h"

#define CS_HIGHLIGHT_AGE_MAX 8.0 /* seconds */
#define CS_REPLAY_BEFORE 2.0     /* game seconds that a replay shows before its moment */
#define CS_REPLAY_AFTER 0.7
#define CS_REPLAY_SPEED 0.6

/* NULL if this is no time for a replay. `last_replay` is the room time at which one last began. */
const cs_direct_moment *cs_highlight(const cs_action *action, const cs_moments *moments, double now,
                                     double last_replay);

#endif
