/* The room's level: storing one, and the one that has been fetched. */
#include "camsync_level.h"
#include "client/api/arguments.h"
#include "client/frame/changes.h"
#include "client/frame/upkeep.h"
#include "proto/axes.h"
#include "proto/mesh.h"

#include <stdlib.h>

/* A mirror turns each triangle inside out, so two of its corners change places. */
static void convert(int32_t axes, const float *xyz, const uint32_t *indices, cs_mesh *mesh) {
    for (size_t i = 0; i < 3 * (size_t)mesh->vertex_count; i += 3) {
        double point[3] = {xyz[i], xyz[i + 1], xyz[i + 2]};
        cs_axes_point_in(axes, point);
        for (size_t k = 0; k < 3; k++)
            mesh->xyz[i + k] = (float)point[k];
    }
    size_t second = cs_axes_left_handed(axes) ? 2 : 1;
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i += 3) {
        mesh->indices[i] = indices[i];
        mesh->indices[i + 1] = indices[i + second];
        mesh->indices[i + 2] = indices[i + 3 - second];
    }
}

static int encode(camsync_client *client, const camsync_level *level, cs_buffer *out) {
    const float *xyz;
    const uint32_t *indices;
    cs_mesh mesh;
    camsync_level_mesh(level, &xyz, &mesh.vertex_count, &indices, &mesh.triangle_count);
    mesh.xyz = calloc(3 * (size_t)mesh.vertex_count + 1, sizeof *xyz);
    mesh.indices = calloc(3 * (size_t)mesh.triangle_count + 1, sizeof *indices);
    int result = mesh.xyz && mesh.indices ? CS_OK : cs_fail_memory(&client->error);
    if (!result) {
        convert(client->axes, xyz, indices, &mesh);
        result = cs_mesh_encode(mesh.xyz, mesh.vertex_count, mesh.indices, mesh.triangle_count, out,
                                &client->error);
    }
    cs_mesh_free(&mesh);
    return result;
}

int32_t camsync_set_level(camsync_client *client, const camsync_level *level) {
    cs_buffer mesh = {0};
    if (!client)
        return CS_E_INVALID;
    int result = cs_check_writable(client);
    if (!result && level)
        result = encode(client, level, &mesh);
    if (!result)
        result = cs_upkeep_set_level(client, &mesh);
    cs_buffer_free(&mesh);
    return result;
}

const camsync_level *camsync_room_level(const camsync_client *client) {
    return client ? client->room_level : NULL;
}
