/* Placing the arm, and aiming the lens. */
#include "client/solver/view.h"

#define NO_LENGTH 1e-9 /* metres: too short to have a direction */

cs_swing cs_crane(const cs_numbers *numbers, double period, double time) {
    double cycles = time / period;
    double out = cs_smooth(1 - fabs(1 - 2 * (cycles - floor(cycles))));
    return (cs_swing){numbers->crane_sweep * (out - 0.5), numbers->crane_rise * out,
                      numbers->crane_dolly * out};
}

void cs_orbit(cs_view *view, const cs_numbers *numbers, double facing, cs_swing swing) {
    view->azimuth = facing - (numbers->yaw + swing.yaw);
    view->elevation = cs_clamp(numbers->pitch + swing.pitch, -90, 90);
    view->distance = cs_max(numbers->distance + swing.distance, 0);
    view->heading = view->azimuth;
    view->tilt = -view->elevation;
    view->fov = numbers->fov;
}

void cs_reach(cs_view *view, cs_vec position) {
    cs_vec arm = cs_sub(position, view->pivot);
    double level = cs_level_length(arm);
    view->distance = cs_length(arm);
    if (level > NO_LENGTH)
        view->azimuth = cs_atan2(arm.x, arm.z);
    if (view->distance > NO_LENGTH)
        view->elevation = cs_atan2(arm.y, level);
}

/* From overhead, a point beside the pivot can be faced only by spinning the picture. So the pan
 * fades out between 75 and 85 degrees of elevation, and leaves the aim to the tilt. */
void cs_aim(cs_view *view, cs_vec point) {
    cs_vec way = cs_sub(point, cs_view_position(view));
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
