#include "proto/utf8.h"

#include <stdint.h>
#include <string.h>

static bool printable(uint32_t c) {
    bool control = c < 0x20 || (c >= 0x7f && c <= 0x9f);
    bool layout = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
    return !control && !layout && (c < 0xd800 || c > 0xdfff) && c <= 0x10ffff;
}

/* The length of the printable UTF-8 character at `text`, or 0. */
static size_t character_size(const char *text, size_t available) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text;
    if (bytes[0] < 0x80)
        return printable(bytes[0]);
    size_t size = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf7 || size > available)
        return 0;
    uint32_t c = bytes[0] & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        c = c << 6 | (bytes[i] & 0x3fU);
    }
    return c >= smallest[size] && printable(c) ? size : 0;
}

bool cs_name_valid(const char *bytes, size_t size) {
    if (size == 0 || size >= CS_NAME_SIZE)
        return false;
    for (size_t at = 0, step; at < size; at += step)
        if (!(step = character_size(bytes + at, size - at)))
            return false;
    return true;
}

void cs_text_clean(char *text) {
    for (size_t size = strlen(text), at = 0; at < size;) {
        size_t step = character_size(text + at, size - at);
        if (!step)
            text[at++] = '?';
        at += step;
    }
}
