/* Lists a log that JavaScript holds as bytes. */
#include "client/wasm/files.h"
#include "proto/log.h"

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
