/* The commands that change a live room. Each checks its input before it connects. */
#include "client/cli/commands.h"
#include "client/cli/connection.h"
#include "client/cli/input.h"
#include "proto/json/roster.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Completes a request from the room's state. */
typedef int complete_fn(const cs_options *options, const cs_room *room, cs_record *request);

static int bad(const cs_error *error) {
    return cs_complain(CS_BAD_INPUT, "%s", error->text);
}

/* `what` is what the argument at `index` names. */
static int begin(const cs_options *options, cs_kind kind, const char *what, size_t index,
                 cs_record *request) {
    cs_error error;
    cs_record_init(request, kind);
    int ease = options->ease ? cs_word_find(options->ease, cs_ease_names, "--ease", &error)
                             : CS_EASE_SMOOTH;
    if (ease < 0 || cs_name_set(request->name, options->arguments.word[index], what, &error) ||
        cs_record_set_blend(request, options->blend, ease, (int64_t)options->turns, &error) ||
        cs_time_from_seconds(options->in, CS_TIME_MAX, "--in", &request->time_us, &error))
        return bad(&error);
    request->flags = request->time_us ? CS_RELATIVE : 0;
    return CS_DONE;
}

static int complete_from_room(cs_connection *connection, cs_record *request,
                              complete_fn *complete) {
    cs_room room = {0};
    int64_t time_us;
    int status = cs_connection_room(connection, &room, &time_us);
    if (!status)
        status = complete(connection->options, &room, request);
    cs_room_free(&room);
    return status;
}

static void tell_revision(const cs_options *options, const camsync_event *stored) {
    printf("{\"rev\":%" PRIu64 ",\"t\":%.6f}\n", stored->rev, stored->time);
    if (options->in > 0)
        cs_say("scheduled; `camsync cancel %" PRIu64 "` withdraws it", stored->rev);
}

static int deliver(const cs_options *options, cs_record *request, complete_fn *complete) {
    cs_connection connection;
    int status = cs_connection_open(&connection, options, complete ? CAMSYNC_OPEN_RECORDS : 0, 0);
    if (!status && complete)
        status = complete_from_room(&connection, request, complete);
    if (!status)
        status = cs_connection_send(&connection, request);
    if (!status)
        status = cs_connection_finish(&connection);
    if (!status && options->given & CS_OPT(IN))
        tell_revision(options, &connection.last_stored);
    cs_connection_close(&connection);
    return status;
}

static int deliver_named(const cs_options *options, cs_kind kind, const char *what) {
    cs_record request;
    int status = begin(options, kind, what, 0, &request);
    return status ? status : deliver(options, &request, NULL);
}

/* Copies what is before the '=', and returns what is after; NULL if there is none. */
static const char *split(const char *argument, char left[CS_NAME_SIZE]) {
    const char *equals = strchr(argument, '=');
    if (equals)
        snprintf(left, CS_NAME_SIZE, "%.*s", (int)(equals - argument), argument);
    return equals ? equals + 1 : NULL;
}

/* With no room, players given by name are passed over. */
static int read_setting(const char *argument, const cs_room *room, cs_record *request) {
    char name[CS_NAME_SIZE];
    cs_error error;
    cs_value value;
    const char *text = split(argument, name);
    if (!text)
        return cs_complain(CS_BAD_INPUT, "expected NAME=VALUE, such as yaw=90, not \"%s\"",
                           argument);
    const cs_param *param = cs_param_by_name(name, &error);
    if (!param)
        return bad(&error);
    int status = cs_roster_value(&(cs_cue_context){.room = room}, param, text, &value, &error);
    if (status == CS_E_NOT_READY)
        request->skipped = param->id;
    else if (status)
        return bad(&error);
    else
        cs_record_set(request, param->id, &value);
    return CS_DONE;
}

static int read_settings(const cs_options *options, const cs_room *room, cs_record *request) {
    int status = CS_DONE;
    request->skipped = 0;
    for (size_t i = 1; i < options->arguments.count && !status; i++)
        status = read_setting(options->arguments.word[i], room, request);
    return status;
}

static int complete_set(const cs_options *options, const cs_room *room, cs_record *request) {
    int status = read_settings(options, room, request);
    if (!status && request->mask & CS_BIT(CS_RAIL))
        cs_warn_of_missing_rail(room, request->values[CS_RAIL].name);
    return status;
}

int cs_command_set(const cs_options *options) {
    const char *camera = options->arguments.word[0];
    char name[CS_NAME_SIZE];
    cs_record request;
    if (split(camera, name) && (options->arguments.count == 1 || cs_param_by_name(name, NULL)))
        return cs_complain(CS_BAD_INPUT,
                           "the camera's name comes first, as in: camsync set main %s", camera);
    int status = begin(options, CS_SET, "camera", 0, &request);
    if (!status)
        status = read_settings(options, NULL, &request);
    if (status)
        return status;
    bool needs_room = request.skipped || request.mask & CS_BIT(CS_RAIL);
    return deliver(options, &request, needs_room ? complete_set : NULL);
}

