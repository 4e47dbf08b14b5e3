/* Staging parameters, and committing them. */
#include "client/core/client.h"

#include <string.h>

static int stage(camsync_client *client, const char *camera, const cs_param *param,
                 const cs_value *value) {
    cs_seat *seat = cs_pen_open(client, camera);
    if (!seat)
        return client->error.code;
    cs_record_set(&seat->pen->staged, param->id, value);
    return CS_OK;
}

int32_t camsync_set(camsync_client *client, const char *camera, int32_t param, double value) {
    const cs_param *row = cs_client_param(client, param);
    cs_value checked;
    if (!row || cs_value_from_numbers(row, &value, 1, &checked, &client->error))
        return CS_E_INVALID;
    return stage(client, camera, row, &checked);
}

int32_t camsync_set_vector(camsync_client *client, const char *camera, int32_t param,
                           const double *xyz) {
    const cs_param *row = cs_client_param(client, param);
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
    const cs_param *row = cs_client_param(client, param);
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
    const cs_param *row = cs_client_param(client, param);
    cs_value checked;
    if (!row || cs_value_from_text(row, text ? text : "", &checked, &client->error))
        return CS_E_INVALID;
    if (row->type != CS_TYPE_VECTOR)
        return stage(client, camera, row, &checked);
    double point[3];
    for (size_t i = 0; i < 3; i++)
        point[i] = (double)checked.steps[i] / row->steps;
    return camsync_set_vector(client, camera, param, point);
}

int32_t camsync_copy(camsync_client *client, const char *camera, const char *from) {
    if (!client)
        return CS_E_INVALID;
    const cs_seat *source = cs_seat_shown(client, from);
    int result = source ? CS_OK : client->error.code;
    for (int id = 1; !result && id < CS_PARAM_END; id++) {
        cs_value value;
        cs_camera_goal(cs_seat_camera(source), cs_param_by_id(id), &value);
        result = stage(client, camera, cs_param_by_id(id), &value);
    }
    return result;
}

void camsync_discard(camsync_client *client) {
    for (uint32_t i = 0; client && i < client->seat_count; i++)
        if (client->seats[i]->pen)
            client->seats[i]->pen->staged.mask = 0;
}

static int commit_seat(camsync_client *client, cs_seat *seat, const camsync_blend *blend) {
    cs_record *set = &seat->pen->staged;
    cs_request_set_blend(client, set, blend);
    if (set->time_us)
        return cs_request_queue(client, set);
    /* What a drag has yet to send is older than this. */
    seat->pen->dragged.mask &= ~set->mask;
    uint64_t staged = set->mask;
    cs_pen_drop_repeats(seat, set);
    if (seat->pen->drag == CS_DRAGGING)
        set->mask = staged;
    if (!set->mask && !set->turns)
        return CS_OK;
    cs_pen_show(client, seat, set);
    return cs_pen_send(client, seat, set);
}

/* In the order in which the cameras were first named, since the first one made is the program. */
static cs_seat *next_staged(const camsync_client *client) {
    cs_seat *first = NULL;
    for (uint32_t i = 0; i < client->seat_count; i++) {
        cs_seat *seat = client->seats[i];
        if (seat->pen && seat->pen->staged.mask && (!first || seat->serial < first->serial))
            first = seat;
    }
    return first;
}

int32_t camsync_commit(camsync_client *client, const camsync_blend *blend) {
    cs_record trial;
    cs_record_init(&trial, CS_SET);
    if (!client || cs_request_set_blend(client, &trial, blend))
        return CS_E_INVALID;
    int result = cs_check_writable(client);
    for (cs_seat *seat; !result && (seat = next_staged(client));) {
        result = commit_seat(client, seat, blend);
        seat->pen->staged.mask = 0;
    }
    if (result)
        camsync_discard(client);
    cs_request_flush(client);
    return result;
}
