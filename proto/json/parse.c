#include "proto/json/parse.h"

#include "proto/axes.h"

#include <inttypes.h>
#include <json-c/json.h>
#include <math.h>
#include <string.h>

enum { DEPTH_MAX = 8 };

/* What json-c would lose without a word: it clamps an integer that is too large, cuts a key short
 * at a NUL, and keeps only the last of two equal keys. */
typedef struct losses {
    bool huge_integer, nul;
    size_t keys;
} losses;

static bool starts(const char *at, const char *end, const char *prefix) {
    return (size_t)(end - at) >= strlen(prefix) && memcmp(at, prefix, strlen(prefix)) == 0;
}

static const char *skip_past(const char *at, const char *end, const char *closer) {
    const char *found = memmem(at, (size_t)(end - at), closer, strlen(closer));
    return found ? found + strlen(closer) : end;
}

static const char *scan_string(const char *at, const char *end, losses *found) {
    char quote = *at++;
    for (; at < end && *at != quote; at++)
        if (*at == '\\' && at + 1 < end)
            found->nul |= starts(++at, end, "u0000");
    return at < end ? at + 1 : end;
}

static const char *scan_number(const char *at, const char *end, losses *found) {
    const char *limit = *at == '-' ? "9223372036854775807" : "18446744073709551615";
    while (at < end && (*at == '-' || *at == '0'))
        at++;
    const char *first = at;
    bool whole = true;
    for (; at < end && ((*at >= '0' && *at <= '9') || (*at && strchr(".eE+-", *at))); at++)
        whole &= *at >= '0' && *at <= '9';
    size_t digits = (size_t)(at - first), most = strlen(limit);
    found->huge_integer |=
        whole && digits >= most && (digits > most || memcmp(first, limit, most) > 0);
    return at;
}

static losses scan(const char *at, const char *end) {
    losses found = {0};
    while (at < end) {
        if (*at == '"' || *at == '\'')
            at = scan_string(at, end, &found);
        else if (*at == '-' || (*at >= '0' && *at <= '9'))
            at = scan_number(at, end, &found);
        else if (*at == '/' && at + 1 < end)
            at = skip_past(at + 2, end, at[1] == '*' ? "*/" : "\n");
        else
            found.keys += *at++ == ':';
    }
    return found;
}

static size_t count_keys(json_object *json) {
    size_t count = 0;
    json_object_iter member;
    if (json_object_is_type(json, json_type_object)) {
        json_object_object_foreachC(json, member) {
            count += 1 + count_keys(member.val);
        }
    } else if (json_object_is_type(json, json_type_array)) {
        for (size_t i = 0; i < json_object_array_length(json); i++)
            count += count_keys(json_object_array_get_idx(json, i));
    }
    return count;
}

/* As a word processor leaves them. */
static bool has_curly_quote(cs_bytes text) {
    return memmem(text.data, text.size, "\xe2\x80\x9c", 3) ||
           memmem(text.data, text.size, "\xe2\x80\x9d", 3);
}

static int check_parsed(json_tokener *tokener, cs_bytes text, size_t used, json_object *json,
                        cs_error *error) {
    const char *start = (const char *)text.data;
    enum json_tokener_error problem = json_tokener_get_error(tokener);
    if (problem != json_tokener_success && has_curly_quote(text))
        return cs_fail(error, CS_E_INVALID,
                       "broken JSON at column %zu; it has a curly quote, and JSON takes only \"",
                       used + 1);
    if (problem == json_tokener_continue)
        return cs_fail(error, CS_E_INVALID, "broken JSON: it ends before its object is closed");
    if (problem != json_tokener_success)
        return cs_fail(error, CS_E_INVALID, "broken JSON at column %zu: %s", used + 1,
                       json_tokener_error_desc(problem));
    if (!json_object_is_type(json, json_type_object))
        return cs_fail(error, CS_E_INVALID, "expected a JSON object, in { and }");
    if (used < text.size && !(used + 1 == text.size && start[used] == ','))
        return cs_fail(error, CS_E_INVALID, "broken JSON at column %zu: text after the object",
                       used + 1);
    losses found = scan(start, start + text.size);
    if (found.huge_integer)
        return cs_fail(error, CS_E_INVALID,
                       "a whole number is out of range; the largest is %" PRIu64, UINT64_MAX);
    if (found.nul)
        return cs_fail(error, CS_E_INVALID, "a string has a control character, \\u0000");
    if (found.keys > count_keys(json))
        return cs_fail(error, CS_E_INVALID, "a key is given twice");
    return CS_OK;
}

