/* The command that prints a log as a cue sheet. */
#include "client/cli/commands.h"
#include "client/cli/input.h"
#include "proto/json/restate.h"

/* Only a snapshot that holds more than the records before it is printed: the first one of a log
 * that was started after damage. */
static int print_frame(const cs_frame *frame, cs_room *room, int32_t axes, cs_buffer *text,
                       cs_error *error) {
    cs_record record;
    bool is_news = frame->rev > room->rev;
    if (cs_log_apply(frame, room, &record, error))
        return error->code;
    if (is_news && cs_json_print_frame(frame, axes, text, error))
        return error->code;
    return cs_room_advance(room, room->commit_us) ? cs_fail_memory(error) : CS_OK;
}

static int print_log(cs_recording *recording, int32_t axes) {
    cs_room room = {0};
    cs_buffer text = {0};
    cs_frame frame;
    cs_error error;
    int status = CS_DONE;
    for (int read;
         !status && !cs_stopping() && (read = cs_log_next(&recording->log, &frame, &error));)
        status = read < 0 || print_frame(&frame, &room, axes, &text, &error)
                     ? cs_recording_fault(recording, &error)
                     : cs_print(&text);
    cs_recording_warn_if_torn(recording);
    cs_room_free(&room);
    cs_buffer_free(&text);
    return status;
}

int cs_command_log(const cs_options *options) {
    cs_recording recording;
    int status = cs_recording_open(&recording, options->arguments.word[0], options->axes);
    cs_catch_signals();
    if (!status)
        status = print_log(&recording, options->axes);
    cs_recording_close(&recording);
    return !status && cs_interrupted() ? cs_complain(CS_FAILED, "interrupted") : status;
}
