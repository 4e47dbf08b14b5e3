/* Reading the room as of play time, and who is in it. */
#include "client/api/arguments.h"
#include "client/api/axes.h"
#include "client/frame/shots.h"
#include "proto/message.h"
#include "proto/thread_error.h"

#include <string.h>

int32_t camsync_param_id(const char *name) {
    const cs_param *param = cs_param_by_name(name ? name : "", cs_thread_error());
    return param ? (int32_t)param->id : CS_E_INVALID;
}

/* The index-th item of that type in the daemon's last word on who is there. */
static bool presence_item(const camsync_client *client, uint32_t type, uint32_t index,
                          cs_message *item) {
    cs_reader reader = cs_reader_on(client->source->presence);
    while (cs_item_read(&reader, item))
        if (item->type == type && index-- == 0)
            return true;
    return false;
}

static void describe_hold(const camsync_client *client, const cs_camera_state *state,
                          camsync_camera_info *info) {
    cs_message item;
    for (uint32_t i = 0; presence_item(client, CS_HOLD, i, &item); i++)
        if (strcmp(item.subject, state->name) == 0) {
            info->flags |=
                CAMSYNC_CAMERA_HELD | (item.flags & CS_YOURS ? CAMSYNC_CAMERA_HELD_HERE : 0);
            cs_name_copy(info->holder, item.name);
            info->holder_peer = item.peer;
        }
    if (!client->source->remote && state->prediction &&
        state->prediction->drag.state == CS_DRAG_HOLDING)
        info->flags |= CAMSYNC_CAMERA_HELD | CAMSYNC_CAMERA_HELD_HERE;
}

static int describe(camsync_client *client, const cs_camera_state *state,
                    camsync_camera_info *theirs) {
    cs_camera_state *states[CS_LAYERS_MAX];
    double weights[CS_LAYERS_MAX];
    uint32_t count = cs_program_layers(client, states, weights);
    camsync_camera_info own = {0}, *info = &own;
    cs_name_copy(info->name, state->name);
    for (uint32_t i = 0; i < count; i++) {
        info->share = info->share * (1 - weights[i]) + (states[i] == state ? weights[i] : 0);
        if (states[i] == state)
            info->flags |= CAMSYNC_CAMERA_ON_AIR | (i == count - 1 ? CAMSYNC_CAMERA_PROGRAM : 0);
    }
    describe_hold(client, state, info);
    return CS_SIZED_WRITE(theirs, info);
}

int32_t camsync_camera_at(camsync_client *client, uint32_t index, camsync_camera_info *info) {
    if (!client || CS_SIZED_CHECK(camsync_camera_info, info, &client->error))
        return CS_E_INVALID;
    for (uint32_t i = 0, seen = 0; cs_client_playing(client) && i < client->cameras.count; i++)
        if (cs_camera_seen(client->cameras.at[i]) && seen++ == index)
            return describe(client, client->cameras.at[i], info);
    return cs_argument_past_end(client, "camera", index);
}

int32_t camsync_camera_named(camsync_client *client, const char *camera,
                             camsync_camera_info *info) {
    if (!client || CS_SIZED_CHECK(camsync_camera_info, info, &client->error))
        return CS_E_INVALID;
    const cs_camera_state *state = cs_camera_shown(client, camera);
    return state ? describe(client, state, info) : client->error.code;
}

typedef enum { AS_NUMBERS, AS_PLAYERS, AS_TEXT, AS_LIST } reading;

static bool reads_as(const cs_param *param, reading how) {
    bool players = cs_param_holds_ids(param);
    if (how == AS_LIST)
        return param->type == CS_TYPE_LIST;
    if (how == AS_TEXT)
        return param->type == CS_TYPE_NAME || param->type == CS_TYPE_CHOICE;
    return how == AS_PLAYERS
               ? players
               : !players && param->type != CS_TYPE_NAME && param->type != CS_TYPE_LIST;
}

static int read_goal(camsync_client *client, const char *camera, int32_t id, reading how,
                     cs_value *value) {
    static const char *const ways[] = {"a number", "player ids", "text", "a list of numbers"};
    const cs_param *param = cs_argument_param(client, id);
    if (!param)
        return CS_E_INVALID;
    if (!reads_as(param, how))
        return cs_fail(&client->error, CS_E_INVALID, "%s is not %s", param->name, ways[how]);
    const cs_camera_state *state = cs_camera_shown(client, camera);
    if (!state)
        return client->error.code == CS_E_NOT_FOUND ? CS_E_NOT_FOUND : CS_E_NOT_READY;
    cs_camera_goal(cs_camera_seen(state), param, value);
    return CS_OK;
}

