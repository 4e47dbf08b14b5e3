/* Reading the room as of play time, and who is in it. */
#include "client/core/client.h"

#include <string.h>

const cs_param *cs_client_param(camsync_client *client, int32_t id) {
    const cs_param *param = client ? cs_param_by_id((uint64_t)id) : NULL;
    if (client && !param)
        cs_error_set(&client->error, CS_E_INVALID, "there is no parameter number %d", (int)id);
    return param;
}

int32_t camsync_param_id(const char *name) {
    const cs_param *param = cs_param_by_name(name ? name : "", cs_thread_error());
    return param ? (int32_t)param->id : CS_E_INVALID;
}

static int past_the_end(camsync_client *client, const char *what, uint32_t index) {
    return cs_fail(&client->error, CS_E_NOT_FOUND, "there is no %s number %u", what,
                   (unsigned)index);
}

static int null_argument(camsync_client *client) {
    return client ? cs_fail(&client->error, CS_E_INVALID, "an argument is NULL") : CS_E_INVALID;
}

/* The index-th item of that type in the daemon's last word on who is there. */
static bool presence_item(const camsync_client *client, uint32_t type, uint32_t index,
                          cs_message *item) {
    cs_reader reader =
        cs_reader_on(client->link ? cs_written(&client->link->presence) : (cs_bytes){0});
    while (cs_item_read(&reader, item))
        if (item->type == type && index-- == 0)
            return true;
    return false;
}

static void describe_hold(const camsync_client *client, const cs_seat *seat,
                          camsync_camera_info *info) {
    cs_message item;
    for (uint32_t i = 0; presence_item(client, CS_HOLD, i, &item); i++)
        if (strcmp(item.subject, seat->name) == 0) {
            info->flags |=
                CAMSYNC_CAMERA_HELD | (item.flags & CS_YOURS ? CAMSYNC_CAMERA_HELD_HERE : 0);
            cs_name_copy(info->holder, item.name);
        }
    if (!client->link && seat->pen && seat->pen->drag == CS_DRAGGING)
        info->flags |= CAMSYNC_CAMERA_HELD | CAMSYNC_CAMERA_HELD_HERE;
}

static int describe(camsync_client *client, const cs_seat *seat, camsync_camera_info *theirs) {
    cs_seat *seats[CS_LAYERS_MAX];
    double weights[CS_LAYERS_MAX];
    uint32_t count = cs_program_layers(client, seats, weights);
    camsync_camera_info own = {0}, *info = &own;
    cs_name_copy(info->name, seat->name);
    for (uint32_t i = 0; i < count; i++) {
        info->share = info->share * (1 - weights[i]) + (seats[i] == seat ? weights[i] : 0);
        if (seats[i] == seat)
            info->flags |= CAMSYNC_CAMERA_ON_AIR | (i == count - 1 ? CAMSYNC_CAMERA_PROGRAM : 0);
    }
    describe_hold(client, seat, info);
    return CS_SIZED_WRITE(theirs, info);
}

int32_t camsync_camera_at(camsync_client *client, uint32_t index, camsync_camera_info *info) {
    if (!client || CS_SIZED_CHECK(camsync_camera_info, info, &client->error))
        return CS_E_INVALID;
    for (uint32_t i = 0, seen = 0; client->playing && i < client->seat_count; i++)
        if (cs_seat_camera(client->seats[i]) && seen++ == index)
            return describe(client, client->seats[i], info);
    return past_the_end(client, "camera", index);
}

int32_t camsync_camera_named(camsync_client *client, const char *camera,
                             camsync_camera_info *info) {
    if (!client || CS_SIZED_CHECK(camsync_camera_info, info, &client->error))
        return CS_E_INVALID;
    const cs_seat *seat = cs_seat_shown(client, camera);
    return seat ? describe(client, seat, info) : client->error.code;
}

typedef enum { AS_NUMBERS, AS_PLAYERS, AS_TEXT } reading;

static bool reads_as(const cs_param *param, reading how) {
    bool players = cs_param_holds_ids(param);
    if (how == AS_TEXT)
        return param->type == CS_TYPE_NAME || param->type == CS_TYPE_CHOICE;
    return how == AS_PLAYERS ? players : !players && param->type != CS_TYPE_NAME;
}

static int read_goal(camsync_client *client, const char *camera, int32_t id, reading how,
                     cs_value *value) {
    static const char *const ways[] = {"a number", "player ids", "text"};
    const cs_param *param = cs_client_param(client, id);
    if (!param)
        return CS_E_INVALID;
    if (!reads_as(param, how))
        return cs_fail(&client->error, CS_E_INVALID, "%s is not %s", param->name, ways[how]);
    const cs_seat *seat = cs_seat_shown(client, camera);
    if (!seat)
        return client->error.code == CS_E_NOT_FOUND ? CS_E_NOT_FOUND : CS_E_NOT_READY;
    cs_camera_goal(cs_seat_camera(seat), param, value);
    return CS_OK;
}

