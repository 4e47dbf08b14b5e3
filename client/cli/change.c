/* The commands that make one change to a live room. */
#include "client/cli/commands.h"
#include "client/cli/edit.h"
#include "client/cli/input.h"
#include "client/cli/lookalike.h"
#include "proto/axes.h"

#include <math.h>

/* Fills in the rest of a request from the command line, and from the room if it needs that. */
typedef int complete_fn(cs_edit *edit, cs_record *request);

/* The request is named by `name`, which may be NULL. `complete` may be NULL too. */
static int change(const cs_options *options, cs_kind kind, const char *name,
                  complete_fn *complete) {
    cs_edit edit;
    cs_record request;
    cs_error error;
    cs_edit_begin(&edit, options);
    cs_record_init(&request, kind);
    int status = cs_edit_time(options, &request);
    if (!status && name && cs_name_set(request.name, name, cs_kind_by_id(kind)->subject, &error))
        status = cs_edit_refuse(&edit, &error);
    if (!status && complete)
        status = complete(&edit, &request);
    return cs_edit_end(&edit, status ? status : cs_edit_send(&edit, &request));
}

static int read_setting(cs_edit *edit, const char *argument, cs_record *request) {
    char name[CS_NAME_SIZE];
    cs_error error;
    cs_value value;
    const char *text = cs_split_pair(argument, name);
    if (!text)
        return cs_complain(CS_BAD_INPUT, "expected NAME=VALUE, such as yaw=90, not \"%s\"",
                           argument);
    const cs_param *param = cs_param_by_name(name, &error);
    if (!param || cs_roster_value(&edit->context, param, text, &value, &error))
        return cs_edit_refuse(edit, &error);
    cs_record_set(request, param->id, &value);
    return CS_DONE;
}

static int read_settings(cs_edit *edit, cs_record *request) {
    cs_words arguments = edit->options->arguments;
    int status = CS_DONE;
    for (size_t i = 1; i < arguments.count && !status; i++)
        status = read_setting(edit, arguments.word[i], request);
    if (status || (status = cs_edit_read_room(edit)))
        return status;
    cs_warn_of_lookalike(&edit->context.loaded, request->name);
    if (request->mask & CS_BIT(CS_RAIL))
        cs_warn_of_missing_rail(&edit->context.loaded, request->values[CS_RAIL].name);
    return CS_DONE;
}

int cs_command_set(const cs_options *options) {
    const char *camera = options->arguments.word[0];
    char name[CS_NAME_SIZE];
    if (cs_split_pair(camera, name) &&
        (options->arguments.count == 1 || cs_param_by_name(name, NULL)))
        return cs_complain(CS_BAD_INPUT,
                           "the camera's name comes first, as in: camsync set main %s", camera);
    return change(options, CS_SET, camera, read_settings);
}

static int copy_settings(cs_edit *edit, cs_record *request) {
    const char *name = edit->options->arguments.word[0];
    const cs_room *room = &edit->context.loaded;
    if (cs_edit_read_room(edit))
        return edit->join_status;
    const cs_camera *from = cs_room_camera(room, name);
    if (!from)
        return cs_complain(CS_FAILED, "there is no camera \"%s\"", name);
    for (int id = 1; id < CS_PARAM_END; id++) {
        cs_value value;
        cs_camera_goal(from, cs_param_by_id(id), &value);
        cs_record_set(request, id, &value);
    }
    cs_camera_omit_defaults(cs_room_camera(room, request->name), request);
    cs_warn_of_lookalike(room, request->name);
    return CS_DONE;
}

int cs_command_copy(const cs_options *options) {
    return change(options, CS_SET, options->arguments.word[1], copy_settings);
}

int cs_command_take(const cs_options *options) {
    return change(options, CS_TAKE, options->arguments.word[0], NULL);
}

static int warn_if_on_air(cs_edit *edit, cs_record *request) {
    const cs_room *room = &edit->context.loaded;
    if (request->time_us && !cs_edit_read_room(edit) && cs_room_camera(room, request->name) &&
        !cs_room_can_remove(room, request->name))
        cs_warn("camera \"%s\" is the program, and will stay unless another is taken by then",
                request->name);
    return edit->join_status;
}

int cs_command_remove(const cs_options *options) {
    return change(options, CS_REMOVE, options->arguments.word[0], warn_if_on_air);
}

static int read_players(cs_edit *edit, cs_record *request) {
    cs_words arguments = edit->options->arguments;
    uint64_t ids[CS_GROUP_MAX] = {0};
    cs_error error;
    for (size_t i = 1; i < arguments.count && i <= CS_GROUP_MAX; i++)
        if (cs_roster_player(&edit->context, "a player", arguments.word[i], &ids[i - 1], &error))
            return cs_edit_refuse(edit, &error);
    return cs_record_set_players(request, ids, arguments.count - 1, &error)
               ? cs_edit_refuse(edit, &error)
               : CS_DONE;
}

