/* The nearest place from which every shape lies in the allowed area. */
#include "client/solver/fit.h"

static cs_range allowed(double size, double frame, double low_margin, double high_margin) {
    double middle = low_margin - high_margin, half = frame * (1 - low_margin - high_margin);
    return (cs_range){size * (middle - half), size * (middle + half)};
}

cs_area cs_area_of(double aspect, double frame, const double margins[4]) {
    return (cs_area){{allowed(aspect, frame, margins[0], margins[1]),
                      allowed(1, frame, margins[3], margins[2])}};
}

/* Two opposite planes of the frustum, each pushed in until it touches a shape. A plane is all
 * points with side = intercept + slope * depth. */
typedef struct wedge {
    cs_range slope, intercept;
} wedge;

static double furthest(const cs_shapes *shapes, cs_vec origin, cs_vec normal) {
    cs_vec size = {fabs(normal.x), fabs(normal.y), fabs(normal.z)};
    double length = cs_length(normal), most = -INFINITY;
    for (uint32_t i = 0; i < shapes->count; i++) {
        cs_shape shape = shapes->at(shapes->source, i);
        most = cs_max(most, cs_dot(cs_sub(shape.centre, origin), normal) +
                                cs_dot(shape.half, size) + shape.radius * length);
    }
    return most;
}

static wedge close_in(const cs_shapes *shapes, cs_vec origin, cs_vec side, cs_vec forward,
                      cs_range area, double lens) {
    cs_range slope = {area.low * lens, area.high * lens};
    return (wedge){slope,
                   {-furthest(shapes, origin, cs_sub(cs_scale(forward, slope.low), side)),
                    furthest(shapes, origin, cs_along(side, forward, -slope.high))}};
}

/* How far behind the origin the two planes meet. */
static double apex(const wedge *w) {
    return (w->intercept.high - w->intercept.low) / (w->slope.high - w->slope.low);
}

static double midway(const wedge *w, double back) {
    return (w->intercept.low + w->intercept.high - back * (w->slope.low + w->slope.high)) / 2;
}

void cs_fit_move(cs_view *view, const cs_shapes *shapes, const cs_area *area) {
    cs_basis basis = cs_basis_of(view->azimuth, -view->elevation);
    double lens = cs_lens_of(view->fov);
    wedge across = close_in(shapes, view->pivot, basis.right, basis.forward, area->axes[0], lens);
    wedge up = close_in(shapes, view->pivot, basis.up, basis.forward, area->axes[1], lens);
    view->distance = cs_max(apex(&across), apex(&up));
    view->pivot = cs_along(view->pivot, basis.right, midway(&across, view->distance));
    view->pivot = cs_along(view->pivot, basis.up, midway(&up, view->distance));
}
