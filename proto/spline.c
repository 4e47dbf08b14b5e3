#include "proto/spline.h"

/* The slope between the pieces that start at `before` and `after`: a weighted harmonic mean of
 * theirs, or 0 at a turning point. It is under three times either, which rules out overshoot. */
static double slope_between(const cs_spline_node *before, const cs_spline_node *after) {
    double width_in = before[1].x - before[0].x, width_out = after[1].x - after[0].x;
    double in = (before[1].y - before[0].y) / width_in, out = (after[1].y - after[0].y) / width_out;
    if (in * out <= 0)
        return 0;
    double weight_in = 2 * width_out + width_in, weight_out = width_out + 2 * width_in;
    return (weight_in + weight_out) / (weight_in / in + weight_out / out);
}

void cs_spline_smooth(cs_spline *spline, bool closed) {
    if (spline->count < 2)
        return;
    cs_spline_node *first = spline->nodes, *last = first + spline->count - 1;
    for (cs_spline_node *node = first + 1; node < last; node++)
        node->slope = slope_between(node - 1, node);
    first->slope = slope_between(closed ? last - 1 : first, first);
    last->slope = closed ? first->slope : slope_between(last - 1, last - 1);
}

double cs_spline_at(const cs_spline *spline, double x) {
    const cs_spline_node *from = spline->nodes, *to = from + spline->count - 1;
    if (x <= from->x || x >= to->x)
        return x <= from->x ? from->y : to->y;
    while (to - from > 1) {
        const cs_spline_node *middle = from + (to - from) / 2;
        *(middle->x <= x ? &from : &to) = middle;
    }
    double width = to->x - from->x, t = (x - from->x) / width, rise = to->y - from->y;
    double m0 = from->slope * width, m1 = to->slope * width;
    return from->y + t * (m0 + t * (3 * rise - 2 * m0 - m1 + t * (m0 + m1 - 2 * rise)));
}

double cs_spline_solve(const cs_spline *spline, double y) {
    double low = spline->nodes[0].x, high = spline->nodes[spline->count - 1].x;
    for (int i = 0; i < 48; i++) {
        double middle = (low + high) / 2;
        *(cs_spline_at(spline, middle) < y ? &low : &high) = middle;
    }
    return high;
}
