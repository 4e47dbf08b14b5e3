/* The aim and the smallest FOV that show every shape from a fixed place.
 *
 * Centring the shapes leaves one axis of the picture tight and the other loose. Turning along the
 * loose axis can narrow the lens further, so that is searched; but the best turn flips from one end
 * to the other for next to no gain. The aim therefore leaves the centre only as far as it must to
 * come within SPARE of the best, which keeps it steady.
 *
 * Beyond 45 degrees of tilt a pan mostly rolls the picture, and narrows the lens whichever way it
 * goes, so the aim is searched for all round. So it is for an area that centring cannot reach.
 *
 * The best aim can jump from side to side. The lens follows it at a limited rate: the lean.
 */
#include "client/solver/fit.h"

#define SPARE 0.06     /* degrees of FOV */
#define SIDE_GAIN 0.03 /* degrees of FOV that are worth changing sides for */
#define LEAN_RATE 30.0 /* degrees a second */
#define LEAN_GAIN 3.0  /* and degrees for each degree that the shapes or the area move */
#define A_CUT 0.25     /* of the FOV: a move of more in one frame is not held back */
#define OUTSIDE 300.0  /* degrees of FOV for each unit of `hold`: more than any lens saves */
#define GOLDEN 0.3819660112501051
#define SETTLED 1e-6 /* degrees */
#define LENS_MAX 1e4 /* wider than any FOV */
#define SIDEWAYS 1e6 /* the slope of what is beside or behind the lens */

enum { ACROSS, UP, BOTH };
enum { PANS = 32, DIPS = 4 }; /* tried all round; of those, the most that are refined */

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
        a->lens = cs_lens_of(CS_FOV_MIN);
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
    double best = a->angles[loose], least = cost(p, a);
    for (int i = 0; i < 22; i++) {
        bool upward = range.high - best > best - range.low;
        double angle = cs_lerp(best, upward ? range.high : range.low, GOLDEN);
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
    double across = lens_spanning(a->slopes[ACROSS], p->area->axes[ACROSS]);
    return lens_spanning(a->slopes[UP], p->area->axes[UP]) < across ? UP : ACROSS;
}

