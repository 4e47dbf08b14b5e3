/* The methods that cannot be generated from a declaration alone. */
#include "client/bindings/godot4/api.h"

#include <camsync_level.h>

gd_variant cs_run_close(cs_call *call) {
    int32_t result = cs_instance_close(call->self);
    if (result < 0)
        cs_conversion_fail(&call->conversion, result, "closing:", camsync_error_message(result));
    return gd_int(result);
}

gd_variant cs_run_is_open(cs_call *call) {
    return gd_bool(call->self->handle != NULL);
}

gd_variant cs_run_last_error(cs_call *call) {
    return gd_text(cs_instance_failure(call->self)->text);
}

gd_variant cs_run_last_code(cs_call *call) {
    return gd_int(cs_instance_failure(call->self)->code);
}

static const char *camera_of(cs_call *call) {
    const char *camera = NULL;
    cs_from_variant(&call->conversion, "camera", call->arguments[0], &cs_plain[CS_TEXT], &camera);
    return camera;
}

/* A parameter's id, from its name or its id. */
static int32_t param_of(cs_call *call, const gd_variant *value) {
    int32_t param = 0;
    const char *name = NULL;
    if (gd.variant_get_type(value) == GD_INT) {
        cs_from_variant(&call->conversion, "param", value, &cs_plain[CS_INT32], &param);
        return param;
    }
    cs_from_variant(&call->conversion, "param", value, &cs_plain[CS_STRING], &name);
    if (name && (param = camsync_param_id(name)) < 0)
        cs_conversion_fail(&call->conversion, param, "parameter:", camsync_last_error(NULL));
    return param;
}

static int32_t stage_array(cs_call *call, const char *camera, int32_t param,
                           const gd_variant *value) {
    bool list = cs_param_kind_of(param) == CS_PARAM_LIST;
    uint32_t count;
    void *items = cs_from_array(&call->conversion, "the values", value,
                                &cs_plain[list ? CS_DOUBLE : CS_UINT64], &count);
    if (cs_call_failed(call))
        return CAMSYNC_E_INVALID;
    return list ? camsync_set_numbers(call->self->handle, camera, param, items, count)
                : camsync_set_players(call->self->handle, camera, param, items, count);
}

static int32_t stage_value(cs_call *call, const char *camera, int32_t param,
                           const gd_variant *value) {
    camsync_client *client = call->self->handle;
    gd_type type = gd.variant_get_type(value);
    bool player = cs_param_kind_of(param) == CS_PARAM_PLAYER;
    union {
        const char *text;
        uint64_t id;
        double numbers[3];
    } read = {0};
    if (type >= GD_ARRAY)
        return stage_array(call, camera, param, value);
    if (type == GD_NIL && player)
        return camsync_set_players(client, camera, param, NULL, 0);
    cs_kind kind = type == GD_STRING || type == GD_STRING_NAME ? CS_STRING
                   : type == GD_VECTOR3                        ? CS_VECTOR
                   : player                                    ? CS_UINT64
                                                               : CS_DOUBLE;
    cs_from_variant(&call->conversion, "the value", value, &cs_plain[kind], &read);
    return cs_call_failed(call) ? CAMSYNC_E_INVALID
           : kind == CS_STRING  ? camsync_set_text(client, camera, param, read.text)
           : kind == CS_VECTOR  ? camsync_set_vector(client, camera, param, read.numbers)
           : kind == CS_UINT64  ? camsync_set_player(client, camera, param, read.id)
                                : camsync_set(client, camera, param, read.numbers[0]);
}

/* After a failure nothing is staged, so that half a change is never committed. */
gd_variant cs_run_stage(cs_call *call) {
    const char *camera = camera_of(call);
    const gd_variant *values = call->arguments[1];
    if (gd.variant_get_type(values) != GD_DICTIONARY)
        cs_conversion_fail(&call->conversion, CAMSYNC_E_INVALID, "values", "must be a Dictionary");
    gd_variant keys = gd_invoke(values, "keys", NULL, 0);
    for (int64_t i = 0, count = gd_size(&keys); i < count && !cs_call_failed(call); i++) {
        gd_variant key = gd_get(&keys, gd_int(i));
        int32_t param = param_of(call, &key);
        gd_variant value = gd_get(values, key);
        if (!cs_call_failed(call))
            cs_call_check(call, stage_value(call, camera, param, &value));
        gd_free(value);
    }
    gd_free(keys);
    if (cs_call_failed(call))
        camsync_discard(call->self->handle);
    return gd_int(CAMSYNC_OK);
}

gd_variant cs_run_set_camera(cs_call *call) {
    camsync_blend blend;
    cs_from_variant(&call->conversion, "blend", call->arguments[2], &cs_type_blend, &blend);
    cs_run_stage(call);
    if (!cs_call_failed(call) && !cs_call_check(call, camsync_commit(call->self->handle, &blend)))
        camsync_discard(call->self->handle);
    return gd_int((int64_t)camsync_last_ticket(call->self->handle));
}

