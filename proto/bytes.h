/* Cursors over bytes, and the tag-value encoding. Errors are sticky: check `failed` at the end. */
#ifndef CS_BYTES_H
#define CS_BYTES_H

#include "proto/text.h"

typedef struct cs_bytes {
    const uint8_t *data;
    size_t size;
} cs_bytes;

/* Zeroed, it grows on the heap and needs cs_buffer_free; cs_buffer_on makes one that does not. */
typedef struct cs_buffer {
    uint8_t *data;
    size_t size, capacity;
    bool fixed, failed;
} cs_buffer;

typedef struct cs_reader {
    const uint8_t *at, *end;
    bool failed;
} cs_reader;

/* One tagged value. A number has empty `bytes`, and bytes have `number` 0. */
typedef struct cs_field {
    uint64_t tag, number;
    bool is_bytes;
    cs_bytes bytes;
} cs_field;

static inline uint64_t cs_zigzag(int64_t value) {
    return value < 0 ? ~((uint64_t)value << 1) : (uint64_t)value << 1;
}

static inline int64_t cs_unzigzag(uint64_t value) {
    return (int64_t)(value & 1 ? ~(value >> 1) : value >> 1);
}

static inline cs_buffer cs_buffer_on(void *buffer, size_t capacity) {
    return (cs_buffer){.data = buffer, .capacity = capacity, .fixed = true};
}

static inline cs_bytes cs_written(const cs_buffer *out) {
    return (cs_bytes){out->data, out->size};
}

/* Starts again, keeping the buffer. */
static inline void cs_buffer_clear(cs_buffer *out) {
    out->size = 0;
    out->failed = false;
}

static inline cs_reader cs_reader_on(cs_bytes bytes) {
    return (cs_reader){bytes.data, bytes.size ? bytes.data + bytes.size : bytes.data, false};
}

static inline bool cs_read_more(const cs_reader *reader) {
    return !reader->failed && reader->at != reader->end;
}

void cs_buffer_free(cs_buffer *out);
/* Appends `size` bytes for the caller to fill; NULL on failure. */
uint8_t *cs_write_space(cs_buffer *out, size_t size);
void cs_write_raw(cs_buffer *out, const void *data, size_t size);
void cs_write_varint(cs_buffer *out, uint64_t value);
/* Little-endian, in `size` bytes. */
void cs_write_fixed(cs_buffer *out, uint64_t value, size_t size);
/* A length, then the bytes. */
void cs_write_blob(cs_buffer *out, cs_bytes bytes);

/* These three write nothing for zero or empty, which is what an absent field reads as. */
void cs_put_number(cs_buffer *out, unsigned tag, uint64_t value);
void cs_put_bytes(cs_buffer *out, unsigned tag, cs_bytes bytes);
void cs_put_text(cs_buffer *out, unsigned tag, const char *text);
/* Everything written between these two is the bytes of one field. */
size_t cs_put_open(cs_buffer *out, unsigned tag);
void cs_put_close(cs_buffer *out, size_t opened);

cs_bytes cs_read_raw(cs_reader *reader, uint64_t size);
uint64_t cs_read_varint(cs_reader *reader);
uint64_t cs_read_fixed(cs_reader *reader, size_t size);
cs_bytes cs_read_blob(cs_reader *reader);
/* False at the end, or on failure. */
bool cs_read_field(cs_reader *reader, cs_field *field);

/* A field's value, failing `reader` if it is above `max` or not a name. */
int64_t cs_field_number(cs_reader *reader, const cs_field *field, int64_t max);
void cs_field_name(cs_reader *reader, const cs_field *field, char name[CS_NAME_SIZE]);

#endif
