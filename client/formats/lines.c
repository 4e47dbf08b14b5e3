#include "client/formats/lines.h"

#include <string.h>

int cs_lines_open(cs_lines *lines, cs_bytes text, cs_fault *fault) {
    cs_reader whole = cs_reader_on(text);
    *lines = (cs_lines){.at = whole.at, .end = whole.end};
    fault->line = 0;
    if (text.size > CS_TEXT_FILE_MAX)
        return cs_fail(&fault->error, CS_E_LIMIT, "the file is larger than the limit of %d MiB",
                       CS_TEXT_FILE_MAX >> 20);
    return CS_OK;
}

/* Byte order marks are found inside files that were joined; no-break spaces in text pasted from a
 * page; and Ctrl-Z at the end of a file that DOS tools wrote. */
static const char *const blanks[] = {" ", "\t", "\xef\xbb\xbf", "\xc2\xa0", "\f", "\x1a"};

static size_t blank_size(cs_bytes line, bool at_end) {
    for (size_t i = 0; i < sizeof blanks / sizeof *blanks; i++) {
        size_t size = strlen(blanks[i]);
        if (size <= line.size &&
            !memcmp(line.data + (at_end ? line.size - size : 0), blanks[i], size))
            return size;
    }
    return 0;
}

static cs_bytes trim(cs_bytes line) {
    for (size_t size; (size = blank_size(line, false));)
        line = (cs_bytes){line.data + size, line.size - size};
    for (size_t size; (size = blank_size(line, true));)
        line.size -= size;
    return line;
}

static cs_bytes take_line(cs_lines *lines) {
    const uint8_t *start = lines->at, *at = start;
    while (at < lines->end && *at != '\n' && *at != '\r')
        at++;
    bool crlf = lines->end - at >= 2 && at[0] == '\r' && at[1] == '\n';
    lines->at = at + (at < lines->end) + crlf;
    lines->number++;
    return (cs_bytes){start, (size_t)(at - start)};
}

static bool says_nothing(cs_bytes line) {
    return !line.size || line.data[0] == '#' || (line.size >= 2 && !memcmp(line.data, "//", 2));
}

int cs_lines_next(cs_lines *lines, cs_bytes *line, cs_fault *fault) {
    while (lines->at != lines->end) {
        *line = take_line(lines);
        fault->line = lines->number;
        if (line->size > CS_LINE_MAX)
            return cs_fail(&fault->error, CS_E_LIMIT, "the line is %zu bytes long; the limit is %d",
                           line->size, CS_LINE_MAX);
        *line = trim(*line);
        if (!says_nothing(*line))
            return 1;
    }
    return 0;
}
