#ifndef TESTS_FORMATS_TEXT_H
#define TESTS_FORMATS_TEXT_H

#include "proto/bytes.h"
#include "tests/support/check.h"

static inline cs_bytes bytes_of(const char *text) {
    return (cs_bytes){(const uint8_t *)text, strlen(text)};
}

static inline void append(cs_buffer *out, const char *text) {
    cs_write_raw(out, text, strlen(text));
}

/* What has been written, as a string that lasts until the next write. */
static inline const char *string_in(cs_buffer *out) {
    cs_write_raw(out, "", 1);
    require(!out->failed);
    out->size--;
    return (const char *)out->data;
}

#endif
