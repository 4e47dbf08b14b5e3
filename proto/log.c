#include "proto/log.h"

#include "proto/crc.h"

#include <inttypes.h>
#include <string.h>

enum {
    HEAD_SIZE = 6, /* length (3), kind (1), and a check of those (2) */
    CRC_SIZE = 4,
    MARKER_RUN = 16, /* bytes of 0xff: more than varints, UTF-8 and checks can put in a row */
    MARKER_SIZE = MARKER_RUN + 1,
    READ_AHEAD = 32 << 10,
    SNAPSHOT_SPACING = 64 << 10
};
enum { TAG_EPOCH = 1, TAG_CREATED, TAG_ROOM, TAG_SKEW };

static const uint8_t MAGIC[CS_LOG_MAGIC_SIZE] = {0x89, 'C', 'A', 'M', 'L', 'O', 'G', '\n'};
static const uint8_t MARKER[MARKER_SIZE] = {255, 255, 255, 255, 255, 255, 255, 255, 255,
                                            255, 255, 255, 255, 255, 255, 255, 0};

static int64_t read_memory(void *context, uint64_t offset, void *buffer, size_t size) {
    const cs_bytes *bytes = context;
    if (offset >= bytes->size)
        return 0;
    size = size < bytes->size - offset ? size : (size_t)(bytes->size - offset);
    memcpy(buffer, bytes->data + offset, size);
    return (int64_t)size;
}

static uint64_t size_of_memory(void *context) {
    return ((const cs_bytes *)context)->size;
}

cs_source cs_source_on(const cs_bytes *bytes) {
    return (cs_source){(void *)bytes, read_memory, size_of_memory};
}

bool cs_log_has_magic(cs_bytes start) {
    return start.size >= sizeof MAGIC && memcmp(start.data, MAGIC, sizeof MAGIC) == 0;
}

static size_t open_frame(cs_buffer *out) {
    size_t start = out->size;
    cs_write_fixed(out, 0, HEAD_SIZE);
    return start;
}

static void close_frame(cs_buffer *out, size_t start, cs_frame_kind kind) {
    if (out->failed)
        return;
    cs_buffer head = cs_buffer_on(out->data + start, HEAD_SIZE);
    cs_write_fixed(&head, out->size - start - HEAD_SIZE, 3);
    cs_write_fixed(&head, kind, 1);
    cs_write_fixed(&head, cs_crc32c(cs_written(&head)), 2);
    cs_write_fixed(out, cs_crc32c((cs_bytes){head.data, out->size - start}), CRC_SIZE);
}

void cs_log_write_header(cs_buffer *out, const cs_log_header *header) {
    cs_write_raw(out, MAGIC, sizeof MAGIC);
    size_t start = open_frame(out);
    cs_write_varint(out, CS_LOG_VERSION);
    cs_put_number(out, TAG_EPOCH, header->epoch);
    cs_put_number(out, TAG_CREATED, (uint64_t)header->created_unix_us);
    cs_put_text(out, TAG_ROOM, header->room);
    cs_put_number(out, TAG_SKEW, cs_zigzag(header->skew_us));
    close_frame(out, start, CS_FRAME_HEADER);
}

void cs_log_write_record(cs_buffer *out, cs_bytes record, cs_request_id origin) {
    size_t start = open_frame(out);
    cs_write_varint(out, origin.writer);
    cs_write_varint(out, origin.seq);
    cs_write_raw(out, record.data, record.size);
    close_frame(out, start, CS_FRAME_RECORD);
}

void cs_log_write_snapshot(cs_buffer *out, const cs_room *room, cs_bytes writers) {
    size_t start = open_frame(out);
    cs_write_raw(out, MARKER, sizeof MARKER);
    cs_write_varint(out, room->rev);
    cs_write_varint(out, (uint64_t)room->commit_us);
    cs_write_blob(out, writers);
    cs_snapshot_encode(room, out);
    close_frame(out, start, CS_FRAME_SNAPSHOT);
}

bool cs_log_snapshot_due(uint64_t record_bytes, uint64_t snapshot_bytes) {
    return record_bytes >= SNAPSHOT_SPACING && record_bytes >= 4 * snapshot_bytes;
}

/* At least `size` bytes from `offset`, unless the log ends first. */
static int fetch(cs_log *log, uint64_t offset, size_t size, cs_bytes *bytes, cs_error *error) {
    cs_buffer *window = &log->window;
    *bytes = (cs_bytes){0};
    if (offset < log->window_offset || offset + size > log->window_offset + window->size) {
        uint64_t total = log->source.size(log->source.context);
        if (offset >= total)
            return CS_OK;
        size = size > READ_AHEAD ? size : READ_AHEAD;
        size = size < total - offset ? size : (size_t)(total - offset);
        cs_buffer_clear(window);
        if (!cs_write_space(window, size))
            return cs_fail_memory(error);
        int64_t got = log->source.read(log->source.context, offset, window->data, size);
        window->size = got < 0 ? 0 : (size_t)got;
        log->window_offset = offset;
        if (got < 0)
            return cs_fail(error, CS_E_STORAGE, "the log cannot be read at offset %" PRIu64,
                           offset);
    }
    size_t skip = (size_t)(offset - log->window_offset);
    *bytes = (cs_bytes){window->data + skip, window->size - skip};
    return CS_OK;
}

