#include "server/hub/file_names.h"

#include "proto/feed_file.h"
#include "proto/mesh.h"

#include <stdio.h>
#include <string.h>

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
    memcpy(name, CS_LOG_SUFFIX, sizeof CS_LOG_SUFFIX);
}

void cs_filename_of_archive(const char *room, time_t when, unsigned serial, const char *why,
                            char name[CS_FILENAME_SIZE]) {
    struct tm utc;
#ifdef _WIN32
    gmtime_s(&utc, &when);
#else
    gmtime_r(&when, &utc);
#endif
    cs_filename_of_log(room, name);
    size_t size = strlen(name);
    size += strftime(name + size, CS_FILENAME_SIZE - size, ".%Y%m%dT%H%M%SZ", &utc);
    snprintf(name + size, CS_FILENAME_SIZE - size, "-%03u.%s", serial, why);
}

void cs_filename_of_feed(const char *log, char name[CS_FILENAME_SIZE]) {
    snprintf(name, CS_FILENAME_SIZE, "%.*s" CS_FEED_SUFFIX,
             (int)(CS_FILENAME_SIZE - sizeof CS_FEED_SUFFIX), log);
}

void cs_filename_of_level(const char *hash, char name[CS_FILENAME_SIZE]) {
    snprintf(name, CS_FILENAME_SIZE, "%s" CS_MESH_SUFFIX, hash);
}
