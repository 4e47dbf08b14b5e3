/* Cuts a flat polygon into triangles. A convex one becomes a fan. A concave one, such as a wall
 * with a doorway in it, has its ears clipped one by one, so that the doorway stays open. */
#ifndef CS_LEVEL_POLYGON_H
#define CS_LEVEL_POLYGON_H

#include "client/level/mesh.h"

enum { CS_POLYGON_CORNERS_MAX = 4096 };

typedef struct cs_polygon {
    uint32_t corners[CS_POLYGON_CORNERS_MAX]; /* vertices of the mesh, in order round the edge */
    uint32_t count;
    uint64_t work; /* corners looked at, over all of a file's polygons; it is limited */
} cs_polygon;

/* Adds `count` - 2 triangles, wound as the polygon is, and uses up its corners. */
int cs_polygon_add_to(cs_polygon *polygon, cs_triangles *mesh, cs_error *error);

#endif
