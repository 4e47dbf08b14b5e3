/* Which members of a group a steered camera frames, and the lens that holds them.
 *
 * The camera is steered from the lead, the first member that is present. Another member counts
 * while the lead or the camera can see it, and for a second after. One that does not count is drawn
 * onto the lead, so the fit closes in on those that are left. Where obstacles keep the camera from
 * the fitted place, the lens turns and widens to hold the members from where the camera is.
 */
#ifndef CS_COVERAGE_H
#define CS_COVERAGE_H

#include "client/solver/steer.h"
#include "client/solver/subject.h"

typedef struct cs_covered {
    bool in_sight;
    uint32_t jumps;
    double unseen;   /* seconds since it was last in sight */
    cs_spring share; /* how far it counts, from 0 to 1 */
} cs_covered;

/* Zeroed, it takes its members and its lens at once. */
typedef struct cs_coverage {
    bool started, framed;
    uint32_t lead;
    cs_spring pan, tilt, widening; /* degrees, added to the lens */
    cs_covered members[CS_MEMBERS_MAX];
} cs_coverage;

/* Whether there is another lead, or the lead or a member that is in the shot has warped. */
bool cs_coverage_jumped(const cs_coverage *coverage, const cs_subject *subject);
/* Sight is tested only if `look`. */
void cs_coverage_step(cs_coverage *coverage, const cs_subject *subject, const cs_scene *scene,
                      const cs_steer *steer, bool look, double dt);
cs_companions cs_coverage_companions(const cs_coverage *coverage, const cs_subject *subject);

/* `wanted` is the view that `steer` was stepped with. */
void cs_coverage_frame(cs_coverage *coverage, const cs_subject *subject, const cs_steer *steer,
                       const cs_view *wanted, double widest_fov, double dt);
void cs_coverage_apply(const cs_coverage *coverage, double aspect, cs_view *view);

#endif