void cs_log_note_append(cs_log *log, uint64_t offset, cs_bytes bytes) {
    cs_buffer *window = &log->window;
    if (log->window_offset + window->size != offset || window->size >= READ_AHEAD) {
        cs_buffer_clear(window);
        log->window_offset = offset;
    }
    cs_write_raw(window, bytes.data, bytes.size);
    if (window->failed)
        cs_buffer_clear(window);
}

static int damaged(uint64_t offset, const char *how, cs_error *error) {
    return cs_fail(error, CS_E_DAMAGED, "the log is damaged at offset %" PRIu64 ": %s", offset,
                   how);
}

/* The writer may yet complete the frame or replace it, so what was read of it is forgotten. */
static int end_torn(cs_log *log) {
    log->torn = true;
    log->window.size = 0;
    return 0;
}

/* After a power cut, a file may have grown by blocks that were never written. */
static int end_if_zeros(cs_log *log, cs_error *error) {
    cs_bytes bytes;
    for (uint64_t offset = log->offset;; offset += bytes.size) {
        int result = fetch(log, offset, 1, &bytes, error);
        if (result || !bytes.size)
            return result ? result : end_torn(log);
        for (size_t i = 0; i < bytes.size; i++)
            if (bytes.data[i])
                return damaged(log->offset, "a frame's length fails its check", error);
    }
}

static int read_frame(cs_log *log, unsigned *kind, cs_bytes *payload, cs_error *error) {
    cs_bytes bytes;
    log->torn = false;
    int result = fetch(log, log->offset, HEAD_SIZE, &bytes, error);
    if (result || !bytes.size)
        return result;
    if (bytes.size < HEAD_SIZE)
        return end_torn(log);
    cs_reader reader = cs_reader_on(bytes);
    size_t size = HEAD_SIZE + (size_t)cs_read_fixed(&reader, 3);
    *kind = (unsigned)cs_read_fixed(&reader, 1);
    if (cs_read_fixed(&reader, 2) != (cs_crc32c((cs_bytes){bytes.data, 4}) & 0xffff))
        return end_if_zeros(log, error);
    if ((result = fetch(log, log->offset, size + CRC_SIZE, &bytes, error)))
        return result;
    if (bytes.size < size + CRC_SIZE)
        return end_torn(log);
    reader = cs_reader_on((cs_bytes){bytes.data + size, CRC_SIZE});
    if (cs_read_fixed(&reader, CRC_SIZE) != cs_crc32c((cs_bytes){bytes.data, size}))
        return damaged(log->offset, "a frame fails its checksum", error);
    *payload = (cs_bytes){bytes.data + HEAD_SIZE, size - HEAD_SIZE};
    log->offset += size + CRC_SIZE;
    return 1;
}

static int read_header(cs_log *log, cs_bytes payload, cs_error *error) {
    cs_reader reader = cs_reader_on(payload);
    uint64_t version = cs_read_varint(&reader);
    if (version > CS_LOG_VERSION)
        return cs_fail(error, CS_E_VERSION, "the log has format %" PRIu64 "; this camsync reads %d",
                       version, CS_LOG_VERSION);
    for (cs_field field; cs_read_field(&reader, &field);) {
        if (field.tag == TAG_EPOCH)
            log->header.epoch = field.number;
        else if (field.tag == TAG_CREATED)
            log->header.created_unix_us = cs_field_number(&reader, &field, INT64_MAX / 2);
        else if (field.tag == TAG_ROOM)
            cs_field_name(&reader, &field, log->header.room);
        else if (field.tag == TAG_SKEW)
            log->header.skew_us =
                cs_unzigzag((uint64_t)cs_field_number(&reader, &field, INT64_MAX / 2));
    }
    log->first = log->offset;
    return reader.failed ? damaged(sizeof MAGIC, "the header is malformed", error) : CS_OK;
}

int cs_log_open(cs_log *log, cs_source source, cs_error *error) {
    *log = (cs_log){.source = source, .offset = sizeof MAGIC};
    cs_bytes bytes;
    unsigned kind = 0;
    int result = fetch(log, 0, sizeof MAGIC, &bytes, error);
    if (result)
        return result;
    if (!cs_log_has_magic(bytes))
        return cs_fail(error, CS_E_DAMAGED,
                       "this is not a camsync log: it lacks the signature at offset 0");
    if ((result = read_frame(log, &kind, &bytes, error)) < 0)
        return result;
    if (result == 0 || kind != CS_FRAME_HEADER)
        return damaged(sizeof MAGIC, "the header is missing", error);
    return read_header(log, bytes, error);
}

void cs_log_close(cs_log *log) {
    cs_buffer_free(&log->window);
}

