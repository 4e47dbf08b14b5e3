/* The nearest place from which every shape lies in the allowed area.
 *
 * Two opposite sides of the area are two planes through the camera. Pushed in until each touches a
 * shape, they meet in a line that the camera must be on or behind. The pair that meets farther back
 * sets the distance. The other pair is then closed evenly until it meets at that distance too,
 * which leaves as much picture on one side of the shapes as on the other.
 */
#include "client/solver/fit.h"

static cs_range allowed(double size, double frame, double low_margin, double high_margin) {
    double middle = low_margin - high_margin, half = frame * (1 - low_margin - high_margin);
    return (cs_range){size * (middle - half), size * (middle + half)};
}

cs_area cs_area_of(double aspect, double frame, const double margins[4]) {
    return (cs_area){{allowed(aspect, frame, margins[0], margins[1]),
                      allowed(1, frame, margins[3], margins[2])}};
}

/* One axis of the picture. Distances are from `origin`. */
typedef struct axis {
    const cs_shapes *shapes;
    cs_vec origin, side, forward;
    double middle; /* the slope of the area's middle */
} axis;

/* A distance, and its derivative by the slope of the plane that it belongs to. */
typedef struct reach {
    double metres, rate;
} reach;

/* Two planes, with slopes `middle` - `spread` and `middle` + `spread`, that touch the shapes. */
typedef struct wedge {
    double spread;
    reach low, high; /* how far out, each on its own side, the planes pass the origin */
} wedge;

/* The greater. Where they are within `softness`, a parabola rounds the corner off from above. */
static reach soft_max(reach a, reach b, double softness) {
    reach more = a.metres > b.metres ? a : b, less = a.metres > b.metres ? b : a;
    double overlap = softness - (more.metres - less.metres);
    if (overlap <= 0)
        return more;
    double share = overlap / (2 * softness);
    return (reach){more.metres + overlap * share / 2, cs_lerp(more.rate, less.rate, share)};
}

/* Pushes in the plane that goes `slope` along `outward` for each metre ahead. */
static reach touch(const axis *a, cs_vec outward, double slope) {
    cs_vec normal = cs_along(outward, a->forward, -slope);
    double length = cs_length(normal);
    reach most = {-INFINITY, 0};
    for (uint32_t i = 0; i < a->shapes->count; i++) {
        cs_shape shape = a->shapes->at(a->shapes->source, i);
        cs_vec corner = {copysign(shape.half.x, normal.x), copysign(shape.half.y, normal.y),
                         copysign(shape.half.z, normal.z)};
        corner = cs_add(cs_sub(shape.centre, a->origin), corner);
        double metres = cs_dot(corner, normal) + shape.radius * length;
        if (metres + a->shapes->softness > most.metres) {
            double rate = shape.radius * slope / length - cs_dot(corner, a->forward);
            most = soft_max(most, (reach){metres, rate}, a->shapes->softness);
        }
    }
    return most;
}

static wedge close_in(const axis *a, double spread) {
    return (wedge){spread, touch(a, cs_scale(a->side, -1), spread - a->middle),
                   touch(a, a->side, spread + a->middle)};
}

/* How far behind the origin the two planes meet. */
static double apex(const wedge *w) {
    return (w->low.metres + w->high.metres) / (2 * w->spread);
}

/* How far along its side a camera `back` metres behind the origin sees the shapes centred. Newton's
 * method finds the spread at which the planes meet there; the gap between them is convex in it. */
static double centred_offset(const axis *a, wedge w, double back) {
    for (int i = 0; i < 20; i++) {
        double gap = w.low.metres + w.high.metres - 2 * w.spread * back;
        double rate = w.low.rate + w.high.rate - 2 * back;
        if (fabs(gap) < 1e-10 || rate > -1e-9)
            break;
        w = close_in(a, cs_max(w.spread - gap / rate, 0));
    }
    return (w.high.metres - w.low.metres) / 2 - back * a->middle;
}

void cs_fit_move(cs_view *view, const cs_shapes *shapes, const cs_area *area) {
    cs_basis basis = cs_basis_of(view->azimuth, -view->elevation);
    double lens = cs_lens_of(view->fov);
    axis axes[2];
    wedge wedges[2];
    for (int i = 0; i < 2; i++) {
        cs_range range = area->axes[i];
        axes[i] = (axis){shapes, view->pivot, i ? basis.up : basis.right, basis.forward,
                         lens * (range.low + range.high) / 2};
        wedges[i] = close_in(&axes[i], lens * (range.high - range.low) / 2);
    }
    /* A metre across the picture is worth 1 / spread metres of distance. */
    double softness = shapes->softness / cs_max(wedges[0].spread, wedges[1].spread);
    view->distance =
        soft_max((reach){apex(&wedges[0]), 0}, (reach){apex(&wedges[1]), 0}, softness).metres;
    for (int i = 0; i < 2; i++)
        view->pivot = cs_along(view->pivot, axes[i].side,
                               centred_offset(&axes[i], wedges[i], view->distance));
}
