/* The requests other than sets, which are sent at once and are not predicted. */
#include "client/api/arguments.h"
#include "client/frame/changes.h"

static int send_named(camsync_client *client, cs_kind kind, const char *name, const char *what,
                      const camsync_blend *blend) {
    cs_record request;
    cs_record_init(&request, kind);
    if (!client || cs_name_set(request.name, name, what, &client->error) ||
        cs_argument_blend(client, blend, &request))
        return CS_E_INVALID;
    return cs_changes_send(client, &request);
}

int32_t camsync_take(camsync_client *client, const char *camera, const camsync_blend *blend) {
    return send_named(client, CS_TAKE, camera, "camera", blend);
}

int32_t camsync_remove(camsync_client *client, const char *camera) {
    return send_named(client, CS_REMOVE, camera, "camera", NULL);
}

int32_t camsync_break_hold(camsync_client *client, const char *camera) {
    return send_named(client, CS_BREAK, camera, "camera", NULL);
}

int32_t camsync_cancel(camsync_client *client, uint64_t rev) {
    cs_record request;
    cs_record_init(&request, CS_CANCEL);
    request.id = rev;
    return client ? cs_changes_send(client, &request) : CS_E_INVALID;
}

int32_t camsync_reset(camsync_client *client) {
    cs_record request;
    cs_record_init(&request, CS_RESET);
    return client ? cs_changes_send(client, &request) : CS_E_INVALID;
}

int32_t camsync_name_player(camsync_client *client, uint64_t id, const char *name) {
    cs_record request;
    cs_record_init(&request, CS_ROSTER);
    request.id = id;
    if (!client || (name && cs_name_set(request.name, name, "player", &client->error)))
        return CS_E_INVALID;
    return cs_changes_send(client, cs_changes_of_game(client, &request));
}

int32_t camsync_set_deadline(camsync_client *client, double seconds) {
    int64_t wait_us;
    if (!client ||
        cs_time_from_seconds(seconds, CS_BLEND_MAX, "the deadline", &wait_us, &client->error))
        return CS_E_INVALID;
    client->deadline_us = wait_us;
    return CS_OK;
}

int32_t camsync_submit(camsync_client *client, const void *record, uint32_t size) {
    cs_record request;
    if (!client)
        return CS_E_INVALID;
    if (cs_record_decode((cs_bytes){record, record ? size : 0}, &request, NULL) || request.skipped)
        return cs_fail(&client->error, CS_E_INVALID,
                       "the record is malformed, or has a value that this version does not know");
    request.rev = 0;
    request.commit_us = 0;
    return cs_changes_send(client, &request);
}

uint64_t camsync_last_ticket(const camsync_client *client) {
    return client ? client->last_ticket : 0;
}