static int read_numbers(camsync_client *client, const char *camera, int32_t id, bool current,
                        double *values) {
    cs_value value;
    int result = values ? read_goal(client, camera, id, AS_NUMBERS, &value) : null_argument(client);
    if (result)
        return result;
    const cs_param *param = cs_param_by_id((uint64_t)id);
    cs_seat *seat = cs_seat_shown(client, camera);
    if (seat->stale)
        cs_seat_refresh(client, seat);
    for (size_t i = 0; i < value.count; i++)
        values[i] = current && param->eased ? seat->shot.slots[param->offset / sizeof(double) + i]
                                            : (double)value.steps[i] / param->steps;
    if (param->type == CS_TYPE_VECTOR)
        cs_axes_point_out(client->axes, values);
    return CS_OK;
}

int32_t camsync_get(camsync_client *client, const char *camera, int32_t param, double *values) {
    return read_numbers(client, camera, param, false, values);
}

int32_t camsync_get_current(camsync_client *client, const char *camera, int32_t param,
                            double *values) {
    return read_numbers(client, camera, param, true, values);
}

int32_t camsync_get_players(camsync_client *client, const char *camera, int32_t param,
                            uint64_t *ids, uint32_t capacity) {
    cs_value value;
    int result = read_goal(client, camera, param, AS_PLAYERS, &value);
    if (result)
        return result;
    for (uint32_t i = 0; ids && i < value.count && i < capacity; i++)
        ids[i] = value.ids[i];
    return (int32_t)value.count;
}

int32_t camsync_get_text(camsync_client *client, const char *camera, int32_t param, char *text) {
    cs_value value;
    int result = text ? read_goal(client, camera, param, AS_TEXT, &value) : null_argument(client);
    if (result)
        return result;
    const char *const *choices = cs_param_by_id((uint64_t)param)->choices;
    cs_name_copy(text, choices ? choices[value.steps[0]] : value.name);
    return CS_OK;
}

int32_t camsync_rail_at(camsync_client *client, uint32_t index, camsync_rail_info *info) {
    if (!client || CS_SIZED_CHECK(camsync_rail_info, info, &client->error))
        return CS_E_INVALID;
    if (index >= client->view.rail_count)
        return past_the_end(client, "rail", index);
    const cs_rail *rail = client->view.rails[index];
    camsync_rail_info own = {.loop = rail->points.loop, .length = rail->length};
    cs_name_copy(own.name, rail->name);
    return CS_SIZED_WRITE(info, &own);
}

int32_t camsync_rail_position(camsync_client *client, const char *rail, double metres,
                              double *xyz) {
    if (!client || !rail || !xyz)
        return null_argument(client);
    const cs_rail *found = cs_room_rail(&client->view, rail);
    if (!found)
        return cs_fail(&client->error, CS_E_NOT_FOUND, "there is no rail \"%.64s\"", rail);
    if (!isfinite(metres))
        return cs_fail(&client->error, CS_E_INVALID, "the place on the rail is not finite");
    cs_rail_position(found, metres, xyz);
    cs_axes_point_out(client->axes, xyz);
    return CS_OK;
}

int32_t camsync_roster_at(camsync_client *client, uint32_t index, uint64_t *id, char *name) {
    if (!client || !id || !name)
        return null_argument(client);
    if (index >= client->view.roster_count)
        return past_the_end(client, "roster entry", index);
    *id = client->view.roster[index].id;
    cs_name_copy(name, client->view.roster[index].name);
    return CS_OK;
}

int32_t camsync_peer_at(camsync_client *client, uint32_t index, int32_t *role, char *name) {
    cs_message item;
    if (!client || !role || !name)
        return null_argument(client);
    if (!presence_item(client, CS_PEER, index, &item))
        return past_the_end(client, "peer", index);
    *role = (int32_t)item.role;
    cs_name_copy(name, item.name);
    return CS_OK;
}

int32_t camsync_room_at(camsync_client *client, uint32_t index, camsync_room_info *info) {
    cs_message item;
    if (!client || CS_SIZED_CHECK(camsync_room_info, info, &client->error))
        return CS_E_INVALID;
    if (!presence_item(client, CS_ROOM, index, &item))
        return past_the_end(client, "room", index);
    camsync_room_info own = {
        .viewers = (uint32_t)item.count, .rev = item.rev, .time = (double)item.time_us / CS_SECOND};
    cs_name_copy(own.name, item.subject);
    return CS_SIZED_WRITE(info, &own);
}
