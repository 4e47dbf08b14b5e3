#include "server/nats/cutter.h"

#include <string.h>

#define HISTORY_US (CS_DELAY_MAX + 5 * CS_SECOND)

static bool read_span(const cs_log *log, uint64_t offset, size_t size, cs_buffer *body) {
    cs_buffer_clear(body);
    return !size ||
           (cs_write_space(body, size) &&
            log->source.read(log->source.context, offset, body->data, size) == (int64_t)size);
}

bool cs_log_holds_parcel(cs_log *log, const cs_parcel *parcel) {
    cs_buffer own = {0};
    bool same = parcel->epoch == log->header.epoch &&
                parcel->frame_end <= log->source.size(log->source.context) &&
                read_span(log, parcel->offset, parcel->body.size, &own) &&
                (!own.size || memcmp(own.data, parcel->body.data, own.size) == 0);
    cs_buffer_free(&own);
    return same;
}

/* Takes frames from the log's offset on. A snapshot only ever comes first. */
static int span_frames(cs_log *log, cs_parcel *parcel, cs_error *error) {
    cs_frame frame;
    parcel->offset = parcel->frame_end = log->offset;
    parcel->opens = log->offset == log->first;
    int result = cs_log_next(log, &frame, error);
    if (result <= 0)
        return result;
    parcel->commit_us = frame.commit_us;
    parcel->opens |= frame.kind == CS_FRAME_SNAPSHOT;
    do
        parcel->frame_end = log->offset;
    while (cs_log_next(log, &frame, NULL) > 0 && frame.kind == CS_FRAME_RECORD &&
           log->offset - parcel->offset <= CS_PARCEL_BODY_MAX);
    return 1;
}

static int span_first(cs_log *log, int64_t time_us, cs_parcel *parcel, cs_error *error) {
    int result = cs_log_find(log, time_us, UINT64_MAX, error);
    parcel->start = parcel->next_start = 0;
    if (!result)
        result = span_frames(log, parcel, error);
    return result < 0 ? result : 1; /* an empty log still tells of its epoch */
}

static void move_start(const cs_parcel *last, cs_parcel *parcel) {
    bool candidate = !last->next_start && last->opens && last->start;
    parcel->start = cs_parcel_start(last);
    parcel->next_start = candidate ? last->seq : last->next_start;
    parcel->next_start_us = candidate ? last->commit_us : last->next_start_us;
    if (parcel->next_start && parcel->next_start_us <= parcel->commit_us - HISTORY_US) {
        parcel->start = parcel->next_start;
        parcel->next_start = parcel->next_start_us = 0;
    }
}

static int span_next(cs_log *log, const cs_parcel *last, cs_parcel *parcel, cs_error *error) {
    int result = 1;
    log->offset = parcel->offset = last->end;
    parcel->frame_end = last->frame_end;
    if (last->end >= last->frame_end)
        result = span_frames(log, parcel, error);
    move_start(last, parcel);
    return result;
}

/* The room is whole from its last snapshot, if that lies past the damage. */
static int span_past_damage(cs_log *log, cs_parcel *parcel, cs_error *error) {
    uint64_t damage = parcel->offset;
    int result = span_first(log, CS_TIME_MAX, parcel, error);
    return result > 0 && parcel->offset <= damage ? CS_E_DAMAGED : result;
}

int cs_parcel_cut(cs_log *log, const cs_parcel *last, int64_t unix_us, cs_parcel *parcel,
                  cs_buffer *body, cs_error *error) {
    *parcel =
        (cs_parcel){.epoch = log->header.epoch, .created_unix_us = log->header.created_unix_us};
    int result =
        last ? span_next(log, last, parcel, error)
             : span_first(log, unix_us - parcel->created_unix_us - HISTORY_US, parcel, error);
    if (result == CS_E_DAMAGED)
        result = span_past_damage(log, parcel, error);
    if (result <= 0)
        return result;
    uint64_t size = parcel->frame_end - parcel->offset;
    size = size < CS_PARCEL_BODY_MAX ? size : CS_PARCEL_BODY_MAX;
    if (!read_span(log, parcel->offset, (size_t)size, body))
        return cs_fail(error, CS_E_STORAGE, "the log cannot be read");
    parcel->end = parcel->offset + size;
    parcel->body = cs_written(body);
    return 1;
}
