#include "client/solver/pan_search.h"

#include "proto/angle.h"

/* An aim's cost is its FOV, plus these penalties, all in degrees. */
#define OUTSIDE_COST                                                                               \
    300.0                /* for each unit that cs_edges_hold returns: more than any lens saves     \
                          */
#define SWITCH_COST 0.03 /* for leaving the present heading for another local minimum */
#define RANKING 0.015    /* degrees: how closely local minima are known when they are compared */

enum {
    HEADINGS = 32,  /* scanned */
    MINIMA_MAX = 4, /* refined */
    /* Steps of golden-section search, each of which leaves 0.62 of the range. */
    SCAN_TILT_STEPS = 14,
    TILT_STEPS = 16,
    FIRST_TILT_STEPS = 24,
    LAST_TILT_STEPS = 30,
    PAN_STEPS = 20,
    KEPT = 2 /* spheres for the left side, and for the right */
};

/* A change of tilt is held as a `lift`, the tangent of half of it, so it needs no trigonometry. */
typedef struct search {
    cs_outline *outline;
    cs_edges edges;
    const cs_zoom_aim *steady;
    double pan_reach, lift_reach; /* the most that is worth trying, either way */
    cs_range lifts;               /* within reach, and not past the vertical */
    cs_sphere kept[2][KEPT];      /* that last touched the left and the right, newest first */
} search;

typedef struct trial {
    double pan, lift; /* from the steady aim */
    double cost;
} trial;

/* Golden-section search: the least value so far is at `best`, and the minimum is within `range`. */
typedef struct bracket {
    cs_range range;
    double best, least;
    cs_range values; /* at the ends of `range` */
} bracket;

static double next_probe(const bracket *b) {
    bool upward = b->range.high - b->best > b->best - b->range.low;
    return cs_lerp(b->best, upward ? b->range.high : b->range.low, CS_GOLDEN);
}

/* Returns whether the probe is the new best. */
static bool shrink(bracket *b, double probe, double value) {
    bool better = value < b->least;
    bool low_end = (probe > b->best) == better;
    *(low_end ? &b->range.low : &b->range.high) = better ? b->best : probe;
    *(low_end ? &b->values.low : &b->values.high) = better ? b->least : value;
    if (better) {
        b->best = probe;
        b->least = value;
    }
    return better;
}

/* How low the minimum can be: a convex function stays above the extension of any chord. */
static double lower_bound(const bracket *b) {
    double ratio = (b->range.high - b->best) / (b->best - b->range.low);
    return b->least -
           cs_max((b->values.low - b->least) * ratio, (b->values.high - b->least) / ratio);
}

/* Sets the aim's lens. Turning away from the steady aim costs up to CS_FOV_SPARE. */
static inline double penalty(const search *s, double pan, double lift, cs_zoom_aim *aim) {
    double across = pan / s->pan_reach, up = lift / s->lift_reach;
    double turn = 4 * (across * across + up * up);
    return OUTSIDE_COST * cs_edges_hold(&s->edges, aim) + CS_FOV_SPARE * turn / (1 + turn);
}

static cs_zoom_aim aim_of(const search *s, const trial *t) {
    double tilt = s->steady->angles[1] + cs_fov_of(t->lift);
    return (cs_zoom_aim){.angles = {s->steady->angles[0] + t->pan, cs_clamp(tilt, -90, 90)}};
}

static bool same_sphere(const cs_sphere *a, const cs_sphere *b) {
    return a->centre.x == b->centre.x && a->centre.y == b->centre.y && a->centre.z == b->centre.z &&
           a->radius == b->radius;
}

/* Sets the trial's cost from all the spheres. Returns whether a new one touches a side. */
static bool measure(search *s, trial *t) {
    cs_zoom_aim aim = aim_of(s, t);
    const cs_sphere *upright = &s->outline->touching[2], lowest = upright[0], highest = upright[1];
    cs_outline_measure(s->outline, &aim);
    t->cost = penalty(s, t->pan, t->lift, &aim);
    t->cost += cs_fov_of(aim.lens);
    bool found_new = !same_sphere(&lowest, &upright[0]) || !same_sphere(&highest, &upright[1]);
    for (int side = 0; side < 2; side++) {
        cs_sphere *kept = s->kept[side], *touching = &s->outline->touching[side];
        if (same_sphere(touching, &kept[0]))
            continue;
        found_new |= !same_sphere(touching, &kept[1]);
        kept[1] = kept[0];
        kept[0] = *touching;
    }
    return found_new;
}

