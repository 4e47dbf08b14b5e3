#include "server/diagnostics.h"

#include "server/stderr_queue.h"

#include <json-c/json_object.h>
#include <limits.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

enum { STAMP_SIZE = 40, LINE_SIZE = 1024 };

const char *const cs_level_names[] = {"debug", "info", "warning", "error", NULL};

static cs_severity least_severity = CS_INFO;
static bool as_json;
static atomic_ulong dropped;

void cs_diagnostics_configure(cs_severity least, bool json) {
    least_severity = least;
    as_json = json;
}

static void stamp_now(char stamp[STAMP_SIZE]) {
    struct timespec now;
    struct tm utc;
    clock_gettime(CLOCK_REALTIME, &now);
    size_t size = strftime(stamp, STAMP_SIZE, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &utc));
    snprintf(stamp + size, STAMP_SIZE - size, ".%03dZ", (int)(now.tv_nsec / 1000000));
}

static void print_json(char out[PIPE_BUF], const char *stamp, cs_severity severity,
                       const char *room, const char *text) {
    json_object *line = json_object_new_object();
    if (!line)
        return;
    json_object_object_add(line, "time", json_object_new_string(stamp));
    json_object_object_add(line, "level", json_object_new_string(cs_level_names[severity]));
    if (*room)
        json_object_object_add(line, "room", json_object_new_string(room));
    json_object_object_add(line, "message", json_object_new_string(text));
    const char *json = json_object_to_json_string_ext(line, JSON_C_TO_STRING_PLAIN |
                                                                JSON_C_TO_STRING_NOSLASHESCAPE);
    if (json)
        snprintf(out, PIPE_BUF, "%s\n", json);
    json_object_put(line);
}

static bool put_line(cs_severity severity, const char *room, const char *text) {
    char stamp[STAMP_SIZE], line[PIPE_BUF] = "";
    stamp_now(stamp);
    if (as_json)
        print_json(line, stamp, severity, room, text);
    else if (*room)
        snprintf(line, sizeof line, "%s %s: room \"%s\": %s\n", stamp, cs_level_names[severity],
                 room, text);
    else
        snprintf(line, sizeof line, "%s %s: %s\n", stamp, cs_level_names[severity], text);
    return cs_stderr_queue_put(line);
}

static void tell_of_dropped(void) {
    char text[LINE_SIZE];
    unsigned long count = atomic_exchange(&dropped, 0);
    if (!count)
        return;
    snprintf(text, sizeof text, "lines dropped because standard error did not take them: %lu",
             count);
    if (!put_line(CS_FAULT, "", text))
        dropped += count;
}

void cs_say(cs_severity severity, const char *room, const char *format, ...) {
    if (severity < least_severity)
        return;
    char name[CS_NAME_SIZE], text[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    snprintf(name, sizeof name, "%s", room ? room : "");
    cs_text_clean(text);
    cs_text_clean(name);
    tell_of_dropped();
    dropped += !put_line(severity, name, text);
}
