#include "server/filename.h"

#include "proto/feed_file.h"
#include "proto/mesh.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS_2 "[0-9][0-9]"
#define STAMP "." DIGITS_2 DIGITS_2 DIGITS_2 DIGITS_2 "T" DIGITS_2 DIGITS_2 DIGITS_2 "Z-[0-9]*"

bool cs_name_unescape(const char *text, size_t size, char name[CS_NAME_SIZE]) {
    size_t length = 0;
    for (size_t at = 0; at < size; at++) {
        if (length == CS_NAME_SIZE - 1)
            return false;
        name[length++] = text[at];
        if (text[at] != '%')
            continue;
        if (at + 2 >= size || !isxdigit((unsigned char)text[at + 1]) ||
            !isxdigit((unsigned char)text[at + 2]))
            return false;
        name[length - 1] = (char)strtol((char[]){text[at + 1], text[at + 2], '\0'}, NULL, 16);
        at += 2;
    }
    name[length] = '\0';
    return cs_name_valid(name, length);
}

static cs_file_kind parse_log(const char *name, char room[CS_NAME_SIZE]) {
    const char *extension = NULL;
    for (const char *at = name; (at = strstr(at, CS_LOG_SUFFIX)); at++)
        extension = at;
    if (!extension || !cs_name_unescape(name, (size_t)(extension - name), room))
        return CS_FILE_FOREIGN;
    char log[CS_FILENAME_SIZE];
    cs_filename_of_log(room, log);
    const char *rest = extension + strlen(CS_LOG_SUFFIX);
    if (strlen(log) != (size_t)(rest - name) || strncmp(log, name, strlen(log)) != 0)
        return CS_FILE_FOREIGN;
    if (!*rest)
        return CS_FILE_LOG;
    bool archive = !fnmatch(STAMP ".reset", rest, 0) || !fnmatch(STAMP ".damaged", rest, 0);
    return archive ? CS_FILE_ARCHIVE : CS_FILE_FOREIGN;
}

/* Whether the name ends in `suffix`; if so, gives what comes before. */
static bool strip(const char *name, const char *suffix, char stem[CS_FILENAME_SIZE]) {
    size_t size = strlen(name), suffix_size = strlen(suffix);
    if (size <= suffix_size || strcmp(name + size - suffix_size, suffix) != 0)
        return false;
    snprintf(stem, CS_FILENAME_SIZE, "%.*s", (int)(size - suffix_size), name);
    return true;
}

cs_file_kind cs_filename_parse(const char *name, char room[CS_NAME_SIZE]) {
    char stem[CS_FILENAME_SIZE];
    if (strip(name, CS_FEED_SUFFIX, stem))
        return parse_log(stem, room) == CS_FILE_FOREIGN ? CS_FILE_FOREIGN : CS_FILE_FEED;
    if (!strip(name, CS_MESH_SUFFIX, stem) || !cs_mesh_is_hash(stem))
        return parse_log(name, room);
    cs_name_copy(room, stem);
    return CS_FILE_LEVEL;
}