/* The best tilt for one heading -----------------------------------------------------------------*/

/* The spheres that matter at one heading, as x right, y up and z ahead at the steady tilt. Tilting
 * does not change which sphere is highest or lowest, so only their tangents are needed. */
typedef struct section {
    double pan;
    cs_sphere sides[2][KEPT]; /* with x outward */
    cs_vec bottom, top;       /* directions */
} section;

static cs_vec tangent_to(cs_vec centre, double radius) {
    double length = sqrt(cs_max(centre.y * centre.y + centre.z * centre.z - radius * radius, 0));
    return (cs_vec){0, centre.y * length + centre.z * radius,
                    centre.z * length - centre.y * radius};
}

static section section_at(const search *s, double pan) {
    cs_basis basis = cs_basis_of(s->steady->angles[0] + pan, s->steady->angles[1]);
    const cs_sphere *lowest = &s->outline->touching[2], *highest = &s->outline->touching[3];
    section made = {.pan = pan,
                    .bottom = tangent_to(cs_seen_from(&basis, lowest->centre), -lowest->radius),
                    .top = tangent_to(cs_seen_from(&basis, highest->centre), highest->radius)};
    for (int side = 0; side < 2; side++)
        for (int i = 0; i < KEPT; i++) {
            cs_sphere *seen = &made.sides[side][i];
            *seen = s->kept[side][i];
            seen->centre = cs_seen_from(&basis, seen->centre);
            seen->centre.x *= side ? 1 : -1;
        }
    return made;
}

static inline double side_slope(const cs_sphere *spheres, cs_turn tilt) {
    double most = -CS_SIDEWAYS;
    for (int i = 0; i < KEPT; i++) {
        cs_vec at = spheres[i].centre;
        double ahead = at.z * tilt.cos + at.y * tilt.sin;
        most = cs_max(most, cs_tangent_slope(at.x, ahead, spheres[i].radius));
    }
    return most;
}

static inline double upward_slope(cs_vec way, cs_turn tilt) {
    double up = way.y * tilt.cos - way.z * tilt.sin, ahead = way.z * tilt.cos + way.y * tilt.sin;
    return up / cs_max(ahead, fabs(up) / CS_SIDEWAYS + 1e-300);
}

/* The cost of a lift, as a lens in place of a FOV, which saves an arc tangent. */
static inline double estimate(const search *s, const section *at, double lift) {
    double scale = 2 / (1 + lift * lift);
    cs_turn tilt = {.sin = lift * scale, .cos = scale - 1};
    cs_zoom_aim aim = {.slopes = {{-side_slope(at->sides[0], tilt), side_slope(at->sides[1], tilt)},
                                  {upward_slope(at->bottom, tilt), upward_slope(at->top, tilt)}}};
    double degrees = penalty(s, at->pan, lift, &aim);
    return aim.lens + degrees * (1 + aim.lens * aim.lens) * (0.5 / CS_RADIAN);
}

/* Searches within `within` of the trial's lift. The cost that it gives is an estimate. */
static trial estimate_tilt(const search *s, trial from, double within, int steps) {
    section at = section_at(s, from.pan);
    bracket b = {.range = {cs_max(from.lift - within, s->lifts.low),
                           cs_min(from.lift + within, s->lifts.high)},
                 .best = from.lift,
                 .least = estimate(s, &at, from.lift)};
    for (int i = 0; i < steps; i++) {
        double lift = next_probe(&b);
        shrink(&b, lift, estimate(s, &at, lift));
    }
    return (trial){from.pan, b.best, cs_fov_of(b.least)};
}

/* The same with a true cost. It searches again if the answer brings a new sphere to a side. */
static trial find_tilt(search *s, trial t, double within, int steps) {
    for (int round = 0; round < 3; round++) {
        t = estimate_tilt(s, t, within, steps);
        if (!measure(s, &t))
            break;
    }
    return t;
}

/* The best heading ------------------------------------------------------------------------------*/

/* A local minimum of the scan, as far as it has been refined. */
typedef struct minimum {
    trial best;
    bracket pans;
    int steps;
} minimum;

static minimum minimum_near(search *s, trial start, double step, cs_range costs_beside) {
    measure(s, &start);
    trial best = find_tilt(s, start, INFINITY, FIRST_TILT_STEPS);
    return (minimum){
        best, {{best.pan - step, best.pan + step}, best.pan, best.cost, costs_beside}, 0};
}

