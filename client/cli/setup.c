/* The commands that move a set-up to another room, or to other players. */
#include "client/formats/setup.h"
#include "client/cli/commands.h"
#include "client/cli/edit.h"
#include "client/cli/input.h"
#include "client/cli/lookalike.h"

#include <stdlib.h>

enum { SETUP_FILE_MAX = 64 << 20 }; /* bytes; a full room takes under 2 MiB */

int cs_command_save(const cs_options *options) {
    cs_edit edit;
    cs_buffer text = {0}, warnings = {0};
    cs_error error;
    cs_edit_begin(&edit, options);
    int status = cs_edit_read_room(&edit);
    if (!status && cs_setup_save(&edit.context.loaded, options->axes, &text, &warnings, &error))
        status = cs_complain(CS_FAILED, "%s", error.text);
    if (!status && !text.size)
        cs_warn("room \"%s\" has no cameras and no rails", options->room);
    if (!status)
        status = cs_print(&text);
    cs_warn_of_lines(&warnings);
    cs_buffer_free(&text);
    return cs_edit_end(&edit, status);
}

static int read_understudy(cs_edit *edit, const char *argument, cs_understudy *understudy) {
    cs_error error;
    const char *player = cs_split_pair(argument, understudy->absent);
    if (!player)
        return cs_complain(CS_BAD_INPUT, "expected NAME=PLAYER, such as Lead=Grace, not \"%s\"",
                           argument);
    return cs_roster_player(&edit->context, "the understudy", player, &understudy->id, &error)
               ? cs_edit_refuse(edit, &error)
               : CS_DONE;
}

static int send_requests(cs_edit *edit, const cs_buffer *requests) {
    cs_record request;
    int status = CS_DONE;
    for (cs_reader reader = cs_reader_on(cs_written(requests)); !status && cs_read_more(&reader);) {
        cs_record_decode(cs_read_blob(&reader), &request, NULL);
        if (request.kind == CS_SET)
            cs_warn_of_lookalike(&edit->context.loaded, request.name);
        status = cs_edit_send(edit, &request);
    }
    return status;
}

static int load(cs_edit *edit, const char *path, cs_bytes text, cs_setup_options how) {
    cs_buffer requests = {0}, warnings = {0};
    cs_fault fault = {0};
    int status = cs_edit_read_room(edit);
    if (!status && cs_setup_load(text, &edit->context.loaded, how, &requests, &warnings, &fault))
        status = cs_input_fault(path, &fault);
    if (!status && !requests.size)
        status = cs_complain(CS_BAD_INPUT, "%s has no cameras and no rails", path);
    if (!status && warnings.size) {
        cs_warn_of_lines(&warnings);
        cs_say("`camsync load %s NAME=PLAYER` gives a missing player's part to another", path);
    }
    edit->connection.passes_holds = true;
    if (!status)
        status = send_requests(edit, &requests);
    cs_buffer_free(&requests);
    cs_buffer_free(&warnings);
    return status;
}

int cs_command_load(const cs_options *options) {
    cs_words arguments = options->arguments;
    cs_understudy *understudies = calloc(arguments.count, sizeof *understudies);
    if (!understudies)
        return cs_complain_memory();
    cs_edit edit;
    cs_buffer text = {0};
    cs_edit_begin(&edit, options);
    int status = cs_input_text(arguments.word[0], SETUP_FILE_MAX, &text);
    for (size_t i = 1; i < arguments.count && !status; i++)
        status = read_understudy(&edit, arguments.word[i], &understudies[i - 1]);
    if (!status)
        status = load(&edit, arguments.word[0], cs_written(&text),
                      (cs_setup_options){options->axes, understudies, arguments.count - 1});
    cs_buffer_free(&text);
    free(understudies);
    status = cs_edit_end(&edit, status);
    return status || !edit.connection.held ? status : CS_FAILED;
}

static int retarget(cs_edit *edit, uint64_t from, uint64_t to) {
    const cs_room *room = &edit->context.loaded;
    cs_record set;
    int status = cs_edit_read_room(edit);
    edit->connection.passes_holds = true;
    for (uint32_t i = 0; i < room->camera_count && !status; i++)
        if (cs_setup_retarget(room->cameras[i], from, to, &set) &&
            !(status = cs_edit_time(edit->options, &set)))
            status = cs_edit_send(edit, &set);
    if (!status && !edit->connection.sent)
        cs_warn("no camera is on \"%s\"", edit->options->arguments.word[0]);
    return status;
}

int cs_command_retarget(const cs_options *options) {
    cs_edit edit;
    cs_error error;
    uint64_t from, to;
    cs_edit_begin(&edit, options);
    const char **players = options->arguments.word;
    int status = cs_roster_player(&edit.context, "FROM", players[0], &from, &error) ||
                         cs_roster_player(&edit.context, "TO", players[1], &to, &error)
                     ? cs_edit_refuse(&edit, &error)
                     : retarget(&edit, from, to);
    status = cs_edit_end(&edit, status);
    return status || !edit.connection.held ? status : CS_FAILED;
}
