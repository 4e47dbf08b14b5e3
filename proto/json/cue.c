#include "proto/json/cue.h"

#include "proto/json/parse.h"

#include <json-c/json.h>
#include <math.h>

/* The keys that say what kind of cue it is come first, in the order of kinds.def. */
/* clang-format off */
enum {
#define CS_KIND(number, NAME, ...) FORM_##NAME,
#include "proto/kinds.def"
#undef CS_KIND
    FORM_COUNT,
    SET = FORM_COUNT, BLEND, EASE, TURNS, IF_EXISTS, POINTS, LOOP, KEYS, NAME, PLAYERS, RATE, LATE,
    FOR, SPEED, BEFORE, RELATIVE,
    TIME, IN, STORED, REV, BY, SNAPSHOT, DEADLINE
};
static const char *const keys[] = {
#define CS_KIND(number, NAME, key, ...) key,
#include "proto/kinds.def"
#undef CS_KIND
    "set", "blend", "ease", "turns", "if_exists", "points", "loop", "keys", "name", "players", "rate", "late",
    "for", "speed", "before", "relative",
    "t", "in", "stored", "rev", "by", "snapshot", "deadline", NULL
};
/* clang-format on */

#define KEY(key) (UINT64_C(1) << (key))

/* Reads the keys of one kind of cue. */
typedef int form_reader(const cs_members *cue, cs_cue_context *context, cs_record *request,
                        cs_error *error);

/* These three leave their result as it is if the key is absent or null. */

static int read_number(const cs_members *cue, int key, double *number, cs_error *error) {
    return cue->value[key] ? cs_json_number(cue->value[key], keys[key], number, error) : CS_OK;
}

static int read_flag(const cs_members *cue, int key, bool *flag, cs_error *error) {
    return cue->value[key] ? cs_json_flag(cue->value[key], keys[key], flag, error) : CS_OK;
}

static int read_time(const cs_members *cue, int key, int64_t *time_us, cs_error *error) {
    double seconds = 0;
    if (!cue->value[key])
        return CS_OK;
    int status = read_number(cue, key, &seconds, error);
    return status ? status : cs_time_from_seconds(seconds, CS_TIME_MAX, keys[key], time_us, error);
}

static int read_blend(const cs_members *cue, cs_record *request, cs_error *error) {
    double seconds = 0, turns = 0;
    int ease = CS_EASE_SMOOTH;
    if (read_number(cue, BLEND, &seconds, error) || read_number(cue, TURNS, &turns, error))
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

static bool awaits_roster(int status, const cs_cue_context *context) {
    return status == CS_E_NOT_READY && !context->load_room;
}

static int read_values(json_object *set, cs_cue_context *context, cs_record *request,
                       cs_error *error) {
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
        int status = cs_json_value(member.val, context, param, &value, error);
        if (awaits_roster(status, context))
            request->skipped = param->id;
        else if (status)
            return status;
        else
            cs_record_set(request, param->id, &value);
    }
    return CS_OK;
}

static int read_set(const cs_members *cue, cs_cue_context *context, cs_record *request,
                    cs_error *error) {
    bool if_exists = false;
    if (!cs_members_have(cue, SET))
        return cs_fail(error, CS_E_INVALID,
                       "\"camera\" needs \"set\", such as \"set\":{\"yaw\":90}");
    if (read_flag(cue, IF_EXISTS, &if_exists, error) || read_blend(cue, request, error))
        return CS_E_INVALID;
    request->flags |= if_exists ? CS_IF_EXISTS : 0;
    return read_values(cue->value[SET], context, request, error);
}

static int read_take(const cs_members *cue, cs_cue_context *context, cs_record *request,
                     cs_error *error) {
    (void)context;
    return read_blend(cue, request, error);
}

static int read_mark(const cs_members *cue, cs_cue_context *context, cs_record *request,
                     cs_error *error) {
    uint64_t ids[CS_GROUP_MAX];
    size_t count;
    int status = cs_json_players(cue->value[PLAYERS], context, "players", ids, &count, error);
    if (!awaits_roster(status, context))
        return status ? status : cs_record_set_players(request, ids, count, error);
    request->skipped = CS_GROUP;
    return CS_OK;
}