/* Goes on until the minimum is known to within `precision`, or cannot cost less than `to_beat`. As
 * the range of pans narrows, so does that of the tilts that can go with them. */
static void refine(search *s, minimum *m, double to_beat, double precision) {
    bracket *b = &m->pans;
    for (; m->steps < PAN_STEPS && lower_bound(b) < cs_min(to_beat, b->least) - precision;
         m->steps++) {
        double within = 3 * (b->range.high - b->range.low) / CS_RADIAN;
        trial tried = find_tilt(s, (trial){next_probe(b), m->best.lift, 0}, within, TILT_STEPS);
        if (shrink(b, tried.pan, tried.cost))
            m->best = tried;
    }
}

static double cost_beside(const trial *scan, int index, int way) {
    return scan[(index + way + HEADINGS) % HEADINGS].cost;
}

/* The lowest local minimum of the scan whose bit is not in `taken`, or -1. */
static int next_minimum(const trial *scan, uint32_t taken) {
    int found = -1;
    for (int i = 0; i < HEADINGS; i++)
        if (!(taken >> i & 1) &&
            scan[i].cost <= cs_min(cost_beside(scan, i, -1), cost_beside(scan, i, 1)) &&
            (found < 0 || scan[i].cost < scan[found].cost))
            found = i;
    return found;
}

/* `now` is the lens's present pan. */
static trial best_trial(search *s, double now) {
    double step = 2 * s->pan_reach / HEADINGS;
    trial scan[HEADINGS];
    for (int i = 0; i < HEADINGS; i++) {
        trial guess = {i * step - s->pan_reach, i ? scan[i - 1].lift : 0, 0};
        measure(s, &guess);
        scan[i] = estimate_tilt(s, guess, INFINITY, SCAN_TILT_STEPS);
    }
    minimum winner = {.steps = PAN_STEPS};
    double least = INFINITY;
    uint32_t taken = 0;
    for (int k = 0, i; k < MINIMA_MAX && (i = next_minimum(scan, taken)) >= 0; k++) {
        taken |= 1U << i;
        minimum m = minimum_near(s, scan[i], step,
                                 (cs_range){cost_beside(scan, i, -1), cost_beside(scan, i, 1)});
        double steps_away = fabs(cs_wrap_degrees(m.best.pan - now)) / step;
        refine(s, &m, least - (steps_away >= 2 ? SWITCH_COST : 0), RANKING);
        steps_away = fabs(cs_wrap_degrees(m.best.pan - now)) / step;
        double cost = m.best.cost + SWITCH_COST * cs_min(steps_away, 1);
        if (cost < least) {
            least = cost;
            winner = m;
        }
    }
    measure(s, &winner.best);
    refine(s, &winner, INFINITY, -INFINITY);
    return find_tilt(s, winner.best, INFINITY, LAST_TILT_STEPS);
}

/* No aim is worth trying that is farther from the steady one than the picture's diagonal. */
static void set_reach(search *s, const cs_area *area) {
    cs_zoom_aim aim = *s->steady;
    double outside = cs_edges_hold(&s->edges, &aim), tilt = aim.angles[1];
    double corner = hypot(cs_max(area->axes[0].high, -area->axes[0].low),
                          cs_max(area->axes[1].high, -area->axes[1].low));
    double diagonal = cs_fov_of((aim.lens + outside) * corner), most = cs_min(diagonal, 90);
    s->pan_reach = cs_min(diagonal / cs_max(cs_turn_of(tilt).cos, 0.001), 180);
    s->lift_reach = cs_lens_of(most);
    s->lifts =
        (cs_range){cs_lens_of(cs_max(-most, -90 - tilt)), cs_lens_of(cs_min(most, 90 - tilt))};
}

cs_zoom_aim cs_pan_search(cs_outline *outline, const cs_area *area, const cs_zoom_aim *steady,
                          double heading) {
    const cs_sphere *touching = outline->touching;
    search s = {outline, cs_edges_of(area), steady,
                .kept = {{touching[0], touching[0]}, {touching[1], touching[1]}}};
    set_reach(&s, area);
    trial found = best_trial(&s, heading - steady->angles[0]);
    cs_zoom_aim best = aim_of(&s, &found);
    cs_outline_measure(outline, &best);
    cs_edges_hold(&s.edges, &best);
    return best;
}
