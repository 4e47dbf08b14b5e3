#include "proto/json/cue.h"

#include "proto/json/parse.h"

#include <json-c/json.h>
#include <math.h>

/* The keys that say what kind of cue it is come first, in the order of `forms`. */
/* clang-format off */
enum {
    CAMERA, TAKE, REMOVE, MARK, CANCEL, RAIL, ROSTER, RESET, BREAK, FORM_COUNT,
    SET = FORM_COUNT, BLEND, EASE, TURNS, IF_EXISTS, POINTS, LOOP, NAME,
    TIME, IN, STORED, REV, BY, SNAPSHOT
};
static const char *const keys[] = {
    "camera", "take", "remove", "mark", "cancel", "rail", "roster", "reset", "break",
    "set", "blend", "ease", "turns", "if_exists", "points", "loop", "name",
    "t", "in", "stored", "rev", "by", "snapshot", NULL
};
/* clang-format on */

#define KEY(key) (1U << (key))

static int read_blend(const cs_members *cue, cs_record *request, cs_error *error) {
    double seconds = 0, turns = 0;
    int ease = CS_EASE_SMOOTH;
    if ((cue->value[BLEND] && cs_json_number(cue->value[BLEND], "blend", &seconds, error)) ||
        (cue->value[TURNS] && cs_json_number(cue->value[TURNS], "turns", &turns, error)))
        return CS_E_INVALID;
    if (turns != floor(turns) || fabs(turns) > CS_TURNS_MAX)
        return cs_fail(error, CS_E_INVALID,
                       "turns must be a whole number from -%d to %d, not %.15g", CS_TURNS_MAX,
                       CS_TURNS_MAX, turns);
    if (cue->value[EASE]) {
        const char *text = json_object_get_string(cue->value[EASE]);
        ease = text ? cs_word_find(text, cs_ease_names, "ease", error) : cs_fail_memory(error);
    }
    return ease < 0 ? ease : cs_record_set_blend(request, seconds, ease, (int64_t)turns, error);
}

/* An unknown parameter may be a key of the cue, in the wrong place. */
static int explain_param(const char *key, cs_error *error) {
    if (cs_word_is(key, keys[BLEND]) || cs_word_is(key, keys[EASE]) || cs_word_is(key, keys[TURNS]))
        return cs_fail(error, CS_E_INVALID, "\"%s\" goes beside \"set\", not inside it", key);
    return CS_E_INVALID;
}

static int read_values(json_object *set, const cs_room *room, cs_record *request, cs_error *error) {
    if (!json_object_is_type(set, json_type_object))
        return cs_json_mismatch(set, "set", "an object such as {\"yaw\":90}", error);
    json_object_iter member;
    json_object_object_foreachC(set, member) {
        const cs_param *param = cs_param_by_name(member.key, error);
        cs_value value;
        if (!param)
            return explain_param(member.key, error);
        if (request->mask & CS_BIT(param->id))
            return cs_fail(error, CS_E_INVALID, "\"%s\" is given twice", param->name);
        int status = cs_json_value(member.val, room, param, &value, error);
        if (status == CS_E_NOT_READY)
            request->skipped = param->id;
        else if (status)
            return status;
        else
            cs_record_set(request, param->id, &value);
    }
    return CS_OK;
}

static int read_set(const cs_members *cue, cs_record *request, cs_error *error) {
    bool if_exists = false;
    if (!cs_members_have(cue, SET))
        return cs_fail(error, CS_E_INVALID,
                       "\"camera\" needs \"set\", such as \"set\":{\"yaw\":90}");
    if (cue->value[IF_EXISTS] &&
        cs_json_flag(cue->value[IF_EXISTS], "if_exists", &if_exists, error))
        return CS_E_INVALID;
    request->flags |= if_exists ? CS_IF_EXISTS : 0;
    return read_blend(cue, request, error);
}

static int read_cancel(const cs_members *cue, cs_record *request, cs_error *error) {
    if (cs_json_id(cue->value[CANCEL], "cancel", &request->id, NULL) || request->id == 0 ||
        request->id > CS_REV_MAX)
        return cs_json_mismatch(cue->value[CANCEL], "cancel", "the rev of a scheduled change",
                                error);
    return CS_OK;
}

static int read_points(const cs_members *cue, cs_record *request, cs_error *error) {
    json_object *list = cue->value[POINTS];
    double points[CS_RAIL_POINTS_MAX][3];
    bool loop = false;
    if (!json_object_is_type(list, json_type_array))
        return cs_json_mismatch(list, "points", "a list of [x,y,z], or [] to remove the rail",
                                error);
    size_t count = json_object_array_length(list);
    if (count > CS_RAIL_POINTS_MAX)
        return cs_fail(error, CS_E_INVALID, "a rail has at most %d points, not %zu",
                       CS_RAIL_POINTS_MAX, count);
    for (size_t i = 0; i < count; i++)
        if (cs_json_vector(json_object_array_get_idx(list, i), "a point", points[i], error))
            return CS_E_INVALID;
    if (cue->value[LOOP] && cs_json_flag(cue->value[LOOP], "loop", &loop, error))
        return CS_E_INVALID;
    return cs_record_set_points(request, (const double *)points, count, loop, error);
}

static int read_roster(const cs_members *cue, cs_record *request, cs_error *error) {
    if (cs_json_id(cue->value[ROSTER], "roster", &request->id, error))
        return CS_E_INVALID;
    if (!cs_members_have(cue, NAME))
        return cs_fail(error, CS_E_INVALID, "\"roster\" needs \"name\"; null takes the player off");
    return cue->value[NAME] ? cs_json_name(cue->value[NAME], "player", request->name, error)
                            : CS_OK;
}

