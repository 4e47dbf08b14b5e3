#include "server/http/downloads.h"

#include "proto/json/print.h"
#include "proto/json/restate.h"
#include "server/hub/archive.h"

#include <stdlib.h>

/* Bytes of a log for one piece. As cues they become about five times as many. */
enum { LOG_PIECE = 64 << 10, CUES_PIECE = 16 << 10 };

typedef struct download {
    cs_body body;
    cs_room_access access;
    cs_room room; /* the state, and when it was read */
    int64_t time_us;
    cs_archive *archive;
    uint64_t offset;  /* of the next byte of the log */
    cs_buffer frames; /* read and not yet printed: each is its kind, then its body as a blob */
} download;

static void free_download(cs_body *body) {
    download *self = (download *)body;
    cs_room_free(&self->room);
    cs_archive_close(self->archive);
    cs_buffer_free(&self->frames);
    free(self);
}

static cs_body *create(const cs_body_steps *steps, cs_worker *worker,
                       const cs_room_access *access) {
    download *self = malloc(sizeof *self);
    if (!self)
        return NULL;
    *self = (download){.body = {steps, worker, .size = CS_SIZE_UNKNOWN}, .access = *access};
    return &self->body;
}

static int read_room(cs_body *body, cs_error *error) {
    download *self = (download *)body;
    const cs_room_access *access = &self->access;
    return cs_hub_read(access->hub, &access->grant, access->room, &self->room, &self->time_us,
                       error);
}

/* The copy shares its rails with the hub's room, so it may be read here but not freed. */
static int write_room(cs_body *body, cs_error *error) {
    download *self = (download *)body;
    (void)error;
    if (body->status < 0)
        return CS_OK;
    cs_json_print_room(&self->room, self->access.room, self->time_us, self->access.axes,
                       &body->piece);
    body->size = (int64_t)body->piece.size;
    return CS_OK;
}

cs_body *cs_room_body(cs_worker *worker, const cs_room_access *access) {
    static const cs_body_steps steps = {read_room, write_room, free_download};
    return create(&steps, worker, access);
}

static int open_archive(download *self, cs_error *error) {
    const cs_room_access *access = &self->access;
    int status = self->archive ? CS_OK
                               : cs_archive_open(access->hub, &access->grant, access->room,
                                                 &self->archive, error);
    self->body.begun = !status;
    return status;
}

static int read_log(cs_body *body, cs_error *error) {
    download *self = (download *)body;
    int status = open_archive(self, error);
    if (status)
        return status;
    body->size = (int64_t)cs_archive_size(self->archive);
    uint64_t left = (uint64_t)body->size - self->offset;
    size_t size = left < LOG_PIECE ? (size_t)left : LOG_PIECE;
    uint8_t *space = cs_write_space(&body->piece, size);
    status = space ? cs_archive_read(self->archive, self->offset, space, size, error)
                   : cs_fail_memory(error);
    if (status)
        cs_buffer_clear(&body->piece);
    self->offset += size;
    return status ? status : size < left;
}

cs_body *cs_log_body(cs_worker *worker, const cs_room_access *access) {
    static const cs_body_steps steps = {read_log, NULL, free_download};
    return create(&steps, worker, access);
}

static int read_cues(cs_body *body, cs_error *error) {
    download *self = (download *)body;
    cs_frame frame;
    cs_buffer_clear(&self->frames);
    int status = open_archive(self, error);
    if (status)
        return status;
    while (self->frames.size < CUES_PIECE &&
           (status = cs_archive_next(self->archive, &frame, error)) > 0) {
        cs_write_varint(&self->frames, frame.kind);
        cs_write_blob(&self->frames, frame.body);
    }
    return self->frames.failed ? cs_fail_memory(error) : status;
}

static int write_cues(cs_body *body, cs_error *error) {
    download *self = (download *)body;
    int status = CS_OK;
    for (cs_reader reader = cs_reader_on(cs_written(&self->frames));
         !status && cs_read_more(&reader);) {
        cs_frame frame = {.kind = (cs_frame_kind)cs_read_varint(&reader)};
        frame.body = cs_read_blob(&reader);
        status = cs_json_print_frame(&frame, self->access.axes, &body->piece, error);
    }
    return status;
}

cs_body *cs_cues_body(cs_worker *worker, const cs_room_access *access) {
    static const cs_body_steps steps = {read_cues, write_cues, free_download};
    return create(&steps, worker, access);
}
