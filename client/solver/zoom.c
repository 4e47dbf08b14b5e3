/* The aim and the smallest FOV that show every shape from a fixed place.
 *
 * Centring the shapes leaves one axis of the picture tight and the other loose. Turning along the
 * loose axis can narrow the lens further, so that is searched; but the best turn flips from one end
 * to the other for next to no gain. The aim therefore leaves the centre only as far as it must to
 * come within SPARE of the best, which keeps it steady.
 */
#include "client/solver/fit.h"

#define SPARE 0.06   /* degrees of FOV */
#define SETTLED 1e-6 /* degrees */
#define LENS_MAX 1e4 /* wider than any FOV */
#define SIDEWAYS 1e6 /* the slope of what is beside or behind the lens */

enum { ACROSS, UP, BOTH };

typedef struct problem {
    const cs_shapes *shapes;
    const cs_area *area;
    cs_vec position;
    cs_range headings; /* allowed */
} problem;

typedef struct aim {
    double angles[2];   /* heading and tilt */
    cs_range slopes[2]; /* that the shapes cover, across and up */
    double lens;
} aim;

/* Widens `slopes` to the two tangents of a circle. */
static void cover(cs_range *slopes, double side, double depth, double radius) {
    double tangent = sqrt(cs_max(side * side + depth * depth - radius * radius, 0));
    for (int way = -1; way <= 1; way += 2) {
        double out = side * tangent + way * depth * radius;
        double ahead = depth * tangent - way * side * radius;
        double slope = ahead * SIDEWAYS > fabs(out) ? out / ahead : copysign(SIDEWAYS, side);
        if (tangent == 0)
            slope = way * SIDEWAYS;
        slopes->low = cs_min(slopes->low, slope);
        slopes->high = cs_max(slopes->high, slope);
    }
}

static void measure(const problem *p, aim *a) {
    cs_basis basis = cs_basis_of(a->angles[ACROSS], a->angles[UP]);
    a->slopes[ACROSS] = a->slopes[UP] = (cs_range){SIDEWAYS, -SIDEWAYS};
    for (uint32_t i = 0; i < p->shapes->count; i++) {
        cs_shape shape = p->shapes->at(p->shapes->source, i);
        int corners = cs_dot(shape.half, shape.half) > 0 ? 8 : 1;
        for (int k = 0; k < corners; k++) {
            cs_vec corner = {k & 1 ? shape.half.x : -shape.half.x,
                             k & 2 ? shape.half.y : -shape.half.y,
                             k & 4 ? shape.half.z : -shape.half.z};
            cs_vec seen = cs_seen_from(&basis, cs_add(cs_sub(shape.centre, p->position), corner));
            cover(&a->slopes[ACROSS], seen.x, seen.z, shape.radius);
            cover(&a->slopes[UP], seen.y, seen.z, shape.radius);
        }
    }
}

/* The lens at which `area` spans the same angle as `slopes`: a root of a quadratic. */
static double lens_spanning(cs_range slopes, cs_range area) {
    double sine = slopes.high - slopes.low, cosine = 1 + slopes.low * slopes.high;
    double b = (area.high - area.low) * cosine;
    double discriminant = b * b - 4 * sine * sine * area.low * area.high;
    double divisor = discriminant < 0 ? 0 : b + sqrt(discriminant);
    return divisor * LENS_MAX > 2 * sine ? 2 * sine / divisor : LENS_MAX;
}

static double middle_angle(cs_range slopes, double scale) {
    double low = slopes.low * scale, high = slopes.high * scale;
    return cs_atan2(low + high, 1 - low * high) / 2;
}

/* Turns so as to centre the shapes on one axis, and returns by how much. */
static double recentre(const problem *p, aim *a, int axis) {
    double off = middle_angle(a->slopes[axis], 1) - middle_angle(p->area->axes[axis], a->lens);
    double before = a->angles[axis];
    if (axis == UP) {
        a->angles[UP] = cs_clamp(before + off, -90, 90);
    } else {
        /* A pan moves the picture less, the steeper the shapes lie. */
        double gain = cs_turn_of(a->angles[UP] + middle_angle(a->slopes[UP], 1)).cos;
        a->angles[ACROSS] =
            cs_clamp(before - off / cs_max(gain, 0.15), p->headings.low, p->headings.high);
    }
    return fabs(a->angles[axis] - before);
}

