#include "client/level/mesh.h"

#include "camsync_level.h"
#include "proto/axes.h"

#include <stdlib.h>

/* The array with room for one more than `count` items, or NULL. */
static void *with_room(void *items, uint32_t count, uint32_t *capacity, size_t item_size) {
    if (count < *capacity)
        return items;
    uint32_t larger = count + count / 2 + 64;
    void *grown = realloc(items, larger * item_size);
    if (grown)
        *capacity = larger;
    return grown;
}

int cs_triangles_add_vertex(cs_triangles *mesh, cs_vec position, cs_error *error) {
    if (mesh->vertex_count == CAMSYNC_LEVEL_VERTICES_MAX)
        return cs_fail(error, CS_E_LIMIT, "a level may have at most %d vertices",
                       CAMSYNC_LEVEL_VERTICES_MAX);
    if (!cs_vec_in_space(position))
        return cs_fail(error, CS_E_INVALID,
                       "a vertex must be finite and within 1e9 of the origin, not at %g, %g, %g",
                       position.x, position.y, position.z);
    vec3 *vertices =
        with_room(mesh->vertices, mesh->vertex_count, &mesh->vertex_capacity, sizeof *vertices);
    if (!vertices)
        return cs_fail_memory(error);
    mesh->vertices = vertices;
    float *added = vertices[mesh->vertex_count++];
    added[0] = (float)position.x;
    added[1] = (float)position.y;
    added[2] = (float)position.z;
    return CS_OK;
}

int cs_triangles_add(cs_triangles *mesh, const uint32_t corners[3], cs_error *error) {
    if (mesh->count == CAMSYNC_LEVEL_TRIANGLES_MAX)
        return cs_fail(error, CS_E_LIMIT, "a level may have at most %d triangles",
                       CAMSYNC_LEVEL_TRIANGLES_MAX);
    for (int i = 0; i < 3; i++)
        if (corners[i] >= mesh->vertex_count)
            return cs_fail(error, CS_E_INVALID, "triangle %u uses vertex %u, but there are only %u",
                           (unsigned)mesh->count, (unsigned)corners[i],
                           (unsigned)mesh->vertex_count);
    uint32_t(*all)[3] = with_room(mesh->corners, mesh->count, &mesh->capacity, sizeof *all);
    if (!all)
        return cs_fail_memory(error);
    mesh->corners = all;
    for (int i = 0; i < 3; i++)
        all[mesh->count][i] = corners[i];
    mesh->count++;
    return CS_OK;
}

void cs_triangles_free(cs_triangles *mesh) {
    free(mesh->vertices);
    free(mesh->corners);
    *mesh = (cs_triangles){0};
}

/* Coming from left-handed axes mirrors the mesh, so its triangles are reversed to face as before.
 */
void cs_triangles_convert(cs_triangles *mesh, int32_t axes) {
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        double point[3];
        cs_vec_store(cs_triangles_vertex(mesh, i), point);
        cs_axes_point_in(axes, point);
        for (int k = 0; k < 3; k++)
            mesh->vertices[i][k] = (float)point[k];
    }
    for (uint32_t i = 0; cs_axes_left_handed(axes) && i < mesh->count; i++) {
        uint32_t second = mesh->corners[i][1];
        mesh->corners[i][1] = mesh->corners[i][2];
        mesh->corners[i][2] = second;
    }
}