static gd_variant get_list(cs_call *call, const char *camera, int32_t param) {
    cs_param_kind kind = cs_param_kind_of(param);
    uint64_t ids[CAMSYNC_GROUP_SIZE];
    double numbers[CAMSYNC_GROUP_SIZE];
    camsync_client *client = call->self->handle;
    int32_t count = kind == CS_PARAM_LIST
                        ? camsync_get_numbers(client, camera, param, numbers, CAMSYNC_GROUP_SIZE)
                        : camsync_get_players(client, camera, param, ids, CAMSYNC_GROUP_SIZE);
    if (!cs_call_check(call, count))
        return GD_NULL;
    if (kind == CS_PARAM_PLAYER)
        return count ? cs_to_variant(&cs_plain[CS_UINT64], ids) : gd_text("none");
    return kind == CS_PARAM_LIST ? cs_to_array(&cs_plain[CS_DOUBLE], numbers, (size_t)count)
                                 : cs_to_array(&cs_plain[CS_UINT64], ids, (size_t)count);
}

static gd_variant get(cs_call *call, bool current) {
    camsync_client *client = call->self->handle;
    const char *camera = camera_of(call);
    int32_t param = param_of(call, call->arguments[1]);
    cs_param_kind kind = cs_param_kind_of(param);
    char text[CAMSYNC_NAME_SIZE] = "";
    double values[3] = {0};
    if (cs_call_failed(call))
        return GD_NULL;
    if (kind >= CS_PARAM_PLAYER)
        return get_list(call, camera, param);
    cs_call_check(call, kind == CS_PARAM_TEXT ? camsync_get_text(client, camera, param, text)
                        : current             ? camsync_get_current(client, camera, param, values)
                                              : camsync_get(client, camera, param, values));
    return kind == CS_PARAM_TEXT     ? gd_text(text)
           : kind == CS_PARAM_VECTOR ? gd_vector(GD_VECTOR3, values)
           : kind == CS_PARAM_FLAG   ? gd_bool(values[0] != 0)
                                     : gd_float(values[0]);
}

gd_variant cs_run_get_value(cs_call *call) {
    return get(call, false);
}

gd_variant cs_run_get_current(cs_call *call) {
    return get(call, true);
}

/* A level that has been closed, or a script that gives no number, leaves the way clear. */
static double cast(void *walls, const double *from, const double *to, double radius) {
    cs_instance *level = cs_instance_of(walls, &cs_class_level);
    if (level)
        return camsync_level_cast(level->handle, from, to, radius);
    gd_variant arguments[] = {gd_vector(GD_VECTOR3, from), gd_vector(GD_VECTOR3, to),
                              gd_float(radius)};
    gd_variant answer = gd_invoke(walls, "call", arguments, 3);
    gd_type type = gd.variant_get_type(&answer);
    double share = type == GD_FLOAT || type == GD_INT ? gd_to_float(&answer) : 1;
    gd_free(answer);
    return share;
}

gd_variant cs_run_set_walls(cs_call *call) {
    cs_instance *self = call->self;
    bool any = gd.variant_get_type(call->arguments[0]) == GD_CALLABLE ||
               cs_call_handle(call, 0, &cs_class_level);
    if (cs_call_failed(call) ||
        !cs_call_check(call, camsync_set_walls(self->handle, any ? cast : NULL, &self->walls)))
        return GD_NULL;
    gd_variant before = self->walls;
    self->walls = gd_copy(call->arguments[0]);
    gd_free(before);
    return gd_int(CAMSYNC_OK);
}

typedef struct mesh {
    const float *xyz;
    const uint32_t *indices;
    uint32_t vertices, triangles;
} mesh;

static bool read_mesh(cs_call *call, const camsync_level *level, mesh *to) {
    return cs_call_check(
        call, camsync_level_mesh(level, &to->xyz, &to->vertices, &to->indices, &to->triangles));
}

gd_variant cs_run_mesh(cs_call *call) {
    mesh read;
    if (!read_mesh(call, call->self->handle, &read))
        return GD_NULL;
    gd_variant made = gd_empty(GD_DICTIONARY);
    gd_set(&made, gd_text("vertices"), cs_to_array(&cs_plain[CS_VERTEX], read.xyz, read.vertices));
    gd_set(&made, gd_text("indices"),
           cs_to_array(&cs_plain[CS_UINT32], read.indices, (size_t)read.triangles * 3));
    return made;
}

/* A copy, because the room's own lasts only until the next update. */
gd_variant cs_run_room_level(cs_call *call) {
    const camsync_level *level = camsync_room_level(call->self->handle);
    camsync_level *copy;
    mesh read;
    if (!level || !read_mesh(call, level, &read) ||
        !cs_call_check(call, camsync_level_create(read.xyz, read.vertices, read.indices,
                                                  read.triangles, &copy)))
        return GD_NULL;
    gd_variant made = gd_object(cs_instance_create((void *)&cs_class_level, false));
    cs_instance *instance = cs_instance_of(&made, &cs_class_level);
    if (instance)
        instance->handle = copy;
    else
        camsync_level_close(copy);
    return made;
}

gd_variant cs_run_next_record(cs_call *call) {
    const void *data;
    uint32_t size;
    int32_t kind = camsync_next_record(call->self->handle, &data, &size);
    gd_variant made = gd_empty(GD_DICTIONARY);
    if (cs_call_check(call, kind) && kind) {
        gd_set(&made, gd_text("kind"), gd_int(kind));
        gd_set(&made, gd_text("data"), gd_bytes(data, size));
    }
    return made;
}