static int read_numbers(camsync_client *client, const char *camera, int32_t id, bool current,
                        double *values) {
    cs_value value;
    if (!values)
        return cs_argument_null(client);
    int result = read_goal(client, camera, id, AS_NUMBERS, &value);
    if (result)
        return result;
    const cs_param *param = cs_param_by_id((uint64_t)id);
    cs_camera_state *state = cs_camera_shown(client, camera);
    if (state->stale)
        cs_camera_refresh(&client->cameras, state);
    for (size_t i = 0; i < value.count; i++)
        values[i] = current && param->eased ? state->shot.slots[param->offset / sizeof(double) + i]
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
    if (!text)
        return cs_argument_null(client);
    int result = read_goal(client, camera, param, AS_TEXT, &value);
    if (result)
        return result;
    const char *const *choices = cs_param_by_id((uint64_t)param)->choices;
    cs_name_copy(text, choices ? choices[value.steps[0]] : value.name);
    return CS_OK;
}

int32_t camsync_get_numbers(camsync_client *client, const char *camera, int32_t param,
                            double *numbers, uint32_t capacity) {
    cs_value value;
    int result = read_goal(client, camera, param, AS_LIST, &value);
    if (result)
        return result;
    for (uint32_t i = 0; numbers && i < value.count && i < capacity; i++)
        numbers[i] = (double)value.steps[i] / cs_param_by_id((uint64_t)param)->steps;
    return (int32_t)value.count;
}

int32_t camsync_scheduled_at(camsync_client *client, uint32_t index, camsync_change_info *info) {
    if (!client || CS_SIZED_CHECK(camsync_change_info, info, &client->error))
        return CS_E_INVALID;
    const cs_room *room = &client->replica.room;
    if (index >= room->queue_end - room->queue_first)
        return cs_argument_past_end(client, "scheduled change", index);
    const cs_waiting *waiting = &room->queue[room->queue_first + index];
    cs_record record;
    cs_record_decode((cs_bytes){waiting->data, waiting->size}, &record, NULL);
    camsync_change_info own = {.kind = (int32_t)record.kind,
                               .rev = record.rev,
                               .params = record.mask,
                               .stored = (double)record.commit_us / CS_SECOND,
                               .time = (double)record.time_us / CS_SECOND,
                               .blend = (double)record.blend_us / CS_SECOND};
    cs_name_copy(own.name, record.name);
    cs_name_copy(own.by, record.by);
    return CS_SIZED_WRITE(info, &own);
}

int32_t camsync_roster_at(camsync_client *client, uint32_t index, uint64_t *id, char *name) {
    if (!client || !id || !name)
        return cs_argument_null(client);
    if (index >= client->replica.room.roster_count)
        return cs_argument_past_end(client, "roster entry", index);
    *id = client->replica.room.roster[index].id;
    cs_name_copy(name, client->replica.room.roster[index].name);
    return CS_OK;
}

int32_t camsync_peer_at(camsync_client *client, uint32_t index, int32_t *role, char *name) {
    cs_message item;
    if (!client || !role || !name)
        return cs_argument_null(client);
    if (!presence_item(client, CS_PEER, index, &item))
        return cs_argument_past_end(client, "peer", index);
    *role = (int32_t)item.role;
    cs_name_copy(name, item.name);
    return CS_OK;
}

uint64_t camsync_peer_id(const camsync_client *client, uint32_t index) {
    cs_message item;
    return client && presence_item(client, CS_PEER, index, &item) ? item.peer : 0;
}

int32_t camsync_convert_point(int32_t from_axes, int32_t to_axes, double *xyz) {
    if (!xyz || !cs_axes_valid(from_axes) || !cs_axes_valid(to_axes))
        return cs_fail(cs_thread_error(), CS_E_INVALID,
                       "camsync_convert_point needs a point, and two CAMSYNC_AXES_ values");
    cs_axes_point_in(from_axes, xyz);
    cs_axes_point_out(to_axes, xyz);
    return CS_OK;
}

int32_t camsync_room_at(camsync_client *client, uint32_t index, camsync_room_info *info) {
    cs_message item;
    if (!client || CS_SIZED_CHECK(camsync_room_info, info, &client->error))
        return CS_E_INVALID;
    if (!presence_item(client, CS_ROOM, index, &item))
        return cs_argument_past_end(client, "room", index);
    camsync_room_info own = {
        .viewers = (uint32_t)item.count, .rev = item.rev, .time = (double)item.time_us / CS_SECOND};
    cs_name_copy(own.name, item.subject);
    return CS_SIZED_WRITE(info, &own);
}
