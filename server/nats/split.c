#include "server/nats/split.h"

#include <string.h>

#define HISTORY_US (CS_DELAY_MAX + 5 * CS_SECOND)

static bool read_span(const cs_log *log, uint64_t offset, size_t size, cs_buffer *body) {
    cs_buffer_clear(body);
    return !size ||
           (cs_write_space(body, size) &&
            log->source.read(log->source.context, offset, body->data, size) == (int64_t)size);
}

bool cs_log_holds_chunk(cs_log *log, const cs_chunk *chunk) {
    cs_buffer own = {0};
    bool same = chunk->epoch == log->header.epoch &&
                chunk->frame_end <= log->source.size(log->source.context) &&
                read_span(log, chunk->offset, chunk->body.size, &own) &&
                (!own.size || memcmp(own.data, chunk->body.data, own.size) == 0);
    cs_buffer_free(&own);
    return same;
}

/* Takes frames from the log's offset on. A snapshot only ever comes first. */
static int span_frames(cs_log *log, cs_chunk *chunk, cs_error *error) {
    cs_frame frame;
    chunk->offset = chunk->frame_end = log->offset;
    chunk->opens = log->offset == log->first;
    int result = cs_log_next(log, &frame, error);
    if (result <= 0)
        return result;
    chunk->commit_us = frame.commit_us;
    chunk->opens |= frame.kind == CS_FRAME_SNAPSHOT;
    do
        chunk->frame_end = log->offset;
    while (cs_log_next(log, &frame, NULL) > 0 && frame.kind == CS_FRAME_RECORD &&
           log->offset - chunk->offset <= CS_CHUNK_BODY_MAX);
    return 1;
}

static int span_first(cs_log *log, int64_t time_us, cs_chunk *chunk, cs_error *error) {
    int result = cs_log_find(log, time_us, UINT64_MAX, error);
    chunk->start = chunk->next_start = 0;
    if (!result)
        result = span_frames(log, chunk, error);
    return result < 0 ? result : 1; /* an empty log still tells of its epoch */
}

static void move_start(const cs_chunk *last, cs_chunk *chunk) {
    bool candidate = !last->next_start && last->opens && last->start;
    chunk->start = cs_chunk_start(last);
    chunk->next_start = candidate ? last->seq : last->next_start;
    chunk->next_start_us = candidate ? last->commit_us : last->next_start_us;
    if (chunk->next_start && chunk->next_start_us <= chunk->commit_us - HISTORY_US) {
        chunk->start = chunk->next_start;
        chunk->next_start = chunk->next_start_us = 0;
    }
}

static int span_next(cs_log *log, const cs_chunk *last, cs_chunk *chunk, cs_error *error) {
    int result = 1;
    log->offset = chunk->offset = last->end;
    chunk->frame_end = last->frame_end;
    if (last->end >= last->frame_end)
        result = span_frames(log, chunk, error);
    move_start(last, chunk);
    return result;
}

/* The room is whole from its last snapshot, if that lies past the damage. */
static int span_past_damage(cs_log *log, cs_chunk *chunk, cs_error *error) {
    uint64_t damage = chunk->offset;
    int result = span_first(log, CS_TIME_MAX, chunk, error);
    return result > 0 && chunk->offset <= damage ? CS_E_DAMAGED : result;
}

int cs_log_next_chunk(cs_log *log, const cs_chunk *last, int64_t unix_us, cs_chunk *chunk,
                      cs_buffer *body, cs_error *error) {
    *chunk = (cs_chunk){.epoch = log->header.epoch, .created_unix_us = log->header.created_unix_us};
    int result = last
                     ? span_next(log, last, chunk, error)
                     : span_first(log, unix_us - chunk->created_unix_us - HISTORY_US, chunk, error);
    if (result == CS_E_DAMAGED)
        result = span_past_damage(log, chunk, error);
    if (result <= 0)
        return result;
    uint64_t size = chunk->frame_end - chunk->offset;
    size = size < CS_CHUNK_BODY_MAX ? size : CS_CHUNK_BODY_MAX;
    if (!read_span(log, chunk->offset, (size_t)size, body))
        return cs_fail(error, CS_E_STORAGE, "the log cannot be read");
    chunk->end = chunk->offset + size;
    chunk->body = cs_written(body);
    return 1;
}
