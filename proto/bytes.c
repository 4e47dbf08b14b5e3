#include "proto/bytes.h"

#include <stdlib.h>
#include <string.h>

enum { VARINT_MAX = 10 };

void cs_writer_free(cs_writer *writer) {
    if (!writer->fixed)
        free(writer->data);
    *writer = (cs_writer){0};
}

static bool grow(cs_writer *writer, size_t extra) {
    if (writer->fixed || extra > SIZE_MAX / 4 - writer->size)
        return false;
    size_t capacity = writer->capacity ? writer->capacity * 2 : 128;
    if (capacity < writer->size + extra)
        capacity = writer->size + extra;
    uint8_t *data = realloc(writer->data, capacity);
    if (!data)
        return false;
    writer->data = data;
    writer->capacity = capacity;
    return true;
}

uint8_t *cs_write_space(cs_writer *writer, size_t size) {
    bool fits = writer->data && size <= writer->capacity - writer->size;
    if (writer->failed || (!fits && !grow(writer, size))) {
        writer->failed = true;
        return NULL;
    }
    writer->size += size;
    return writer->data + writer->size - size;
}

void cs_write_raw(cs_writer *writer, const void *data, size_t size) {
    uint8_t *space = size ? cs_write_space(writer, size) : NULL;
    if (space)
        memcpy(space, data, size);
}

static size_t encode_varint(uint8_t bytes[VARINT_MAX], uint64_t value) {
    size_t size = 0;
    for (; value >= 0x80; value >>= 7)
        bytes[size++] = (uint8_t)(value | 0x80);
    bytes[size++] = (uint8_t)value;
    return size;
}

void cs_write_varint(cs_writer *writer, uint64_t value) {
    uint8_t bytes[VARINT_MAX];
    cs_write_raw(writer, bytes, encode_varint(bytes, value));
}

void cs_write_fixed(cs_writer *writer, uint64_t value, size_t size) {
    uint8_t *space = cs_write_space(writer, size);
    for (size_t i = 0; space && i < size; i++)
        space[i] = (uint8_t)(value >> 8 * i);
}

void cs_write_blob(cs_writer *writer, cs_bytes bytes) {
    cs_write_varint(writer, bytes.size);
    cs_write_raw(writer, bytes.data, bytes.size);
}

void cs_put_number(cs_writer *writer, unsigned tag, uint64_t value) {
    if (!value)
        return;
    cs_write_varint(writer, tag << 1);
    cs_write_varint(writer, value);
}

void cs_put_bytes(cs_writer *writer, unsigned tag, cs_bytes bytes) {
    if (!bytes.size)
        return;
    cs_write_varint(writer, tag << 1 | 1);
    cs_write_blob(writer, bytes);
}

void cs_put_text(cs_writer *writer, unsigned tag, const char *text) {
    cs_put_bytes(writer, tag, (cs_bytes){(const uint8_t *)text, strlen(text)});
}

size_t cs_put_open(cs_writer *writer, unsigned tag) {
    cs_write_varint(writer, tag << 1 | 1);
    return writer->size;
}

void cs_put_close(cs_writer *writer, size_t opened) {
    uint8_t length[VARINT_MAX];
    size_t size = writer->size - opened, prefix = encode_varint(length, size);
    if (!cs_write_space(writer, prefix))
        return;
    memmove(writer->data + opened + prefix, writer->data + opened, size);
    memcpy(writer->data + opened, length, prefix);
}

cs_bytes cs_read_raw(cs_reader *reader, uint64_t size) {
    if (size && (!cs_read_more(reader) || size > (uint64_t)(reader->end - reader->at)))
        reader->failed = true;
    if (reader->failed || !size)
        return (cs_bytes){0};
    reader->at += size;
    return (cs_bytes){reader->at - size, (size_t)size};
}

uint64_t cs_read_varint(cs_reader *reader) {
    uint64_t value = 0;
    for (unsigned shift = 0; cs_read_more(reader); shift += 7) {
        uint8_t byte = *reader->at++;
        if (shift == 63 && byte > 1)
            break;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    reader->failed = true;
    return 0;
}

uint64_t cs_read_fixed(cs_reader *reader, size_t size) {
    cs_bytes bytes = cs_read_raw(reader, size);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.size; i++)
        value |= (uint64_t)bytes.data[i] << 8 * i;
    return value;
}

cs_bytes cs_read_blob(cs_reader *reader) {
    return cs_read_raw(reader, cs_read_varint(reader));
}

bool cs_read_field(cs_reader *reader, cs_field *field) {
    if (!cs_read_more(reader))
        return false;
    uint64_t key = cs_read_varint(reader);
    *field = (cs_field){.tag = key >> 1, .is_bytes = key & 1};
    if (field->is_bytes)
        field->bytes = cs_read_blob(reader);
    else
        field->number = cs_read_varint(reader);
    return !reader->failed;
}

int64_t cs_field_number(cs_reader *reader, const cs_field *field, int64_t max) {
    if (!field->is_bytes && field->number <= (uint64_t)max)
        return (int64_t)field->number;
    reader->failed = true;
    return 0;
}

void cs_field_name(cs_reader *reader, const cs_field *field, char name[CS_NAME_SIZE]) {
    memset(name, 0, CS_NAME_SIZE);
    if (cs_name_valid((const char *)field->bytes.data, field->bytes.size))
        memcpy(name, field->bytes.data, field->bytes.size);
    else
        reader->failed = true;
}
