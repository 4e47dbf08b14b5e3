#include "server/osc/dispatch.h"

#include "server/osc/address.h"

#include <string.h>

/* Patterns multiply: rooms by cameras by parameters, for each message of a bundle. So that one
 * datagram cannot hold up the daemon, each name that it tries and each request that it makes counts
 * as one unit of effort, and reading a room as several. */
enum { EFFORT_MAX = 4096, EFFORT_OF_A_READ = 16 };

enum { PART_ROOT, PART_ROOM, PART_CAMERA, PART_PARAM, PART_SETTING };
enum { PART_COMMAND = PART_CAMERA };

/* One message on its way through the address space. */
typedef struct delivery {
    cs_osc_dispatch *dispatch;
    const cs_osc_message *message;
    cs_osc_address address;
    size_t matches;
    cs_error error; /* the first, if its code is set */
    cs_record request;
} delivery;

static void keep_error(delivery *d, const cs_error *error) {
    if (!d->error.code)
        d->error = *error;
}

static bool may_spend(delivery *d, size_t effort) {
    if ((d->dispatch->effort += effort) <= EFFORT_MAX)
        return true;
    keep_error(d, &(cs_error){CS_E_LIMIT,
                              "the datagram asks for too much at once; the rest of it is dropped"});
    return false;
}

static int load_room(void *user, cs_room *room, cs_error *error) {
    cs_osc_dispatch *dispatch = user;
    int64_t time_us;
    int status = cs_hub_read(dispatch->queue->hub, dispatch->queue->grant, dispatch->room, room,
                             &time_us, error);
    if (status >= 0)
        status = cs_osc_queue_preview(dispatch->queue, dispatch->room, room) ? cs_fail_memory(error)
                                                                             : CS_OK;
    dispatch->effort += EFFORT_OF_A_READ + dispatch->queue->count / 4 + room->camera_count +
                        room->queue_end - room->queue_first;
    return status;
}

static void enter_room(cs_osc_dispatch *dispatch, const char *room) {
    if (strcmp(room, dispatch->room) == 0)
        return;
    cs_room_free(&dispatch->context.loaded);
    dispatch->context = (cs_cue_context){.load_room = load_room, .user = dispatch};
    cs_name_copy(dispatch->room, room);
}

/* `status` is what the request's reader returned. A set also goes into the copy of the room, if
 * there is one, for a later copy or pattern in the bundle to see. */
static void queue_request(delivery *d, int status, cs_error *error) {
    cs_osc_dispatch *dispatch = d->dispatch;
    d->matches++;
    if (!may_spend(d, 1) || status == 0)
        return;
    if (status > 0)
        status = cs_osc_queue_add(dispatch->queue, dispatch->room, &d->request,
                                  dispatch->requests++ > 0, dispatch->now_us, error);
    if (!status && dispatch->context.room && d->request.kind == CS_SET &&
        cs_room_apply(&dispatch->context.loaded, &d->request))
        status = cs_fail_memory(error);
    if (status < 0)
        keep_error(d, error);
}

static void set_param(delivery *d, const char *camera, const cs_param *param) {
    static const char *const words[] = {[CS_OSC_FADER] = "fader", [CS_OSC_BLEND] = "blend"};
    cs_error error;
    for (cs_osc_setting how = CS_OSC_CUT; how <= CS_OSC_BLEND; how++) {
        bool wanted = d->address.count > PART_SETTING
                          ? how != CS_OSC_CUT &&
                                cs_osc_matches_word(&d->address.parts[PART_SETTING], words[how])
                          : how == CS_OSC_CUT;
        if (wanted)
            queue_request(d,
                          cs_osc_read_set(d->message, &d->dispatch->context, camera, param, how,
                                          &d->request, &error),
                          &error);
    }
}

static void to_camera(delivery *d, const char *camera) {
    const cs_osc_part *part = &d->address.parts[PART_PARAM];
    cs_error error;
    bool takes = d->address.count == PART_PARAM + 1 && cs_osc_matches_word(part, "take");
    if (takes)
        queue_request(d, cs_osc_read_button_take(d->message, camera, &d->request), &error);
    if (part->is_pattern) {
        for (int id = 1; id < CS_PARAM_END && d->dispatch->effort <= EFFORT_MAX; id++)
            if (cs_osc_matches_word(part, cs_param_by_id(id)->name))
                set_param(d, camera, cs_param_by_id(id));
    } else if (!takes) {
        const cs_param *param = cs_param_by_name(part->text, &error);
        if (param)
            set_param(d, camera, param);
        else
            keep_error(d, &error);
    }
}

