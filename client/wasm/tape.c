/* The page's copy of the room's log: listed for the timeline, and replayed. */
#include "client/api/client.h"
#include "client/wasm/glue.h"

#include <stdlib.h>

static cs_bytes tape;
static cs_log listing;

int32_t cs_wasm_tape_load(void *bytes, uint32_t size) {
    cs_log_close(&listing);
    free((void *)tape.data);
    tape = (cs_bytes){bytes, size};
    return cs_log_open(&listing, cs_source_on(&tape), cs_thread_error());
}

int32_t cs_wasm_tape_next(cs_wasm_cue *cue) {
    cs_frame frame;
    cs_record record;
    int result;
    do
        result = cs_log_next(&listing, &frame, cs_thread_error());
    while (result > 0 && frame.kind != CS_FRAME_RECORD);
    if (result <= 0 || (result = cs_record_decode(frame.body, &record, cs_thread_error())))
        return result;
    *cue = (cs_wasm_cue){.kind = (int32_t)record.kind,
                         .rev = record.rev,
                         .id = record.id,
                         .time = (double)record.time_us / CS_SECOND};
    cs_name_copy(cue->name, record.name);
    return 1;
}

camsync_client *cs_wasm_tape_replay(void) {
    camsync_client *client;
    cs_source source = cs_source_on(&tape);
    cs_client_open(&(camsync_config){.size = sizeof(camsync_config)}, NULL, &source, NULL, &client);
    return client;
}
