/* Laying and reading rails, in the engine's axes. */
#include "client/api/arguments.h"
#include "client/frame/changes.h"
#include "proto/axes.h"

#include <math.h>
#include <string.h>

#define DEGREES (180 / 3.14159265358979323846)

_Static_assert((int)CAMSYNC_KEY_TIME == CS_KEY_TIME && (int)CAMSYNC_KEY_AIM == CS_KEY_AIM &&
                   (int)CAMSYNC_KEY_ROLL == CS_KEY_ROLL && (int)CAMSYNC_KEY_FOV == CS_KEY_FOV &&
                   (int)CAMSYNC_KEY_STRAIGHT == CS_KEY_STRAIGHT,
               "the public flags are the protocol's");

static int begin_rail(camsync_client *client, const char *rail, const double *points,
                      uint32_t count, int32_t loop, cs_record *request) {
    double converted[CS_RAIL_POINTS_MAX * 3] = {0};
    cs_record_init(request, CS_POINTS);
    if (cs_name_set(request->name, rail, "rail", &client->error))
        return CS_E_INVALID;
    if (count && !points)
        return cs_fail(&client->error, CS_E_INVALID, "the rail's points are NULL");
    for (size_t i = 0; i < count && i < CS_RAIL_POINTS_MAX; i++) {
        memcpy(&converted[3 * i], &points[3 * i], 3 * sizeof(double));
        cs_axes_point_in(client->axes, &converted[3 * i]);
    }
    return cs_record_set_points(request, converted, count, loop, &client->error) ? CS_E_INVALID
                                                                                 : CS_OK;
}

int32_t camsync_set_rail(camsync_client *client, const char *rail, const double *points,
                         uint32_t count, int32_t loop) {
    cs_record request;
    if (!client || begin_rail(client, rail, points, count, loop, &request))
        return CS_E_INVALID;
    return cs_changes_send(client, &request);
}

static int read_key(camsync_client *client, const camsync_rail_key *theirs, double *point,
                    cs_key_values *values) {
    camsync_rail_key key;
    if (CS_SIZED_READ(camsync_rail_key, &key, theirs, &client->error))
        return CS_E_INVALID;
    double *way = key.forward;
    memcpy(point, key.position, sizeof key.position);
    cs_axes_direction_in(client->axes, way);
    double level = hypot(way[0], way[2]);
    if (key.flags & CAMSYNC_KEY_AIM && !(hypot(level, way[1]) > 0 && isfinite(level + way[1])))
        return cs_fail(&client->error, CS_E_INVALID,
                       "a key's forward must be finite, and not zero");
    *values = (cs_key_values){
        key.flags, key.time, atan2(-way[0], -way[2]) * DEGREES, atan2(way[1], level) * DEGREES,
        key.roll,  key.fov};
    return CS_OK;
}

int32_t camsync_set_rail_keys(camsync_client *client, const char *rail,
                              const camsync_rail_key *keys, uint32_t count, int32_t loop) {
    double points[CS_RAIL_POINTS_MAX * 3] = {0};
    cs_key_values values[CS_RAIL_POINTS_MAX];
    cs_record request;
    if (!client || (count && CS_SIZED_CHECK(camsync_rail_key, keys, &client->error)))
        return CS_E_INVALID;
    for (size_t i = 0; i < count && i < CS_RAIL_POINTS_MAX; i++) {
        const camsync_rail_key *key = (const void *)((const char *)keys + i * keys->size);
        if (key->size != keys->size)
            return cs_fail(&client->error, CS_E_INVALID, "every key's size must be set");
        if (read_key(client, key, &points[3 * i], &values[i]))
            return CS_E_INVALID;
    }
    if (begin_rail(client, rail, points, count, loop, &request))
        return CS_E_INVALID;
    int result = count ? cs_rail_keys_set(&request.points, values, &client->error) : CS_OK;
    return result ? result : cs_changes_send(client, &request);
}

int32_t camsync_rail_at(camsync_client *client, uint32_t index, camsync_rail_info *info) {
    if (!client || CS_SIZED_CHECK(camsync_rail_info, info, &client->error))
        return CS_E_INVALID;
    if (index >= client->replica.room.rail_count)
        return cs_argument_past_end(client, "rail", index);
    const cs_rail *rail = client->replica.room.rails[index];
    camsync_rail_info own = {.loop = rail->points.loop,
                             .length = rail->length,
                             .end = rail->end,
                             .count = rail->points.count,
                             .flags = rail->points.keyed};
    cs_name_copy(own.name, rail->name);
    return CS_SIZED_WRITE(info, &own);
}

static const cs_rail *find_rail(camsync_client *client, const char *name) {
    const cs_rail *rail = cs_room_rail(&client->replica.room, name);
    if (!rail)
        cs_error_set(&client->error, CS_E_NOT_FOUND, "there is no rail \"%.64s\"", name);
    return rail;
}

int32_t camsync_rail_position(camsync_client *client, const char *rail, double metres,
                              double *xyz) {
    if (!client || !rail || !xyz)
        return cs_argument_null(client);
    const cs_rail *found = find_rail(client, rail);
    if (!found)
        return CS_E_NOT_FOUND;
    if (!isfinite(metres))
        return cs_fail(&client->error, CS_E_INVALID, "the place on the rail is not finite");
    cs_rail_position(found, metres, xyz);
    cs_axes_point_out(client->axes, xyz);
    return CS_OK;
}

int32_t camsync_rail_key_at(camsync_client *client, const char *rail, uint32_t index,
                            camsync_rail_key *key) {
    if (!client || !rail)
        return cs_argument_null(client);
    if (CS_SIZED_CHECK(camsync_rail_key, key, &client->error))
        return CS_E_INVALID;
    const cs_rail *found = find_rail(client, rail);
    if (!found || index >= found->points.count)
        return found ? cs_argument_past_end(client, "point", index) : CS_E_NOT_FOUND;
    cs_key_values values = cs_rail_key_values(&found->points, index);
    camsync_rail_key own = {
        .flags = values.has, .time = values.time, .roll = values.roll, .fov = values.fov};
    for (size_t i = 0; i < 3; i++)
        own.position[i] = (double)found->points.at[index][i] / CS_STEPS_PER_METRE;
    cs_axes_point_out(client->axes, own.position);
    if (values.has & CS_KEY_AIM) {
        double heading = values.heading / DEGREES, tilt = values.tilt / DEGREES;
        own.forward[0] = -sin(heading) * cos(tilt);
        own.forward[1] = sin(tilt);
        own.forward[2] = -cos(heading) * cos(tilt);
        cs_axes_direction_out(client->axes, own.forward);
    }
    return CS_SIZED_WRITE(key, &own);
}
