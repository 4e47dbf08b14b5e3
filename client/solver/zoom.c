/* The aim and the smallest FOV that show every shape from a fixed place.
 *
 * With the shapes centred, they fill one axis of the picture, the tight one, and leave room on the
 * other, the loose one. Turning along the loose axis can narrow the lens a little more, but the
 * best such turn flips between the ends of its range for almost no gain. So the aim leaves the
 * centre only as far as it must to come within CS_FOV_SPARE of the best, which keeps it steady.
 *
 * Centring does not work in a steep view, or for an area far to one side of the picture. There,
 * pan_search.c tries every heading.
 *
 * The best aim can still jump, so the lens turns toward it at a limited rate. The lean is how far
 * the lens has turned from the view's own aim.
 */
#include "client/solver/pan_search.h"

#include "proto/angle.h"

#define LEAN_RATE 30.0 /* degrees a second */
#define LEAN_GAIN 3.0  /* more degrees, for each degree that the shapes or the area move */
#define CUT_SHARE 0.25 /* shapes that move by this share of the FOV in one step are a cut */
#define SETTLED 1e-6   /* degrees */
#define LENS_MAX 1e4   /* wider than any FOV */

enum { ACROSS, UP, BOTH };

typedef struct problem {
    cs_outline *outline;
    const cs_area *area;
    cs_range headings; /* allowed */
} problem;

/* Centring --------------------------------------------------------------------------------------*/

/* The lens at which `area` spans the same angle as `slopes`: a root of a quadratic. */
static double lens_spanning(cs_range slopes, cs_range area) {
    double sine = slopes.high - slopes.low, cosine = 1 + slopes.low * slopes.high;
    double b = (area.high - area.low) * cosine;
    double discriminant = b * b - 4 * sine * sine * area.low * area.high;
    double divisor = discriminant < 0 ? 0 : b + sqrt(discriminant);
    return divisor * LENS_MAX > 2 * sine ? 2 * sine / divisor : LENS_MAX;
}

/* The angle that halves a range of slopes, once they are scaled. */
static double middle_angle(cs_range slopes, double scale) {
    double low = slopes.low * scale, high = slopes.high * scale;
    return cs_atan2(low + high, 1 - low * high) / 2;
}

