#include "proto/json/print.h"

#include "proto/axes.h"

#include <json-c/json.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STYLE = JSON_C_TO_STRING_PLAIN | JSON_C_TO_STRING_NOSLASHESCAPE };

/* Here a NULL value is a failed allocation, and it fails `out`. `key` outlives the object. */
static void put(cs_buffer *out, json_object *object, const char *key, json_object *value) {
    unsigned flags = JSON_C_OBJECT_ADD_KEY_IS_NEW | JSON_C_OBJECT_ADD_CONSTANT_KEY;
    if (!object || !value || json_object_object_add_ex(object, key, value, flags)) {
        json_object_put(value);
        out->failed = true;
    }
}

static void append(cs_buffer *out, json_object *list, json_object *value) {
    if (!list || !value || json_object_array_add(list, value)) {
        json_object_put(value);
        out->failed = true;
    }
}

static void put_text(cs_buffer *out, json_object *object, const char *key, const char *text) {
    if (text)
        put(out, object, key, json_object_new_string(text));
    else if (!object || json_object_object_add(object, key, NULL))
        out->failed = true;
}

static void print(json_object *json, const char *ending, cs_buffer *out) {
    size_t size = 0;
    const char *text = json ? json_object_to_json_string_length(json, STYLE, &size) : NULL;
    out->failed |= !text;
    if (!out->failed) {
        cs_write_raw(out, text, size);
        cs_write_raw(out, ending, strlen(ending));
    }
    json_object_put(json);
}

/* Writes `value`'s digits so that they end at `end`, and returns where they start. */
static char *digits_before(char *end, uint64_t value) {
    do
        *--end = (char)('0' + value % 10);
    while (value /= 10);
    return end;
}

/* Exactly `steps / per_unit`, a power of ten, with no trailing zeros. */
static json_object *new_decimal(int64_t steps, int64_t per_unit) {
    char text[48], *at = text + sizeof text;
    uint64_t rest = steps < 0 ? -(uint64_t)steps : (uint64_t)steps;
    *--at = '\0';
    for (int64_t place = per_unit; place > 1; place /= 10, rest /= 10)
        if (rest % 10 || *at)
            *--at = (char)('0' + rest % 10);
    if (*at)
        *--at = '.';
    at = digits_before(at, rest);
    if (steps < 0)
        *--at = '-';
    return json_object_new_double_s((double)steps / (double)per_unit, at);
}

/* Above 2^53 a string, since most readers of JSON would round the number. */
static json_object *new_id(uint64_t id) {
    char text[24] = "";
    if (id <= UINT64_C(1) << 53)
        return new_decimal((int64_t)id, 1);
    return json_object_new_string(digits_before(text + sizeof text - 1, id));
}

static json_object *new_numbers(cs_buffer *out, const int64_t *steps, size_t count,
                                int64_t per_unit) {
    json_object *list = json_object_new_array_ext(3);
    for (size_t i = 0; i < count; i++)
        append(out, list, new_decimal(steps[i], per_unit));
    return list;
}

static json_object *new_point(cs_buffer *out, const int64_t steps[3], int32_t axes) {
    double point[3] = {(double)steps[0], (double)steps[1], (double)steps[2]};
    cs_axes_point_out(axes, point);
    int64_t converted[3] = {llround(point[0]), llround(point[1]), llround(point[2])};
    return new_numbers(out, converted, 3, CS_STEPS_PER_METRE);
}

static json_object *new_ids(cs_buffer *out, const uint64_t *ids, size_t count) {
    json_object *list = json_object_new_array();
    for (size_t i = 0; i < count; i++)
        append(out, list, new_id(ids[i]));
    return list;
}

static json_object *new_value(cs_buffer *out, const cs_param *param, const cs_value *value,
                              int32_t axes) {
    switch (param->type) {
    case CS_TYPE_VECTOR:
        return new_point(out, value->steps, axes);
    case CS_TYPE_LIST:
        return new_numbers(out, value->steps, value->count, (int64_t)param->steps);
    case CS_TYPE_FLAG:
        return json_object_new_boolean(value->steps[0] != 0);
    case CS_TYPE_CHOICE:
        return json_object_new_string(param->choices[value->steps[0]]);
    case CS_TYPE_PLAYER:
        return value->count ? new_id(value->ids[0]) : json_object_new_string("none");
    case CS_TYPE_GROUP:
        return new_ids(out, value->ids, value->count);
    case CS_TYPE_NAME:
        return json_object_new_string(value->count ? value->name : "none");
    default:
        return new_decimal(value->steps[0], (int64_t)param->steps);
    }
}

