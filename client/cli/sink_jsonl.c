/* Pose lines. Their shape is fixed, so only the camera's name needs the JSON library. */
#include "client/cli/sink.h"
#include "proto/axes.h"
#include "proto/json/print.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Decimals: a micrometre or a microsecond, and as much at the end of a 1 km lever. */
enum { LENGTH = 6, DIRECTION = 9 };

typedef struct jsonl {
    cs_sink sink;
    cs_buffer line;
    int32_t axes;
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

static void put_value(cs_buffer *line, const char *key, double number) {
    put_text(line, key);
    put_number(line, number, LENGTH);
}

/* An id above 2^53 is in quotes, as in cues. */
static void put_whole(cs_buffer *line, const char *key, uint64_t number) {
    char text[32];
    snprintf(text, sizeof text, number > UINT64_C(1) << 53 ? "\"%" PRIu64 "\"" : "%" PRIu64,
             number);
    put_text(line, key);
    put_text(line, text);
}

static void put_where_they_apply(cs_buffer *line, const camsync_pose_ex *solved) {
    if (solved->pose.flags & CAMSYNC_POSE_GAME_TIME)
        put_value(line, ",\"game_time\":", solved->game_time);
    if (solved->roll != 0)
        put_value(line, ",\"roll\":", solved->roll);
    if (solved->aperture > 0)
        put_value(line, ",\"aperture\":", solved->aperture);
    if (solved->members > 1)
        put_whole(line, ",\"seen\":", solved->seen);
    if (solved->pose.flags & CAMSYNC_POSE_HIDE)
        put_whole(line, ",\"hide\":", solved->hide);
    if (solved->pose.flags & CAMSYNC_POSE_REWIND)
        put_text(line, ",\"rewind\":true");
}

static camsync_pose in_axes(int32_t axes, camsync_pose pose) {
    cs_axes_point_out(axes, pose.position);
    cs_axes_point_out(axes, pose.pivot);
    cs_axes_direction_out(axes, pose.forward);
    cs_axes_direction_out(axes, pose.up);
    cs_axes_rotation_out(axes, pose.rotation);
    return pose;
}

static int write_line(cs_sink *sink, const cs_pose_frame *frame) {
    cs_buffer *line = &((jsonl *)sink)->line;
    int32_t axes = ((jsonl *)sink)->axes;
    const camsync_pose converted = in_axes(axes, frame->solved.pose), *pose = &converted;
    put_value(line, "{\"t\":", frame->time);
    put_text(line, ",\"camera\":");
    if (*frame->camera)
        cs_json_print_string(frame->camera, line);
    else
        put_text(line, "null");
    put_list(line, ",\"position\":", pose->position, 3, LENGTH);
    put_list(line, ",\"forward\":", pose->forward, 3, DIRECTION);
    put_list(line, ",\"rotation\":", pose->rotation, 4, DIRECTION);
    put_value(line, ",\"fov\":", pose->fov);
    put_list(line, ",\"pivot\":", pose->pivot, 3, LENGTH);
    put_text(line, pose->flags & CAMSYNC_POSE_LOST ? ",\"lost\":true" : ",\"lost\":false");
    put_text(line, pose->flags & CAMSYNC_POSE_VISIBLE ? ",\"visible\":true" : ",\"visible\":false");
    put_list(line, ",\"up\":", pose->up, 3, DIRECTION);
    put_value(line, ",\"focus\":", frame->solved.focus * cs_axes_units(axes));
    put_where_they_apply(line, &frame->solved);
    put_text(line, *frame->camera ? "}\n" : ",\"ready\":false}\n");
    return cs_print(line);
}

static int close_lines(cs_sink *sink, bool failed) {
    (void)failed;
    cs_buffer_free(&((jsonl *)sink)->line);
    free(sink);
    return CS_DONE;
}

int cs_sink_open_jsonl(const cs_options *options, cs_sink **sink) {
    if (options->format != CS_FORMAT_JSONL || options->report)
        return CS_DONE;
    jsonl *lines = calloc(1, sizeof *lines);
    if (!lines)
        return cs_complain_memory();
    lines->sink = (cs_sink){.write = write_line, .close = close_lines};
    lines->axes = options->axes;
    *sink = &lines->sink;
    return CS_DONE;
}
