/* Blending views. The camera stays on its arm, so it goes round the pivot and never through it.
 * Two views from one mount stay on that mount. */
#include "client/solver/mount.h"
#include "client/solver/view.h"

#define SAME_PLACE 1e-3 /* metres */

double cs_mix_arc(const cs_view *from, const cs_view *to, double before) {
    return before + cs_wrap_degrees(to->heading - from->heading - before);
}

static bool same_mount(const cs_mounting *a, const cs_mounting *b) {
    return a->mounted && b->mounted && a->rail == b->rail &&
           (a->rail || cs_distance(a->position, b->position) < SAME_PLACE);
}

/* Moves the mounting along, and returns where the camera then is. */
static cs_vec mix_mountings(cs_view *view, const cs_view *to, double weight) {
    cs_mounting *mounting = &view->mounting;
    cs_vec moved = cs_between(cs_sub(cs_view_position(view), mounting->position),
                              cs_sub(cs_view_position(to), to->mounting.position), weight);
    mounting->position = cs_between(mounting->position, to->mounting.position, weight);
    if (mounting->rail) {
        mounting->rail_at +=
            cs_rail_way(mounting->rail, mounting->rail_at, to->mounting.rail_at) * weight;
        mounting->position = cs_on_rail(mounting->rail, mounting->rail_at);
    }
    return cs_add(mounting->position, moved);
}

static cs_vec mix_frames(cs_vec from, cs_vec to, double weight) {
    if (cs_is_zero(from) && cs_is_zero(to))
        return from;
    return cs_rotation_between((cs_quat){.w = 1},
                               cs_quat_between(cs_quat_about(from), cs_quat_about(to), weight));
}

void cs_mix(cs_view *view, const cs_view *to, double weight, double arc) {
    if (weight >= 1)
        *view = *to;
    if (weight <= 0 || weight >= 1)
        return;
    bool stays = view->mounting.mounted = same_mount(&view->mounting, &to->mounting);
    cs_vec position = stays ? mix_mountings(view, to, weight) : view->pivot;
    double aside =
        cs_wrap_degrees(to->azimuth - to->heading) - cs_wrap_degrees(view->azimuth - view->heading);
    view->pivot = cs_between(view->pivot, to->pivot, weight);
    view->azimuth += (arc + aside) * weight;
    view->elevation = cs_lerp(view->elevation, to->elevation, weight);
    view->distance = cs_lerp(view->distance, to->distance, weight);
    view->heading += arc * weight;
    view->tilt = cs_lerp(view->tilt, to->tilt, weight);
    view->fov = cs_lerp(view->fov, to->fov, weight);
    view->roll += cs_turn_between(view->roll, to->roll) * weight;
    view->focus = cs_lerp(view->focus, to->focus, weight);
    /* An aperture of 0 is none, and not the widest. */
    if (view->aperture > 0 && to->aperture > 0)
        view->aperture = cs_lerp(view->aperture, to->aperture, weight);
    else if (weight >= 0.5)
        view->aperture = to->aperture;
    view->frame = mix_frames(view->frame, to->frame, weight);
    if (stays)
        cs_reach(view, position);
}
