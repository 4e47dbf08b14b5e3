/* Pose lines. Their shape is fixed, so only the camera's name needs the JSON library. */
#include "client/cli/sink.h"
#include "proto/json/print.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Decimals: a micrometre or a microsecond, and as much at the end of a 1 km lever. */
enum { LENGTH = 6, DIRECTION = 9 };

typedef struct jsonl {
    cs_sink sink;
    cs_buffer line;
} jsonl;

static void put_text(cs_buffer *line, const char *text) {
    cs_write_raw(line, text, strlen(text));
}

/* By integers where they can hold it: printf would take most of the time of a solve. */
static void put_number(cs_buffer *line, double number, int decimals) {
    char text[400], *end = text + sizeof text, *at = end;
    double scaled = round(fabs(number) * (decimals == LENGTH ? 1e6 : 1e9));
    if (!(scaled < 0x1p53)) {
        snprintf(text, sizeof text, "%.*f", decimals, number);
        put_text(line, text);
        return;
    }
    for (uint64_t rest = (uint64_t)scaled; rest || end - at <= decimals; rest /= 10) {
        if (end - at == decimals)
            *--at = '.';
        *--at = (char)('0' + rest % 10);
    }
    if (number < 0 && scaled > 0)
        *--at = '-';
    cs_write_raw(line, at, (size_t)(end - at));
}

static void put_list(cs_buffer *line, const char *key, const double *numbers, size_t count,
                     int decimals) {
    put_text(line, key);
    for (size_t i = 0; i < count; i++) {
        put_text(line, i ? "," : "[");
        put_number(line, numbers[i], decimals);
    }
    put_text(line, "]");
}

static int write_line(cs_sink *sink, const cs_view_frame *frame) {
    cs_buffer *line = &((jsonl *)sink)->line;
    const camsync_pose *pose = &frame->pose;
    put_text(line, "{\"t\":");
    put_number(line, frame->time, LENGTH);
    put_text(line, ",\"camera\":");
    if (frame->camera)
        cs_json_print_string(frame->camera, line);
    else
        put_text(line, "null");
    put_list(line, ",\"position\":", pose->position, 3, LENGTH);
    put_list(line, ",\"forward\":", pose->forward, 3, DIRECTION);
    put_list(line, ",\"rotation\":", pose->rotation, 4, DIRECTION);
    put_text(line, ",\"fov\":");
    put_number(line, pose->fov, LENGTH);
    put_list(line, ",\"pivot\":", pose->pivot, 3, LENGTH);
    put_text(line, pose->flags & CAMSYNC_POSE_LOST ? ",\"lost\":true" : ",\"lost\":false");
    put_text(line, pose->flags & CAMSYNC_POSE_VISIBLE ? ",\"visible\":true" : ",\"visible\":false");
    put_text(line, frame->camera ? "}\n" : ",\"ready\":false}\n");
    return cs_print(line);
}

static int close_lines(cs_sink *sink, bool failed) {
    (void)failed;
    cs_buffer_free(&((jsonl *)sink)->line);
    free(sink);
    return CS_DONE;
}

int cs_sink_open_jsonl(const cs_options *options, cs_sink **sink) {
    if (options->format != CS_FORMAT_JSONL)
        return CS_DONE;
    jsonl *lines = calloc(1, sizeof *lines);
    if (!lines)
        return cs_complain_memory();
    lines->sink = (cs_sink){.write = write_line, .close = close_lines};
    *sink = &lines->sink;
    return CS_DONE;
}