static void put_blend(cs_buffer *out, json_object *cue, const cs_record *record) {
    if (record->blend_us)
        put(out, cue, "blend", new_decimal(record->blend_us, CS_SECOND));
    if (record->ease != CS_EASE_SMOOTH)
        put_text(out, cue, "ease", cs_ease_names[record->ease]);
}

static void put_set(cs_buffer *out, json_object *cue, const cs_record *record, int32_t axes) {
    json_object *set = json_object_new_object();
    for (int id = 1; id < CS_PARAM_END; id++)
        if (record->mask & CS_BIT(id)) {
            const cs_param *param = cs_param_by_id(id);
            put(out, set, param->name, new_value(out, param, &record->values[id], axes));
        }
    put(out, cue, "set", set);
    put_blend(out, cue, record);
    if (record->turns)
        put(out, cue, "turns", new_decimal(record->turns, 1));
    if (record->flags & CS_IF_EXISTS)
        put(out, cue, "if_exists", json_object_new_boolean(true));
}

static json_object *new_degrees(double degrees) {
    return new_decimal(llround(degrees * 1000), 1000);
}

static json_object *new_rail_key(cs_buffer *out, cs_key_values key) {
    json_object *object = json_object_new_object();
    if (key.has & CS_KEY_TIME)
        put(out, object, "time", new_decimal(llround(key.time * CS_SECOND), CS_SECOND));
    if (key.has & CS_KEY_AIM) {
        put(out, object, "heading", new_degrees(key.heading));
        put(out, object, "tilt", new_degrees(key.tilt));
    }
    if (key.has & CS_KEY_ROLL)
        put(out, object, "roll", new_degrees(key.roll));
    if (key.has & CS_KEY_FOV)
        put(out, object, "fov", new_degrees(key.fov));
    if (key.has & CS_KEY_STRAIGHT)
        put(out, object, "straight", json_object_new_boolean(true));
    return object;
}

static void put_points(cs_buffer *out, json_object *object, const cs_rail_points *points,
                       int32_t axes) {
    json_object *list = json_object_new_array();
    for (size_t i = 0; i < points->count; i++)
        append(out, list, new_point(out, points->at[i], axes));
    put(out, object, "points", list);
    put(out, object, "loop", json_object_new_boolean(points->loop));
    if (!points->keyed)
        return;
    json_object *keys = json_object_new_array();
    for (uint32_t i = 0; i < points->count; i++)
        append(out, keys, new_rail_key(out, cs_rail_key_values(points, i)));
    put(out, object, "keys", keys);
}

static void put_clock(cs_buffer *out, json_object *cue, const cs_record *record) {
    put(out, cue, "rate", new_decimal(record->rate, CS_RATE_ONE));
    if (record->late_us)
        put(out, cue, "late", new_decimal(record->late_us, CS_SECOND));
}

static void put_rewind(cs_buffer *out, json_object *cue, const cs_record *record) {
    if (record->game_us < 0) /* which would otherwise be read as seconds ago */
        put(out, cue, "relative", json_object_new_boolean(false));
    if (record->length_us)
        put(out, cue, "for", new_decimal(record->length_us, CS_SECOND));
    put(out, cue, "speed", new_decimal(record->rate, CS_RATE_ONE));
}

/* The key that says what kind of cue it is. */
static void put_kind(cs_buffer *out, json_object *cue, const cs_kind_info *kind,
                     const cs_record *record) {
    if (kind->subject || record->kind == CS_LEVEL)
        put_text(out, cue, kind->key, record->name[0] ? record->name : NULL);
    else if (kind->parts & CS_HAS_ID)
        put(out, cue, kind->key, new_id(record->id));
    else if (kind->parts & CS_HAS_GAME_TIME)
        put(out, cue, kind->key, new_decimal(record->game_us, CS_SECOND));
    else
        put(out, cue, kind->key, json_object_new_boolean(true));
}

static bool put_change(cs_buffer *out, json_object *cue, const cs_record *record, int32_t axes) {
    const cs_kind_info *kind = cs_kind_by_id(record->kind);
    if (!kind)
        return false;
    put_kind(out, cue, kind, record);
    if (kind->parts & CS_HAS_PARAMS)
        put_set(out, cue, record, axes);
    else if (kind->parts & CS_HAS_BLEND)
        put_blend(out, cue, record);
    else if (kind->parts & CS_HAS_POINTS)
        put_points(out, cue, &record->points, axes);
    else if (kind->parts & CS_HAS_PLAYERS && record->players.count)
        put(out, cue, "players", new_ids(out, record->players.id, record->players.count));
    else if (record->kind == CS_ROSTER)
        put_text(out, cue, "name", record->name[0] ? record->name : NULL);
    else if (record->kind == CS_CLOCK)
        put_clock(out, cue, record);
    else if (record->kind == CS_REWIND)
        put_rewind(out, cue, record);
    return true;
}