int cs_command_mark(const cs_options *options) {
    return change(options, CS_MARK, options->arguments.word[0], read_players);
}

int cs_command_break(const cs_options *options) {
    return change(options, CS_BREAK, options->arguments.word[0], NULL);
}

static int read_revision(cs_edit *edit, cs_record *request) {
    const char *text = edit->options->arguments.word[0];
    if (!cs_parse_id(text, &request->id))
        return cs_complain(CS_BAD_INPUT, "REV is the whole number that --in printed, not \"%s\"",
                           text);
    return CS_DONE;
}

int cs_command_cancel(const cs_options *options) {
    return change(options, CS_CANCEL, NULL, read_revision);
}

int cs_command_reset(const cs_options *options) {
    return change(options, CS_RESET, NULL, NULL);
}

static int read_rewind(cs_edit *edit, cs_record *request) {
    const cs_options *options = edit->options;
    const cs_moment *from = &options->from;
    double speed = 1, seconds = options->given & CS_OPT(FOR) ? options->duration : 0;
    cs_error error;
    if (!(options->given & CS_OPT(FROM)))
        return cs_complain(CS_BAD_INPUT, "rewind needs --from: a game time, a mark, or -SECONDS");
    if (options->speed && !cs_parse_number(options->speed, &speed))
        return cs_complain(CS_BAD_INPUT, "--speed must be a number, such as 0.5, not \"%s\"",
                           options->speed);
    if (options->given & CS_OPT(FOR) && seconds < 1e-6)
        return cs_complain(CS_BAD_INPUT, "--for must be above 0; leave it out for no limit");
    request->flags |= from->mark || signbit(from->seconds) ? CS_OFFSET : 0;
    if ((from->mark && cs_name_set(request->name, from->mark, "mark", &error)) ||
        cs_record_set_rewind(request, from->seconds - options->before, seconds, speed, &error))
        return cs_edit_refuse(edit, &error);
    return CS_DONE;
}

int cs_command_rewind(const cs_options *options) {
    return change(options, CS_REWIND, NULL, read_rewind);
}

int cs_command_live(const cs_options *options) {
    return change(options, CS_LIVE, NULL, NULL);
}

static int read_points(cs_edit *edit, cs_record *request) {
    const cs_options *options = edit->options;
    double points[CS_RAIL_POINTS_MAX][3] = {{0}};
    cs_key_values keys[CS_RAIL_POINTS_MAX];
    size_t count = options->arguments.count - 1;
    cs_error error;
    if (options->remove == (count > 0))
        return cs_complain(CS_BAD_INPUT,
                           "give a rail either its points, such as 0,1,0 4,1,0, or --remove");
    for (size_t i = 0; i < count && i < CS_RAIL_POINTS_MAX; i++) {
        if (!cs_parse_numbers(options->arguments.word[i + 1], points[i], 3))
            return cs_complain(CS_BAD_INPUT, "a point is three finite numbers, X,Y,Z, not \"%s\"",
                               options->arguments.word[i + 1]);
        cs_axes_point_in(options->axes, points[i]);
        keys[i] = (cs_key_values){.has = CS_KEY_STRAIGHT};
    }
    if (cs_record_set_points(request, (const double *)points, count, options->loop, &error) ||
        (options->straight && count && cs_rail_keys_set(&request->points, keys, &error)))
        return cs_edit_refuse(edit, &error);
    return CS_DONE;
}

int cs_command_rail(const cs_options *options) {
    return change(options, CS_POINTS, options->arguments.word[0], read_points);
}

static int read_roster_entry(const char *argument, cs_record *request) {
    char id[CS_NAME_SIZE];
    cs_error error;
    const char *name = cs_split_pair(argument, id);
    cs_record_init(request, CS_ROSTER);
    if (!name || !cs_parse_id(id, &request->id))
        return cs_complain(CS_BAD_INPUT, "expected ID=NAME, such as 7=Ada, not \"%s\"", argument);
    if (*name && cs_name_set(request->name, name, "player", &error))
        return cs_complain(CS_BAD_INPUT, "%s", error.text);
    return CS_DONE;
}

int cs_command_roster(const cs_options *options) {
    cs_words entries = options->arguments;
    cs_record request;
    cs_edit edit;
    int status = CS_DONE;
    cs_edit_begin(&edit, options);
    for (size_t i = 0; i < entries.count && !status; i++)
        status = read_roster_entry(entries.word[i], &request);
    for (size_t i = 0; i < entries.count && !status; i++) {
        read_roster_entry(entries.word[i], &request);
        status = cs_edit_send(&edit, &request);
    }
    return cs_edit_end(&edit, status);
}
