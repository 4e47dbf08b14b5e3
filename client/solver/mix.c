/* Blending views. The camera stays on its arm, so it goes round the pivot and never through it. */
#include "client/solver/view.h"

double cs_mix_arc(const cs_view *from, const cs_view *to, double before) {
    return before + cs_wrap(to->heading - from->heading - before);
}

void cs_mix(cs_view *view, const cs_view *to, double weight, double arc) {
    if (weight >= 1)
        *view = *to;
    if (weight <= 0 || weight >= 1)
        return;
    double aside = cs_wrap(to->azimuth - to->heading) - cs_wrap(view->azimuth - view->heading);
    view->pivot = cs_between(view->pivot, to->pivot, weight);
    view->azimuth += (arc + aside) * weight;
    view->elevation = cs_lerp(view->elevation, to->elevation, weight);
    view->distance = cs_lerp(view->distance, to->distance, weight);
    view->heading += arc * weight;
    view->tilt = cs_lerp(view->tilt, to->tilt, weight);
    view->fov = cs_lerp(view->fov, to->fov, weight);
}