static bool parse_frame(cs_bytes payload, cs_frame *frame) {
    cs_reader reader = cs_reader_on(payload);
    uint64_t commit_us = 0;
    if (frame->kind == CS_FRAME_RECORD) {
        frame->origin.writer = cs_read_varint(&reader);
        frame->origin.seq = cs_read_varint(&reader);
    } else {
        cs_read_raw(&reader, MARKER_SIZE);
        frame->rev = cs_read_varint(&reader);
        commit_us = cs_read_varint(&reader);
        frame->writers = cs_read_blob(&reader);
    }
    frame->body = cs_read_raw(&reader, (uint64_t)(reader.end - reader.at));
    if (reader.failed || commit_us > (uint64_t)CS_TIME_MAX)
        return false;
    frame->commit_us = (int64_t)commit_us;
    return frame->kind == CS_FRAME_SNAPSHOT ||
           cs_record_peek(frame->body, &frame->rev, &frame->commit_us);
}

int cs_log_next(cs_log *log, cs_frame *frame, cs_error *error) {
    for (;;) {
        uint64_t offset = log->offset;
        unsigned kind = 0;
        cs_bytes payload = {0};
        int result = read_frame(log, &kind, &payload, error);
        if (result <= 0)
            return result;
        if (kind != CS_FRAME_RECORD && kind != CS_FRAME_SNAPSHOT)
            continue;
        *frame = (cs_frame){.kind = (cs_frame_kind)kind, .offset = offset};
        if (parse_frame(payload, frame))
            return 1;
        log->offset = offset;
        return damaged(offset, "a frame is malformed", error);
    }
}

/* 1 and the start of the first frame in [*offset, end) that has a snapshot's marker, or 0. */
static int next_marker(cs_log *log, uint64_t *offset, uint64_t end, cs_error *error) {
    while (*offset < end) {
        cs_bytes bytes;
        int result = fetch(log, *offset + HEAD_SIZE, MARKER_SIZE, &bytes, error);
        if (result || bytes.size < MARKER_SIZE)
            return result;
        if (memcmp(bytes.data, MARKER, MARKER_SIZE) == 0)
            return 1;
        const uint8_t *next = memchr(bytes.data + 1, 0xff, bytes.size - 1);
        *offset += next ? (size_t)(next - bytes.data) : bytes.size;
    }
    return 0;
}

static int next_snapshot(cs_log *log, uint64_t offset, uint64_t end, cs_frame *frame,
                         cs_error *error) {
    for (int result;; offset++) {
        if ((result = next_marker(log, &offset, end, error)) <= 0)
            return result;
        log->offset = offset;
        result = cs_log_next(log, frame, error);
        if (result < 0 && result != CS_E_DAMAGED)
            return result;
        if (result > 0 && frame->kind == CS_FRAME_SNAPSHOT && frame->offset == offset)
            return 1;
    }
}

int cs_log_next_snapshot(cs_log *log, cs_frame *frame, cs_error *error) {
    return next_snapshot(log, log->offset, log->source.size(log->source.context), frame, error);
}

int cs_log_find(cs_log *log, int64_t time_us, uint64_t before_offset, cs_error *error) {
    uint64_t best = log->first, low = log->first, high = log->source.size(log->source.context);
    high = high < before_offset ? high : before_offset;
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        cs_frame frame;
        int found = next_snapshot(log, middle, high, &frame, error);
        if (found < 0)
            return found;
        if (found && frame.commit_us <= time_us) {
            best = frame.offset;
            low = log->offset;
        } else {
            high = middle;
        }
    }
    log->offset = best;
    log->torn = false;
    return CS_OK;
}

int cs_log_apply(const cs_frame *frame, cs_room *room, cs_record *record, cs_error *error) {
    cs_error cause;
    int result = CS_OK;
    if (frame->kind == CS_FRAME_RECORD)
        result = cs_room_push(room, frame->body, record, &cause);
    else if (frame->rev > room->rev)
        result = cs_snapshot_decode(frame->body, room, &cause);
    if (result == CS_E_DAMAGED)
        return damaged(frame->offset, cause.text, error);
    return result ? cs_fail_memory(error) : CS_OK;
}

int cs_log_play(cs_log *log, int64_t time_us, cs_room *room, cs_error *error) {
    cs_record record;
    cs_frame frame;
    int result;
    while ((result = cs_log_next(log, &frame, error)) > 0) {
        if (frame.commit_us > time_us || (result = cs_log_apply(&frame, room, &record, error))) {
            log->offset = frame.offset;
            break;
        }
        if (cs_room_advance(room, frame.commit_us))
            return cs_fail_memory(error);
    }
    if (cs_room_advance(room, time_us))
        return cs_fail_memory(error);
    return result < 0 ? result : CS_OK;
}

int cs_log_seek(cs_log *log, int64_t time_us, cs_room *room, cs_error *error) {
    int result = cs_log_find(log, time_us, UINT64_MAX, error);
    if (result)
        return result;
    cs_room_free(room);
    return cs_log_play(log, time_us, room, error);
}
