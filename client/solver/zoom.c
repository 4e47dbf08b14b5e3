/* The aim and the smallest FOV that show every shape from a fixed place.
 *
 * Centring the shapes leaves one axis of the picture tight and the other loose. Turning along the
 * loose axis can narrow the lens further, so that is searched; but the best turn flips from one end
 * to the other for next to no gain. The aim therefore leaves the centre only as far as it must to
 * come within SPARE of the best, which keeps it steady.
 *
 * Beyond 45 degrees of tilt a pan mostly rolls the picture, and narrows the lens whichever way it
 * goes. The best pan then jumps from side to side, so it is followed at a limited rate: the lean.
 */
#include "client/solver/fit.h"

#define SPARE 0.06     /* degrees of FOV */
#define SIDE_GAIN 0.03 /* degrees of FOV that are worth changing sides for */
#define LEAN_RATE 30.0 /* degrees a second */
#define POOR 1.1       /* times the FOV of the centred aim */
#define SETTLED 1e-6   /* degrees */
#define LENS_MAX 1e4   /* wider than any FOV */
#define SIDEWAYS 1e6   /* the slope of what is beside or behind the lens */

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

/* From 0 to 1 as the tilt reaches the angle at which the best pan may be to either side. */
static double steepness(const cs_view *view) {
    return cs_clamp((fabs(view->tilt) - 35) / 10, 0, 1);
}

static int loose_axis(const problem *p, const aim *a) {
    return lens_spanning(a->slopes[UP], p->area->axes[UP]) < a->lens ? UP : ACROSS;
}

/* `sides` is the share of the way to each edge of the picture, from -1 to 1. */
static cs_range search_range(const problem *p, const aim *a, int loose, cs_range sides) {
    cs_range area = p->area->axes[loose], limits = loose == UP ? (cs_range){-90, 90} : p->headings;
    double reach = cs_fov_of(a->lens * (area.high - area.low) / 2) / 2;
    if (loose == ACROSS)
        reach /= cs_max(cs_turn_of(a->angles[UP]).cos, 0.15);
    return (cs_range){cs_max(a->angles[loose] + reach * sides.low, limits.low),
                      cs_min(a->angles[loose] + reach * sides.high, limits.high)};
}

static bool suits(const problem *p, aim *a, int loose, double angle, double enough) {
    double fov = attempt(p, a, loose, angle);
    return fov <= enough && fov <= cs_fov_of(a->lens * (1 + 1e-5));
}

/* Bisects from `good` toward the angle `bad`, while all is inside at a FOV within `enough`. */
static aim approach(const problem *p, aim good, int loose, double bad, double enough) {
    for (int i = 0; i < 16; i++) {
        aim tried = good;
        double angle = (bad + good.angles[loose]) / 2;
        if (suits(p, &tried, loose, angle, enough))
            good = tried;
        else
            bad = angle;
    }
    return good;
}

static aim narrow(const problem *p, const aim *centred, cs_range sides) {
    int loose = loose_axis(p, centred);
    aim best = *centred;
    double enough = search(p, &best, loose, search_range(p, centred, loose, sides)) + SPARE;
    if (cost(p, centred) <= enough)
        return *centred;
    return approach(p, best, loose, centred->angles[loose], enough);
}

/* The pan was chosen for the usual aspect, and may be on its way: it is cut short if it is poor. */
static aim lean_over(const problem *p, const aim *centred, double pan) {
    double heading = cs_clamp(centred->angles[ACROSS] + pan, p->headings.low, p->headings.high);
    double enough = cost(p, centred) * POOR;
    aim leaning = *centred;
    if (suits(p, &leaning, ACROSS, heading, enough))
        return leaning;
    return approach(p, *centred, ACROSS, heading, enough);
}

/* False if the shapes surround the camera, so that no aim is better than another. */
static bool set_up(const cs_view *view, problem *p, aim *centred) {
    /* Overhead a pan only spins the picture, so it is given up between 60 and 80 degrees. */
    double level = cs_clamp((80 - fabs(view->tilt)) / 20, 0, 1), pan = 90 * level * level;
    p->position = cs_view_position(view);
    p->headings = (cs_range){view->heading - pan, view->heading + pan};
    *centred = (aim){.angles = {view->heading, view->tilt}};
    centre(p, centred, BOTH);
    return cost(p, centred) < CS_FOV_MAX;
}

void cs_fit_zoom(cs_view *view, const cs_shapes *shapes, const cs_area *area, double lean) {
    problem p = {.shapes = shapes, .area = area};
    aim centred;
    if (!set_up(view, &p, &centred)) {
        view->fov = CS_FOV_MAX;
        return;
    }
    double steep = loose_axis(&p, &centred) == ACROSS ? steepness(view) : 0;
    aim a = steep < 1 ? narrow(&p, &centred, (cs_range){-1, 1}) : centred;
    if (steep > 0)
        a = lean_over(&p, &centred,
                      cs_lerp(a.angles[ACROSS] - centred.angles[ACROSS], lean, steep));
    view->heading = a.angles[ACROSS];
    view->tilt = a.angles[UP];
    view->fov = cs_clamp(cost(&p, &a), CS_FOV_MIN, CS_FOV_MAX);
}

static double best_lean(const cs_view *view, const cs_shapes *shapes, const cs_area *area,
                        double now) {
    problem p = {.shapes = shapes, .area = area};
    aim centred;
    if (!set_up(view, &p, &centred) || loose_axis(&p, &centred) == UP)
        return 0;
    aim low = narrow(&p, &centred, (cs_range){-1, 0}),
        high = narrow(&p, &centred, (cs_range){0, 1});
    bool higher = cost(&p, &high) < cost(&p, &low) + copysign(SIDE_GAIN, now);
    double down = low.angles[ACROSS] - centred.angles[ACROSS];
    double up = high.angles[ACROSS] - centred.angles[ACROSS];
    if (down == 0 || up == 0)
        return down + up;
    return higher ? up : down;
}

void cs_lean_step(cs_lean *lean, const cs_view *view, const cs_shapes *shapes, const cs_area *area,
                  double dt) {
    bool steep = steepness(view) > 0;
    double goal = steep ? best_lean(view, shapes, area, lean->pan) : 0, most = LEAN_RATE * dt;
    lean->pan = lean->steep ? cs_clamp(goal, lean->pan - most, lean->pan + most) : goal;
    lean->steep = steep;
}
