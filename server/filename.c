#include "server/filename.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXTENSION ".camlog"
#define DIGITS_2 "[0-9][0-9]"
#define STAMP "." DIGITS_2 DIGITS_2 DIGITS_2 DIGITS_2 "T" DIGITS_2 DIGITS_2 DIGITS_2 "Z-[0-9]*"

/* Windows' reserved characters too, so that a log can be copied there. */
static bool needs_escape(const char *room, const char *at) {
    return strchr("%/\\:*?\"<>|", *at) || (at == room && *at == '.');
}

void cs_filename_of_log(const char *room, char name[CS_FILENAME_SIZE]) {
    for (const char *at = room; *at; at++)
        if (needs_escape(room, at))
            name += snprintf(name, 4, "%%%02X", (unsigned char)*at);
        else
            *name++ = *at;
    memcpy(name, EXTENSION, sizeof EXTENSION);
}

void cs_filename_of_archive(const char *room, time_t when, unsigned serial, const char *why,
                            char name[CS_FILENAME_SIZE]) {
    struct tm utc;
    cs_filename_of_log(room, name);
    size_t size = strlen(name);
    size +=
        strftime(name + size, CS_FILENAME_SIZE - size, ".%Y%m%dT%H%M%SZ", gmtime_r(&when, &utc));
    snprintf(name + size, CS_FILENAME_SIZE - size, "-%03u.%s", serial, why);
}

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

cs_file_kind cs_filename_parse(const char *name, char room[CS_NAME_SIZE]) {
    const char *extension = NULL;
    for (const char *at = name; (at = strstr(at, EXTENSION)); at++)
        extension = at;
    if (!extension || !cs_name_unescape(name, (size_t)(extension - name), room))
        return CS_FILE_FOREIGN;
    char log[CS_FILENAME_SIZE];
    cs_filename_of_log(room, log);
    const char *rest = extension + strlen(EXTENSION);
    if (strlen(log) != (size_t)(rest - name) || strncmp(log, name, strlen(log)) != 0)
        return CS_FILE_FOREIGN;
    if (!*rest)
        return CS_FILE_LOG;
    bool archive = !fnmatch(STAMP ".reset", rest, 0) || !fnmatch(STAMP ".damaged", rest, 0);
    return archive ? CS_FILE_ARCHIVE : CS_FILE_FOREIGN;
}
