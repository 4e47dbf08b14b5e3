#include "proto/utf16.h"

enum { MARK = 0xfeff, HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATE_MASK = 0xfc00 };

static uint32_t read_unit(cs_reader *reader, bool big_endian) {
    uint32_t unit = (uint32_t)cs_read_fixed(reader, 2);
    return big_endian ? (unit >> 8 | unit << 8) & 0xffff : unit;
}

static uint32_t read_character(cs_reader *reader, bool big_endian) {
    uint32_t first = read_unit(reader, big_endian);
    reader->failed |= (first & SURROGATE_MASK) == LOW_SURROGATE;
    if ((first & SURROGATE_MASK) != HIGH_SURROGATE)
        return first;
    uint32_t second = read_unit(reader, big_endian);
    reader->failed |= (second & SURROGATE_MASK) != LOW_SURROGATE;
    return 0x10000 + ((first & 0x3ff) << 10 | (second & 0x3ff));
}

static void write_character(cs_buffer *out, uint32_t c) {
    static const uint8_t leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t size = c < 0x80 ? 1 : c < 0x800 ? 2 : c < 0x10000 ? 3 : 4;
    uint8_t *bytes = cs_write_space(out, size);
    if (!bytes)
        return;
    for (size_t i = size - 1; i > 0; i--, c >>= 6)
        bytes[i] = (uint8_t)(0x80 | (c & 0x3f));
    bytes[0] = (uint8_t)(leads[size] | c);
}

static bool starts_as_utf16(cs_bytes text, bool big_endian) {
    cs_reader reader = cs_reader_on(text);
    uint32_t first = read_unit(&reader, big_endian), second = read_unit(&reader, big_endian);
    return first == MARK || (first && first <= 0xff && second && second <= 0xff);
}

bool cs_utf16_narrow(cs_bytes text, cs_buffer *out) {
    bool big_endian = starts_as_utf16(text, true);
    if (!big_endian && !starts_as_utf16(text, false))
        return false;
    size_t start = out->size;
    cs_reader reader = cs_reader_on(text);
    for (bool first = true; cs_read_more(&reader); first = false) {
        uint32_t c = read_character(&reader, big_endian);
        if (!first || c != MARK)
            write_character(out, c);
    }
    if (reader.failed)
        out->size = start;
    return !reader.failed;
}
