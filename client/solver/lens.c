#include "client/solver/lens.h"

#define NO_LENGTH 1e-9 /* metres: too short to have a direction */

static cs_vec way_to(const cs_view *view, cs_vec point) {
    return cs_in_frame(view, cs_sub(point, cs_view_position(view)));
}

/* From overhead, a point beside the pivot can be faced only by spinning the picture. So the pan
 * fades out between 75 and 85 degrees of elevation, and leaves the aim to the tilt. */
void cs_aim_near(cs_view *view, cs_vec point) {
    cs_vec way = way_to(view, point);
    double length = cs_length(way);
    if (view->distance < NO_LENGTH || length < NO_LENGTH)
        return;
    double pan = cs_smooth(cs_clamp((85 - fabs(view->elevation)) / 10, 0, 1));
    cs_basis level = cs_basis_of(view->heading, 0);
    cs_vec seen = cs_seen_from(&level, way);
    double turn = cs_atan2(seen.x * pan, cs_lerp(length, seen.z, pan));
    cs_turn turned = cs_turn_of(turn);
    view->heading -= turn;
    view->tilt = cs_atan2(seen.y, seen.x * turned.sin + seen.z * turned.cos);
}

void cs_aim_at(cs_view *view, cs_vec point) {
    cs_vec way = way_to(view, point);
    double level = cs_level_length(way);
    if (level > NO_LENGTH)
        view->heading += cs_wrap_degrees(cs_atan2(-way.x, -way.z) - view->heading);
    if (cs_length(way) > NO_LENGTH)
        view->tilt = cs_atan2(way.y, level);
}

/* Sets heading and tilt so that `way` appears at `seen`, which is right, up and ahead before the
 * roll. Both have length 1. A steep direction cannot appear far to the side of a camera that does
 * not roll, and is then brought nearer to the middle. */
static void put_at(cs_view *view, cs_vec way, cs_vec seen) {
    double level = cs_level_length(way);
    if (fabs(seen.x) > level) {
        double aside = hypot(seen.x, seen.y) * level / fabs(seen.x);
        seen = (cs_vec){copysign(level, seen.x), seen.y * level / fabs(seen.x),
                        sqrt(1 - aside * aside)};
    }
    double x = seen.x, upright = sqrt(1 - x * x);
    double rise = asin(cs_clamp(way.y / upright, -1, 1)) * CS_RADIAN;
    view->tilt = rise - cs_atan2(seen.y, seen.z);
    if (level < NO_LENGTH)
        return;
    double heading = cs_atan2(-way.x, -way.z) + cs_atan2(x, upright * cs_turn_of(rise).cos);
    view->heading += cs_wrap_degrees(heading - view->heading);
}

void cs_keep_in(cs_view *view, cs_vec point, double share, double aspect) {
    cs_vec way = way_to(view, point);
    double length = cs_length(way);
    if (length < NO_LENGTH)
        return;
    way = cs_scale(way, 1 / length);
    cs_basis basis = cs_basis_of(view->heading, view->tilt);
    cs_vec seen = cs_rolled(cs_seen_from(&basis, way), view->roll);
    double up = cs_lens_of(view->fov) * share, across = up * aspect;
    if (seen.z > 0 && fabs(seen.x) <= across * seen.z && fabs(seen.y) <= up * seen.z)
        return;
    /* The nearest direction on the edge of the allowed part. A point that is far outside it one way
     * keeps its angle, rather than its place on the picture's plane, the other way. */
    double depth_x = cs_max(seen.z, (fabs(seen.y) * up + seen.z) / (1 + up * up));
    double depth_y = cs_max(seen.z, (fabs(seen.x) * across + seen.z) / (1 + across * across));
    cs_vec edge = {cs_clamp(seen.x / cs_max(depth_x, NO_LENGTH), -across, across),
                   cs_clamp(seen.y / cs_max(depth_y, NO_LENGTH), -up, up), 1};
    put_at(view, way, cs_rolled(cs_scale(edge, 1 / cs_length(edge)), -view->roll));
}

/* The slope, from the line of sight, of the far edge of a circle at `side` and `depth`. */
static double far_edge(double side, double depth, double radius) {
    double degrees = cs_atan2(side, depth) +
                     asin(cs_min(radius / cs_max(hypot(side, depth), NO_LENGTH), 1)) * CS_RADIAN;
    return cs_lens_of(2 * cs_clamp(degrees, 0, CS_FOV_MAX / 2));
}

double cs_fov_to_hold(const cs_view *view, const cs_shapes *spheres, const cs_area *area) {
    cs_basis basis = cs_basis_of(view->heading, view->tilt);
    double lens = 0;
    for (uint32_t i = 0; i < spheres->count; i++) {
        cs_shape sphere = spheres->at(spheres->source, i);
        cs_vec seen = cs_rolled(cs_seen_from(&basis, way_to(view, sphere.centre)), view->roll);
        for (int axis = 0; axis < 2; axis++) {
            double side = axis ? seen.y : seen.x;
            const cs_range *range = &area->axes[axis];
            if (range->high > 0)
                lens = cs_max(lens, far_edge(side, seen.z, sphere.radius) / range->high);
            if (range->low < 0)
                lens = cs_max(lens, far_edge(-side, seen.z, sphere.radius) / -range->low);
        }
    }
    return cs_clamp(cs_fov_of(lens), CS_FOV_MIN, CS_FOV_MAX);
}
