#include "server/hub/level_store.h"

#include "server/hub/parts.h"

int cs_hub_level_upload(cs_hub *hub, const cs_grant *grant, const char *room, uint64_t size,
                        cs_level_upload **upload, cs_error *error) {
    int result = cs_grant_check_room(grant, room, error);
    if (!result)
        result = cs_context_check_publishes(&hub->context, grant, "level", error);
    if (!result)
        result = cs_level_upload_open(&hub->context.config.store, size, upload, error);
    return cs_context_count_refusal(&hub->context, result);
}

static int present_level(cs_hub *hub, const cs_grant *grant, const char *room,
                         char hash[CS_NAME_SIZE], cs_error *error) {
    cs_room state = {0};
    int64_t time_us;
    int result = cs_hub_read(hub, grant, room, &state, &time_us, error);
    cs_name_copy(hash, state.level);
    cs_room_free(&state);
    if (!result && !hash[0])
        return cs_fail(error, CS_E_NOT_FOUND, "room \"%s\" has no level", room);
    return result;
}

int cs_hub_level_download(cs_hub *hub, const cs_grant *grant, const char *room, const char *hash,
                          cs_level_download **download, cs_error *error) {
    char present[CS_NAME_SIZE] = "";
    int result = cs_grant_check_room(grant, room, error);
    if (!result)
        result = cs_context_check_reads_feed(&hub->context, grant, "level", error);
    if (cs_context_count_refusal(&hub->context, result) ||
        (!hash[0] && (result = present_level(hub, grant, room, present, error))))
        return result;
    return cs_level_download_open(&hub->context.config.store, hash[0] ? hash : present, download,
                                  error);
}
