/* The lines of a text file, however it was saved. */
#ifndef CS_LINES_H
#define CS_LINES_H

#include "proto/bytes.h"

enum { CS_LINE_MAX = 1 << 20, CS_TEXT_FILE_MAX = 1 << 30 }; /* bytes */

/* Why a reader failed. `line` counts from 1, and is 0 if no one line is to blame. */
typedef struct cs_fault {
    cs_error error;
    size_t line;
} cs_fault;

typedef struct cs_lines {
    const uint8_t *at, *end;
    size_t number; /* of the line last read */
} cs_lines;

int cs_lines_open(cs_lines *lines, cs_bytes text, cs_fault *fault);

/* 1 and the next line without its outer spaces, 0 at the end, or an error. It passes over blank
 * lines and those that start with # or //, and keeps `fault->line` at the line read. */
int cs_lines_next(cs_lines *lines, cs_bytes *line, cs_fault *fault);

#endif