static cs_range search_range(const problem *p, const aim *a, int loose) {
    cs_range area = p->area->axes[loose], limits = loose == UP ? (cs_range){-90, 90} : p->headings;
    double reach = cs_fov_of(a->lens * (area.high - area.low) / 2) / 2;
    if (loose == ACROSS)
        reach /= cs_max(cs_turn_of(a->angles[UP]).cos, 0.15);
    return (cs_range){cs_max(a->angles[loose] - reach, limits.low),
                      cs_min(a->angles[loose] + reach, limits.high)};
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

static aim narrow(const problem *p, const aim *centred) {
    int loose = loose_axis(p, centred);
    aim best = *centred;
    double enough = search(p, &best, loose, search_range(p, centred, loose)) + SPARE;
    if (cost(p, centred) <= enough)
        return *centred;
    return approach(p, best, loose, centred->angles[loose], enough);
}

/* The aim from which a search sets out. Steep, it is the view's own, since a pan no longer centres
 * anything. False if it was not centred. */
static bool steady_aim(const cs_view *view, const problem *p, aim *a) {
    aim centred = *a = (aim){.angles = {view->heading, view->tilt}};
    if (steepness(view) == 1)
        return false;
    centre(p, &centred, BOTH);
    if (cost(p, &centred) >= CS_FOV_MAX)
        return false;
    aim narrowed = narrow(p, &centred);
    for (int axis = ACROSS; axis <= UP; axis++)
        a->angles[axis] = cs_lerp(narrowed.angles[axis], a->angles[axis], steepness(view));
    return true;
}

/* Searching all round ---------------------------------------------------------------------------*/

/* Sides count left, right, bottom, top, and each is measured outward. */
static double outward(const cs_range axes[2], int side) {
    return side % 2 ? axes[side / 2].high : -axes[side / 2].low;
}

static double tenth_of(const cs_area *area, int side) {
    return (area->axes[side / 2].high - area->axes[side / 2].low) / 10;
}

/* Sets the lens to the narrowest that holds the shapes, and returns how far they are still outside,
 * as more lens. A wider one is no help with a side of the area that is near or past the picture's
 * middle: there they are only kept in the picture. */
static double hold(const problem *p, aim *a) {
    measure(p, a);
    a->lens = cs_lens_of(CS_FOV_MIN);
    for (int side = 0; side < 4; side++) {
        double edge = outward(p->area->axes, side);
        if (edge <= tenth_of(p->area, side))
            edge = outward(p->area->axes, side ^ 1);
        a->lens = cs_max(a->lens, outward(a->slopes, side) / edge);
    }
    double outside = 0;
    for (int side = 0; side < 4; side++) {
        double over = outward(a->slopes, side) - outward(p->area->axes, side) * a->lens;
        outside = cs_max(outside, over / tenth_of(p->area, side));
    }
    return outside;
}

static aim leaning(const aim *steady, const double lean[2]) {
    return (aim){.angles = {steady->angles[ACROSS] + lean[ACROSS],
                            cs_clamp(steady->angles[UP] + lean[UP], -90, 90)}};
}

typedef struct trial {
    double lean[2], price;
} trial;

typedef struct hunt {
    const problem *problem;
    const aim *steady;
    double reach[2]; /* of the leans worth trying */
} hunt;

/* The FOV that a lean needs, and up to SPARE for its size: of leans as good, the least wins. */
static void weigh(const hunt *h, trial *t) {
    aim a = leaning(h->steady, t->lean);
    double outside = hold(h->problem, &a), size = 0;
    for (int axis = ACROSS; axis <= UP; axis++)
        size += 4 * t->lean[axis] * t->lean[axis] / (h->reach[axis] * h->reach[axis]);
    t->price = cs_fov_of(a.lens) + OUTSIDE * outside + SPARE * size / (1 + size);
}

/* Golden-section search on one axis, from a trial that `judge` has priced. */
static void refine(const hunt *h, trial *best, int axis, cs_range range, int steps,
                   void (*judge)(const hunt *, trial *)) {
    for (int i = 0; i < steps; i++) {
        bool upward = range.high - best->lean[axis] > best->lean[axis] - range.low;
        trial tried = *best;
        tried.lean[axis] = cs_lerp(best->lean[axis], upward ? range.high : range.low, GOLDEN);
        judge(h, &tried);
        if (tried.price < best->price) {
            *(upward ? &range.low : &range.high) = best->lean[axis];
            *best = tried;
        } else {
            *(upward ? &range.high : &range.low) = tried.lean[axis];
        }
    }
}

static void find_tilt(const hunt *h, trial *t, int steps) {
    double tilt = h->steady->angles[UP];
    cs_range range = {cs_max(-h->reach[UP], -90 - tilt), cs_min(h->reach[UP], 90 - tilt)};
    weigh(h, t);
    refine(h, t, UP, range, steps, weigh);
}

static void tilt_finely(const hunt *h, trial *t) {
    find_tilt(h, t, 26);
}

static hunt hunt_from(const problem *p, const aim *steady) {
    aim a = *steady;
    double outside = hold(p, &a);
    const cs_range *area = p->area->axes;
    double corner =
        hypot(cs_max(area[ACROSS].high, -area[ACROSS].low), cs_max(area[UP].high, -area[UP].low));
    double across = cs_fov_of((a.lens + outside) * corner);
    double level = cs_max(cs_turn_of(a.angles[UP]).cos, 0.001);
    return (hunt){p, steady, {cs_min(across / level, 180), cs_min(across, 90)}};
}

/* The lowest of the trials in `scan` that are no worse than their neighbours and not `taken`. */
static int next_dip(const trial *scan, uint32_t taken) {
    int dip = -1;
    for (int i = 0; i < PANS; i++) {
        double beside = cs_min(scan[(i + 1) % PANS].price, scan[(i + PANS - 1) % PANS].price);
        if (!(taken >> i & 1) && scan[i].price <= beside &&
            (dip < 0 || scan[i].price < scan[dip].price))
            dip = i;
    }
    return dip;
}

/* Refines the dips in a scan of the pans. One away from the pan `now` must be clearly better. */
static trial best_lean(const hunt *h, double now) {
    double step = 2 * h->reach[ACROSS] / PANS;
    trial scan[PANS], best = {.price = INFINITY};
    for (int i = 0; i < PANS; i++) {
        scan[i] = (trial){.lean = {i * step - h->reach[ACROSS], 0}};
        find_tilt(h, &scan[i], 14);
    }
    uint32_t taken = 0;
    for (int k = 0; k < DIPS; k++) {
        int dip = next_dip(scan, taken);
        if (dip < 0)
            break;
        taken |= 1U << dip;
        trial t = scan[dip];
        tilt_finely(h, &t);
        refine(h, &t, ACROSS, (cs_range){t.lean[ACROSS] - step, t.lean[ACROSS] + step}, 20,
               tilt_finely);
        t.price += SIDE_GAIN * cs_min(fabs(cs_wrap(t.lean[ACROSS] - now)) / step, 1);
        if (t.price < best.price)
            best = t;
    }
    return best;
}

/* `heading` is that of the lens now. */
static aim best_aim(const cs_view *view, const problem *p, double heading) {
    aim steady;
    bool centred = steady_aim(view, p, &steady);
    double outside = hold(p, &steady);
    if (centred && steepness(view) == 0 && outside <= steady.lens * 1e-4)
        return steady;
    hunt h = hunt_from(p, &steady);
    trial found = best_lean(&h, heading - steady.angles[ACROSS]);
    aim best = leaning(&steady, found.lean);
    hold(p, &best);
    /* If the shapes surround the camera, no aim is better than another. */
    return cs_fov_of(best.lens) < CS_FOV_MAX ? best : steady;
}

/* Following the best aim ------------------------------------------------------------------------*/

/* Notes the edges of the shapes and of the area, and returns the most degrees that one has moved.
 */
static double note_edges(cs_lean *lean, const problem *p, const aim *own) {
    double moved = 0;
    for (int side = 0; side < 4; side++) {
        double shapes = cs_atan2(outward(own->slopes, side), 1);
        double edge = outward(p->area->axes, side);
        moved = cs_max(moved, fabs(shapes - lean->shapes[side]));
        moved = cs_max(moved, fabs(edge - lean->area[side]) * lean->fov);
        lean->shapes[side] = shapes;
        lean->area[side] = edge;
    }
    return moved;
}

static void move_lean(cs_lean *lean, const aim *own, const aim *goal, double most) {
    double way[2];
    for (int axis = ACROSS; axis <= UP; axis++)
        way[axis] = cs_wrap(goal->angles[axis] - own->angles[axis] - lean->angles[axis]);
    double length = hypot(way[ACROSS], way[UP]);
    lean->arrived = length <= most;
    for (int axis = ACROSS; axis <= UP; axis++)
        lean->angles[axis] =
            cs_wrap(lean->angles[axis] + way[axis] * (lean->arrived ? 1 : most / length));
}

void cs_fit_zoom(cs_view *view, const cs_shapes *shapes, const cs_area *area, cs_lean *lean,
                 double dt) {
    problem p = {shapes, area, cs_view_position(view), {view->heading - 90, view->heading + 90}};
    aim own = {.angles = {view->heading, view->tilt}};
    measure(&p, &own);
    double moved = note_edges(lean, &p, &own);
    bool cut = moved >= A_CUT * lean->fov;
    if (cut || moved > 0 || view->tilt != lean->tilt || (!lean->arrived && dt > 0)) {
        aim goal = best_aim(view, &p, view->heading + lean->angles[ACROSS]);
        move_lean(lean, &own, &goal, cut ? INFINITY : LEAN_RATE * dt + LEAN_GAIN * moved);
    }
    aim a = leaning(&own, lean->angles);
    hold(&p, &a);
    lean->tilt = view->tilt;
    view->heading = a.angles[ACROSS];
    view->tilt = a.angles[UP];
    view->fov = lean->fov = cs_clamp(cs_fov_of(a.lens), CS_FOV_MIN, CS_FOV_MAX);
}
