#include "client/api/arguments.h"

#include "client/frame/changes.h"

const cs_param *cs_argument_param(camsync_client *client, int32_t id) {
    const cs_param *param = client ? cs_param_by_id((uint64_t)id) : NULL;
    if (client && !param)
        cs_error_set(&client->error, CS_E_INVALID, "there is no parameter number %d", (int)id);
    return param;
}

int cs_argument_blend(camsync_client *client, const camsync_blend *blend, cs_record *request) {
    camsync_blend given = {0};
    cs_error *error = &client->error;
    int64_t wait_us;
    if ((blend && CS_SIZED_READ(camsync_blend, &given, blend, error)) ||
        cs_record_set_blend(request, given.seconds, given.ease, given.turns, error) ||
        cs_time_from_seconds(given.after, CS_TIME_MAX, "after", &request->time_us, error) ||
        cs_time_from_seconds(given.deadline, CS_BLEND_MAX, "the deadline", &wait_us, error))
        return CS_E_INVALID;
    request->deadline_us = wait_us ? cs_changes_deadline(client, wait_us) : 0;
    request->flags = request->time_us ? CS_RELATIVE : 0;
    return CS_OK;
}

int cs_argument_null(camsync_client *client) {
    return client ? cs_fail(&client->error, CS_E_INVALID, "an argument is NULL") : CS_E_INVALID;
}

int cs_argument_past_end(camsync_client *client, const char *what, uint32_t index) {
    return cs_fail(&client->error, CS_E_NOT_FOUND, "there is no %s number %u", what,
                   (unsigned)index);
}
