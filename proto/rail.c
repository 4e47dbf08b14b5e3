#include "proto/rail.h"

#include "proto/angle.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PIECES = 16, SPLINES = 5 };

/* The curve between two distinct points, as a cubic in t from 0 to 1. A place on the whole rail is
 * named by `u`: the span's index plus t. */
typedef struct cs_rail_span {
    double cubic[3][4];       /* by axis, lowest power first */
    double marks[PIECES + 1]; /* metres along the rail at t = k / PIECES */
} span;

static double norm(const double v[3]) {
    return sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

static void span_point(const span *s, double t, double point[3]) {
    for (int i = 0; i < 3; i++) {
        const double *c = s->cubic[i];
        point[i] = c[0] + t * (c[1] + t * (c[2] + t * c[3]));
    }
}

static void span_velocity(const span *s, double t, double velocity[3]) {
    for (int i = 0; i < 3; i++) {
        const double *c = s->cubic[i];
        velocity[i] = c[1] + t * (2 * c[2] + t * 3 * c[3]);
    }
}

static double span_speed(const span *s, double t) {
    double velocity[3];
    span_velocity(s, t, velocity);
    return norm(velocity);
}

/* Three-point Gauss-Legendre quadrature, over one piece at most. */
static double span_length(const span *s, double from, double to) {
    double middle = (from + to) / 2, half = (to - from) / 2, side = half * sqrt(0.6);
    double sides = span_speed(s, middle - side) + span_speed(s, middle + side);
    return half * (8 * span_speed(s, middle) + 5 * sides) / 9;
}

/* Making a rail ---------------------------------------------------------------------------------*/

typedef struct knots {
    uint32_t count;
    bool loop;
    const int64_t *at[CS_RAIL_POINTS_MAX];
    bool straight[CS_RAIL_POINTS_MAX];     /* from this knot to the next */
    uint16_t of_point[CS_RAIL_POINTS_MAX]; /* a loop's return to its start is knot `count` */
} knots;

static bool same_point(const int64_t *a, const int64_t *b) {
    return memcmp(a, b, 3 * sizeof *a) == 0;
}

static void distinct_knots(const cs_rail_points *points, knots *k) {
    *k = (knots){.count = 1, .loop = points->loop, .at = {points->at[0]}};
    for (uint32_t i = 0; i < points->count; i++) {
        if (!same_point(points->at[i], k->at[k->count - 1]))
            k->at[k->count++] = points->at[i];
        k->straight[k->count - 1] = cs_rail_key_values(points, i).has & CS_KEY_STRAIGHT;
        k->of_point[i] = (uint16_t)(k->count - 1);
    }
    if (k->loop && k->count > 1 && same_point(k->at[0], k->at[k->count - 1]))
        k->count--;
}

/* From a knot to the next. Returns the centripetal interval, which keeps the curve free of loops
 * and overshoot however unevenly the points are spaced. */
static double chord(const knots *k, uint32_t from, double way[3]) {
    const int64_t *a = k->at[from], *b = k->at[from + 1 < k->count ? from + 1 : 0];
    for (int i = 0; i < 3; i++)
        way[i] = ((double)b[i] - (double)a[i]) / CS_STEPS_PER_METRE;
    return sqrt(norm(way));
}

/* A curve leaves a straight stretch, or joins one, in its direction. */
static void tangent(const knots *k, uint32_t knot, double slope[3]) {
    uint32_t last = k->count - 1;
    uint32_t arriving = knot > 0 ? knot - 1 : (k->loop ? last : 0);
    uint32_t leaving = knot < last || k->loop ? knot : arriving;
    if (k->straight[arriving])
        leaving = arriving;
    else if (k->straight[leaving])
        arriving = leaving;
    double in[3], out[3], before = chord(k, arriving, in), after = chord(k, leaving, out);
    for (int i = 0; i < 3; i++)
        slope[i] = (in[i] * after / before + out[i] * before / after) / (before + after);
}

static void make_span(const knots *k, uint32_t knot, double start, span *s) {
    double way[3], first[3], second[3], interval = chord(k, knot, way);
    tangent(k, knot, first);
    tangent(k, knot + 1 < k->count ? knot + 1 : 0, second);
    for (int i = 0; i < 3; i++) {
        double m0 = k->straight[knot] ? way[i] : first[i] * interval;
        double m1 = k->straight[knot] ? way[i] : second[i] * interval;
        s->cubic[i][0] = (double)k->at[knot][i] / CS_STEPS_PER_METRE;
        s->cubic[i][1] = m0;
        s->cubic[i][2] = 3 * way[i] - 2 * m0 - m1;
        s->cubic[i][3] = m0 + m1 - 2 * way[i];
    }
    s->marks[0] = start;
    for (int i = 0; i < PIECES; i++)
        s->marks[i + 1] = s->marks[i] + span_length(s, (double)i / PIECES, (i + 1.0) / PIECES);
}

static double metres_to(const cs_rail *rail, uint32_t knot) {
    return knot < rail->span_count ? rail->spans[knot].marks[0] : rail->length;
}

/* An angle goes on from the last node the shorter way round. Of keys at one place, the first is
 * kept. */
static void add_angle(cs_spline *spline, double place, double degrees) {
    if (spline->count > 0) {
        const cs_spline_node *last = &spline->nodes[spline->count - 1];
        if (place <= last->x)
            return;
        degrees = last->y + cs_wrap_degrees(degrees - last->y);
    }
    spline->nodes[spline->count++] = (cs_spline_node){place, degrees, 0};
}

/* A loop's angle runs on to its first key, one lap later. */
static void finish_angle(const cs_rail *rail, cs_spline *spline) {
    if (rail->points.loop && spline->count > 0)
        add_angle(spline, spline->nodes[0].x + rail->end, spline->nodes[0].y);
    cs_spline_smooth(spline, rail->points.loop);
}

/* Each spline gets one node more than there are points. */
static void make_splines(cs_rail *rail, const knots *k, cs_spline_node *nodes) {
    cs_spline *all[SPLINES] = {&rail->metres, &rail->heading, &rail->tilt, &rail->roll, &rail->fov};
    for (uint32_t i = 0; i < SPLINES; i++)
        all[i]->nodes = nodes + i * (rail->points.count + 1);
    for (uint32_t i = 0; i < rail->points.count; i++) {
        cs_key_values key = cs_rail_key_values(&rail->points, i);
        double place = metres_to(rail, k->of_point[i]);
        if (key.has & CS_KEY_TIME) {
            rail->metres.nodes[rail->metres.count++] = (cs_spline_node){key.time, place, 0};
            rail->end = place = key.time;
        }
        if (key.has & CS_KEY_AIM) {
            add_angle(&rail->heading, place, key.heading);
            add_angle(&rail->tilt, place, key.tilt);
        }
        if (key.has & CS_KEY_ROLL)
            add_angle(&rail->roll, place, key.roll);
        if (key.has & CS_KEY_FOV)
            add_angle(&rail->fov, place, key.fov);
    }
    cs_spline_smooth(&rail->metres, rail->points.loop);
    for (uint32_t i = 1; i < SPLINES; i++)
        finish_angle(rail, all[i]);
}

cs_rail *cs_rail_create(const char *name, const cs_rail_points *points) {
    knots k;
    distinct_knots(points, &k);
    uint32_t count = k.loop && k.count > 1 ? k.count : k.count - 1;
    size_t nodes = points->keyed ? SPLINES * (points->count + 1) : 0;
    cs_rail *rail = calloc(1, sizeof *rail + count * sizeof(span) + nodes * sizeof(cs_spline_node));
    if (!rail)
        return NULL;
    strncpy(rail->name, name, sizeof rail->name - 1);
    rail->references = 1;
    rail->points.count = points->count;
    rail->points.loop = points->loop;
    memcpy(rail->points.at, points->at, points->count * sizeof points->at[0]);
    rail->points.keyed = points->keyed;
    if (points->keyed)
        memcpy(rail->points.keys, points->keys, points->count * sizeof points->keys[0]);
    rail->span_count = count;
    rail->spans = (span *)(rail + 1);
    for (uint32_t i = 0; i < count; i++) {
        make_span(&k, i, rail->length, &rail->spans[i]);
        rail->length = rail->spans[i].marks[PIECES];
    }
    rail->end = rail->length;
    if (points->keyed)
        make_splines(rail, &k, (cs_spline_node *)(rail->spans + count));
    return rail;
}

void cs_rail_release(cs_rail *rail) {
    if (rail && --rail->references == 0)
        free(rail);
}

/* Between places and u --------------------------------------------------------------------------*/

static double confine(double value, double end, bool loop) {
    if (loop && end > 0)
        value -= end * floor(value / end);
    return value < 0 ? 0 : (value > end ? end : value);
}

double cs_rail_place(const cs_rail *rail, double place) {
    return confine(place, rail->end, rail->points.loop);
}

static const span *span_at(const cs_rail *rail, double u, double *t) {
    u = confine(u, rail->span_count, rail->points.loop);
    uint32_t index = u < rail->span_count ? (uint32_t)u : rail->span_count - 1;
    *t = u - index;
    return &rail->spans[index];
}

static double place_at(const cs_rail *rail, double u) {
    double t;
    const span *s = span_at(rail, u, &t);
    int piece = (int)(t * PIECES);
    double metres = s->marks[piece] + span_length(s, (double)piece / PIECES, t);
    return rail->metres.count ? cs_spline_solve(&rail->metres, metres) : metres;
}

/* Newton's method, which halves the bracket instead where the curve all but stops. */
static double invert_piece(const span *s, int piece, double metres) {
    double start = (double)piece / PIECES, low = start, high = start + 1.0 / PIECES;
    double wanted = metres - s->marks[piece], whole = s->marks[piece + 1] - s->marks[piece];
    double t = wanted < whole ? start + wanted / whole / PIECES : high;
    for (int i = 0; i < 40; i++) {
        double excess = span_length(s, start, t) - wanted;
        if (fabs(excess) <= 1e-10 * whole)
            break;
        *(excess > 0 ? &high : &low) = t;
        double speed = span_speed(s, t), next = speed > 0 ? t - excess / speed : low;
        t = next > low && next < high ? next : (low + high) / 2;
    }
    return t;
}

static double u_at(const cs_rail *rail, double place) {
    place = cs_rail_place(rail, place);
    double metres = rail->metres.count ? cs_spline_at(&rail->metres, place) : place;
    uint32_t low = 0, high = rail->span_count * PIECES;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(rail->spans[middle / PIECES].marks[middle % PIECES] <= metres ? &low : &high) = middle;
    }
    uint32_t index = low / PIECES;
    return index + invert_piece(&rail->spans[index], (int)(low % PIECES), metres);
}

