#include "server/osc/commands.h"

#include <math.h>

enum { TEXT_SIZE = 1024, FADER_BLEND_US = 50000 /* joins a fader's steps into a line */ };

static int read_name(const cs_osc_message *message, size_t index, const char *what,
                     char name[CS_NAME_SIZE], cs_error *error) {
    char text[TEXT_SIZE];
    int status = cs_osc_text(message, index, index + 1, what, text, sizeof text, error);
    return status ? status : cs_name_set(name, text, what, error);
}

/* Some surfaces send every argument as text. An argument that is absent leaves `*number`. */
static bool read_optional(const cs_osc_message *message, size_t index, double *number) {
    char text[TEXT_SIZE];
    return index >= message->count || cs_osc_number(message, index, number) ||
           (!cs_osc_text(message, index, index + 1, "", text, sizeof text, NULL) &&
            cs_parse_number(text, number));
}

/* A button sends 0 as it comes up again. */
static bool is_release(const cs_osc_message *message) {
    double pressed;
    return cs_osc_number(message, 0, &pressed) && pressed == 0;
}

static int filled(int status) {
    return status ? status : 1;
}

static int read_take(const cs_osc_message *message, cs_cue_context *context, cs_record *request,
                     cs_error *error) {
    double blend = 0;
    (void)context;
    cs_record_init(request, CS_TAKE);
    if (message->count < 1 || message->count > 2 || !read_optional(message, 1, &blend))
        return cs_fail(error, CS_E_INVALID,
                       "take needs a camera's name, and may add a blend's seconds");
    int status = read_name(message, 0, "camera", request->name, error);
    return filled(status ? status : cs_record_set_blend(request, blend, CS_EASE_SMOOTH, 0, error));
}

int cs_osc_read_button_take(const cs_osc_message *message, const char *camera, cs_record *request) {
    cs_record_begin(request, CS_TAKE, camera);
    return !is_release(message);
}

static int read_mark(const cs_osc_message *message, cs_cue_context *context, cs_record *request,
                     cs_error *error) {
    uint64_t ids[CS_GROUP_MAX];
    char text[TEXT_SIZE];
    cs_record_init(request, CS_MARK);
    if (!message->count)
        return cs_fail(error, CS_E_INVALID, "mark needs a name, and may add players");
    int status = read_name(message, 0, "mark", request->name, error);
    for (size_t i = 1; !status && i < message->count && i <= CS_GROUP_MAX; i++)
        if (!(status = cs_osc_text(message, i, i + 1, "a player", text, sizeof text, error)))
            status = cs_roster_player(context, "a player", text, &ids[i - 1], error);
    return filled(status ? status : cs_record_set_players(request, ids, message->count - 1, error));
}

static int read_copy(const cs_osc_message *message, cs_cue_context *context, cs_record *request,
                     cs_error *error) {
    char from[CS_NAME_SIZE];
    double blend = 0;
    cs_record_init(request, CS_SET);
    if (message->count < 2 || message->count > 3 || !read_optional(message, 2, &blend))
        return cs_fail(
            error, CS_E_INVALID,
            "copy needs the camera to copy and the one to change, and may add a blend's seconds");
    if (read_name(message, 0, "camera", from, error) ||
        read_name(message, 1, "camera", request->name, error) ||
        cs_record_set_blend(request, blend, CS_EASE_SMOOTH, 0, error) ||
        cs_context_need_room(context, error))
        return error->code;
    const cs_camera *source = cs_room_camera(context->room, from);
    if (!source)
        return cs_fail(error, CS_E_NOT_FOUND, "there is no camera \"%s\"", from);
    for (int id = 1; id < CS_PARAM_END; id++) {
        cs_value value;
        cs_camera_goal(source, cs_param_by_id(id), &value);
        cs_record_set(request, id, &value);
    }
    cs_camera_omit_defaults(cs_room_camera(context->room, request->name), request);
    return 1;
}

