#include "client/cli/span.h"

#include <math.h>
#include <string.h>

int cs_span_check(const cs_options *options) {
    const cs_moment *from = &options->from, *to = &options->to;
    if (from->seconds < 0 || to->seconds < 0)
        return cs_complain(CS_BAD_INPUT, "--%s must be a mark, or a number from 0 to 4000000000",
                           from->seconds < 0 ? "from" : "to");
    if (options->given & CS_OPT(TO) && !to->mark && to->seconds < from->seconds)
        return cs_complain(CS_BAD_INPUT, "--to %g is before --from %g", to->seconds, from->seconds);
    return CS_DONE;
}

typedef struct search {
    const char *name;
    int64_t after_us;
    int64_t exact_us, loose_us; /* of the first mark so spelt, and in any letter case; or -1 */
    char nearest[CS_NAME_SIZE];
} search;

static void consider(search *s, const cs_record *mark) {
    if (mark->time_us <= s->after_us)
        return;
    if (s->exact_us < 0 && strcmp(mark->name, s->name) == 0)
        s->exact_us = mark->time_us;
    if (s->loose_us < 0 && cs_word_is(s->name, mark->name))
        s->loose_us = mark->time_us;
    if (!*s->nearest && cs_word_nearest(s->name, (const char *const[]){mark->name, NULL}))
        cs_name_copy(s->nearest, mark->name);
}

/* Marks are taken as the room applies them, so one that was cancelled is not found. */
static int search_log(cs_log *log, cs_room *room, search *s, cs_error *error) {
    cs_record record;
    cs_frame frame;
    for (int read = 1; read > 0 && s->exact_us < 0;) {
        int stepped;
        if ((read = cs_log_next(log, &frame, error)) < 0)
            return read;
        while ((stepped = cs_room_step(room, read ? frame.commit_us : CS_TIME_MAX, &record)) > 0)
            if (record.kind == CS_MARK)
                consider(s, &record);
        if (stepped < 0)
            return cs_fail_memory(error);
        if (read && cs_log_apply(&frame, room, &record, error))
            return error->code;
    }
    return CS_OK;
}

static int find_mark(const cs_recording *recording, const char *name, int64_t after_us,
                     double *time) {
    search s = {name, after_us, -1, -1, ""};
    cs_room room = {0};
    cs_log log;
    cs_error error;
    bool failed =
        cs_log_open(&log, recording->log.source, &error) || search_log(&log, &room, &s, &error);
    cs_log_close(&log);
    cs_room_free(&room);
    if (failed)
        return cs_recording_fault(recording, &error);
    if (s.exact_us < 0 && s.loose_us < 0)
        return cs_complain(CS_BAD_INPUT, "%s has no mark \"%s\"%s%s%s%s", recording->path, name,
                           after_us < 0 ? "" : " after --from",
                           *s.nearest ? "; did you mean \"" : "", s.nearest,
                           *s.nearest ? "\"?" : "");
    *time = (double)(s.exact_us < 0 ? s.loose_us : s.exact_us) / CS_SECOND;
    return CS_DONE;
}

int cs_span_find(const cs_options *options, const cs_recording *recording, cs_span *span) {
    *span = (cs_span){options->from.seconds,
                      options->given & CS_OPT(TO) ? options->to.seconds : INFINITY};
    int status = CS_DONE;
    if (options->from.mark)
        status = find_mark(recording, options->from.mark, -1, &span->from);
    if (!status && options->to.mark)
        status = find_mark(recording, options->to.mark,
                           options->given & CS_OPT(FROM) ? llround(span->from * CS_SECOND) : -1,
                           &span->to);
    if (!status && span->to < span->from)
        return cs_complain(CS_BAD_INPUT, "--to %g is before --from, which is at %g", span->to,
                           span->from);
    return status;
}