void cs_rail_position(const cs_rail *rail, double place, double position[3]) {
    if (rail->span_count == 0) {
        for (int i = 0; i < 3; i++)
            position[i] = (double)rail->points.at[0][i] / CS_STEPS_PER_METRE;
        return;
    }
    double t;
    const span *s = span_at(rail, u_at(rail, place), &t);
    span_point(s, t, position);
}

static double angle_at(const cs_rail *rail, const cs_spline *spline, double place) {
    if (spline->count == 0)
        return 0;
    if (rail->points.loop && place < spline->nodes[0].x)
        place += rail->end;
    return cs_wrap_degrees(cs_spline_at(spline, place));
}

cs_rail_pose cs_rail_pose_at(const cs_rail *rail, double place) {
    place = cs_rail_place(rail, place);
    cs_rail_pose pose = {.has_aim = rail->heading.count > 0,
                         .has_roll = rail->roll.count > 0,
                         .has_fov = rail->fov.count > 0,
                         .heading = angle_at(rail, &rail->heading, place),
                         .tilt = angle_at(rail, &rail->tilt, place),
                         .roll = angle_at(rail, &rail->roll, place),
                         .fov = angle_at(rail, &rail->fov, place)};
    cs_rail_position(rail, place, pose.position);
    return pose;
}