int cs_json_parse(cs_bytes text, json_object **object, cs_error *error) {
    *object = NULL;
    if (text.size == 0)
        return cs_fail(error, CS_E_INVALID, "expected a JSON object, and found nothing");
    if (text.data[0] == '[')
        return cs_fail(
            error, CS_E_INVALID,
            "expected a JSON object, not a list; `jq -c '.[]'` puts each item on a line");
    if (text.size > CS_JSON_MAX)
        return cs_fail(error, CS_E_LIMIT, "%zu bytes of JSON; the limit is %d", text.size,
                       CS_JSON_MAX);
    json_tokener *tokener = json_tokener_new_ex(DEPTH_MAX);
    if (!tokener)
        return cs_fail_memory(error);
    json_object *json = json_tokener_parse_ex(tokener, (const char *)text.data, (int)text.size);
    size_t used = json_tokener_get_parse_end(tokener);
    if (json_tokener_get_error(tokener) == json_tokener_continue)
        json = json_tokener_parse_ex(tokener, "\n", 1); /* ends a // comment */
    int status = check_parsed(tokener, text, used, json, error);
    json_tokener_free(tokener);
    if (status)
        json_object_put(json);
    else
        *object = json;
    return status;
}

static int find_key(const char *key, const char *const *keys, cs_error *error) {
    for (int i = 0; keys[i]; i++)
        if (strcmp(key, keys[i]) == 0)
            return i;
    int index = cs_word_find(key, keys, "", NULL);
    if (index >= 0)
        return index;
    const char *nearest = cs_word_nearest(key, keys);
    if (nearest)
        return cs_fail(error, CS_E_INVALID, "unknown key \"%.64s\"; did you mean \"%s\"?", key,
                       nearest);
    return cs_fail(error, CS_E_INVALID, "unknown key \"%.64s\"", key);
}

int cs_json_members(json_object *object, const char *const *keys, cs_members *members,
                    cs_error *error) {
    *members = (cs_members){0};
    json_object_iter member;
    json_object_object_foreachC(object, member) {
        int key = find_key(member.key, keys, error);
        if (key < 0)
            return key;
        if (cs_members_have(members, key))
            return cs_fail(error, CS_E_INVALID, "\"%s\" is given twice", keys[key]);
        members->given |= UINT64_C(1) << key;
        members->value[key] = member.val;
    }
    return CS_OK;
}

int cs_json_mismatch(json_object *json, const char *what, const char *wanted, cs_error *error) {
    const char *shown = json_object_to_json_string_ext(json, JSON_C_TO_STRING_NOSLASHESCAPE);
    return cs_fail(error, CS_E_INVALID, "%s must be %s, not %.48s", what, wanted,
                   shown ? shown : "that");
}

static bool is_number(json_object *json) {
    return json_object_is_type(json, json_type_int) || json_object_is_type(json, json_type_double);
}

static const char *string_of(json_object *json) {
    return json_object_is_type(json, json_type_string) ? json_object_get_string(json) : NULL;
}

int cs_json_number(json_object *json, const char *what, double *number, cs_error *error) {
    const char *text = string_of(json);
    *number = is_number(json) ? json_object_get_double(json) : NAN;
    if (text ? cs_parse_number(text, number) : isfinite(*number))
        return CS_OK;
    return cs_json_mismatch(json, what, "a finite number", error);
}