void cs_json_print_cue(const cs_record *record, bool restated, int32_t axes, cs_buffer *out) {
    json_object *cue = json_object_new_object();
    put(out, cue, "t", new_decimal(record->time_us, CS_SECOND));
    if (!put_change(out, cue, record, axes)) {
        json_object_put(cue);
        return;
    }
    if (record->commit_us < record->time_us)
        put(out, cue, "stored", new_decimal(record->commit_us, CS_SECOND));
    put(out, cue, "rev", new_id(record->rev));
    put_text(out, cue, "by", record->by);
    if (restated)
        put(out, cue, "snapshot", json_object_new_boolean(true));
    print(cue, "\n", out);
}

/* Replaces a tree with one node that prints as it did. A full room has a million numbers, which as
 * nodes would take many times the memory of their text. */
static json_object *flatten(json_object *tree) {
    const char *text = tree ? json_object_to_json_string_ext(tree, STYLE) : NULL;
    char *copy = text ? strdup(text) : NULL;
    json_object *node = copy ? json_object_new_boolean(false) : NULL;
    json_object_put(tree);
    if (node)
        json_object_set_serializer(node, json_object_userdata_to_json_string, copy,
                                   json_object_free_userdata);
    else
        free(copy);
    return node;
}

static json_object *new_cameras(cs_buffer *out, const cs_room *room, int32_t axes) {
    json_object *cameras = json_object_new_object();
    for (size_t i = 0; i < room->camera_count; i++) {
        json_object *values = json_object_new_object();
        for (int id = 1; id < CS_PARAM_END; id++) {
            const cs_param *param = cs_param_by_id(id);
            cs_value value;
            cs_camera_goal(room->cameras[i], param, &value);
            put(out, values, param->name, new_value(out, param, &value, axes));
        }
        put(out, cameras, room->cameras[i]->name, flatten(values));
    }
    return cameras;
}

static json_object *new_rails(cs_buffer *out, const cs_room *room, int32_t axes) {
    json_object *rails = json_object_new_object();
    for (size_t i = 0; i < room->rail_count; i++) {
        const cs_rail *rail = room->rails[i];
        json_object *object = json_object_new_object();
        put_points(out, object, &rail->points, axes);
        put(out, object, "length",
            new_decimal(llround(rail->length * CS_STEPS_PER_METRE), CS_STEPS_PER_METRE));
        put(out, rails, rail->name, flatten(object));
    }
    return rails;
}

static json_object *new_roster(cs_buffer *out, const cs_room *room) {
    json_object *roster = json_object_new_array();
    for (size_t i = 0; i < room->roster_count; i++) {
        json_object *entry = json_object_new_object();
        put(out, entry, "id", new_id(room->roster[i].id));
        put_text(out, entry, "name", room->roster[i].name);
        append(out, roster, entry);
    }
    return roster;
}

static json_object *new_scheduled(cs_buffer *out, const cs_room *room, int32_t axes) {
    json_object *list = json_object_new_array();
    for (size_t i = room->queue_first; i < room->queue_end; i++) {
        const cs_waiting *waiting = &room->queue[i];
        cs_record record;
        if (cs_record_decode((cs_bytes){waiting->data, waiting->size}, &record, NULL))
            continue;
        json_object *cue = json_object_new_object();
        put(out, cue, "t", new_decimal(record.time_us, CS_SECOND));
        put_change(out, cue, &record, axes);
        put(out, cue, "rev", new_id(record.rev));
        put_text(out, cue, "by", record.by);
        append(out, list, flatten(cue));
    }
    return list;
}

/* Each is there only while it applies, so a room with no game prints as it always has. */
static void put_match(cs_buffer *out, json_object *object, const cs_room *room, int64_t time_us) {
    int64_t game_us;
    if (cs_ties_game_time(&room->ties, time_us, &game_us)) {
        put(out, object, "game_time", new_decimal(game_us, CS_SECOND));
        put(out, object, "rate",
            new_decimal(room->ties.at[room->ties.count - 1].rate, CS_RATE_ONE));
    }
    if (cs_rewind_shown(&room->rewind, time_us, &game_us)) {
        json_object *rewind = json_object_new_object();
        put(out, rewind, "from", new_decimal(room->rewind.from_us, CS_SECOND));
        put(out, rewind, "speed", new_decimal(room->rewind.speed, CS_RATE_ONE));
        put(out, rewind, "shown", new_decimal(game_us, CS_SECOND));
        if (room->rewind.end_us != CS_REWIND_OPEN)
            put(out, rewind, "until", new_decimal(room->rewind.end_us, CS_SECOND));
        put(out, object, "rewind", rewind);
    }
    if (room->level[0])
        put_text(out, object, "level", room->level);
}

