#include "client/formats/setup.h"

#include "proto/json/cue.h"
#include "proto/json/parse.h"
#include "proto/json/print.h"

#include <inttypes.h>
#include <json-c/json.h>
#include <stdio.h>
#include <string.h>

static void warn(cs_buffer *warnings, const cs_error *warning) {
    cs_write_raw(warnings, warning->text, strlen(warning->text));
    cs_write_raw(warnings, "\n", 1);
}

static const char *roster_name(const cs_room *room, uint64_t id) {
    uint32_t index = cs_room_roster_index(room, id);
    return index < room->roster_count ? room->roster[index].name : NULL;
}

static void remove_item(cs_value *value, uint32_t index) {
    if (index < value->count)
        memmove(&value->ids[index], &value->ids[index + 1],
                (--value->count - index) * sizeof value->ids[0]);
}

/* A group's weights and radii are in the order of its members, so they go with them. */
static void remove_player(cs_record *set, int id, uint32_t index) {
    remove_item(&set->values[id], index);
    if (id == CS_GROUP && set->mask & CS_BIT(CS_WEIGHTS))
        remove_item(&set->values[CS_WEIGHTS], index);
    if (id == CS_GROUP && set->mask & CS_BIT(CS_RADII))
        remove_item(&set->values[CS_RADII], index);
}

static void remove_repeats(cs_record *set) {
    cs_value *group = &set->values[CS_GROUP];
    for (uint32_t i = set->mask & CS_BIT(CS_GROUP) ? group->count : 0; i-- > 1;)
        for (uint32_t k = 0; k < i; k++)
            if (group->ids[k] == group->ids[i]) {
                remove_player(set, CS_GROUP, i);
                break;
            }
}

static void set_what_differs(const cs_camera *camera, cs_record *set) {
    cs_record_begin(set, CS_SET, camera->name);
    for (int id = 1; id < CS_PARAM_END; id++) {
        cs_value value;
        cs_camera_goal(camera, cs_param_by_id(id), &value);
        if (!cs_value_is_initial(cs_param_by_id(id), &value))
            cs_record_set(set, id, &value);
    }
}

bool cs_setup_retarget(const cs_camera *camera, uint64_t from, uint64_t to, cs_record *set) {
    uint64_t changed = 0;
    set_what_differs(camera, set);
    for (int id = 1; id < CS_PARAM_END; id++)
        if (set->mask & CS_BIT(id) && cs_param_holds_ids(cs_param_by_id(id)))
            for (uint32_t i = 0; i < set->values[id].count; i++)
                if (set->values[id].ids[i] == from) {
                    set->values[id].ids[i] = to;
                    changed |= CS_BIT(id);
                }
    remove_repeats(set);
    set->mask &= changed | (changed & CS_BIT(CS_GROUP) ? CS_BIT(CS_WEIGHTS) | CS_BIT(CS_RADII) : 0);
    return changed;
}

/* Saving ----------------------------------------------------------------------------------------*/

typedef struct saver {
    const cs_room *room;
    int32_t axes;
    cs_buffer *text, *warnings;
    cs_record record;
} saver;

/* NULL unless the name would be read back as this player: it may be shared, or look like an id. */
static json_object *name_for(saver *s, uint64_t id) {
    const char *name = roster_name(s->room, id);
    cs_value read;
    cs_error warning;
    if (name &&
        !cs_roster_value(&(cs_cue_context){.room = s->room}, cs_param_by_id(CS_TARGET), name, &read,
                         NULL) &&
        read.count == 1 && read.ids[0] == id)
        return json_object_new_string(name);
    cs_error_set(&warning, CS_OK,
                 "camera \"%s\" keeps the id %" PRIu64
                 ", which has no name of its own on the roster",
                 s->record.name, id);
    warn(s->warnings, &warning);
    return NULL;
}

static void name_players(saver *s, json_object *set) {
    for (int id = 1; id < CS_PARAM_END; id++) {
        const cs_param *param = cs_param_by_id(id);
        if (!(s->record.mask & CS_BIT(id)) || !cs_param_holds_ids(param))
            continue;
        for (uint32_t i = 0; i < s->record.values[id].count; i++) {
            json_object *name = name_for(s, s->record.values[id].ids[i]);
            if (name && param->type == CS_TYPE_GROUP)
                json_object_array_put_idx(json_object_object_get(set, param->name), i, name);
            else if (name)
                json_object_object_add(set, param->name, name);
        }
    }
}

static int save_record(saver *s, cs_error *error) {
    cs_buffer line = {0};
    json_object *cue = NULL;
    cs_json_print_cue(&s->record, false, s->axes, &line);
    int status = line.failed ? cs_fail_memory(error)
                             : cs_json_parse((cs_bytes){line.data, line.size - 1}, &cue, error);
    cs_buffer_free(&line);
    if (status)
        return status;
    json_object_object_del(cue, "rev");
    json_object_object_del(cue, "by");
    name_players(s, json_object_object_get(cue, "set"));
    const char *text = json_object_to_json_string_ext(cue, JSON_C_TO_STRING_NOSLASHESCAPE);
    cs_write_raw(s->text, text, text ? strlen(text) : 0);
    cs_write_raw(s->text, "\n", 1);
    json_object_put(cue);
    return text && !s->text->failed ? CS_OK : cs_fail_memory(error);
}

