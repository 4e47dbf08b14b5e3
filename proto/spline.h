/* A monotone cubic spline: one number that changes smoothly through given values.
 *
 * Between two nodes it never leaves the range of their values, so it does not overshoot a key, and
 * it rests between equal values. It uses + - * / alone, so it is the same on every machine.
 */
#ifndef CS_SPLINE_H
#define CS_SPLINE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct cs_spline_node {
    double x, y, slope;
} cs_spline_node;

typedef struct cs_spline {
    cs_spline_node *nodes; /* by rising x; y need not rise */
    uint32_t count;
} cs_spline;

/* Sets the slopes. If `closed`, the last node is the first one again, a period later. */
void cs_spline_smooth(cs_spline *spline, bool closed);
/* Before the first node and after the last, it holds their values. There must be a node. */
double cs_spline_at(const cs_spline *spline, double x);
/* The least x at which a spline whose values never fall reaches `y`. */
double cs_spline_solve(const cs_spline *spline, double y);

#endif
