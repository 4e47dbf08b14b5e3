/* A room's queue, for the console's list of scheduled changes. */
#include "client/api/client.h"
#include "client/wasm/glue.h"

int32_t cs_wasm_queue_at(const camsync_client *client, uint32_t index, cs_wasm_change *change) {
    const cs_room *room = &client->replica.room;
    if (index >= room->queue_end - room->queue_first)
        return CS_E_NOT_FOUND;
    const cs_waiting *waiting = &room->queue[room->queue_first + index];
    cs_record record;
    int result = cs_record_decode((cs_bytes){waiting->data, waiting->size}, &record, NULL);
    if (result)
        return result;
    *change = (cs_wasm_change){.kind = record.kind,
                               .rev = record.rev,
                               .mask = record.mask,
                               .stored = (double)record.commit_us / CS_SECOND,
                               .time = (double)record.time_us / CS_SECOND,
                               .blend = (double)record.blend_us / CS_SECOND};
    cs_name_copy(change->name, record.name);
    return CS_OK;
}
