#include "server/nats/chunk.h"

#include "server/filename.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { VERSION = 1 };
enum {
    TAG_RUN = 1,
    TAG_EPOCH,
    TAG_CREATED,
    TAG_OFFSET,
    TAG_FRAME_END,
    TAG_OPENS,
    TAG_COMMIT,
    TAG_START,
    TAG_NEXT_START,
    TAG_NEXT_START_TIME,
    TAG_BODY,
    TAG_REV,
    TAG_ORIGIN_TIME,
    TAG_PUBLISHER,
    TAG_END
};

cs_subject_name cs_subject_of_room(const char *prefix, const char *room) {
    cs_subject_name subject;
    char *at = stpcpy(subject.text, prefix);
    for (const unsigned char *c = (const unsigned char *)room; *c; c++)
        at += snprintf(at, 4, isalnum(*c) || strchr("-_", *c) ? "%c" : "%%%02X", *c);
    return subject;
}

bool cs_room_of_subject(const char *subject, char room[CS_NAME_SIZE]) {
    const char *dot = strrchr(subject, '.');
    return dot && cs_name_unescape(dot + 1, strlen(dot + 1), room);
}

void cs_chunk_encode(const cs_chunk *chunk, cs_buffer *out) {
    cs_write_varint(out, VERSION);
    cs_put_number(out, TAG_RUN, chunk->run);
    cs_put_number(out, TAG_EPOCH, chunk->epoch);
    cs_put_number(out, TAG_CREATED, (uint64_t)chunk->created_unix_us);
    cs_put_number(out, TAG_OFFSET, chunk->offset);
    cs_put_number(out, TAG_FRAME_END, chunk->frame_end);
    cs_put_number(out, TAG_OPENS, chunk->opens);
    cs_put_number(out, TAG_COMMIT, (uint64_t)chunk->commit_us);
    cs_put_number(out, TAG_START, chunk->start);
    cs_put_number(out, TAG_NEXT_START, chunk->next_start);
    cs_put_number(out, TAG_NEXT_START_TIME, (uint64_t)chunk->next_start_us);
    cs_put_number(out, TAG_PUBLISHER, chunk->publisher);
    cs_put_bytes(out, TAG_BODY, chunk->body);
}

static bool read_fields(cs_bytes bytes, int64_t numbers[TAG_END], cs_bytes *body) {
    cs_reader reader = cs_reader_on(bytes);
    if (cs_read_varint(&reader) != VERSION)
        return false;
    for (cs_field field; cs_read_field(&reader, &field);)
        if (field.tag == TAG_BODY)
            *body = field.bytes;
        else if (field.tag < TAG_END)
            numbers[field.tag] = cs_field_number(&reader, &field, INT64_MAX / 2);
    return !reader.failed;
}

bool cs_chunk_decode(cs_bytes bytes, uint64_t seq, cs_chunk *chunk) {
    int64_t numbers[TAG_END] = {0};
    cs_bytes body = {0};
    *chunk = (cs_chunk){.seq = seq};
    if (!read_fields(bytes, numbers, &body) || !numbers[TAG_RUN] || !numbers[TAG_EPOCH])
        return false;
    *chunk = (cs_chunk){.seq = seq,
                        .run = numbers[TAG_RUN],
                        .publisher = numbers[TAG_PUBLISHER],
                        .epoch = numbers[TAG_EPOCH],
                        .created_unix_us = numbers[TAG_CREATED],
                        .offset = numbers[TAG_OFFSET],
                        .end = numbers[TAG_OFFSET] + body.size,
                        .frame_end = numbers[TAG_FRAME_END],
                        .opens = numbers[TAG_OPENS],
                        .commit_us = numbers[TAG_COMMIT],
                        .start = numbers[TAG_START],
                        .next_start = numbers[TAG_NEXT_START],
                        .next_start_us = numbers[TAG_NEXT_START_TIME],
                        .body = body};
    return true;
}

void cs_standing_encode(const cs_standing *standing, cs_buffer *out) {
    cs_write_varint(out, VERSION);
    cs_put_number(out, TAG_EPOCH, standing->epoch);
    cs_put_number(out, TAG_REV, standing->rev);
    cs_put_number(out, TAG_ORIGIN_TIME, (uint64_t)standing->origin_us);
}

bool cs_standing_decode(cs_bytes bytes, cs_standing *standing) {
    int64_t numbers[TAG_END] = {0};
    cs_bytes unused;
    if (!read_fields(bytes, numbers, &unused))
        return false;
    *standing = (cs_standing){numbers[TAG_EPOCH], numbers[TAG_REV], numbers[TAG_ORIGIN_TIME]};
    return standing->epoch;
}
