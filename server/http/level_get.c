#include "server/http/level.h"

#include "proto/axes.h"
#include "proto/mesh.h"
#include "server/hub/level_store.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* After its head, a mesh is rows of three words: the vertices, and then the triangles. */
enum { WORD = 4, ROW_SIZE = 3 * WORD, ROWS_PER_PIECE = 2048 };

typedef struct level_get {
    cs_body body;
    cs_room_access access;
    char hash[CS_NAME_SIZE];
    cs_level_download *download;
    uint64_t vertex_count;
    uint64_t first_row, row_count; /* of those in `rows` */
    uint8_t rows[ROWS_PER_PIECE * ROW_SIZE];
} level_get;

static int open_level(level_get *self, cs_error *error) {
    const cs_room_access *access = &self->access;
    uint8_t counts[2 * WORD];
    int status = cs_hub_level_download(access->hub, &access->grant, access->room, self->hash,
                                       &self->download, error);
    if (status || (status = cs_level_download_read(self->download, CS_MESH_HEAD - sizeof counts,
                                                   counts, sizeof counts, error)))
        return status;
    cs_reader reader = cs_reader_on((cs_bytes){counts, sizeof counts});
    self->vertex_count = cs_read_fixed(&reader, WORD);
    self->body.begun = true;
    return CS_OK;
}

static int read_rows(cs_body *body, cs_error *error) {
    level_get *self = (level_get *)body;
    self->first_row += self->row_count;
    self->row_count = 0;
    int status = self->download ? CS_OK : open_level(self, error);
    if (status)
        return status;
    uint64_t offset = CS_MESH_HEAD + self->first_row * ROW_SIZE;
    uint64_t left = cs_level_download_size(self->download) - offset;
    size_t size = left < sizeof self->rows ? (size_t)left : sizeof self->rows;
    if ((status = cs_level_download_read(self->download, offset, self->rows, size, error)))
        return status;
    self->row_count = size / ROW_SIZE;
    return size < left;
}

/* Nine digits bring back the same float. */
static int print_vertex(const uint32_t words[3], int32_t axes, char *line, size_t size) {
    float stored[3];
    memcpy(stored, words, sizeof stored);
    double point[3] = {stored[0], stored[1], stored[2]};
    cs_axes_point_out(axes, point);
    return snprintf(line, size, "v %.9g %.9g %.9g\n", point[0] + 0.0, point[1] + 0.0,
                    point[2] + 0.0);
}

/* Left-handed axes mirror the mesh, so each triangle is reversed to face as before. */
static int print_triangle(const uint32_t corners[3], int32_t axes, char *line, size_t size) {
    bool reversed = cs_axes_left_handed(axes);
    return snprintf(line, size, "f %" PRIu32 " %" PRIu32 " %" PRIu32 "\n", corners[0] + 1,
                    corners[1 + reversed] + 1, corners[2 - reversed] + 1);
}

static int write_rows(cs_body *body, cs_error *error) {
    const level_get *self = (level_get *)body;
    cs_reader reader = cs_reader_on((cs_bytes){self->rows, (size_t)self->row_count * ROW_SIZE});
    (void)error;
    for (uint64_t row = self->first_row; cs_read_more(&reader); row++) {
        char line[64];
        uint32_t words[3];
        for (size_t i = 0; i < 3; i++)
            words[i] = (uint32_t)cs_read_fixed(&reader, WORD);
        int size = (row < self->vertex_count ? print_vertex : print_triangle)(
            words, self->access.axes, line, sizeof line);
        cs_write_raw(&body->piece, line, (size_t)size);
    }
    return CS_OK;
}

static void free_get(cs_body *body) {
    cs_level_download_close(((level_get *)body)->download);
    free(body);
}

cs_body *cs_level_get_body(cs_worker *worker, const cs_room_access *access, const char *hash) {
    static const cs_body_steps steps = {read_rows, write_rows, free_get};
    level_get *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->body = (cs_body){&steps, worker, .size = CS_SIZE_UNKNOWN};
    self->access = *access;
    cs_name_copy(self->hash, hash);
    return &self->body;
}
