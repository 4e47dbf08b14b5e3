/* `avoid_style=pull`: the arm shortens at once, and eases back out.
 *
 * Two sweeps lead from a place that is known to be free to the camera. The first goes from the
 * subject's bone to the pivot, which lag, `height`, `look_ahead` or a group's middle may have put
 * beyond a wall. The second goes from as far as that got, along the arm.
 */
#ifndef CS_PULL_H
#define CS_PULL_H

#include "client/solver/obstacles.h"
#include "client/solver/view.h"

/* What an arm has to keep clear of, and from where. */
typedef struct cs_clearance {
    cs_obstacles obstacles;
    cs_vec origin; /* known to be free: inside the subject */
    double radius;
    bool carried; /* the camera goes along when its pivot is held back; a mounted one does not */
} cs_clearance;

/* A length that obstacles have shortened. Zeroed, it is whole. */
typedef struct cs_boom {
    double length, short_by;
} cs_boom;

typedef struct cs_pull {
    cs_boom pivot, arm;
} cs_pull;

void cs_pull_step(cs_pull *pull, const cs_clearance *clearance, const cs_view *wanted, double dt);
/* For the view that it was stepped with. */
void cs_pull_apply(const cs_pull *pull, const cs_clearance *clearance, cs_view *view);
/* For any view, with no easing. */
void cs_pull_at_once(const cs_clearance *clearance, cs_view *view);

#endif