static int read_rewind(const cs_osc_message *message, cs_cue_context *context, cs_record *request,
                       cs_error *error) {
    double from = 0, seconds = 0, speed = 1, before = 0;
    (void)context;
    cs_record_init(request, CS_REWIND);
    if (message->count < 1 || message->count > 4 || !read_optional(message, 1, &seconds) ||
        !read_optional(message, 2, &speed) || !read_optional(message, 3, &before))
        return cs_fail(error, CS_E_INVALID,
                       "rewind needs a game time, a mark or -SECONDS, and may add its length, its "
                       "speed and seconds to start before that");
    bool from_mark = !read_optional(message, 0, &from);
    if (from_mark && read_name(message, 0, "mark", request->name, error))
        return CS_E_INVALID;
    request->flags = from_mark || from < 0 ? CS_OFFSET : 0;
    return filled(
        cs_record_set_rewind(request, (from_mark ? 0 : from) - before, seconds, speed, error));
}

static int read_live(const cs_osc_message *message, cs_cue_context *context, cs_record *request,
                     cs_error *error) {
    (void)context, (void)error;
    cs_record_init(request, CS_LIVE);
    return !is_release(message);
}

const cs_osc_command cs_osc_room_commands[] = {{"take", read_take}, {"mark", read_mark},
                                               {"copy", read_copy}, {"rewind", read_rewind},
                                               {"live", read_live}, {NULL, NULL}};

/* The value is the first `count` arguments. */
static int value_as_given(const cs_osc_message *message, size_t count, cs_cue_context *context,
                          const cs_param *param, cs_value *value, cs_error *error) {
    char text[TEXT_SIZE];
    double index;
    if (param->type == CS_TYPE_CHOICE && count == 1 && cs_osc_number(message, 0, &index))
        return cs_value_from_numbers(param, &index, 1, value, error);
    int status = cs_osc_text(message, 0, count, param->name, text, sizeof text, error);
    return status ? status : cs_roster_value(context, param, text, value, error);
}

static int value_from_fader(const cs_osc_message *message, const cs_param *param, cs_value *value,
                            cs_error *error) {
    double numbers[3];
    size_t count = param->type == CS_TYPE_VECTOR ? 3 : 1;
    bool whole = param->type == CS_TYPE_CHOICE || param->type == CS_TYPE_FLAG ||
                 param->type == CS_TYPE_INTEGER;
    if (param->fader_min == param->fader_max)
        return cs_fail(error, CS_E_INVALID, "%s has no fader range", param->name);
    for (size_t i = 0; i < count; i++) {
        double share;
        if (message->count != count || !cs_osc_number(message, i, &share) ||
            !(share >= 0 && share <= 1))
            return cs_fail(error, CS_E_INVALID, "the fader of %s takes %s from 0 to 1", param->name,
                           count == 1 ? "one number" : "three numbers");
        numbers[i] = param->fader_min + share * (param->fader_max - param->fader_min);
        numbers[i] = whole ? round(numbers[i]) : numbers[i];
    }
    return cs_value_from_numbers(param, numbers, count, value, error);
}

static int read_blend(const cs_osc_message *message, const cs_param *param, cs_record *request,
                      cs_error *error) {
    double seconds = 0;
    if (message->count < 2 || !read_optional(message, message->count - 1, &seconds))
        return cs_fail(error, CS_E_INVALID, "a blend of %s needs the value, and then the seconds",
                       param->name);
    return cs_record_set_blend(request, seconds, CS_EASE_SMOOTH, 0, error);
}

int cs_osc_read_set(const cs_osc_message *message, cs_cue_context *context, const char *camera,
                    const cs_param *param, cs_osc_setting how, cs_record *request,
                    cs_error *error) {
    cs_value value;
    cs_record_begin(request, CS_SET, camera);
    if (how == CS_OSC_FADER && param->eased) {
        request->blend_us = FADER_BLEND_US;
        request->ease = CS_EASE_LINEAR;
    }
    int status = how == CS_OSC_BLEND ? read_blend(message, param, request, error) : CS_OK;
    if (!status)
        status = how == CS_OSC_FADER
                     ? value_from_fader(message, param, &value, error)
                     : value_as_given(message, message->count - (how == CS_OSC_BLEND), context,
                                      param, &value, error);
    if (!status)
        cs_record_set(request, param->id, &value);
    return filled(status);
}
