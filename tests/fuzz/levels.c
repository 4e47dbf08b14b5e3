/* Level files: OBJ, and glTF where the build reads it. */
#include "camsync_level.h"
#include "client/level/import/import.h"
#include "tests/fuzz/targets.h"

#include <string.h>

/* A ray at the middle of a triangle that has an area must stop there or sooner. */
static void check_level(camsync_level *level, const cs_triangles *mesh) {
    for (uint32_t i = 0; i < mesh->count && i < 50; i++) {
        cs_vec a = cs_triangles_vertex(mesh, mesh->corners[i][0]);
        cs_vec u = cs_sub(cs_triangles_vertex(mesh, mesh->corners[i][1]), a);
        cs_vec v = cs_sub(cs_triangles_vertex(mesh, mesh->corners[i][2]), a);
        cs_vec middle = cs_along(a, cs_add(u, v), 1.0 / 3);
        double from[3] = {middle.x, middle.y, middle.z + 1},
               to[3] = {middle.x, middle.y, middle.z - 1};
        double ray = camsync_level_cast(level, from, to, 0);
        double sphere = camsync_level_cast(level, from, to, 0.3);
        promise(ray >= 0 && ray <= 1 && sphere >= 0 && sphere <= 1);
        bool faces_ray = fabs(u.x * v.y - u.y * v.x) > 0.1 * cs_length(u) * cs_length(v);
        if (faces_ray && cs_min(cs_length(u), cs_length(v)) > 0.01 &&
            cs_length(a) + cs_length(u) + cs_length(v) < 1e4)
            promise(ray < 0.5001);
        promise(camsync_level_contains(level, from) >= 0);
    }
}

static int run_level(cs_bytes input) {
    cs_triangles mesh = {0};
    cs_error error = {0};
    camsync_level *level;
    int result = cs_level_import(input, NULL, &mesh, &error);
    if (result) {
        promise(error.text[0] && !strchr(error.text, '\n'));
        return result;
    }
    result = camsync_level_create((const float *)mesh.vertices, mesh.vertex_count,
                                  (const uint32_t *)mesh.corners, mesh.count, &level);
    promise(result == CS_OK || result == CS_E_MEMORY);
    if (!result)
        check_level(level, &mesh);
    camsync_level_close(level);
    cs_triangles_free(&mesh);
    return result;
}

static void sample_obj(cs_buffer *out) {
    static const char text[] = "\xef\xbb\xbfmtllib a.mtl\r\no door # a note\nv 0 0 0\nv 1 0 0\n"
                               "v 1 2 0\nv 2 2e0 0\nv 2 0 0 1\nv 3 0 \\\n0\nv 3 3 0\nv 0 3 -.1\n"
                               "vn 0 0 1\nf 1 2 3 4 5 6 7 8\nf -1/1 -2//1 1/1/1\n";
    cs_write_raw(out, text, sizeof text - 1);
}

const fuzz_target fuzz_obj = {"obj", run_level, sample_obj};

#ifdef CS_HAVE_TINYGLTF
static void sample_gltf(cs_buffer *out) {
    static const char json[] =
        "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"children\":[1]"
        ","
        "\"rotation\":[0,0,0,1]},{\"mesh\":0,\"scale\":[1,-2,1]}],\"meshes\":[{\"primitives\":[{"
        "\"attributes\":{\"POSITION\":0},\"indices\":1,\"mode\":5}]}],\"accessors\":[{"
        "\"bufferView\":0,\"componentType\":5120,\"count\":4,\"type\":\"VEC3\",\"sparse\":{"
        "\"count\":1,\"indices\":{\"bufferView\":1,\"componentType\":5121},\"values\":{"
        "\"bufferView\":0,\"byteOffset\":0}}},{\"bufferView\":1,\"componentType\":5121,\"count\":4,"
        "\"type\":\"SCALAR\"}],\"bufferViews\":[{\"buffer\":0,\"byteLength\":12},{\"buffer\":0,"
        "\"byteOffset\":12,\"byteLength\":4}],\"buffers\":[{\"byteLength\":16}]}";
    static const uint8_t binary[16] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 1, 2, 3};
    size_t size = sizeof json - 1, padding = -size % 4;
    cs_write_raw(out, "glTF\2\0\0\0", 8);
    cs_write_fixed(out, 28 + size + padding + sizeof binary, 4);
    cs_write_fixed(out, size + padding, 4);
    cs_write_raw(out, "JSON", 4);
    cs_write_raw(out, json, size);
    cs_write_raw(out, "   ", padding);
    cs_write_raw(out, "\20\0\0\0BIN\0", 8);
    cs_write_raw(out, binary, sizeof binary);
}

const fuzz_target fuzz_gltf = {"gltf", run_level, sample_gltf};
#endif
