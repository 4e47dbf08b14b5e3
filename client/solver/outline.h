/* The rectangle that shapes cover in the picture, from a fixed place, for any aim.
 *
 * A box counts as the eight spheres at its corners. A zoom measures many aims that are close
 * together, and the sphere that touched a side for one usually does for the next. So each side
 * starts from that sphere, and the others need only a dot product to show that they are inside.
 *
 * Sides are numbered left, right, bottom, top, and a side's slope is measured outward.
 */
#ifndef CS_OUTLINE_H
#define CS_OUTLINE_H

#include "client/solver/fit.h"

#define CS_SIDEWAYS 1e6 /* the slope given to what is beside or behind the lens */

enum { CS_OUTLINE_SHAPES = 32 /* held at a time */ };

typedef struct cs_sphere {
    cs_vec centre; /* from the camera */
    double radius;
} cs_sphere;

typedef struct cs_outline {
    const cs_shapes *shapes;
    cs_vec position;
    cs_sphere touching[4]; /* by side, at the last aim measured */
    uint32_t first_shape, sphere_count;
    cs_sphere spheres[8 * CS_OUTLINE_SHAPES]; /* of the shapes from `first_shape` on */
} cs_outline;

typedef struct cs_zoom_aim {
    double angles[2];   /* heading and tilt */
    cs_range slopes[2]; /* that the shapes cover, across and up */
    double lens;
} cs_zoom_aim;

/* An area, prepared for cs_edges_hold. Each array is by side. */
typedef struct cs_edges {
    double outward[4];
    double lens_per_slope[4];
    double per_tenth[4]; /* 1 over a tenth of the area's width or height */
    double least_lens;
    bool off_centre; /* a wide enough lens may still leave shapes outside */
} cs_edges;

void cs_outline_start(cs_outline *outline, const cs_shapes *shapes, cs_vec position);
/* Sets the aim's slopes from its angles. */
void cs_outline_measure(cs_outline *outline, cs_zoom_aim *aim);

cs_edges cs_edges_of(const cs_area *area);

static inline double cs_outward(const cs_range axes[2], int side) {
    return side % 2 ? axes[side / 2].high : -axes[side / 2].low;
}

/* The slope of the outer tangent to a circle that is `out` to the side and `ahead` in front. */
static inline double cs_tangent_slope(double out, double ahead, double radius) {
    double length2 = out * out + ahead * ahead - radius * radius;
    if (length2 <= 0)
        return CS_SIDEWAYS;
    double length = sqrt(length2);
    double rise = out * length + ahead * radius, run = ahead * length - out * radius;
    return run * CS_SIDEWAYS > fabs(rise) ? rise / run : copysign(CS_SIDEWAYS, out);
}

/* Sets the aim's lens to the narrowest that holds its slopes. Returns how far they are still
 * outside the area, as a slope for each tenth of the area; see cs_edges_of for when that is. */
static inline double cs_edges_hold(const cs_edges *edges, cs_zoom_aim *aim) {
    double lens = edges->least_lens, outside = 0;
    for (int side = 0; side < 4; side++)
        lens = cs_max(lens, cs_outward(aim->slopes, side) * edges->lens_per_slope[side]);
    for (int side = 0; edges->off_centre && side < 4; side++) {
        double over = cs_outward(aim->slopes, side) - edges->outward[side] * lens;
        outside = cs_max(outside, over * edges->per_tenth[side]);
    }
    aim->lens = lens;
    return outside;
}

#endif
