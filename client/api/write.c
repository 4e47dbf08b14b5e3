/* Staging parameters, and committing them. */
#include "client/api/arguments.h"
#include "client/api/axes.h"
#include "client/frame/changes.h"
#include "client/frame/dragging.h"
#include "client/frame/shots.h"

#include <string.h>

static int stage(camsync_client *client, const char *camera, const cs_param *param,
                 const cs_value *value) {
    cs_camera_state *state = cs_camera_edit(client, camera);
    if (!state)
        return client->error.code;
    cs_record_set(&state->prediction->staged, param->id, value);
    return CS_OK;
}

int32_t camsync_set(camsync_client *client, const char *camera, int32_t param, double value) {
    const cs_param *row = cs_argument_param(client, param);
    cs_value checked;
    if (!row || cs_value_from_numbers(row, &value, 1, &checked, &client->error))
        return CS_E_INVALID;
    return stage(client, camera, row, &checked);
}

int32_t camsync_set_vector(camsync_client *client, const char *camera, int32_t param,
                           const double *xyz) {
    const cs_param *row = cs_argument_param(client, param);
    double point[3] = {0};
    cs_value checked;
    if (!row)
        return CS_E_INVALID;
    if (xyz)
        memcpy(point, xyz, sizeof point);
    cs_axes_point_in(client->axes, point);
    if (cs_value_from_numbers(row, point, xyz ? 3 : 0, &checked, &client->error))
        return CS_E_INVALID;
    return stage(client, camera, row, &checked);
}

int32_t camsync_set_players(camsync_client *client, const char *camera, int32_t param,
                            const uint64_t *ids, uint32_t count) {
    const cs_param *row = cs_argument_param(client, param);
    cs_value checked;
    if (row && count && !ids)
        return cs_fail(&client->error, CS_E_INVALID, "the ids are NULL");
    if (!row || cs_value_from_ids(row, ids, count, &checked, &client->error))
        return CS_E_INVALID;
    return stage(client, camera, row, &checked);
}

int32_t camsync_set_player(camsync_client *client, const char *camera, int32_t param, uint64_t id) {
    return camsync_set_players(client, camera, param, &id, 1);
}

int32_t camsync_set_text(camsync_client *client, const char *camera, int32_t param,
                         const char *text) {
    const cs_param *row = cs_argument_param(client, param);
    cs_value checked;
    if (!row ||
        cs_value_from_text_in(client->axes, row, text ? text : "", &checked, &client->error))
        return CS_E_INVALID;
    return stage(client, camera, row, &checked);
}

int32_t camsync_copy(camsync_client *client, const char *camera, const char *from) {
    if (!client)
        return CS_E_INVALID;
    const cs_camera_state *source = cs_camera_shown(client, from);
    int result = source ? CS_OK : client->error.code;
    for (int id = 1; !result && id < CS_PARAM_END; id++) {
        cs_value value;
        cs_camera_goal(cs_camera_seen(source), cs_param_by_id(id), &value);
        result = stage(client, camera, cs_param_by_id(id), &value);
    }
    return result;
}

void camsync_discard(camsync_client *client) {
    if (client)
        cs_changes_discard(client);
}

int32_t camsync_commit(camsync_client *client, const camsync_blend *blend) {
    cs_record how;
    cs_record_init(&how, CS_SET);
    if (!client || cs_argument_blend(client, blend, &how))
        return CS_E_INVALID;
    return cs_changes_commit(client, &how);
}

int32_t camsync_drag(camsync_client *client, const char *camera) {
    return client ? cs_dragging_drag(client, camera) : CS_E_INVALID;
}

int32_t camsync_release(camsync_client *client, const char *camera) {
    return client ? cs_dragging_release(client, camera) : CS_E_INVALID;
}