int cs_setup_save(const cs_room *room, int32_t axes, cs_buffer *text, cs_buffer *warnings,
                  cs_error *error) {
    saver s = {.room = room, .axes = axes, .text = text, .warnings = warnings};
    int status = CS_OK;
    for (uint32_t i = 0; i < room->rail_count && !status; i++) {
        cs_record_begin(&s.record, CS_POINTS, room->rails[i]->name)->points =
            room->rails[i]->points;
        status = save_record(&s, error);
    }
    for (uint32_t i = 0; i < room->camera_count && !status; i++) {
        set_what_differs(room->cameras[i], &s.record);
        s.record.mask &= ~CS_BIT(CS_CYCLE_START); /* a time on this room's clock */
        status = save_record(&s, error);
    }
    if (status || !room->camera_count)
        return status;
    cs_record_begin(&s.record, CS_TAKE, cs_room_program(room));
    return save_record(&s, error);
}

/* Loading ---------------------------------------------------------------------------------------*/

/* The text's players are read against a roster of its own, which gives each name in it an id. */
typedef struct loader {
    const cs_room *room;
    cs_setup_options options;
    cs_buffer *requests, *warnings;
    cs_buffer roster; /* of cs_roster_entry */
    cs_room loaded;   /* `room` with the requests so far, so that none will be refused */
    cs_buffer reset;  /* the names of the cameras that have been set whole */
    cs_record record;
} loader;

static cs_room own_roster(const loader *l) {
    return (cs_room){.roster = (cs_roster_entry *)(void *)l->roster.data,
                     .roster_count = (uint32_t)(l->roster.size / sizeof(cs_roster_entry))};
}

static int add_to_roster(loader *l, uint64_t id, const char *name, cs_error *error) {
    cs_roster_entry entry = {.id = id};
    if (own_roster(l).roster_count == CS_CAMERAS_MAX * CS_GROUP_MAX)
        return cs_fail(error, CS_E_LIMIT, "a set-up names at most %d players",
                       CS_CAMERAS_MAX * CS_GROUP_MAX);
    if (cs_name_set(entry.name, name, "player", error))
        return CS_E_INVALID;
    cs_write_raw(&l->roster, &entry, sizeof entry);
    return l->roster.failed ? cs_fail_memory(error) : CS_OK;
}

/* Made-up ids count down from the largest. */
static int note_name(loader *l, const char *name, cs_error *error) {
    cs_room own = own_roster(l);
    uint64_t id;
    if (!*name || cs_parse_id(name, &id))
        return CS_OK;
    for (uint32_t i = 0; i < own.roster_count; i++)
        if (strcmp(own.roster[i].name, name) == 0)
            return CS_OK;
    return add_to_roster(l, UINT64_MAX - own.roster_count, name, error);
}

/* A group may be one string, with commas between its members. */
static int note_string(loader *l, json_object *json, const char *separators, cs_error *error) {
    const char *at =
        json_object_is_type(json, json_type_string) ? json_object_get_string(json) : "";
    int status = CS_OK;
    for (; *at && !status; at += *at != '\0') {
        char name[2 * CS_NAME_SIZE];
        size_t size = strcspn(at, separators);
        snprintf(name, sizeof name, "%.*s", (int)size, at);
        status = note_name(l, name, error);
        at += size;
    }
    return status;
}

static int note_names_in(loader *l, json_object *set, cs_error *error) {
    int status = CS_OK;
    json_object_iter member;
    json_object_object_foreachC(set, member) {
        const cs_param *param = cs_param_by_name(member.key, NULL);
        bool is_list = json_object_is_type(member.val, json_type_array);
        size_t count = is_list ? json_object_array_length(member.val) : 1;
        for (size_t i = 0; param && cs_param_holds_ids(param) && i < count && !status; i++)
            status = is_list ? note_string(l, json_object_array_get_idx(member.val, i), "", error)
                             : note_string(l, member.val, param->type == CS_TYPE_GROUP ? "," : "",
                                           error);
    }
    return status;
}

static int note_names(loader *l, cs_bytes line, cs_error *error) {
    json_object *cue;
    int status = cs_json_parse(line, &cue, error);
    if (status)
        return status;
    json_object_iter member;
    json_object_object_foreachC(cue, member) {
        if (cs_word_is(member.key, "set") && json_object_is_type(member.val, json_type_object))
            status = note_names_in(l, member.val, error);
    }
    json_object_put(cue);
    return status;
}

static int note_roster_cue(loader *l, cs_bytes line, cs_error *error) {
    if (line.data[0] != '{' && line.data[0] != '[')
        return cs_fail(error, CS_E_INVALID, "not a set-up, which has a JSON object on each line");
    int status =
        cs_cue_read(line, &(cs_cue_context){.axes = l->options.axes}, &l->record, NULL, error);
    return status || l->record.kind != CS_ROSTER || !*l->record.name
               ? status
               : add_to_roster(l, l->record.id, l->record.name, error);
}

