/* Fitting shapes into the picture, by moving the camera or by aim and FOV. */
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
} cs_shapes;

typedef struct cs_range {
    double low, high;
} cs_range;

/* The allowed part of the picture, across and up, in half-heights from the picture's middle. */
typedef struct cs_area {
    cs_range axes[2];
} cs_area;

/* How far a steep zoom pans from the centred aim. Zeroed, it takes the best at once. */
typedef struct cs_lean {
    bool steep;
    double pan;
} cs_lean;

/* `margins` are left, right, top and bottom. */
cs_area cs_area_of(double aspect, double frame, const double margins[4]);

/* Keeps the arm's direction and the FOV. The pivot slides across the picture onto the new axis. */
void cs_fit_move(cs_view *view, const cs_shapes *shapes, const cs_area *area);
/* Keeps the camera's place, and starts from the lens's present aim. `lean` is a cs_lean's pan. */
void cs_fit_zoom(cs_view *view, const cs_shapes *shapes, const cs_area *area, double lean);
void cs_lean_step(cs_lean *lean, const cs_view *view, const cs_shapes *shapes, const cs_area *area,
                  double dt);

#endif