int cs_json_vector(json_object *json, const char *what, double xyz[3], cs_error *error) {
    if (!json_object_is_type(json, json_type_array) || json_object_array_length(json) != 3)
        return cs_json_mismatch(json, what, "three numbers, [x,y,z]", error);
    for (size_t i = 0; i < 3; i++)
        if (cs_json_number(json_object_array_get_idx(json, i), what, &xyz[i], error))
            return CS_E_INVALID;
    return CS_OK;
}

int cs_json_id(json_object *json, const char *what, uint64_t *id, cs_error *error) {
    const char *text = string_of(json);
    double number = is_number(json) ? json_object_get_double(json) : -1;
    *id = 0;
    if (json_object_is_type(json, json_type_int) && number >= 0)
        *id = json_object_get_uint64(json);
    else if (number >= 0 && number < 0x1p53 && number == floor(number))
        *id = (uint64_t)number;
    else if (!text || !cs_parse_id(text, id))
        return cs_json_mismatch(json, what, "a whole number from 0 to 18446744073709551615", error);
    return CS_OK;
}

int cs_json_flag(json_object *json, const char *what, bool *flag, cs_error *error) {
    static const char *const words[] = {"false", "true", "0", "1", "no", "yes", "off", "on", NULL};
    if (json_object_is_type(json, json_type_boolean)) {
        *flag = json_object_get_boolean(json);
        return CS_OK;
    }
    const char *text = json_object_get_string(json);
    int index = text ? cs_word_find(text, words, what, NULL) : -1;
    *flag = index % 2 == 1;
    return index < 0 ? cs_json_mismatch(json, what, "true or false", error) : CS_OK;
}

int cs_json_name(json_object *json, const char *what, char name[CS_NAME_SIZE], cs_error *error) {
    if (!string_of(json) && !json_object_is_type(json, json_type_int))
        return cs_json_mismatch(json, what, "a name in quotes", error);
    const char *text = json_object_get_string(json);
    return text ? cs_name_set(name, text, what, error) : cs_fail_memory(error);
}

int cs_json_point(json_object *json, const cs_cue_context *context, const char *what, double xyz[3],
                  cs_error *error) {
    if (cs_json_vector(json, what, xyz, error))
        return CS_E_INVALID;
    cs_axes_point_in(context->axes, xyz);
    return CS_OK;
}

int cs_json_players(json_object *json, cs_cue_context *context, const char *what,
                    uint64_t ids[CS_GROUP_MAX], size_t *count, cs_error *error) {
    bool is_list = json_object_is_type(json, json_type_array);
    *count = is_list ? json_object_array_length(json) : json != NULL;
    for (size_t i = 0; i < *count && i < CS_GROUP_MAX; i++) {
        json_object *item = is_list ? json_object_array_get_idx(json, i) : json;
        int status = string_of(item)
                         ? cs_roster_player(context, what, string_of(item), &ids[i], error)
                         : cs_json_id(item, what, &ids[i], error);
        if (status)
            return status;
    }
    return CS_OK;
}

static int read_ids(json_object *json, cs_cue_context *context, const cs_param *param,
                    cs_value *value, cs_error *error) {
    uint64_t ids[CS_GROUP_MAX];
    size_t count;
    int status = cs_json_players(json, context, param->name, ids, &count, error);
    return status ? status : cs_value_from_ids(param, ids, count, value, error);
}

static int read_numbers(json_object *json, const cs_cue_context *context, const cs_param *param,
                        cs_value *value, cs_error *error) {
    double numbers[3] = {0};
    bool flag = false;
    int status = param->type == CS_TYPE_VECTOR
                     ? cs_json_point(json, context, param->name, numbers, error)
                 : param->type == CS_TYPE_FLAG ? cs_json_flag(json, param->name, &flag, error)
                                               : cs_json_number(json, param->name, numbers, error);
    if (status)
        return status;
    if (flag)
        numbers[0] = 1;
    return cs_value_from_numbers(param, numbers, param->type == CS_TYPE_VECTOR ? 3 : 1, value,
                                 error);
}

