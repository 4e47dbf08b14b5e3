#include "client/formats/sheet.h"

#include "client/formats/tempo.h"
#include "proto/json/cue.h"
#include "proto/log.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct cue {
    cs_cue_stamps stamps;
    size_t line;
    size_t offset, size; /* of the encoded request */
    cs_bytes text;       /* if it names a player, which takes the roster at its time */
} cue;

/* Revisions are given out afresh, so a cancel needs the new number of the one that it names. */
typedef struct renumbering {
    uint64_t written, now;
} renumbering;

typedef struct sheet {
    const cs_sheet *parsed;
    cs_buffer scheduled;
    cs_room room;
    cs_record record;
    size_t snapshot_size, snapshot_end;
    cs_sheet_base *base;
    uint64_t base_revs; /* records so far that are no part of the sheet */
} sheet;

static int add_cue(cs_sheet *s, cs_bytes line, cs_fault *fault) {
    cs_record record;
    cue added = {.line = fault->line, .offset = s->requests.size};
    if (!s->cues.size && line.data[0] != '{' && line.data[0] != '[')
        return cs_fail(&fault->error, CS_E_INVALID,
                       "not a camsync log, nor a cue sheet, which has a JSON object on each line");
    int status = cs_cue_read(line, &(cs_cue_context){.axes = s->axes}, &record, &added.stamps,
                             &fault->error);
    if (status)
        return status;
    if (record.kind == CS_RESET)
        return cs_fail(
            &fault->error, CS_E_INVALID,
            "a reset starts the clock again: make the lines after it a sheet of their own");
    if (record.kind == CS_BREAK)
        return cs_fail(&fault->error, CS_E_INVALID,
                       "\"break\" is for a live room, not a cue sheet");
    if (!added.stamps.timed)
        return cs_fail(&fault->error, CS_E_INVALID, "the cue needs \"t\", its time in seconds");
    if (record.skipped)
        added.text = line;
    cs_record_encode(&record, &s->requests);
    added.size = s->requests.size - added.offset;
    cs_write_raw(&s->cues, &added, sizeof added);
    return s->requests.failed || s->cues.failed ? cs_fail_memory(&fault->error) : CS_OK;
}

