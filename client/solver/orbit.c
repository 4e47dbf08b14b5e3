/* Placing the arm. */
#include "client/solver/view.h"

#define NO_LENGTH 1e-9 /* metres: too short to have a direction */

cs_swing cs_crane(const cs_numbers *numbers, const cs_rig *rig, double time) {
    if (rig->crane_period == 0)
        return (cs_swing){0, 0, 0};
    double cycles = (time - rig->cycle_start) / rig->crane_period;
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
    view->roll = numbers->roll;
}

void cs_reach(cs_view *view, cs_vec position) {
    cs_vec arm = cs_in_frame(view, cs_sub(position, view->pivot));
    double level = cs_level_length(arm);
    view->distance = cs_length(arm);
    if (level > NO_LENGTH)
        view->azimuth = cs_atan2(arm.x, arm.z);
    if (view->distance > NO_LENGTH)
        view->elevation = cs_atan2(arm.y, level);
}
