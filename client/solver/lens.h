/* Turning and widening the lens of a view whose place is settled. */
#ifndef CS_LENS_H
#define CS_LENS_H

#include "client/solver/fit.h"

/* Turns an orbit's lens from its pivot to a point near the pivot. */
void cs_aim_near(cs_view *view, cs_vec point);
/* Turns the lens straight at a point anywhere. */
void cs_aim_at(cs_view *view, cs_vec point);
/* Turns the lens as little as it takes to have the point within that middle share of the picture.
 */
void cs_keep_in(cs_view *view, cs_vec point, double share, double aspect);
/* The narrowest FOV at which every sphere is inside the area, with the lens aimed as it is. */
double cs_fov_to_hold(const cs_view *view, const cs_shapes *spheres, const cs_area *area);

/* Turns a direction that is given as right, up and ahead, as a roll of the camera turns what it
 * sees. */
static inline cs_vec cs_rolled(cs_vec seen, double roll) {
    cs_turn turn = cs_turn_of(roll);
    return (cs_vec){seen.x * turn.cos - seen.y * turn.sin, seen.x * turn.sin + seen.y * turn.cos,
                    seen.z};
}

#endif
