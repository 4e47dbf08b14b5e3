#include "client/level/import/import.h"

#include "camsync_level.h"
#include "client/level/import/gltf.h"
#include "client/level/obj.h"

#include <string.h>

bool cs_level_is_gltf(cs_bytes file) {
    if (file.size >= 4 && memcmp(file.data, "glTF", 4) == 0)
        return true;
    size_t at = file.size >= 3 && memcmp(file.data, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    while (at < file.size && file.data[at] <= ' ')
        at++;
    return at < file.size && file.data[at] == '{';
}

#ifdef CS_HAVE_TINYGLTF
static int add_vertex(void *mesh, const double position[3], cs_error *error) {
    return cs_triangles_add_vertex(mesh, cs_vec_from(position), error);
}

static int add_triangle(void *mesh, const uint32_t corners[3], cs_error *error) {
    return cs_triangles_add(mesh, corners, error);
}

static int read_gltf(cs_bytes file, const char *folder, cs_triangles *mesh, cs_error *error) {
    cs_gltf_sink sink = {add_vertex, add_triangle, mesh};
    return cs_gltf_read(file.data, file.size, folder, &sink, error);
}
#else
static int read_gltf(cs_bytes file, const char *folder, cs_triangles *mesh, cs_error *error) {
    (void)file, (void)folder, (void)mesh;
    return cs_fail(error, CS_E_INVALID,
                   "this build reads no glTF: use OBJ, or build it with libtinygltf-dev and g++");
}
#endif

int cs_level_import(cs_bytes file, const char *folder, cs_triangles *mesh, cs_error *error) {
    if (file.size > CAMSYNC_LEVEL_FILE_MAX)
        return cs_fail(error, CS_E_LIMIT, "a level's file may be at most 1 GiB");
    int result = CS_OK;
    if (cs_level_is_gltf(file))
        result = read_gltf(file, folder, mesh, error);
    else if (file.size > 0)
        result = cs_obj_read(file.data, file.size, mesh, error);
    if (!result && mesh->count == 0)
        result = cs_fail(error, CS_E_INVALID, "the level has no faces");
    if (result)
        cs_triangles_free(mesh);
    return result;
}