/* Turns so as to centre the shapes on one axis, and returns by how much. */
static double recentre(const problem *p, cs_zoom_aim *a, int axis) {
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

/* Turns on one axis or both until the shapes are centred, and sets the lens that spans them. */
static void centre(const problem *p, cs_zoom_aim *a, int axes) {
    for (int round = 0; round < 60; round++) {
        cs_outline_measure(p->outline, a);
        a->lens = cs_lens_of(CS_FOV_MIN);
        for (int axis = ACROSS; axis <= UP; axis++)
            if (axes == axis || axes == BOTH)
                a->lens = cs_max(a->lens, lens_spanning(a->slopes[axis], p->area->axes[axis]));
        cs_zoom_aim next = *a;
        double turned = axes != UP ? recentre(p, &next, ACROSS) : 0;
        turned += axes != ACROSS ? recentre(p, &next, UP) : 0;
        if (turned < SETTLED)
            return;
        *a = next;
    }
    cs_outline_measure(p->outline, a);
}

/* The aim's FOV, widened by as much as the shapes stick out of the area. */
static double cost(const problem *p, const cs_zoom_aim *a) {
    double more = 0;
    for (int axis = ACROSS; axis <= UP; axis++) {
        cs_range area = p->area->axes[axis], slopes = a->slopes[axis];
        double over = cs_max(slopes.high - area.high * a->lens, area.low * a->lens - slopes.low);
        more = cs_max(more, 2 * over / (area.high - area.low));
    }
    return cs_fov_of(a->lens + more);
}

/* Tries an angle on the loose axis, with the tight one centred. */
static double attempt(const problem *p, cs_zoom_aim *a, int loose, double angle) {
    a->angles[loose] = angle;
    centre(p, a, 1 - loose);
    return cost(p, a);
}

/* Golden-section search along the loose axis. Returns the least cost, and leaves `a` there. */
static double search(const problem *p, cs_zoom_aim *a, int loose, cs_range range) {
    double best = a->angles[loose], least = cost(p, a);
    for (int i = 0; i < 22; i++) {
        bool upward = range.high - best > best - range.low;
        double angle = cs_lerp(best, upward ? range.high : range.low, CS_GOLDEN);
        cs_zoom_aim tried = *a;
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

/* 0 up to 35 degrees of tilt, and 1 from 45, where a pan mostly rolls the picture. */
static double steepness(const cs_view *view) {
    return cs_clamp((fabs(view->tilt) - 35) / 10, 0, 1);
}

static int loose_axis(const problem *p, const cs_zoom_aim *a) {
    double across = lens_spanning(a->slopes[ACROSS], p->area->axes[ACROSS]);
    return lens_spanning(a->slopes[UP], p->area->axes[UP]) < across ? UP : ACROSS;
}

static cs_range search_range(const problem *p, const cs_zoom_aim *a, int loose) {
    cs_range area = p->area->axes[loose], limits = loose == UP ? (cs_range){-90, 90} : p->headings;
    double reach = cs_fov_of(a->lens * (area.high - area.low) / 2) / 2;
    if (loose == ACROSS)
        reach /= cs_max(cs_turn_of(a->angles[UP]).cos, 0.15);
    return (cs_range){cs_max(a->angles[loose] - reach, limits.low),
                      cs_min(a->angles[loose] + reach, limits.high)};
}

/* Whether the shapes are inside the area at this angle, with a FOV of at most `enough`. */
static bool suits(const problem *p, cs_zoom_aim *a, int loose, double angle, double enough) {
    double fov = attempt(p, a, loose, angle);
    return fov <= enough && fov <= cs_fov_of(a->lens * (1 + 1e-5));
}

/* Bisects for the aim that suits and is nearest to the angle `bad`. */
static cs_zoom_aim approach(const problem *p, cs_zoom_aim good, int loose, double bad,
                            double enough) {
    for (int i = 0; i < 16; i++) {
        cs_zoom_aim tried = good;
        double angle = (bad + good.angles[loose]) / 2;
        if (suits(p, &tried, loose, angle, enough))
            good = tried;
        else
            bad = angle;
    }
    return good;
}

/* Of the aims within CS_FOV_SPARE of the narrowest, the nearest to centred. */
static cs_zoom_aim narrow(const problem *p, const cs_zoom_aim *centred) {
    int loose = loose_axis(p, centred);
    cs_zoom_aim best = *centred;
    double enough = search(p, &best, loose, search_range(p, centred, loose)) + CS_FOV_SPARE;
    if (cost(p, centred) <= enough)
        return *centred;
    return approach(p, best, loose, centred->angles[loose], enough);
}

/* The centred and narrowed aim, which gives way to the view's own as the view gets steep. False if
 * nothing was centred. */
static bool steady_aim(const cs_view *view, const problem *p, cs_zoom_aim *a) {
    cs_zoom_aim centred = *a = (cs_zoom_aim){.angles = {view->heading, view->tilt}};
    if (steepness(view) == 1)
        return false;
    centre(p, &centred, BOTH);
    if (cost(p, &centred) >= CS_FOV_MAX)
        return false;
    cs_zoom_aim narrowed = narrow(p, &centred);
    for (int axis = ACROSS; axis <= UP; axis++)
        a->angles[axis] = cs_lerp(narrowed.angles[axis], a->angles[axis], steepness(view));
    return true;
}

/* Sets the lens to the narrowest that holds the shapes, and returns how far they are outside. */
static double hold(const problem *p, cs_zoom_aim *a) {
    cs_outline_measure(p->outline, a);
    cs_edges edges = cs_edges_of(p->area);
    return cs_edges_hold(&edges, a);
}

/* `heading` is that of the lens now. */
static cs_zoom_aim best_aim(const cs_view *view, const problem *p, double heading) {
    cs_zoom_aim steady;
    bool centred = steady_aim(view, p, &steady);
    double outside = hold(p, &steady);
    if (centred && steepness(view) == 0 && outside <= steady.lens * 1e-4)
        return steady;
    cs_zoom_aim best = cs_pan_search(p->outline, p->area, &steady, heading);
    /* If the shapes surround the camera, no aim is better than another. */
    return cs_fov_of(best.lens) < CS_FOV_MAX ? best : steady;
}

/* Following the best aim ------------------------------------------------------------------------*/

/* Stores the edges of the shapes and of the area. Returns how far any has moved, in degrees. */
static double note_edges(cs_lean *lean, const problem *p, const cs_zoom_aim *own) {
    double moved = 0;
    for (int side = 0; side < 4; side++) {
        double shapes = cs_atan2(cs_outward(own->slopes, side), 1);
        double edge = cs_outward(p->area->axes, side);
        moved = cs_max(moved, fabs(shapes - lean->shapes[side]));
        moved = cs_max(moved, fabs(edge - lean->area[side]) * lean->fov);
        lean->shapes[side] = shapes;
        lean->area[side] = edge;
    }
    return moved;
}

/* Turns toward `goal` by at most `most` degrees. */
static void move_lean(cs_lean *lean, const cs_zoom_aim *own, const cs_zoom_aim *goal, double most) {
    double way[2];
    for (int axis = ACROSS; axis <= UP; axis++)
        way[axis] = cs_wrap_degrees(goal->angles[axis] - own->angles[axis] - lean->angles[axis]);
    double length = hypot(way[ACROSS], way[UP]);
    lean->arrived = length <= most;
    for (int axis = ACROSS; axis <= UP; axis++)
        lean->angles[axis] =
            cs_wrap_degrees(lean->angles[axis] + way[axis] * (lean->arrived ? 1 : most / length));
}

void cs_fit_zoom(cs_view *view, const cs_shapes *shapes, const cs_area *area, cs_lean *lean,
                 double dt) {
    cs_outline outline;
    cs_outline_start(&outline, shapes, cs_view_position(view));
    problem p = {&outline, area, {view->heading - 90, view->heading + 90}};
    cs_zoom_aim own = {.angles = {view->heading, view->tilt}};
    cs_outline_measure(&outline, &own);
    double moved = note_edges(lean, &p, &own);
    bool cut = moved >= CUT_SHARE * lean->fov;
    if (cut || moved > 0 || view->tilt != lean->tilt || (!lean->arrived && dt > 0)) {
        cs_zoom_aim goal = best_aim(view, &p, view->heading + lean->angles[ACROSS]);
        move_lean(lean, &own, &goal, cut ? INFINITY : LEAN_RATE * dt + LEAN_GAIN * moved);
    }
    cs_zoom_aim a = {.angles = {view->heading + lean->angles[ACROSS],
                                cs_clamp(view->tilt + lean->angles[UP], -90, 90)}};
    hold(&p, &a);
    lean->tilt = view->tilt;
    view->heading = a.angles[ACROSS];
    view->tilt = a.angles[UP];
    view->fov = lean->fov = cs_clamp(cs_fov_of(a.lens), CS_FOV_MIN, CS_FOV_MAX);
}
