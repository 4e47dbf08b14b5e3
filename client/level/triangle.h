/* A ray or a moving sphere against one triangle.
 *
 * The corners are given relative to the start of the cast, in doubles, so the answers are as good
 * far from the world's origin as near it. A triangle may have no area.
 */
#ifndef CS_LEVEL_TRIANGLE_H
#define CS_LEVEL_TRIANGLE_H

#include "proto/vector.h"

typedef struct cs_triangle {
    cs_vec at[3];
} cs_triangle;

/* Out of the face from which the corners run anticlockwise, and twice as long as the area. */
cs_vec cs_triangle_normal(const cs_triangle *triangle);
/* The triangle's nearest point to the start. */
cs_vec cs_triangle_nearest(const cs_triangle *triangle);

/* The multiple of `way`, of either sign, at which the line crosses the triangle, or infinity. A
 * line through an edge or a corner crosses every triangle that shares it. */
double cs_triangle_ray(const cs_triangle *triangle, cs_vec way);
/* The multiple of `way` at which the sphere first touches the triangle, or infinity. It is 0 for a
 * sphere that touches it at the start, whichever way it goes. */
double cs_triangle_sphere(const cs_triangle *triangle, cs_vec way, double radius);

#endif