/* The nearest place -----------------------------------------------------------------------------*/

static double gap_at(const cs_rail *rail, double u, const double point[3]) {
    double t, at[3];
    const span *s = span_at(rail, u, &t);
    span_point(s, t, at);
    return norm((double[3]){at[0] - point[0], at[1] - point[1], at[2] - point[2]});
}

static bool recedes_at(const cs_rail *rail, double u, const double point[3]) {
    double t, at[3], velocity[3], rate = 0;
    const span *s = span_at(rail, u, &t);
    span_point(s, t, at);
    span_velocity(s, t, velocity);
    for (int i = 0; i < 3; i++)
        rate += (at[i] - point[i]) * velocity[i];
    return rate > 0;
}

/* The nearest u within one piece of `u`. */
static double refine(const cs_rail *rail, double u, const double point[3]) {
    double low = u - 1.0 / PIECES, high = u + 1.0 / PIECES;
    for (int i = 0; i < 32; i++) {
        double middle = (low + high) / 2;
        *(recedes_at(rail, middle, point) ? &high : &low) = middle;
    }
    return gap_at(rail, low, point) < gap_at(rail, u, point) ? low : u;
}

static double nearest_in_span(const cs_rail *rail, uint32_t index, const double point[3]) {
    double best = index, least = INFINITY;
    for (int i = 0; i <= PIECES; i++) {
        double u = index + (double)i / PIECES, gap = gap_at(rail, u, point);
        if (gap < least) {
            least = gap;
            best = u;
        }
    }
    return refine(rail, best, point);
}

double cs_rail_nearest(const cs_rail *rail, const double point[3]) {
    if (rail->span_count == 0)
        return 0;
    double gaps[CS_RAIL_POINTS_MAX + 1], best = 0, least = INFINITY;
    for (uint32_t i = 0; i <= rail->span_count; i++) {
        gaps[i] = gap_at(rail, i, point);
        if (gaps[i] < least) {
            least = gaps[i];
            best = i;
        }
    }
    for (uint32_t i = 0; i < rail->span_count; i++) {
        const double *marks = rail->spans[i].marks;
        /* By the triangle inequality, no part of the span is nearer than this. */
        if ((gaps[i] + gaps[i + 1] - (marks[PIECES] - marks[0])) / 2 >= least)
            continue;
        double u = nearest_in_span(rail, i, point), gap = gap_at(rail, u, point);
        if (gap < least) {
            least = gap;
            best = u;
        }
    }
    return place_at(rail, best);
}

double cs_rail_slide(const cs_rail *rail, const double point[3], double place) {
    if (rail->span_count == 0)
        return 0;
    double u = u_at(rail, place);
    for (int way = -1; way <= 1; way += 2)
        while (gap_at(rail, u + (double)way / PIECES, point) < gap_at(rail, u, point))
            u += (double)way / PIECES;
    return place_at(rail, refine(rail, u, point));
}