static int read_cancel(const cs_members *cue, cs_cue_context *context, cs_record *request,
                       cs_error *error) {
    (void)context;
    if (cs_json_id(cue->value[FORM_CANCEL], "cancel", &request->id, NULL) || request->id == 0 ||
        request->id > CS_REV_MAX)
        return cs_json_mismatch(cue->value[FORM_CANCEL], "cancel", "the rev of a scheduled change",
                                error);
    return CS_OK;
}

static int read_points(const cs_members *cue, cs_cue_context *context, cs_record *request,
                       cs_error *error) {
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
        if (cs_json_point(json_object_array_get_idx(list, i), context, "a point", points[i], error))
            return CS_E_INVALID;
    if (read_flag(cue, LOOP, &loop, error))
        return CS_E_INVALID;
    int status = cs_record_set_points(request, (const double *)points, count, loop, error);
    return status || !cue->value[KEYS]
               ? status
               : cs_json_read_rail_keys(cue->value[KEYS], &request->points, error);
}

static int read_roster(const cs_members *cue, cs_cue_context *context, cs_record *request,
                       cs_error *error) {
    (void)context;
    if (cs_json_id(cue->value[FORM_ROSTER], "roster", &request->id, error))
        return CS_E_INVALID;
    if (!cs_members_have(cue, NAME))
        return cs_fail(error, CS_E_INVALID, "\"roster\" needs \"name\"; null takes the player off");
    return cue->value[NAME] ? cs_json_name(cue->value[NAME], "player", request->name, error)
                            : CS_OK;
}

static int read_clock(const cs_members *cue, cs_cue_context *context, cs_record *request,
                      cs_error *error) {
    double game_time, rate = 1;
    (void)context;
    if (cs_json_number(cue->value[FORM_CLOCK], "clock", &game_time, error) ||
        read_number(cue, RATE, &rate, error) || read_time(cue, LATE, &request->late_us, error))
        return CS_E_INVALID;
    return cs_record_set_clock(request, game_time, rate, error);
}

/* It starts from a game time, from a mark's name, or from a negative number of seconds ago. */
static int read_rewind(const cs_members *cue, cs_cue_context *context, cs_record *request,
                       cs_error *error) {
    json_object *start = cue->value[FORM_REWIND];
    double from = 0, seconds = 0, speed = 1, before = 0;
    (void)context;
    bool from_mark = cs_json_number(start, "rewind", &from, NULL) != CS_OK;
    if (from_mark && !json_object_is_type(start, json_type_string))
        return cs_json_mismatch(start, "rewind", "a game time, a mark's name or -SECONDS", error);
    bool relative = from < 0;
    if ((from_mark && cs_json_name(start, "mark", request->name, error)) ||
        read_number(cue, FOR, &seconds, error) || read_number(cue, SPEED, &speed, error) ||
        read_number(cue, BEFORE, &before, error) || read_flag(cue, RELATIVE, &relative, error))
        return CS_E_INVALID;
    request->flags |= from_mark || relative ? CS_OFFSET : 0;
    return cs_record_set_rewind(request, (from_mark ? 0 : from) - before, seconds, speed, error);
}

static int read_level(const cs_members *cue, cs_cue_context *context, cs_record *request,
                      cs_error *error) {
    json_object *hash = cue->value[FORM_LEVEL];
    (void)context;
    if (hash && !json_object_is_type(hash, json_type_string))
        return cs_json_mismatch(hash, "level", "a level's hash in quotes, or null", error);
    return cs_record_set_level(request, hash ? json_object_get_string(hash) : "", error);
}

/* For a cue that has nothing to say but its kind. */
static int read_true(const cs_members *cue, cs_cue_context *context, cs_record *request,
                     cs_error *error) {
    int key = request->kind == CS_LIVE ? FORM_LIVE : FORM_RESET;
    bool given = false;
    (void)context;
    if (read_flag(cue, key, &given, NULL) || !given)
        return cs_json_mismatch(cue->value[key], keys[key], "true", error);
    return CS_OK;
}

static int refuse_release(const cs_members *cue, cs_cue_context *context, cs_record *request,
                          cs_error *error) {
    (void)cue, (void)context;
    return cs_fail(error, CS_E_INVALID,
                   "a cue holds no camera to release; {\"break\":\"%s\"} ends another's hold",
                   request->name);
}

