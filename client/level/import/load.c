#include "client/level/import/load.h"

#include "client/level/import/import.h"
#include "client/native/level_file.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

static int read_mesh(const char *path, int32_t axes, cs_triangles *mesh, cs_error *error) {
    cs_buffer file = {0};
    char *copy = strdup(path);
    int result = copy ? cs_level_file_read(path, &file, error) : cs_fail_memory(error);
    if (!result)
        result = cs_level_import(cs_written(&file), dirname(copy), mesh, error);
    if (!result && !cs_level_is_gltf(cs_written(&file)))
        cs_triangles_convert(mesh, axes);
    cs_buffer_free(&file);
    free(copy);
    return result;
}

int cs_level_load(const char *path, int32_t axes, camsync_level **level, cs_error *error) {
    *level = NULL;
    cs_triangles mesh = {0};
    int result = read_mesh(path, axes, &mesh, error);
    if (result)
        return cs_fail(error, result, "%.120s: %s", path, error->text);
    result = camsync_level_create((const float *)mesh.vertices, mesh.vertex_count,
                                  (const uint32_t *)mesh.corners, mesh.count, level);
    cs_triangles_free(&mesh);
    return result ? cs_fail(error, result, "%.120s: %s", path, camsync_last_error(NULL)) : CS_OK;
}
