/* A triangle mesh, which a reader fills one vertex and one triangle at a time. Adding checks the
 * limits of camsync_level.h and each value, so a mesh is always sound. */
#ifndef CS_LEVEL_MESH_H
#define CS_LEVEL_MESH_H

#include "proto/error.h"
#include "proto/vector.h"

#include <cglm/types.h>

/* Zeroed, it is empty. */
typedef struct cs_triangles {
    vec3 *vertices;
    uint32_t (*corners)[3]; /* of each triangle, as indices into `vertices` */
    uint32_t vertex_count, count;
    uint32_t vertex_capacity, capacity;
} cs_triangles;

int cs_triangles_add_vertex(cs_triangles *mesh, cs_vec position, cs_error *error);
/* The three vertices must have been added. */
int cs_triangles_add(cs_triangles *mesh, const uint32_t corners[3], cs_error *error);
/* From an engine's axes and units to camsync's own. */
void cs_triangles_convert(cs_triangles *mesh, int32_t axes);
void cs_triangles_free(cs_triangles *mesh);

static inline cs_vec cs_triangles_vertex(const cs_triangles *mesh, uint32_t index) {
    const float *v = mesh->vertices[index];
    return (cs_vec){v[0], v[1], v[2]};
}

#endif
