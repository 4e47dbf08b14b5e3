#include "client/source/local.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

typedef struct local {
    cs_room_source source;
    uint64_t ticket;
    /* What the last request has yet to hand up: first its effect, and then its answer. */
    enum { NO_EFFECT, STORED, RESET } effect;
    bool unanswered;
    bool unindexed; /* for want of memory */
    cs_record request;
    cs_error refusal; /* code 0 if it was not refused */
    cs_buffer level;  /* the last one stored */
    char level_hash[CS_NAME_SIZE];
    cs_buffer encoded;
    uint8_t bytes[CS_RECORD_MAX];
} local;

static int reset(local *self) {
    cs_source_clear(&self->source);
    self->source.epoch++;
    self->source.playhead.us = 0;
    self->effect = RESET;
    return CS_OK;
}

static int commit(local *self, cs_record *request, cs_error *error) {
    cs_room *room = &self->source.received;
    int result = cs_room_admit(room, request, cs_playhead_us(&self->source.playhead), error);
    if (result)
        return result;
    if (request->kind == CS_RESET)
        return reset(self);
    if (request->kind == CS_BREAK)
        return cs_fail(error, CS_E_NOT_FOUND, "nobody else is in a local room");
    if (!request->rev)
        return CS_OK;
    self->encoded = cs_buffer_on(self->bytes, sizeof self->bytes);
    cs_record_encode(request, &self->encoded);
    if ((result = cs_room_push(room, cs_written(&self->encoded), request, error)))
        return result;
    self->effect = STORED;
    self->unindexed = cs_index_add(&self->source.index, request);
    return CS_OK;
}

static int submit_local(cs_room_source *source, const cs_record *request, cs_error *error) {
    local *self = (local *)source;
    (void)error;
    assert(!self->unanswered);
    self->ticket++;
    self->unanswered = true;
    self->request = *request;
    self->refusal.code = commit(self, &self->request, &self->refusal);
    return CS_SOURCE_POLL;
}

static int poll_local(cs_room_source *source, cs_arrival *arrival) {
    local *self = (local *)source;
    if (!self->unanswered) {
        int result = self->unindexed ? CS_E_MEMORY : 0;
        self->unindexed = false;
        return result;
    }
    arrival->type = self->effect == STORED  ? CS_ARRIVED_RECORD
                    : self->effect == RESET ? CS_ARRIVED_SNAPSHOT
                                            : CS_ARRIVED_ANSWER;
    arrival->bytes = self->effect == STORED ? cs_written(&self->encoded) : (cs_bytes){0};
    arrival->new_match = self->effect == RESET;
    arrival->ticket = self->ticket;
    arrival->error = self->refusal.code ? &self->refusal : NULL;
    arrival->record = self->request;
    self->unanswered = self->effect != NO_EFFECT;
    self->effect = NO_EFFECT;
    return 1;
}

static int advance_local(cs_room_source *source, const cs_advance *advance, cs_error *error) {
    double to_us;
    if (cs_advance_goal(advance, &source->playhead, &to_us, error))
        return CS_E_INVALID;
    bool back = to_us < source->playhead.us - 0.5, tied = advance->how == CS_ADVANCE_TIED;
    if (back && tied)
        return CS_OK;
    if (back)
        return cs_fail(error, CS_E_INVALID, "a local room cannot go back in time");
    source->playhead.us = to_us;
    return tied ? CS_SOURCE_TIED : CS_OK;
}

static void describe_local(cs_room_source *source, camsync_status *status) {
    status->state = CAMSYNC_STATE_LOCAL;
    status->role = CAMSYNC_ROLE_DIRECTOR;
    status->room_time = source->playhead.us / CS_SECOND;
}

static int store_level(cs_room_source *source, cs_buffer *mesh, const char *hash, cs_error *error) {
    local *self = (local *)source;
    (void)error;
    if (mesh) {
        cs_buffer_free(&self->level);
        self->level = *mesh;
        *mesh = (cs_buffer){0};
        cs_name_copy(self->level_hash, hash);
    }
    return 1;
}

static int fetch_level(cs_room_source *source, const char *hash, cs_buffer *mesh, cs_error *error) {
    const local *self = (local *)source;
    if (strcmp(hash, self->level_hash) != 0)
        return cs_fail(error, CS_E_NOT_FOUND, "the level %s is not stored in this room", hash);
    cs_write_raw(mesh, self->level.data, self->level.size);
    return mesh->failed ? cs_fail_memory(error) : 1;
}

static void destroy_local(cs_room_source *source) {
    cs_buffer_free(&((local *)source)->level);
    cs_source_clear(source);
    free(source);
}

int cs_local_open(cs_room_source **source, cs_error *error) {
    static const cs_source_ops ops = {.poll = poll_local,
                                      .advance = advance_local,
                                      .describe = describe_local,
                                      .destroy = destroy_local,
                                      .submit = submit_local,
                                      .store_level = store_level,
                                      .fetch_level = fetch_level};
    local *self = calloc(1, sizeof *self);
    if (!self)
        return cs_fail_memory(error);
    self->source = (cs_room_source){
        .ops = &ops, .playhead.playing = true, .speed = 1, .ready = true, .reachable = true};
    *source = &self->source;
    return CS_OK;
}