static int read_reset(const cs_members *cue, cs_record *request, cs_error *error) {
    (void)request;
    bool reset = false;
    if (cs_json_flag(cue->value[RESET], "reset", &reset, NULL) || !reset)
        return cs_json_mismatch(cue->value[RESET], "reset", "true", error);
    return CS_OK;
}

static const struct form {
    cs_kind kind;
    uint32_t allowed;  /* keys of its own */
    const char *names; /* what the value of its first key names, if anything */
    int (*read)(const cs_members *cue, cs_record *request, cs_error *error);
} forms[FORM_COUNT] = {
    {CS_SET, KEY(SET) | KEY(BLEND) | KEY(EASE) | KEY(TURNS) | KEY(IF_EXISTS), "camera", read_set},
    {CS_TAKE, KEY(BLEND) | KEY(EASE), "camera", read_blend},
    {CS_REMOVE, 0, "camera", NULL},
    {CS_MARK, 0, "mark", NULL},
    {CS_CANCEL, 0, NULL, read_cancel},
    {CS_POINTS, KEY(POINTS) | KEY(LOOP), "rail", read_points},
    {CS_ROSTER, KEY(NAME), NULL, read_roster},
    {CS_RESET, 0, NULL, read_reset},
    {CS_BREAK, 0, "camera", NULL},
};

static int find_form(const cs_members *cue, cs_error *error) {
    int form = 0;
    while (form < FORM_COUNT && !cs_members_have(cue, form))
        form++;
    if (form == FORM_COUNT)
        return cs_fail(error, CS_E_INVALID, "a cue needs one of these keys: %s",
                       cs_members_have(cue, SET)
                           ? "camera"
                           : "camera, take, remove, mark, cancel, rail, roster");
    for (int key = form + 1; key < TIME; key++)
        if (cs_members_have(cue, key) && !(forms[form].allowed & KEY(key)))
            return cs_fail(error, CS_E_INVALID, "\"%s\" does not go with \"%s\" in one cue",
                           keys[key], keys[form]);
    return form;
}

static int read_time(const cs_members *cue, int key, int64_t *time_us, cs_error *error) {
    double seconds = 0;
    if (!cue->value[key])
        return CS_OK;
    int status = cs_json_number(cue->value[key], keys[key], &seconds, error);
    return status ? status : cs_time_from_seconds(seconds, CS_TIME_MAX, keys[key], time_us, error);
}

static int read_stamps(const cs_members *cue, cs_record *request, cs_cue_stamps *stamps,
                       cs_error *error) {
    *stamps = (cs_cue_stamps){.timed = cue->value[TIME] != NULL, .stored_us = CS_TIME_MAX};
    if (cue->value[TIME] && cue->value[IN])
        return cs_fail(error, CS_E_INVALID, "\"in\" does not go with \"t\" in one cue");
    if (read_time(cue, cue->value[IN] ? IN : TIME, &request->time_us, error) ||
        read_time(cue, STORED, &stamps->stored_us, error) ||
        (cue->value[REV] && cs_json_id(cue->value[REV], "rev", &stamps->rev, error)))
        return CS_E_INVALID;
    request->flags |= cue->value[IN] ? CS_RELATIVE : 0;
    if (stamps->stored_us > request->time_us)
        stamps->stored_us = request->time_us;
    json_object *by = cue->value[BY];
    if (!by || (json_object_is_type(by, json_type_string) && !json_object_get_string_len(by)))
        return CS_OK;
    return cs_json_name(by, "writer", request->by, error);
}

/* For an unknown key, a better cause than the nearest name may be plain from its neighbours. */
static int explain_keys(json_object *object, cs_error *error) {
    if (json_object_object_get_ex(object, "player", NULL))
        return cs_fail(error, CS_E_INVALID, "unknown key \"player\": this is a track, not a cue");
    json_object_iter member;
    json_object_object_foreachC(object, member) {
        if (cs_word_find(member.key, keys, "", NULL) < 0 && cs_param_by_name(member.key, NULL))
            return cs_fail(error, CS_E_INVALID, "unknown key \"%s\"; parameters go inside \"set\"",
                           member.key);
    }
    return CS_E_INVALID;
}

static int read_object(json_object *object, const cs_room *room, cs_record *request,
                       cs_cue_stamps *stamps, cs_error *error) {
    cs_members cue;
    if (cs_json_members(object, keys, &cue, error))
        return explain_keys(object, error);
    int key = find_form(&cue, error);
    if (key < 0)
        return key;
    const struct form *form = &forms[key];
    cs_record_init(request, form->kind);
    int status = form->names ? cs_json_name(cue.value[key], form->names, request->name, error) : 0;
    if (!status && form->read)
        status = form->read(&cue, request, error);
    if (!status && key == CAMERA)
        status = read_values(cue.value[SET], room, request, error);
    return status ? status : read_stamps(&cue, request, stamps, error);
}

int cs_cue_read(cs_bytes text, const cs_room *room, cs_record *request, cs_cue_stamps *stamps,
                cs_error *error) {
    cs_cue_stamps unwanted;
    json_object *object;
    int status = cs_json_parse(text, &object, error);
    if (!status)
        status = read_object(object, room, request, stamps ? stamps : &unwanted, error);
    json_object_put(object);
    return status;
}
