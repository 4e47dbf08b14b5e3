/* Fitting shapes into an area of the picture, by moving the camera or by its aim and FOV.
 *
 * A move (fit.c) depends on the present shapes alone. A zoom (zoom.c) also remembers how far it has
 * turned, so that the lens pans when the best aim jumps. Both work in slopes: how far a direction
 * goes across or up the picture for each metre ahead. `lens` is the slope of the picture's top.
 */
#ifndef CS_FIT_H
#define CS_FIT_H

#include "client/solver/view.h"

/* All within `radius` of a box along the world's axes: so also a sphere, or a point. */
typedef struct cs_shape {
    cs_vec centre, half;
    double radius;
} cs_shape;

typedef struct cs_shapes {
    cs_shape (*at)(const void *source, uint32_t index);
    const void *source;
    uint32_t count; /* 1 or more */
    /* Metres, for a move. A shape this near to being the outermost already pushes the camera back a
     * little, so the camera's speed does not jump when that shape takes over. 0 is an exact fit. */
    double softness;
} cs_shapes;

typedef struct cs_range {
    double low, high;
} cs_range;

/* The allowed part of the picture, across and up, in half-heights from the picture's middle. */
typedef struct cs_area {
    cs_range axes[2];
} cs_area;

/* How far a zoom has turned from the view's own aim. Zeroed, it takes the best aim at once. */
typedef struct cs_lean {
    bool arrived;     /* at the best aim */
    double angles[2]; /* heading and tilt */
    /* The last fit's inputs and FOV, to tell how much has changed since. The edges of the shapes
     * are in degrees from the view's own aim. */
    double shapes[4], area[4], tilt, fov;
} cs_lean;

/* `margins` are left, right, top and bottom. */
cs_area cs_area_of(double aspect, double frame, const double margins[4]);

/* Keeps the arm's direction and the FOV. The pivot slides across the picture onto the new axis. */
void cs_fit_move(cs_view *view, const cs_shapes *shapes, const cs_area *area);
/* Keeps the camera's place, and starts from the lens's present aim. */
void cs_fit_zoom(cs_view *view, const cs_shapes *shapes, const cs_area *area, cs_lean *lean,
                 double dt);

#endif
