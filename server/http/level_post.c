/* The first step converts the file, on the thread. The later ones pass the mesh to the hub, a part
 * in each turn of the loop, and the last submits the record that names it. */
#include "server/http/level.h"

#include "client/level/obj.h"
#include "proto/axes.h"
#include "proto/mesh.h"
#include "proto/utf16.h"
#include "server/hub/level_store.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PART_SIZE = 128 << 10 };

typedef struct level_post {
    cs_body body;
    cs_room_access access;
    cs_buffer file; /* as it was posted; once `converted`, the encoded mesh */
    bool converted;
    cs_level_upload *upload;
} level_post;

static bool looks_like_gltf(cs_bytes file) {
    size_t at = 0;
    while (at < file.size && (file.data[at] <= ' ' || file.data[at] > '~'))
        at++;
    return (file.size >= 4 && memcmp(file.data, "glTF", 4) == 0) ||
           (at < file.size && file.data[at] == '{');
}

/* glTF is left to the CLI and the console: its reader would add a megabyte to every daemon. */
static int read_obj(cs_bytes file, int32_t axes, cs_buffer *encoded, cs_error *error) {
    cs_triangles mesh = {0};
    if (looks_like_gltf(file))
        return cs_fail(error, CS_E_INVALID,
                       "this route takes OBJ; store glTF with `camsync level FILE`, or drop it on "
                       "the console");
    int status = file.size ? cs_obj_read(file.data, file.size, &mesh, error) : CS_OK;
    if (!status) {
        cs_triangles_convert(&mesh, axes);
        status = cs_mesh_encode((const float *)mesh.vertices, mesh.vertex_count,
                                (const uint32_t *)mesh.corners, mesh.count, encoded, error);
    }
    cs_triangles_free(&mesh);
    return status;
}

static int convert(cs_body *body, cs_error *error) {
    level_post *self = (level_post *)body;
    cs_buffer narrowed = {0}, encoded = {0};
    cs_bytes file = cs_written(&self->file);
    bool done = self->converted || cs_mesh_has_magic(file);
    self->converted = true;
    if (done)
        return CS_OK;
    if (cs_utf16_narrow(file, &narrowed))
        file = cs_written(&narrowed);
    int status = narrowed.failed ? cs_fail_memory(error)
                                 : read_obj(file, self->access.axes, &encoded, error);
    cs_buffer_free(&narrowed);
    cs_buffer_free(&self->file);
    self->file = encoded;
    return status;
}

static int commit(level_post *self, cs_error *error) {
    const cs_room_access *access = &self->access;
    char hash[CS_NAME_SIZE], text[3 * CS_NAME_SIZE];
    cs_record record;
    cs_receipt receipt;
    int status = cs_level_upload_finish(self->upload, hash, error);
    if (status ||
        (status = cs_hub_submit(access->hub, &access->grant, access->room,
                                cs_record_begin(&record, CS_LEVEL, hash), &receipt, error)))
        return status;
    self->body.size =
        snprintf(text, sizeof text, "{\"rev\":%" PRIu64 ",\"t\":%.6f,\"level\":\"%s\"}\n",
                 receipt.rev, (double)receipt.time_us / CS_SECOND, hash);
    cs_write_raw(&self->body.piece, text, strlen(text));
    return 0;
}

static int store_part(cs_body *body, cs_error *error) {
    level_post *self = (level_post *)body;
    const cs_room_access *access = &self->access;
    if (!self->converted)
        return 1;
    int status = self->upload ? CS_OK
                              : cs_hub_level_upload(access->hub, &access->grant, access->room,
                                                    self->file.size, &self->upload, error);
    if (status)
        return status;
    size_t offset = (size_t)cs_level_upload_offset(self->upload), left = self->file.size - offset;
    if (!left)
        return commit(self, error);
    status = cs_level_upload_add(
        self->upload, (cs_bytes){self->file.data + offset, left < PART_SIZE ? left : PART_SIZE},
        error);
    return status ? status : 1;
}

static void free_post(cs_body *body) {
    level_post *self = (level_post *)body;
    cs_level_upload_close(self->upload);
    cs_buffer_free(&self->file);
    free(self);
}

cs_body *cs_level_post_body(cs_worker *worker, const cs_room_access *access, cs_buffer *file) {
    static const cs_body_steps steps = {store_part, convert, free_post};
    level_post *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (level_post){{&steps, worker, .size = CS_SIZE_UNKNOWN}, *access, .file = *file};
    *file = (cs_buffer){0};
    return &self->body;
}
