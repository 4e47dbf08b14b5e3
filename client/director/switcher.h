/* The automatic director's loop, which works as a person at a vision mixer does.
 *
 * Ten times a second it looks at the match and asks plan.h for the next cut. Half a second before
 * that cut it sets the shot up on whichever of its two cameras is off air, and looks at the result.
 * If the subject is hidden there, or the cut would be a jump cut, it tries the next angle. Then it
 * takes the camera. While a person is directing, it only watches.
 */
#ifndef CS_DIRECTOR_SWITCHER_H
#define CS_DIRECTOR_SWITCHER_H

#include "client/director/plan.h"
#include "client/director/takeover.h"

/* The shot that is to go on air next. */
typedef struct cs_preview {
    bool active;
    cs_direct_shot shot;
    double deadline; /* as in cs_cut */
    uint32_t tries;
} cs_preview;

/* Times are the room's. */
typedef struct cs_switcher {
    camsync_direct_rules rules; /* with the defaults filled in */
    cs_action action;
    cs_moments moments;
    cs_direct_shots shots;
    cs_takeover takeover;
    uint64_t epoch;
    double now, looked_at, yield_until;
    bool has_shot; /* the program is `on_air`, which is the director's choice */
    cs_direct_shot on_air;
    double on_air_since;
    cs_preview preview;
    uint32_t angle;            /* the next to use */
    cs_direct_moment replayed; /* its `time` is when the replay shows it */
    double replay_began, replay_until;
} cs_switcher;

void cs_switcher_start(cs_switcher *switcher, camsync_client *client);
/* 1 if it made a cut, 0, or an error of the client's. `takes` is as for cs_takeover_check. */
int32_t cs_switcher_update(cs_switcher *switcher, uint64_t takes);

#endif
