#include "client/cli/edit.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static int join(cs_edit *edit) {
    if (!edit->tried)
        edit->join_status =
            cs_connection_open(&edit->connection, edit->options, CAMSYNC_OPEN_RECORDS, 0);
    edit->tried = true;
    return edit->join_status;
}

static int load_room(void *user, cs_room *room, cs_error *error) {
    cs_edit *edit = user;
    int64_t time_us;
    if (join(edit) || (edit->join_status = cs_connection_room(&edit->connection, room, &time_us)))
        return cs_fail(error, CS_E_NETWORK, "the room cannot be read");
    return CS_OK;
}

void cs_edit_begin(cs_edit *edit, const cs_options *options) {
    *edit = (cs_edit){.options = options,
                      .context = {.axes = options->axes, .load_room = load_room, .user = edit}};
}

int cs_edit_read_room(cs_edit *edit) {
    if (!edit->context.room && !load_room(edit, &edit->context.loaded, NULL))
        edit->context.room = &edit->context.loaded;
    return edit->join_status;
}

int cs_edit_send(cs_edit *edit, const cs_record *request) {
    return join(edit) ? edit->join_status : cs_connection_send(&edit->connection, request);
}

int cs_edit_refuse(const cs_edit *edit, const cs_error *error) {
    return edit->join_status ? edit->join_status : cs_complain(CS_BAD_INPUT, "%s", error->text);
}

int cs_edit_end(cs_edit *edit, int status) {
    const camsync_event *stored = &edit->connection.last_stored;
    if (!status && edit->tried)
        status = cs_connection_finish(&edit->connection);
    if (!status && edit->options->given & CS_OPT(IN))
        printf("{\"rev\":%" PRIu64 ",\"t\":%.6f}\n", stored->rev, stored->time);
    if (!status && edit->options->in > 0)
        cs_say("scheduled; `camsync cancel %" PRIu64 "` withdraws it", stored->rev);
    cs_connection_close(&edit->connection);
    cs_room_free(&edit->context.loaded);
    return status;
}

int cs_edit_time(const cs_options *options, cs_record *request) {
    cs_error error;
    int ease = options->ease ? cs_word_find(options->ease, cs_ease_names, "--ease", &error)
                             : CS_EASE_SMOOTH;
    if (ease < 0 ||
        cs_record_set_blend(request, options->blend, ease, (int64_t)options->turns, &error) ||
        cs_time_from_seconds(options->in, CS_TIME_MAX, "--in", &request->time_us, &error))
        return cs_complain(CS_BAD_INPUT, "%s", error.text);
    request->flags |= request->time_us ? CS_RELATIVE : 0;
    return CS_DONE;
}

const char *cs_split_pair(const char *argument, char left[CS_NAME_SIZE]) {
    const char *equals = strchr(argument, '=');
    if (equals)
        snprintf(left, CS_NAME_SIZE, "%.*s", (int)(equals - argument), argument);
    return equals ? equals + 1 : NULL;
}