/* A name makes its camera if need be. A pattern reaches only the cameras that there are. */
static void to_cameras(delivery *d) {
    const cs_osc_part *part = &d->address.parts[PART_CAMERA];
    cs_cue_context *context = &d->dispatch->context;
    cs_error error;
    if (!part->is_pattern) {
        to_camera(d, part->text);
        return;
    }
    if (cs_context_need_room(context, &error)) {
        keep_error(d, &error);
        return;
    }
    for (uint32_t i = 0; i < context->room->camera_count && may_spend(d, 1); i++)
        if (cs_osc_matches_name(part, context->room->cameras[i]->name))
            to_camera(d, context->room->cameras[i]->name);
}

/* The answer goes to the sender's host, at the port that it names or else sent from. */
static void answer_tally(delivery *d) {
    cs_osc_dispatch *dispatch = d->dispatch;
    cs_tally once = {dispatch->queue->hub, dispatch->queue->grant, dispatch->room, dispatch->socket,
                     .to = dispatch->sender};
    cs_error error;
    double port;
    d->matches++;
    if (cs_osc_number(d->message, 0, &port) && port > 1 && port <= UINT16_MAX) /* 1 is a button */
        once.to.sin_port = htons((uint16_t)port);
    if (cs_tally_update(&once, dispatch->now_us, &error))
        keep_error(d, &error);
    dispatch->effort += EFFORT_OF_A_READ + 4 * (size_t)once.room.camera_count;
    cs_tally_free(&once);
}

static void to_room(delivery *d, const char *room) {
    const cs_osc_part *part = &d->address.parts[PART_COMMAND];
    cs_error error;
    enter_room(d->dispatch, room);
    if (d->address.count > PART_PARAM) {
        to_cameras(d);
        return;
    }
    for (const cs_osc_command *command = cs_osc_room_commands; command->word; command++)
        if (cs_osc_matches_word(part, command->word))
            queue_request(d, command->read(d->message, &d->dispatch->context, &d->request, &error),
                          &error);
    if (cs_osc_matches_word(part, "tally"))
        answer_tally(d);
}

static void list_room(void *context, const cs_room_info *room) {
    char name[CS_NAME_SIZE];
    cs_name_copy(name, room->name);
    if (room->rev || room->viewers)
        cs_write_raw(context, name, sizeof name);
}

/* A pattern reaches the rooms in use, or the one to which OSC is confined. */
static void to_rooms(delivery *d) {
    const cs_osc_part *part = &d->address.parts[PART_ROOM];
    const cs_osc_queue *queue = d->dispatch->queue;
    cs_buffer names = {0};
    if (!part->is_pattern) {
        to_room(d, part->text);
        return;
    }
    if (queue->grant->room[0])
        cs_write_raw(&names, queue->grant->room, CS_NAME_SIZE);
    else
        cs_hub_each_room(queue->hub, list_room, &names);
    for (size_t at = 0; at < names.size && may_spend(d, 1); at += CS_NAME_SIZE)
        if (cs_osc_matches_name(part, (const char *)names.data + at))
            to_room(d, (const char *)names.data + at);
    cs_buffer_free(&names);
}

static bool has_pattern(const cs_osc_address *address) {
    for (size_t i = 0; i < address->count; i++)
        if (address->parts[i].is_pattern)
            return true;
    return false;
}

int cs_osc_dispatch_message(cs_osc_dispatch *dispatch, const cs_osc_message *message,
                            cs_error *error) {
    delivery d = {.dispatch = dispatch, .message = message};
    if (cs_osc_address_parse(message->address, &d.address, error))
        return error->code;
    if (may_spend(&d, 0) && d.address.count > PART_COMMAND &&
        cs_osc_matches_word(&d.address.parts[PART_ROOT], "camsync"))
        to_rooms(&d);
    *error = d.error;
    if (d.error.code || d.matches)
        return d.error.code;
    if (has_pattern(&d.address))
        return cs_fail(error, CS_E_NOT_FOUND, "the pattern matches nothing");
    return cs_fail(
        error, CS_E_INVALID,
        "the address is not /camsync/ROOM/CAMERA/PARAMETER, that with /fader or /blend, "
        "/camsync/ROOM/CAMERA/take, or /camsync/ROOM/ and take, mark, copy, rewind, live or tally");
}

void cs_osc_dispatch_end(cs_osc_dispatch *dispatch) {
    cs_room_free(&dispatch->context.loaded);
}