static int copy_settings(const cs_options *options, const cs_room *room, cs_record *request) {
    const cs_camera *from = cs_room_camera(room, options->arguments.word[0]);
    if (!from)
        return cs_complain(CS_FAILED, "there is no camera \"%s\"", options->arguments.word[0]);
    for (int id = 1; id < CS_PARAM_END; id++) {
        cs_value value;
        cs_camera_goal(from, cs_param_by_id(id), &value);
        cs_record_set(request, id, &value);
    }
    return CS_DONE;
}

int cs_command_copy(const cs_options *options) {
    cs_record request;
    int status = begin(options, CS_SET, "camera", 1, &request);
    return status ? status : deliver(options, &request, copy_settings);
}

int cs_command_take(const cs_options *options) {
    return deliver_named(options, CS_TAKE, "camera");
}

static int warn_if_on_air(const cs_options *options, const cs_room *room, cs_record *request) {
    (void)options;
    if (cs_room_camera(room, request->name) && !cs_room_can_remove(room, request->name))
        cs_warn("camera \"%s\" is the program, and will stay unless another is taken by then",
                request->name);
    return CS_DONE;
}

int cs_command_remove(const cs_options *options) {
    cs_record request;
    int status = begin(options, CS_REMOVE, "camera", 0, &request);
    return status ? status : deliver(options, &request, request.time_us ? warn_if_on_air : NULL);
}

int cs_command_mark(const cs_options *options) {
    return deliver_named(options, CS_MARK, "mark");
}

int cs_command_break(const cs_options *options) {
    return deliver_named(options, CS_BREAK, "camera");
}

int cs_command_cancel(const cs_options *options) {
    const char *text = options->arguments.word[0];
    cs_record request;
    cs_record_init(&request, CS_CANCEL);
    if (!cs_parse_id(text, &request.id))
        return cs_complain(CS_BAD_INPUT, "REV is the whole number that --in printed, not \"%s\"",
                           text);
    return deliver(options, &request, NULL);
}

int cs_command_reset(const cs_options *options) {
    cs_record request;
    cs_record_init(&request, CS_RESET);
    return deliver(options, &request, NULL);
}

static bool read_point(const char *text, double xyz[3]) {
    char copy[256], *rest = copy;
    if (snprintf(copy, sizeof copy, "%s", text) >= (int)sizeof copy)
        return false;
    for (size_t i = 0; i < 3; i++)
        if (!rest || !cs_parse_number(strsep(&rest, ","), &xyz[i]))
            return false;
    return !rest;
}

int cs_command_rail(const cs_options *options) {
    double points[CS_RAIL_POINTS_MAX][3];
    size_t count = options->arguments.count - 1;
    cs_record request;
    cs_error error;
    if (options->remove == (count > 0))
        return cs_complain(CS_BAD_INPUT,
                           "give a rail either its points, such as 0,1,0 4,1,0, or --remove");
    for (size_t i = 0; i < count && i < CS_RAIL_POINTS_MAX; i++)
        if (!read_point(options->arguments.word[i + 1], points[i]))
            return cs_complain(CS_BAD_INPUT, "a point is three finite numbers, X,Y,Z, not \"%s\"",
                               options->arguments.word[i + 1]);
    if (begin(options, CS_POINTS, "rail", 0, &request))
        return CS_BAD_INPUT;
    if (cs_record_set_points(&request, (const double *)points, count, options->loop, &error))
        return bad(&error);
    return deliver(options, &request, NULL);
}

static int read_roster_entry(const char *argument, cs_record *request) {
    char id[CS_NAME_SIZE];
    cs_error error;
    const char *name = split(argument, id);
    cs_record_init(request, CS_ROSTER);
    if (!name || !cs_parse_id(id, &request->id))
        return cs_complain(CS_BAD_INPUT, "expected ID=NAME, such as 7=Ada, not \"%s\"", argument);
    return *name && cs_name_set(request->name, name, "player", &error) ? bad(&error) : CS_DONE;
}

int cs_command_roster(const cs_options *options) {
    cs_words entries = options->arguments;
    cs_record request;
    cs_connection connection;
    for (size_t i = 0; i < entries.count; i++)
        if (read_roster_entry(entries.word[i], &request))
            return CS_BAD_INPUT;
    int status = cs_connection_open(&connection, options, 0, 0);
    for (size_t i = 0; i < entries.count && !status; i++) {
        read_roster_entry(entries.word[i], &request);
        status = cs_connection_send(&connection, &request);
    }
    if (!status)
        status = cs_connection_finish(&connection);
    cs_connection_close(&connection);
    return status;
}
