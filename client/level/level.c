/* The functions of camsync_level.h, but for opening a file. Arguments are checked here. */
#include "camsync_level.h"

#include "client/level/cast.h"
#include "client/level/obj.h"
#include "proto/thread_error.h"

#include <stdlib.h>

/* Makes a level of a mesh whose reading gave `result`. The mesh is kept or freed. */
static int finish(int result, cs_triangles *mesh, camsync_level **level) {
    if (!result && mesh->count == 0)
        result = cs_fail(cs_thread_error(), CS_E_INVALID, "the level has no faces");
    camsync_level *made = result ? NULL : malloc(sizeof *made);
    if (made && cs_hierarchy_build(&made->hierarchy, mesh)) {
        made->mesh = *mesh;
        *level = made;
        return CS_OK;
    }
    free(made);
    cs_triangles_free(mesh);
    return result ? result : cs_fail_memory(cs_thread_error());
}

static int refuse_null(void) {
    return cs_fail(cs_thread_error(), CS_E_INVALID, "a pointer is NULL");
}

int32_t camsync_level_create(const float *xyz, uint32_t vertex_count, const uint32_t *indices,
                             uint32_t triangle_count, camsync_level **level) {
    if (level)
        *level = NULL;
    if (!level || (!xyz && vertex_count) || (!indices && triangle_count))
        return refuse_null();
    cs_error *error = cs_thread_error();
    if (vertex_count > CAMSYNC_LEVEL_VERTICES_MAX || triangle_count > CAMSYNC_LEVEL_TRIANGLES_MAX)
        return cs_fail(error, CS_E_LIMIT, "a level may have at most %d triangles and %d vertices",
                       CAMSYNC_LEVEL_TRIANGLES_MAX, CAMSYNC_LEVEL_VERTICES_MAX);
    cs_triangles mesh = {0};
    int result = CS_OK;
    for (size_t i = 0; i < vertex_count && !result; i++)
        result = cs_triangles_add_vertex(
            &mesh, (cs_vec){xyz[3 * i], xyz[3 * i + 1], xyz[3 * i + 2]}, error);
    for (size_t i = 0; i < triangle_count && !result; i++)
        result = cs_triangles_add(&mesh, indices + 3 * i, error);
    return finish(result, &mesh, level);
}

int32_t camsync_level_read(const void *data, uint64_t size, camsync_level **level) {
    if (level)
        *level = NULL;
    if (!level || (!data && size))
        return refuse_null();
    if (size > CAMSYNC_LEVEL_FILE_MAX)
        return cs_fail(cs_thread_error(), CS_E_LIMIT, "a level's file may be at most 1 GiB");
    cs_triangles mesh = {0};
    int result = size ? cs_obj_read(data, (size_t)size, &mesh, cs_thread_error()) : CS_OK;
    return finish(result, &mesh, level);
}

void camsync_level_close(camsync_level *level) {
    if (!level)
        return;
    cs_hierarchy_free(&level->hierarchy);
    cs_triangles_free(&level->mesh);
    free(level);
}

double camsync_level_cast(void *level, const double *from, const double *to, double radius) {
    if (!level || !from || !to)
        return 1;
    cs_vec start = cs_vec_from(from), way = cs_sub(cs_vec_from(to), start);
    double length = cs_length(way);
    if (!isfinite(length) || !isfinite(radius) || length == 0)
        return 1;
    return cs_level_cast(level, &(cs_sphere_path){start, way, cs_max(radius, 0)});
}

int32_t camsync_level_contains(const camsync_level *level, const double *point) {
    if (!level || !point)
        return refuse_null();
    return cs_vec_in_space(cs_vec_from(point)) && cs_level_contains(level, cs_vec_from(point));
}

int32_t camsync_level_mesh(const camsync_level *level, const float **xyz, uint32_t *vertex_count,
                           const uint32_t **indices, uint32_t *triangle_count) {
    if (!level || !xyz || !vertex_count || !indices || !triangle_count)
        return refuse_null();
    *xyz = (const float *)level->mesh.vertices;
    *vertex_count = level->mesh.vertex_count;
    *indices = (const uint32_t *)level->mesh.corners;
    *triangle_count = level->mesh.count;
    return CS_OK;
}
