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

int32_t camsync_set_numbers(camsync_client *client, const char *camera, int32_t param,
                            const double *numbers, uint32_t count) {
    const cs_param *row = cs_argument_param(client, param);
    cs_value checked;
    if (row && count && !numbers)
        return cs_argument_null(client);
    if (row && row->type != CS_TYPE_LIST)
        return cs_fail(&client->error, CS_E_INVALID, "%s is not a list of numbers", row->name);
    if (!row || cs_value_from_numbers(row, numbers, count, &checked, &client->error))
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

/* A spin or a ride adds to the value that was set. */
static void add_motion(const cs_camera *camera, cs_param_id id, const cs_shot *shot,
                       cs_value *value) {
    const cs_phase *phase = id == CS_YAW ? &camera->spin : &camera->travel;
    const cs_curve *rate = &camera->curves[id == CS_YAW ? CS_SLOT(spin) : CS_SLOT(rail_speed)];
    const cs_rail *rail = shot->layers[shot->layer_count - 1].rail;
    double now = id == CS_YAW ? shot->now.yaw
                 : rail       ? cs_rail_place(rail, shot->now.rail_at)
                              : shot->now.rail_at;
    cs_value moved;
    if ((phase->steps || rate->from || rate->to) &&
        !cs_value_from_numbers(cs_param_by_id(id), &now, 1, &moved, NULL))
        *value = moved;
}

int32_t camsync_copy(camsync_client *client, const char *camera, const char *from) {
    if (!client)
        return CS_E_INVALID;
    cs_camera_state *source = cs_camera_shown(client, from);
    cs_camera_state *copy = source ? cs_camera_edit(client, camera) : NULL;
    if (!copy)
        return client->error.code;
    if (source->stale)
        cs_camera_refresh(&client->cameras, source);
    cs_record *staged = &copy->prediction->staged;
    for (int id = 1; id < CS_PARAM_END; id++) {
        cs_value value;
        cs_camera_goal(cs_camera_seen(source), cs_param_by_id(id), &value);
        if (id == CS_YAW || id == CS_RAIL_AT)
            add_motion(cs_camera_seen(source), id, &source->shot, &value);
        cs_record_set(staged, id, &value);
    }
    cs_camera_omit_defaults(cs_camera_seen(copy), staged);
    return CS_OK;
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
