/* Who matters in a match just now.
 *
 * A player's interest comes from its encounters: another player is near, in sight, and one of the
 * two is aiming at the other. An encounter counts for more the longer either has been fighting, as
 * an outcome is then nearer, and for less if one of them does not stir. Running adds a little, as
 * does having been the doer of a recent mark. With a ball, nearness to the ball counts instead of
 * encounters. Interest is smoothed, so that a glance does not move the cameras. Everything here is
 * in camsync's own axes.
 */
#ifndef CS_DIRECTOR_ACTION_H
#define CS_DIRECTOR_ACTION_H

#include "camsync_direct.h"
#include "proto/vector.h"

enum { CS_ACTORS_MAX = 256 }; /* further players are not looked at */

typedef struct cs_actor {
    uint64_t id;
    cs_vec head, aim;
    double speed;     /* smoothed */
    double fame;      /* from marks; it fades */
    double pressure;  /* the sum of its encounters over time; it fades */
    double encounter; /* the strength of its strongest, from 0 to 2 */
    uint64_t rival;   /* in that encounter */
    double rival_distance;
    double interest; /* about 0.1 for a player who stands idle, and 2 for one in a close fight */
} cs_actor;

/* Zeroed but for `client` and `axes`, it has no players. */
typedef struct cs_action {
    camsync_client *client;
    int32_t axes;
    uint32_t count;
    cs_actor actors[CS_ACTORS_MAX];
} cs_action;

/* Reads the players of the client's last update, `dt` seconds after the call before. */
void cs_action_update(cs_action *action, const camsync_direct_rules *rules, double dt);
/* NULL if the player is absent. */
const cs_actor *cs_action_find(const cs_action *action, uint64_t id);
/* Notes a mark. One that names a single player has that player as both. */
void cs_action_credit(cs_action *action, uint64_t doer, uint64_t victim);

/* Whether no wall is between two points. */
bool cs_action_in_sight(const cs_action *action, cs_vec from, cs_vec to);

static inline bool cs_is_ball(const camsync_direct_rules *rules, uint64_t id) {
    return rules->flags & CAMSYNC_DIRECT_BALL && rules->ball == id;
}

#endif
