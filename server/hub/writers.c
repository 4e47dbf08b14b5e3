#include "server/hub/writers.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(CS_REQUEST_WINDOW <= 64, "a retry must fall within the bits of `applied`");

void cs_writers_free(cs_writers *writers) {
    free(writers->entries);
    *writers = (cs_writers){0};
}

const cs_writer_entry *cs_writers_find(const cs_writers *writers, uint64_t writer) {
    for (uint32_t i = writers->count; i-- > 0;)
        if (writers->entries[i].writer == writer)
            return &writers->entries[i];
    return NULL;
}

int cs_writers_reserve(cs_writers *writers) {
    if (writers->count < writers->capacity || writers->count == CS_WRITERS_MAX)
        return CS_OK;
    uint32_t capacity = writers->capacity ? writers->capacity * 2 : 4;
    cs_writer_entry *entries = realloc(writers->entries, capacity * sizeof *entries);
    if (!entries)
        return CS_E_MEMORY;
    writers->entries = entries;
    writers->capacity = capacity;
    return CS_OK;
}

void cs_writers_note(cs_writers *writers, cs_request_id request, cs_receipt receipt) {
    if (!request.writer)
        return;
    const cs_writer_entry *known = cs_writers_find(writers, request.writer);
    cs_writer_entry entry = {request.writer, request.seq, 1, receipt};
    if (known && request.seq - known->seq < 64)
        entry.applied |= known->applied << (request.seq - known->seq);
    if (known || writers->count == CS_WRITERS_MAX) {
        size_t at = known ? (size_t)(known - writers->entries) : 0;
        memmove(&writers->entries[at], &writers->entries[at + 1],
                (--writers->count - at) * sizeof entry);
    }
    writers->entries[writers->count++] = entry;
}

void cs_writers_encode(const cs_writers *writers, cs_buffer *out) {
    for (uint32_t i = 0; i < writers->count; i++) {
        const cs_writer_entry *entry = &writers->entries[i];
        cs_write_varint(out, entry->writer);
        cs_write_varint(out, entry->seq);
        cs_write_varint(out, entry->applied);
        cs_write_varint(out, entry->last.rev);
        cs_write_varint(out, (uint64_t)entry->last.time_us);
    }
}

int cs_writers_decode(cs_bytes bytes, cs_writers *writers) {
    cs_reader reader = cs_reader_on(bytes);
    for (writers->count = 0; cs_read_more(&reader) && writers->count < CS_WRITERS_MAX;) {
        if (cs_writers_reserve(writers))
            return CS_E_MEMORY;
        cs_writer_entry *entry = &writers->entries[writers->count++];
        entry->writer = cs_read_varint(&reader);
        entry->seq = cs_read_varint(&reader);
        entry->applied = cs_read_varint(&reader);
        entry->last.rev = cs_read_varint(&reader) % CS_REV_MAX;
        entry->last.time_us = (int64_t)(cs_read_varint(&reader) % (CS_TIME_MAX + 1));
    }
    return CS_OK;
}