void cs_json_print_room(const cs_room *room, const char *name, int64_t time_us, int32_t axes,
                        cs_buffer *out) {
    json_object *object = json_object_new_object();
    put_text(out, object, "room", name);
    put(out, object, "rev", new_id(room->rev));
    put(out, object, "time", new_decimal(time_us, CS_SECOND));
    put_text(out, object, "program", cs_room_program(room));
    put_match(out, object, room, time_us);
    put(out, object, "cameras", new_cameras(out, room, axes));
    put(out, object, "rails", new_rails(out, room, axes));
    put(out, object, "roster", new_roster(out, room));
    put(out, object, "scheduled", new_scheduled(out, room, axes));
    print(object, "\n", out);
}

static void put_bones(cs_buffer *out, json_object *line, const cs_feed_sample *sample,
                      int32_t axes) {
    for (int bone = 0; bone < CS_BONE_COUNT; bone++) {
        int64_t steps[3];
        if (!(sample->bone_mask >> bone & 1))
            continue;
        for (size_t i = 0; i < 3; i++)
            steps[i] = llround(sample->bones[bone][i] * CS_STEPS_PER_METRE);
        put(out, line, cs_bone_names[bone], new_point(out, steps, axes));
    }
}

/* A track's sample inherits what it leaves out, so an aim of 0 is printed too. */
void cs_json_print_sample(const cs_feed_sample *sample, int32_t axes, cs_buffer *out) {
    json_object *line = json_object_new_object();
    put(out, line, "t", new_decimal(sample->time_us, CS_SECOND));
    put(out, line, "player", new_id(sample->id));
    if (sample->flags & CS_FEED_GONE) {
        put(out, line, "gone", json_object_new_boolean(true));
        print(line, "\n", out);
        return;
    }
    put_bones(out, line, sample, axes);
    put(out, line, "facing",
        new_degrees(cs_wrap_degrees(cs_axes_facing_out(axes, sample->facing))));
    put(out, line, "aim_pitch", new_degrees(sample->aim_pitch));
    put(out, line, "aim_roll", new_degrees(sample->aim_roll));
    if (sample->height > 0)
        put(out, line, "height",
            new_decimal(llround(sample->height * cs_axes_units(axes) * CS_STEPS_PER_METRE),
                        CS_STEPS_PER_METRE));
    if (sample->flags & CS_FEED_WARP)
        put(out, line, "warp", json_object_new_boolean(true));
    print(line, "\n", out);
}

static void put_range(cs_buffer *out, json_object *row, const cs_param *param) {
    static const char *const keys[] = {"min", "max", "fader_min", "fader_max"};
    const double limits[] = {param->min, param->max, param->fader_min, param->fader_max};
    for (size_t i = 0; i < 4; i++)
        put(out, row, keys[i],
            new_decimal(llround(limits[i] * param->steps), (int64_t)param->steps));
    put(out, row, "step", new_decimal(1, (int64_t)param->steps));
    put_text(out, row, "unit", param->unit);
}

static json_object *new_param(cs_buffer *out, const cs_param *param) {
    static const char *const types[] = {
        [CS_TYPE_NUMBER] = "number", [CS_TYPE_ANGLE] = "angle",     [CS_TYPE_TURN] = "turn",
        [CS_TYPE_VECTOR] = "vector", [CS_TYPE_INTEGER] = "integer", [CS_TYPE_FLAG] = "flag",
        [CS_TYPE_CHOICE] = "choice", [CS_TYPE_PLAYER] = "player",   [CS_TYPE_GROUP] = "group",
        [CS_TYPE_NAME] = "name",     [CS_TYPE_LIST] = "list"};
    json_object *row = json_object_new_object();
    cs_value initial;
    cs_value_initial(param, &initial);
    put(out, row, "id", new_id(param->id));
    put_text(out, row, "name", param->name);
    put_text(out, row, "type", types[param->type]);
    put(out, row, "default", new_value(out, param, &initial, CS_AXES_GLTF));
    if (param->choices) {
        json_object *choices = json_object_new_array();
        for (const char *const *choice = param->choices; *choice; choice++)
            append(out, choices, json_object_new_string(*choice));
        put(out, row, "choices", choices);
    } else if (param->type != CS_TYPE_FLAG && param->min < param->max) {
        put_range(out, row, param);
    }
    put_text(out, row, "group", param->group);
    put_text(out, row, "help", param->help);
    return row;
}

void cs_json_print_params(cs_buffer *out) {
    json_object *list = json_object_new_array();
    for (int id = 1; id < CS_PARAM_END; id++)
        append(out, list, new_param(out, cs_param_by_id(id)));
    print(list, "\n", out);
}

void cs_json_print_string(const char *text, cs_buffer *out) {
    print(json_object_new_string(text), "", out);
}
