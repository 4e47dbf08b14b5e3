/* Cue sheets and set-ups, through the readers that the camsync command uses. Those work on a room,
 * and give encoded requests, which are submitted here. */
#include "client/formats/setup.h"
#include "client/formats/sheet.h"
#include "client/frame/client.h"
#include "client/wasm/files.h"
#include "proto/log.h"

static int compile(const void *data, uint32_t size, int32_t axes, cs_sheet_base *base,
                   cs_buffer *log, cs_fault *fault) {
    cs_buffer text = {0};
    cs_sheet sheet = {.axes = axes};
    int status = cs_wasm_read_text(data, size, &text, fault);
    if (!status)
        status = cs_sheet_parse(cs_written(&text), &sheet, fault);
    if (!status)
        status = cs_sheet_write(&sheet, base, log, fault);
    if (!status)
        fault->line = 0;
    cs_sheet_free(&sheet);
    cs_buffer_free(&text);
    return status;
}

int32_t cs_wasm_compile_cues(const void *text, uint32_t size, int32_t axes, const uint64_t *ids,
                             const char *const *names, uint32_t count, cs_wasm_bytes *log) {
    cs_buffer compiled = {0};
    cs_fault fault = {0};
    cs_room room = {0};
    cs_record entry;
    int status = CS_OK;
    for (uint32_t i = 0; i < count && !status; i++) {
        cs_record_init(&entry, CS_ROSTER);
        entry.id = ids[i];
        status = cs_name_set(entry.name, names[i], "player's", &fault.error);
        if (!status && cs_room_apply(&room, &entry))
            status = cs_fail_memory(&fault.error);
    }
    if (!status)
        status = compile(text, size, axes, &(cs_sheet_base){.room = &room}, &compiled, &fault);
    cs_room_free(&room);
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

static int count_blobs(const cs_buffer *blobs) {
    int count = 0;
    for (cs_reader reader = cs_reader_on(cs_written(blobs)); cs_read_more(&reader); count++)
        cs_read_blob(&reader);
    return count;
}

static int submit_all(camsync_client *client, const cs_buffer *requests, cs_error *error) {
    for (cs_reader reader = cs_reader_on(cs_written(requests)); cs_read_more(&reader);) {
        cs_bytes request = cs_read_blob(&reader);
        int32_t code = camsync_submit(client, request.data, (uint32_t)request.size);
        if (code < 0)
            return cs_fail(error, code, "%s", camsync_last_error(client));
    }
    return CS_OK;
}

int32_t cs_wasm_submit_cues(camsync_client *client, const void *text, uint32_t size) {
    cs_sheet_base base = {.room = &client->replica.room};
    cs_buffer log = {0}, requests = {0};
    cs_fault fault = {0};
    int status = compile(text, size, client->axes, &base, &log, &fault);
    if (!status)
        status = collect(&log, base.revs, &requests, &fault.error);
    int count = status ? 0 : count_blobs(&requests);
    if (count > CS_SCHEDULED_MAX)
        status = cs_fail(&fault.error, CS_E_LIMIT,
                         "%d cues, and a room schedules at most %d: play it with `camsync replay`",
                         count, CS_SCHEDULED_MAX);
    if (!status)
        status = submit_all(client, &requests, &fault.error);
    cs_buffer_free(&requests);
    cs_buffer_free(&log);
    return cs_wasm_report(status ? status : count, &fault);
}

int32_t cs_wasm_save_setup(const camsync_client *client, cs_wasm_bytes *text) {
    cs_buffer saved = {0}, warnings = {0};
    cs_fault fault = {0};
    int status =
        cs_setup_save(&client->replica.room, client->axes, &saved, &warnings, &fault.error);
    cs_buffer_free(&warnings);
    return cs_wasm_give(status, &fault, &saved, text);
}

int32_t cs_wasm_load_setup(camsync_client *client, const void *text, uint32_t size,
                           cs_wasm_bytes *warnings) {
    cs_buffer narrow = {0}, requests = {0}, lines = {0};
    cs_fault fault = {0};
    int status = cs_wasm_read_text(text, size, &narrow, &fault);
    if (!status)
        status = cs_setup_load(cs_written(&narrow), &client->replica.room,
                               (cs_setup_options){.axes = client->axes}, &requests, &lines, &fault);
    if (!status) {
        fault.line = 0;
        status = requests.size
                     ? submit_all(client, &requests, &fault.error)
                     : cs_fail(&fault.error, CS_E_INVALID, "it has no cameras and no rails");
    }
    cs_buffer_free(&narrow);
    cs_buffer_free(&requests);
    return cs_wasm_give(status, &fault, &lines, warnings);
}