static const struct form {
    cs_kind kind;
    uint64_t allowed; /* keys of its own */
    form_reader *read;
} forms[FORM_COUNT] = {
    [FORM_SET] = {CS_SET, KEY(SET) | KEY(BLEND) | KEY(EASE) | KEY(TURNS) | KEY(IF_EXISTS),
                  read_set},
    [FORM_TAKE] = {CS_TAKE, KEY(BLEND) | KEY(EASE), read_take},
    [FORM_REMOVE] = {CS_REMOVE, 0, NULL},
    [FORM_MARK] = {CS_MARK, KEY(PLAYERS), read_mark},
    [FORM_CANCEL] = {CS_CANCEL, 0, read_cancel},
    [FORM_POINTS] = {CS_POINTS, KEY(POINTS) | KEY(LOOP) | KEY(KEYS), read_points},
    [FORM_ROSTER] = {CS_ROSTER, KEY(NAME), read_roster},
    [FORM_CLOCK] = {CS_CLOCK, KEY(RATE) | KEY(LATE), read_clock},
    [FORM_REWIND] = {CS_REWIND, KEY(FOR) | KEY(SPEED) | KEY(BEFORE) | KEY(RELATIVE), read_rewind},
    [FORM_LIVE] = {CS_LIVE, 0, read_true},
    [FORM_LEVEL] = {CS_LEVEL, 0, read_level},
    [FORM_RESET] = {CS_RESET, 0, read_true},
    [FORM_RELEASE] = {CS_RELEASE, 0, refuse_release},
    [FORM_BREAK] = {CS_BREAK, 0, NULL},
};

static int find_form(const cs_members *cue, cs_error *error) {
    int form = 0;
    while (form < FORM_COUNT && !cs_members_have(cue, form))
        form++;
    if (form == FORM_COUNT)
        return cs_fail(
            error, CS_E_INVALID, "a cue needs one of these keys: %s",
            cs_members_have(cue, SET)
                ? "camera"
                : "camera, take, remove, mark, cancel, rail, roster, clock, rewind, live, level");
    for (int key = form + 1; key < TIME; key++)
        if (cs_members_have(cue, key) && !(forms[form].allowed & KEY(key)))
            return cs_fail(error, CS_E_INVALID, "\"%s\" does not go with \"%s\" in one cue",
                           keys[key], keys[form]);
    return form;
}

static int read_stamps(const cs_members *cue, cs_record *request, cs_cue_stamps *stamps,
                       cs_error *error) {
    *stamps = (cs_cue_stamps){.timed = cue->value[TIME] != NULL, .stored_us = CS_TIME_MAX};
    if (cue->value[TIME] && cue->value[IN])
        return cs_fail(error, CS_E_INVALID, "\"in\" does not go with \"t\" in one cue");
    if (read_time(cue, cue->value[IN] ? IN : TIME, &request->time_us, error) ||
        read_time(cue, DEADLINE, &request->deadline_us, error) ||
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

static int read_object(json_object *object, cs_cue_context *context, cs_record *request,
                       cs_cue_stamps *stamps, cs_error *error) {
    cs_members cue;
    if (cs_json_members(object, keys, &cue, error))
        return explain_keys(object, error);
    int key = find_form(&cue, error);
    if (key < 0)
        return key;
    const struct form *form = &forms[key];
    cs_record_init(request, form->kind);
    const char *subject = cs_kind_by_id(form->kind)->subject;
    int status = subject ? cs_json_name(cue.value[key], subject, request->name, error) : CS_OK;
    if (!status && form->read)
        status = form->read(&cue, context, request, error);
    return status ? status : read_stamps(&cue, request, stamps, error);
}

int cs_cue_read(cs_bytes text, cs_cue_context *context, cs_record *request, cs_cue_stamps *stamps,
                cs_error *error) {
    cs_cue_stamps unwanted;
    cs_cue_context plain = {0};
    json_object *object;
    int status = cs_json_parse(text, &object, error);
    if (!status)
        status = read_object(object, context ? context : &plain, request,
                             stamps ? stamps : &unwanted, error);
    json_object_put(object);
    return status;
}
