#include "proto/bytes.h"

#include <stdlib.h>
#include <string.h>

enum { VARINT_MAX = 10 };

void cs_buffer_free(cs_buffer *out) {
    if (!out->fixed)
        free(out->data);
    *out = (cs_buffer){0};
}

static bool grow(cs_buffer *out, size_t extra) {
    if (out->fixed || extra > SIZE_MAX / 4 - out->size)
        return false;
    size_t capacity = out->capacity ? out->capacity * 2 : 128;
    if (capacity < out->size + extra)
        capacity = out->size + extra;
    uint8_t *data = realloc(out->data, capacity);
    if (!data)
        return false;
    out->data = data;
    out->capacity = capacity;
    return true;
}

uint8_t *cs_write_space(cs_buffer *out, size_t size) {
    bool fits = out->data && size <= out->capacity - out->size;
    if (out->failed || (!fits && !grow(out, size))) {
        out->failed = true;
        return NULL;
    }
    out->size += size;
    return out->data + out->size - size;
}

void cs_write_raw(cs_buffer *out, const void *data, size_t size) {
    uint8_t *space = size ? cs_write_space(out, size) : NULL;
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

void cs_write_varint(cs_buffer *out, uint64_t value) {
    uint8_t bytes[VARINT_MAX];
    cs_write_raw(out, bytes, encode_varint(bytes, value));
}

void cs_write_fixed(cs_buffer *out, uint64_t value, size_t size) {
    uint8_t *space = cs_write_space(out, size);
    for (size_t i = 0; space && i < size; i++)
        space[i] = (uint8_t)(value >> 8 * i);
}

void cs_write_blob(cs_buffer *out, cs_bytes bytes) {
    cs_write_varint(out, bytes.size);
    cs_write_raw(out, bytes.data, bytes.size);
}

void cs_put_number(cs_buffer *out, unsigned tag, uint64_t value) {
    if (!value)
        return;
    cs_write_varint(out, tag << 1);
    cs_write_varint(out, value);
}

void cs_put_bytes(cs_buffer *out, unsigned tag, cs_bytes bytes) {
    if (!bytes.size)
        return;
    cs_write_varint(out, tag << 1 | 1);
    cs_write_blob(out, bytes);
}

void cs_put_text(cs_buffer *out, unsigned tag, const char *text) {
    cs_put_bytes(out, tag, (cs_bytes){(const uint8_t *)text, strlen(text)});
}

size_t cs_put_open(cs_buffer *out, unsigned tag) {
    cs_write_varint(out, tag << 1 | 1);
    return out->size;
}

void cs_put_close(cs_buffer *out, size_t opened) {
    uint8_t length[VARINT_MAX];
    size_t size = out->size - opened, prefix = encode_varint(length, size);
    if (!cs_write_space(out, prefix))
        return;
    memmove(out->data + opened + prefix, out->data + opened, size);
    memcpy(out->data + opened, length, prefix);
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