/* A lone number is a list of one, and null is an empty list. */
static int read_list(json_object *json, const cs_param *param, cs_value *value, cs_error *error) {
    bool is_list = json_object_is_type(json, json_type_array);
    size_t count = is_list ? json_object_array_length(json) : json != NULL;
    double numbers[CS_GROUP_MAX];
    for (size_t i = 0; i < count && i < CS_GROUP_MAX; i++)
        if (cs_json_number(is_list ? json_object_array_get_idx(json, i) : json, param->name,
                           &numbers[i], error))
            return CS_E_INVALID;
    return cs_value_from_numbers(param, numbers, count, value, error);
}

int cs_json_value(json_object *json, cs_cue_context *context, const cs_param *param,
                  cs_value *value, cs_error *error) {
    if (string_of(json))
        return cs_roster_value(context, param, string_of(json), value, error);
    if (cs_param_holds_ids(param))
        return read_ids(json, context, param, value, error);
    if (param->type == CS_TYPE_LIST)
        return read_list(json, param, value, error);
    if (param->type != CS_TYPE_NAME && param->type != CS_TYPE_CHOICE)
        return read_numbers(json, context, param, value, error);
    char name[CS_NAME_SIZE] = "none";
    int status = json ? cs_json_name(json, param->name, name, error) : CS_OK;
    return status ? status : cs_value_from_text(param, name, value, error);
}

/* Null, like {}, is a point with no key. */
static int read_rail_key(json_object *json, cs_key_values *key, cs_error *error) {
    enum { TIME, HEADING, TILT, ROLL, FOV, STRAIGHT };
    static const char *const keys[] = {"time", "heading", "tilt", "roll", "fov", "straight", NULL};
    static const uint32_t bits[] = {CS_KEY_TIME, CS_KEY_AIM, CS_KEY_AIM, CS_KEY_ROLL, CS_KEY_FOV};
    double *const numbers[] = {&key->time, &key->heading, &key->tilt, &key->roll, &key->fov};
    cs_members members = {0};
    bool straight = false;
    *key = (cs_key_values){0};
    if (json && !json_object_is_type(json, json_type_object))
        return cs_json_mismatch(json, "a key", "an object such as {\"time\":2,\"fov\":40}", error);
    if (json && cs_json_members(json, keys, &members, error))
        return CS_E_INVALID;
    for (int i = TIME; i <= FOV; i++) {
        if (members.value[i] && cs_json_number(members.value[i], keys[i], numbers[i], error))
            return CS_E_INVALID;
        key->has |= members.value[i] ? bits[i] : 0;
    }
    if (members.value[TILT] && !members.value[HEADING])
        return cs_fail(error, CS_E_INVALID, "\"tilt\" needs \"heading\"");
    if (members.value[STRAIGHT] &&
        cs_json_flag(members.value[STRAIGHT], keys[STRAIGHT], &straight, error))
        return CS_E_INVALID;
    key->has |= straight ? CS_KEY_STRAIGHT : 0;
    return CS_OK;
}

int cs_json_read_rail_keys(json_object *json, cs_rail_points *points, cs_error *error) {
    cs_key_values keys[CS_RAIL_POINTS_MAX];
    if (!json_object_is_type(json, json_type_array))
        return cs_json_mismatch(json, "keys", "a list with an object for each point", error);
    if (json_object_array_length(json) != points->count)
        return cs_fail(error, CS_E_INVALID,
                       "the rail has %" PRIu32
                       " points and %zu keys; give {} for a point with no key",
                       points->count, json_object_array_length(json));
    cs_error cause;
    for (size_t i = 0; i < points->count; i++)
        if (read_rail_key(json_object_array_get_idx(json, i), &keys[i], &cause))
            return cs_fail(error, CS_E_INVALID, "key %zu: %s", i + 1, cause.text);
    return cs_rail_keys_set(points, keys, error);
}
