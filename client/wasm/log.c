/* Logs and cue sheets that JavaScript holds as bytes. */
#include "proto/log.h"
#include "client/formats/sheet.h"
#include "client/wasm/files.h"

#include <string.h>

static int list_records(cs_log *log, cs_buffer *entries, cs_error *error) {
    cs_frame frame;
    cs_record record;
    int status;
    while ((status = cs_log_next(log, &frame, error)) > 0) {
        if (frame.kind != CS_FRAME_RECORD)
            continue;
        if ((status = cs_record_decode(frame.body, &record, error)))
            return status;
        cs_wasm_log_entry entry = {.kind = (int32_t)record.kind,
                                   .rev = record.rev,
                                   .id = record.id,
                                   .time = (double)record.time_us / CS_SECOND};
        cs_name_copy(entry.name, record.name);
        cs_write_raw(entries, &entry, sizeof entry);
    }
    return status;
}

int32_t cs_wasm_list_log(const void *log, uint32_t size, cs_wasm_bytes *entries) {
    cs_bytes bytes = {log, size};
    cs_buffer listed = {0};
    cs_fault fault = {0};
    cs_log opened;
    int status = cs_log_open(&opened, cs_source_on(&bytes), &fault.error);
    if (!status)
        status = list_records(&opened, &listed, &fault.error);
    cs_log_close(&opened);
    return cs_wasm_give(status, &fault, &listed, entries);
}

/* Pushes the whole log into `room`, and applies it up to `time_us`. */
static int play(const cs_buffer *log, int64_t time_us, cs_room *room, cs_error *error) {
    cs_bytes bytes = cs_written(log);
    cs_log opened;
    int status = cs_log_open(&opened, cs_source_on(&bytes), error);
    if (!status)
        status = cs_log_play(&opened, time_us, room, error);
    cs_log_close(&opened);
    return status;
}

static int read_base(const char *base, cs_room *room, cs_fault *fault) {
    cs_buffer log = {0};
    int status = cs_sheet_read((cs_bytes){(const uint8_t *)base, strlen(base)}, &log, fault);
    if (!status)
        status = play(&log, CS_TIME_MAX, room, &fault->error);
    cs_buffer_free(&log);
    fault->line = 0;
    return status;
}

/* The first `*base_revs` records of the log are the base's. */
static int compile(const void *data, uint32_t size, const char *base, cs_buffer *log,
                   uint64_t *base_revs, cs_fault *fault) {
    cs_buffer text = {0};
    cs_sheet sheet = {0};
    cs_room room = {0};
    int status = read_base(base, &room, fault);
    if (!status)
        status = cs_wasm_read_text(data, size, &text, fault);
    if (!status)
        status = cs_sheet_parse(cs_written(&text), &sheet, fault);
    if (!status)
        status = cs_sheet_write(&sheet, &room, log, fault);
    *base_revs = cs_sheet_base_revs(&room);
    cs_room_free(&room);
    cs_sheet_free(&sheet);
    cs_buffer_free(&text);
    return status;
}

int32_t cs_wasm_compile_cues(const void *text, uint32_t size, const char *base,
                             cs_wasm_bytes *log) {
    cs_buffer compiled = {0};
    cs_fault fault = {0};
    uint64_t base_revs;
    int status = compile(text, size, base, &compiled, &base_revs, &fault);
    return cs_wasm_give(status, &fault, &compiled, log);
}

/* Adds a request, as a blob, for each record after the base's that is due by `time_us`. */
static int collect_due(cs_room *room, int64_t time_us, uint64_t base_revs, cs_buffer *requests,
                       cs_error *error) {
    cs_record record;
    int stepped;
    while ((stepped = cs_room_step(room, time_us, &record)) > 0) {
        if (record.rev <= base_revs || record.kind == CS_CANCEL)
            continue;
        uint8_t bytes[CS_RECORD_MAX];
        cs_buffer request = cs_buffer_on(bytes, sizeof bytes);
        record.rev = 0;
        record.commit_us = 0;
        record.flags = CS_RELATIVE;
        record.by[0] = '\0';
        cs_record_encode(&record, &request);
        cs_write_blob(requests, cs_written(&request));
    }
    return stepped || requests->failed ? cs_fail_memory(error) : CS_OK;
}

/* Playing the log leaves out the cues that the sheet itself cancels. */
static int collect(const cs_buffer *log, uint64_t base_revs, cs_buffer *requests, cs_error *error) {
    cs_bytes bytes = cs_written(log);
    cs_room room = {0};
    cs_record record;
    cs_frame frame;
    cs_log opened;
    int status = cs_log_open(&opened, cs_source_on(&bytes), error);
    while (!status && (status = cs_log_next(&opened, &frame, error)) > 0)
        if (!(status = collect_due(&room, frame.commit_us, base_revs, requests, error)))
            status = cs_log_apply(&frame, &room, &record, error);
    if (!status)
        status = collect_due(&room, CS_TIME_MAX, base_revs, requests, error);
    cs_log_close(&opened);
    cs_room_free(&room);
    return status;
}

static int submit_all(camsync_client *client, cs_bytes requests, cs_error *error) {
    size_t count = 0;
    for (cs_reader reader = cs_reader_on(requests); cs_read_more(&reader); count++)
        cs_read_blob(&reader);
    if (count > CS_SCHEDULED_MAX)
        return cs_fail(error, CS_E_LIMIT,
                       "%zu cues, and a room schedules at most %d: play it with `camsync replay`",
                       count, CS_SCHEDULED_MAX);
    for (cs_reader reader = cs_reader_on(requests); cs_read_more(&reader);) {
        cs_bytes request = cs_read_blob(&reader);
        int32_t code = camsync_submit(client, request.data, (uint32_t)request.size);
        if (code < 0)
            return cs_fail(error, code, "%s", camsync_last_error(client));
    }
    return (int)count;
}

int32_t cs_wasm_submit_cues(camsync_client *client, const void *text, uint32_t size,
                            const char *base) {
    cs_buffer log = {0}, requests = {0};
    cs_fault fault = {0};
    uint64_t base_revs;
    int status = compile(text, size, base, &log, &base_revs, &fault);
    if (!status) {
        fault.line = 0;
        status = collect(&log, base_revs, &requests, &fault.error);
    }
    if (!status)
        status = submit_all(client, cs_written(&requests), &fault.error);
    cs_buffer_free(&requests);
    cs_buffer_free(&log);
    return cs_wasm_report(status, &fault);
}
