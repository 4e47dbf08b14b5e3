/* A bounding volume hierarchy: a binary tree of boxes, with a few triangles in each leaf.
 *
 * It is built from the top. Each box is split where the surface area heuristic says that casts
 * will be cheapest. A search visits the leaves that a moving sphere may touch, nearest first, and
 * skips those beyond the best answer so far.
 */
#ifndef CS_LEVEL_HIERARCHY_H
#define CS_LEVEL_HIERARCHY_H

#include "client/level/mesh.h"

typedef struct cs_hierarchy {
    struct cs_hierarchy_node *nodes; /* the root is first */
    uint32_t *triangles;             /* the mesh's triangle numbers, leaf by leaf */
} cs_hierarchy;

/* A sphere that moves from `from` to `from + way`. */
typedef struct cs_sphere_path {
    cs_vec from, way;
    double radius;
} cs_sphere_path;

/* Looks at one triangle, and returns the share of the way that is still worth searching. */
typedef double (*cs_triangle_visitor)(void *context, uint32_t triangle);

/* The mesh must have a triangle. False when out of memory. */
bool cs_hierarchy_build(cs_hierarchy *hierarchy, const cs_triangles *mesh);
void cs_hierarchy_free(cs_hierarchy *hierarchy);

/* Visits, once each, at least the triangles that the sphere touches. */
void cs_hierarchy_search(const cs_hierarchy *hierarchy, const cs_sphere_path *path,
                         cs_triangle_visitor visit, void *context);

#endif
