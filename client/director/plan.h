/* When to cut, and to which shot.
 *
 * Moments come first. If one is coming that the shot on air will miss, the plan is to cut to a shot
 * of its players as soon as the least length of a shot, and the moments that this shot does have,
 * allow. A shot is never left shortly before or after a moment that it shows. Otherwise the best
 * shot takes over when it beats the one on air by a margin, which shrinks as that one gets old, and
 * in the end goes below 1, so that the angle changes even when the subject does not.
 */
#ifndef CS_DIRECTOR_PLAN_H
#define CS_DIRECTOR_PLAN_H

#include "client/director/moments.h"
#include "client/director/shot.h"

typedef struct cs_situation {
    double now, min_shot;
    const cs_direct_shot *on_air; /* NULL if there is none */
    double on_air_since;
    const cs_direct_shots *shots;
    const cs_moments *moments;
} cs_situation;

typedef struct cs_cut {
    const cs_direct_shot *to; /* one of the situation's shots, or NULL to stay */
    double time;              /* the earliest */
    double deadline;          /* the latest that serves its moment; infinite if it has none */
} cs_cut;

cs_cut cs_plan_cut(const cs_situation *situation);

#endif