static void centre(const problem *p, aim *a, int axes) {
    for (int round = 0; round < 60; round++) {
        measure(p, a);
        a->lens = 0;
        for (int axis = ACROSS; axis <= UP; axis++)
            if (axes == axis || axes == BOTH)
                a->lens = cs_max(a->lens, lens_spanning(a->slopes[axis], p->area->axes[axis]));
        aim next = *a;
        double turned = axes != UP ? recentre(p, &next, ACROSS) : 0;
        turned += axes != ACROSS ? recentre(p, &next, UP) : 0;
        if (turned < SETTLED)
            return;
        *a = next;
    }
    measure(p, a);
}

/* The FOV that an aim needs, in which shapes outside the area count against it. */
static double cost(const problem *p, const aim *a) {
    double more = 0;
    for (int axis = ACROSS; axis <= UP; axis++) {
        cs_range area = p->area->axes[axis], slopes = a->slopes[axis];
        double over = cs_max(slopes.high - area.high * a->lens, area.low * a->lens - slopes.low);
        more = cs_max(more, 2 * over / (area.high - area.low));
    }
    return cs_fov_of(a->lens + more);
}

/* Tries an angle on the loose axis, with the tight one centred. */
static double attempt(const problem *p, aim *a, int loose, double angle) {
    a->angles[loose] = angle;
    centre(p, a, 1 - loose);
    return cost(p, a);
}

/* Golden-section search. Returns the least cost, and leaves `a` there. */
static double search(const problem *p, aim *a, int loose, cs_range range) {
    const double golden = 0.3819660112501051;
    double best = a->angles[loose], least = cost(p, a);
    for (int i = 0; i < 22; i++) {
        bool upward = range.high - best > best - range.low;
        double angle = cs_lerp(best, upward ? range.high : range.low, golden);
        aim tried = *a;
        double fov = attempt(p, &tried, loose, angle);
        if (fov < least) {
            *(upward ? &range.low : &range.high) = best;
            *a = tried;
            best = angle;
            least = fov;
        } else {
            *(upward ? &range.high : &range.low) = angle;
        }
    }
    return least;
}

static void narrow(const problem *p, aim *a) {
    int loose = lens_spanning(a->slopes[UP], p->area->axes[UP]) < a->lens ? UP : ACROSS;
    double middle = a->angles[loose], centred = cost(p, a);
    double reach = cs_fov_of(a->lens * (p->area->axes[loose].high - p->area->axes[loose].low) / 2);
    cs_range range = loose == UP ? (cs_range){-90, 90} : p->headings;
    reach /= loose == UP ? 2 : 2 * cs_max(cs_turn_of(a->angles[UP]).cos, 0.15);
    range = (cs_range){cs_max(range.low, middle - reach), cs_min(range.high, middle + reach)};
    aim best = *a;
    double enough = search(p, &best, loose, range) + SPARE;
    if (centred <= enough)
        return;
    for (int i = 0; i < 16; i++) {
        aim tried = best;
        double angle = (middle + best.angles[loose]) / 2;
        if (attempt(p, &tried, loose, angle) <= enough)
            best = tried;
        else
            middle = angle;
    }
    *a = best;
}

void cs_fit_zoom(cs_view *view, const cs_shapes *shapes, const cs_area *area) {
    /* Overhead a pan only spins the picture, so it is given up between 70 and 85 degrees. */
    double pan = 90 * cs_clamp((85 - fabs(view->tilt)) / 15, 0, 1);
    problem p = {shapes, area, cs_view_position(view), {view->heading - pan, view->heading + pan}};
    aim a = {.angles = {view->heading, view->tilt}};
    centre(&p, &a, BOTH);
    if (cost(&p, &a) < CS_FOV_MAX) { /* else they surround the camera, and no aim is better */
        narrow(&p, &a);
        view->heading = a.angles[ACROSS];
        view->tilt = a.angles[UP];
    }
    view->fov = cs_clamp(cost(&p, &a), CS_FOV_MIN, CS_FOV_MAX);
}