/* From the text's id for a player to the room's. False if the room has no such player. */
static bool find_player(loader *l, const cs_param *param, uint64_t *id) {
    cs_room own = own_roster(l);
    const char *name = roster_name(&own, *id);
    cs_error warning;
    for (size_t i = 0; name && i < l->options.understudy_count; i++)
        if (cs_word_is(name, l->options.understudies[i].absent)) {
            *id = l->options.understudies[i].id;
            return true;
        }
    if (!name ||
        !cs_roster_player(&(cs_cue_context){.room = l->room}, param->name, name, id, &warning))
        return true;
    cs_error_set(&warning, CS_OK, "camera \"%s\" is loaded without \"%s\": %s", l->record.name,
                 name, warning.text);
    warn(l->warnings, &warning);
    return false;
}

static void find_players(loader *l) {
    for (int id = 1; id < CS_PARAM_END; id++)
        if (l->record.mask & CS_BIT(id) && cs_param_holds_ids(cs_param_by_id(id)))
            for (uint32_t i = l->record.values[id].count; i-- > 0;)
                if (!find_player(l, cs_param_by_id(id), &l->record.values[id].ids[i]))
                    remove_player(&l->record, id, i);
    remove_repeats(&l->record);
}

/* The first set of each camera also gives the defaults of what it leaves out. */
static void set_whole(loader *l) {
    for (size_t at = 0; at < l->reset.size; at += CS_NAME_SIZE)
        if (strcmp((const char *)l->reset.data + at, l->record.name) == 0)
            return;
    cs_write_raw(&l->reset, l->record.name, CS_NAME_SIZE);
    const cs_camera *camera = cs_room_camera(l->room, l->record.name);
    for (int id = 1; camera && id < CS_PARAM_END; id++) {
        cs_value value;
        cs_value_initial(cs_param_by_id(id), &value);
        if (!(l->record.mask & CS_BIT(id)))
            cs_record_set(&l->record, id, &value);
    }
    cs_camera_omit_defaults(camera, &l->record);
}

static int add_request(loader *l, cs_error *error) {
    uint8_t buffer[CS_RECORD_MAX];
    cs_buffer encoded = cs_buffer_on(buffer, sizeof buffer);
    cs_record *record = &l->record;
    record->time_us = record->blend_us = record->turns = 0;
    record->flags = 0;
    record->by[0] = '\0';
    cs_record_encode(record, &encoded);
    cs_write_blob(l->requests, cs_written(&encoded));
    int64_t now_us =
        l->loaded.commit_us > l->loaded.time_us ? l->loaded.commit_us : l->loaded.time_us;
    int status = cs_room_admit(&l->loaded, record, now_us, error);
    if (status)
        return status;
    cs_buffer_clear(&encoded);
    cs_record_encode(record, &encoded);
    return cs_room_push(&l->loaded, cs_written(&encoded), record, error);
}

static int load_cue(loader *l, cs_bytes line, cs_error *error) {
    int status = note_names(l, line, error);
    cs_room own = own_roster(l);
    cs_cue_context context = {.axes = l->options.axes, .room = &own};
    if (status || (status = cs_cue_read(line, &context, &l->record, NULL, error)))
        return status;
    uint32_t kind = l->record.kind;
    if (kind == CS_ROSTER || kind == CS_CLOCK || kind == CS_LEVEL) /* these are the game's */
        return CS_OK;
    if (kind != CS_SET && kind != CS_POINTS && kind != CS_TAKE)
        return cs_fail(
            error, CS_E_INVALID,
            "a set-up has rails, cameras and a take; `camsync replay` plays a cue sheet");
    if (kind == CS_SET) {
        find_players(l);
        set_whole(l);
    }
    return add_request(l, error);
}

static int each_line(loader *l, cs_bytes text, int (*read)(loader *, cs_bytes, cs_error *),
                     cs_fault *fault) {
    cs_lines lines;
    cs_bytes line;
    int status = cs_lines_open(&lines, text, fault);
    while (!status && (status = cs_lines_next(&lines, &line, fault)) > 0)
        status = read(l, line, &fault->error);
    return status;
}

int cs_setup_load(cs_bytes text, const cs_room *room, cs_setup_options options, cs_buffer *requests,
                  cs_buffer *warnings, cs_fault *fault) {
    loader l = {.room = room, .options = options, .requests = requests, .warnings = warnings};
    int status = each_line(&l, text, note_roster_cue, fault);
    if (!status && cs_room_copy(&l.loaded, room))
        status = cs_fail_memory(&fault->error);
    if (!status)
        status = each_line(&l, text, load_cue, fault);
    if (!status && (requests->failed || l.reset.failed))
        status = cs_fail_memory(&fault->error);
    cs_buffer_free(&l.roster);
    cs_buffer_free(&l.reset);
    cs_room_free(&l.loaded);
    return status;
}