static int by_time_stored(const void *left, const void *right) {
    const cue *a = left, *b = right;
    if (a->stamps.stored_us != b->stamps.stored_us)
        return a->stamps.stored_us < b->stamps.stored_us ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

int cs_sheet_parse(cs_bytes text, cs_sheet *parsed, cs_fault *fault) {
    cs_lines lines;
    cs_bytes line;
    int status = cs_tempo_expand(text, &parsed->timed, fault);
    if (!status)
        status =
            cs_lines_open(&lines, parsed->timed.size ? cs_written(&parsed->timed) : text, fault);
    while (!status && (status = cs_lines_next(&lines, &line, fault)) > 0)
        status = add_cue(parsed, line, fault);
    if (!status && parsed->cues.size)
        qsort(parsed->cues.data, parsed->cues.size / sizeof(cue), sizeof(cue), by_time_stored);
    return status;
}

void cs_sheet_free(cs_sheet *parsed) {
    cs_buffer_free(&parsed->requests);
    cs_buffer_free(&parsed->cues);
    cs_buffer_free(&parsed->timed);
}

static int decode(const cs_sheet *parsed, const cue *which, cs_record *record, cs_error *error) {
    return cs_record_decode((cs_bytes){parsed->requests.data + which->offset, which->size}, record,
                            error);
}

bool cs_sheet_cue(const cs_sheet *parsed, size_t index, cs_record *record, size_t *line) {
    if (index >= parsed->cues.size / sizeof(cue))
        return false;
    const cue *which = (const cue *)(void *)parsed->cues.data + index;
    *line = which->line;
    return decode(parsed, which, record, NULL) == CS_OK;
}

static int renumber_cancel(sheet *s, int64_t now_us, cs_error *error) {
    const renumbering *list = (const renumbering *)(void *)s->scheduled.data;
    if (cs_room_advance(&s->room, now_us))
        return cs_fail_memory(error);
    for (size_t i = s->scheduled.size / sizeof *list; i-- > 0;)
        if (list[i].written == s->record.id && cs_room_waiting(&s->room, list[i].now)) {
            s->record.id = list[i].now;
            return CS_OK;
        }
    return cs_fail(error, CS_E_NOT_FOUND,
                   "no cue with \"rev\":%" PRIu64 " is \"stored\" by this time and still to come",
                   s->record.id);
}

/* A printed cue that was scheduled was admitted to its room, which may since have lost its camera.
 */
static int admit(sheet *s, const cue *next, cs_error *error) {
    cs_record *record = &s->record;
    uint32_t flags = record->flags;
    int status = cs_room_admit(&s->room, record, next->stamps.stored_us, error);
    if (status == CS_E_MEMORY || record->time_us == record->commit_us)
        return status;
    renumbering entry = {next->stamps.rev ? next->stamps.rev : record->rev - s->base_revs,
                         record->rev};
    cs_write_raw(&s->scheduled, &entry, sizeof entry);
    if (s->scheduled.failed)
        return cs_fail_memory(error);
    if (next->stamps.rev)
        record->flags = flags;
    return next->stamps.rev && status == CS_E_NOT_FOUND ? CS_OK : status;
}

static int store(sheet *s, cs_buffer *log, cs_error *error) {
    uint8_t buffer[CS_RECORD_MAX];
    cs_buffer encoded = cs_buffer_on(buffer, sizeof buffer);
    cs_record_encode(&s->record, &encoded);
    int status = cs_room_push(&s->room, cs_written(&encoded), &s->record, error);
    if (status)
        return status;
    cs_log_write_record(log, cs_written(&encoded), (cs_request_id){0});
    if (cs_room_advance(&s->room, s->room.commit_us))
        return cs_fail_memory(error);
    size_t start = log->size;
    if (cs_log_snapshot_due(start - s->snapshot_end, s->snapshot_size)) {
        cs_log_write_snapshot(log, &s->room, (cs_bytes){0});
        s->snapshot_size = log->size - start;
        s->snapshot_end = log->size;
    }
    return CS_OK;
}

static int recall(sheet *s, const cue *next, cs_error *error) {
    if (!next->text.size)
        return decode(s->parsed, next, &s->record, error);
    if (cs_room_advance(&s->room, next->stamps.stored_us))
        return cs_fail_memory(error);
    cs_cue_context context = {.axes = s->parsed->axes, .room = &s->room};
    return cs_cue_read(next->text, &context, &s->record, NULL, error);
}

static int store_base(sheet *s, int64_t time_us, cs_buffer *log, cs_error *error) {
    int status = cs_room_admit(&s->room, &s->record, time_us, error);
    s->base_revs++;
    return status ? status : store(s, log, error);
}

static int store_rail(sheet *s, const cs_rail *rail, int64_t time_us, cs_buffer *log,
                      cs_error *error) {
    cs_record_begin(&s->record, CS_POINTS, rail->name)->points = rail->points;
    return store_base(s, time_us, log, error);
}

/* Makes the base's camera or rail that the cue needs, if any. Returns 1 if it did, 0 or an error.
 */
static int borrow(sheet *s, int64_t time_us, cs_buffer *log, cs_error *error) {
    const cs_room *base = s->base->room;
    const cs_record *needs = &s->record;
    bool camera = (needs->kind == CS_TAKE || needs->kind == CS_REMOVE) &&
                  !cs_room_camera(&s->room, needs->name);
    bool rail =
        needs->kind == CS_POINTS && !needs->points.count && !cs_room_rail(&s->room, needs->name);
    for (uint32_t i = 0; camera && i < base->camera_count; i++)
        if (!s->base->borrowed[i] && strcmp(base->cameras[i]->name, needs->name) == 0) {
            s->base->borrowed[i] = true;
            cs_record_begin(&s->record, CS_SET, base->cameras[i]->name);
            return store_base(s, time_us, log, error) ? error->code : 1;
        }
    for (uint32_t i = 0; rail && i < base->rail_count; i++)
        if (!s->base->borrowed_rails[i] && strcmp(base->rails[i]->name, needs->name) == 0) {
            s->base->borrowed_rails[i] = true;
            return store_rail(s, base->rails[i], time_us, log, error) ? error->code : 1;
        }
    return 0;
}

static int write_cue(sheet *s, const cue *next, cs_buffer *log, cs_error *error) {
    int status = recall(s, next, error);
    if (!status && s->base->afresh && cs_room_advance(&s->room, next->stamps.stored_us))
        return cs_fail_memory(error);
    if (!status && s->base->afresh && (status = borrow(s, next->stamps.stored_us, log, error)) > 0)
        status = recall(s, next, error);
    if (!status && s->record.kind == CS_CANCEL)
        status = renumber_cancel(s, next->stamps.stored_us, error);
    if (!status)
        status = admit(s, next, error);
    return status ? status : store(s, log, error);
}

static int write_base_cameras(sheet *s, cs_buffer *log, cs_error *error) {
    const cs_room *base = s->base->room;
    int status = CS_OK;
    for (uint32_t i = 0; i < base->camera_count && !status; i++) {
        cs_record_begin(&s->record, CS_SET, base->cameras[i]->name);
        status = store_base(s, 0, log, error);
    }
    if (base->take_count && !status) {
        cs_record_begin(&s->record, CS_TAKE, cs_room_program(base));
        status = store_base(s, 0, log, error);
    }
    for (uint32_t i = 0; i < base->rail_count && !status; i++)
        status = store_rail(s, base->rails[i], 0, log, error);
    return status;
}

static int write_base(sheet *s, cs_buffer *log, cs_error *error) {
    const cs_room *base = s->base->room;
    int status = s->base->afresh ? CS_OK : write_base_cameras(s, log, error);
    for (uint32_t i = 0; i < base->roster_count && !status; i++) {
        cs_record_begin(&s->record, CS_ROSTER, base->roster[i].name)->id = base->roster[i].id;
        status = store_base(s, 0, log, error);
    }
    s->base->revs = s->base_revs;
    return status;
}

static int write_log(sheet *s, cs_buffer *log, cs_fault *fault) {
    const cue *cues = (const cue *)(void *)s->parsed->cues.data;
    size_t count = s->parsed->cues.size / sizeof *cues;
    cs_log_write_header(log, &(cs_log_header){.epoch = 1, .room = "default"});
    int status = write_base(s, log, &fault->error);
    for (size_t i = 0; i < count && !status; i++) {
        fault->line = cues[i].line;
        status = write_cue(s, &cues[i], log, &fault->error);
    }
    return !status && log->failed ? cs_fail_memory(&fault->error) : status;
}

int cs_sheet_write(const cs_sheet *parsed, cs_sheet_base *base, cs_buffer *log, cs_fault *fault) {
    sheet s = {.parsed = parsed, .base = base};
    int status = write_log(&s, log, fault);
    cs_buffer_free(&s.scheduled);
    cs_room_free(&s.room);
    if (status)
        cs_buffer_free(log);
    return status;
}

int cs_sheet_read(cs_bytes text, cs_buffer *log, cs_fault *fault) {
    cs_sheet parsed = {0};
    int status = cs_sheet_parse(text, &parsed, fault);
    if (!status)
        status = cs_sheet_write(&parsed, &(cs_sheet_base){.room = &(cs_room){0}}, log, fault);
    cs_sheet_free(&parsed);
    return status;
}
