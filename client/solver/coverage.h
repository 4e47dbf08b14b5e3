/* Which members of a group a steered camera frames, and the lens that holds them.
 *
 * The camera is steered from the lead, the first member that is present. Another member counts
 * while the lead or the camera can see it, and for a moment after. One that does not count is drawn
 * onto the lead, so the fit closes in on those that are left. Where obstacles keep the camera from
 * the fitted place, the lens turns and widens to hold the members from where the camera is.
 */
#ifndef CS_COVERAGE_H
#define CS_COVERAGE_H

#include "client/solver/steer.h"
#include "client/solver/subject.h"

/* Zeroed, it takes its members and its lens at once. */
typedef struct cs_coverage {
    bool started, framed;
    double unseen[CS_MEMBERS_MAX]; /* seconds since each member was last in sight */
    bool in_sight[CS_MEMBERS_MAX];
    cs_spring shares[CS_MEMBERS_MAX]; /* how far each counts, from 0 to 1 */
    uint32_t jumps[CS_MEMBERS_MAX];
    cs_spring pan, tilt, widening; /* degrees, added to the lens */
} cs_coverage;

/* Whether the lead has changed place with a jump, or a member that is in the shot has. */
bool cs_coverage_jumped(const cs_coverage *coverage, const cs_subject *subject);
/* Sight is tested only if `look`. */
void cs_coverage_step(cs_coverage *coverage, const cs_subject *subject, const cs_scene *scene,
                      const cs_steer *steer, bool look, double dt);
void cs_coverage_shares(const cs_coverage *coverage, uint32_t count, double *shares);
void cs_coverage_companions(const cs_coverage *coverage, const cs_subject *subject,
                            double widest_fov, cs_companions *companions);

/* Slides the pivot along the line of sight to the depth of the spheres, so that steering swings
 * round them and not round members that do not count. */
void cs_coverage_centre(cs_view *view, const cs_spheres *spheres);

/* `view` is the steered one, for the usual aspect. */
void cs_coverage_frame(cs_coverage *coverage, const cs_subject *subject, const cs_view *view,
                       double widest_fov, double dt);
void cs_coverage_apply(const cs_coverage *coverage, double aspect, cs_view *view);

#endif
