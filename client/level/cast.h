/* The questions that a level answers: how far a sphere gets, and whether a point is in a solid.
 *
 * A sphere that starts clear stops at the first triangle that it touches. One that starts in touch
 * with a wall stops at once if it moves towards the nearest point of that wall. Otherwise all that
 * lies behind the wall's tangent plane at that point is left out, since the sphere gets no closer
 * to it than it already is to the wall. So a sphere that is sunk into a floor slides over the seams
 * between the floor's triangles, and still stops a whole radius from the next wall.
 */
#ifndef CS_LEVEL_CAST_H
#define CS_LEVEL_CAST_H

#include "client/level/hierarchy.h"

struct camsync_level {
    cs_triangles mesh;
    cs_hierarchy hierarchy;
};

/* The share of the way that is clear, from 0 to 1. */
double cs_level_cast(const struct camsync_level *level, const cs_sphere_path *path);
bool cs_level_contains(const struct camsync_level *level, cs_vec point);

#endif
