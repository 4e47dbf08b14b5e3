#include "server/osc.h"

#include "proto/json/roster.h"
#include "server/diagnostics.h"
#include "server/filename.h"

#include <inttypes.h>
#include <lo/lo.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    DATAGRAM_MAX = 65536,
    BUNDLE_HEAD = 16, /* "#bundle", and a time tag, which is ignored: desks' clocks are not set */
    BUNDLE_DEPTH = 8,
    SEGMENTS_MAX = 5,
    TEXT_SIZE = 1024,
    WARNINGS_PER_SECOND = 5,
    FADER_BLEND_US = 50000 /* joins a fader's steps into a line */
};

struct cs_osc {
    uv_udp_t socket;
    cs_hub *hub;
    const cs_address *sender;
    char room[CS_NAME_SIZE];
    cs_record change; /* what the datagram has set on one camera so far, if `mask` is not 0 */
    uint64_t warned_second;
    unsigned warnings;
    char datagram[DATAGRAM_MAX];
};

typedef struct message {
    size_t count; /* of segments in the address */
    char segments[SEGMENTS_MAX][CS_NAME_SIZE];
    const char *types;
    lo_arg **arguments;
} message;

static const cs_grant desk = {.name = "osc", .role = CS_ROLE_DIRECTOR};

/* OSC has no replies, so the diagnostics are where a desk's mistakes show. */
static void warn(cs_osc *self, const char *about, const cs_error *error) {
    uint64_t second = uv_now(self->socket.loop) / 1000;
    self->warnings = second == self->warned_second ? self->warnings + 1 : 1;
    self->warned_second = second;
    if (self->warnings <= WARNINGS_PER_SECOND)
        cs_say(CS_WARNING, NULL, "OSC from %s: %.300s: %s", cs_address_format(self->sender).text,
               about, error->text);
}

static int submit(cs_osc *self, const char *room, cs_record *request, cs_error *error) {
    cs_receipt receipt;
    return cs_hub_submit(self->hub, &desk, room, request, &receipt, error);
}

static void submit_change(cs_osc *self) {
    cs_error error;
    if (self->change.mask && submit(self, self->room, &self->change, &error) < 0)
        warn(self, self->room, &error);
    self->change.mask = 0;
}

/* liblo aligns arguments to 4 bytes, which is less than their union asks for. */
static bool read_number(const message *in, size_t index, double *number) {
    lo_arg value = {0};
    char type = in->types[index];
    if (!type || !strchr("ihfdTF", type))
        return false;
    if (type != LO_TRUE && type != LO_FALSE)
        memcpy(&value, (const void *)in->arguments[index], strchr("hd", type) ? 8 : 4);
    *number = type == LO_INT32    ? (double)value.i
              : type == LO_INT64  ? (double)value.h
              : type == LO_FLOAT  ? (double)value.f
              : type == LO_DOUBLE ? value.d
                                  : (double)(type == LO_TRUE);
    return true;
}

/* As it would be typed. The length that it needs, or -1 for a type that has no such form. */
static int print_argument(const message *in, size_t index, char *text, size_t size) {
    const void *bytes = in->arguments[index];
    char type = in->types[index];
    double number;
    int64_t whole;
    if (type == LO_STRING || type == LO_SYMBOL || type == LO_NIL)
        return snprintf(text, size, "%s", type == LO_NIL ? "none" : (const char *)bytes);
    if (type == LO_INT64) {
        memcpy(&whole, bytes, sizeof whole);
        return snprintf(text, size, "%" PRId64, whole);
    }
    return read_number(in, index, &number) ? snprintf(text, size, "%.17g", number) : -1;
}

typedef struct room_of_hub {
    cs_hub *hub;
    const char *name;
} room_of_hub;

static int load_room(void *user, cs_room *room, cs_error *error) {
    const room_of_hub *wanted = user;
    int64_t time_us;
    return cs_hub_read(wanted->hub, &desk, wanted->name, room, &time_us, error);
}

static int value_from_text(cs_hub *hub, const char *room, const cs_param *param, const char *text,
                           cs_value *value, cs_error *error) {
    cs_cue_context context = {.load_room = load_room, .user = &(room_of_hub){hub, room}};
    int status = cs_roster_value(&context, param, text, value, error);
    cs_room_free(&context.loaded);
    return status;
}

static int value_as_given(cs_hub *hub, const message *in, const cs_param *param, cs_value *value,
                          cs_error *error) {
    char text[TEXT_SIZE];
    double index;
    size_t used = 0;
    if (!in->types[0])
        return cs_fail(error, CS_E_INVALID, "%s needs a value", param->name);
    if (param->type == CS_TYPE_CHOICE && !in->types[1] && read_number(in, 0, &index))
        return cs_value_from_numbers(param, &index, 1, value, error);
    for (size_t i = 0; in->types[i]; i++) {
        int size = print_argument(in, i, text + used, sizeof text - used);
        if (size < 0)
            return cs_fail(error, CS_E_INVALID, "%s cannot take an argument of type '%c'",
                           param->name, in->types[i]);
        if ((used += (size_t)size) + 1 >= sizeof text)
            return cs_fail(error, CS_E_INVALID, "the value of %s is too long", param->name);
        text[used++] = in->types[i + 1] ? ',' : '\0';
    }
    return value_from_text(hub, in->segments[1], param, text, value, error);
}

static int value_from_fader(const message *in, const cs_param *param, cs_value *value,
                            cs_error *error) {
    double numbers[3];
    size_t count = param->type == CS_TYPE_VECTOR ? 3 : 1;
    bool whole = param->type == CS_TYPE_CHOICE || param->type == CS_TYPE_FLAG ||
                 param->type == CS_TYPE_INTEGER;
    if (param->fader_min == param->fader_max)
        return cs_fail(error, CS_E_INVALID, "%s has no fader range", param->name);
    for (size_t i = 0; i < count; i++) {
        double share;
        if (strlen(in->types) != count || !read_number(in, i, &share) ||
            !(share >= 0 && share <= 1))
            return cs_fail(error, CS_E_INVALID, "the fader of %s takes %s from 0 to 1", param->name,
                           count == 1 ? "one number" : "three numbers");
        numbers[i] = param->fader_min + share * (param->fader_max - param->fader_min);
        numbers[i] = whole ? round(numbers[i]) : numbers[i];
    }
    return cs_value_from_numbers(param, numbers, count, value, error);
}

/* Messages of one bundle that follow each other on one camera are one change. */
static int set(cs_osc *self, const message *in, bool fader, cs_error *error) {
    const char *room = in->segments[1], *camera = in->segments[2];
    const cs_param *param = cs_param_by_name(in->segments[3], error);
    cs_value value;
    if (!param || (fader ? value_from_fader(in, param, &value, error)
                         : value_as_given(self->hub, in, param, &value, error)))
        return CS_E_INVALID;
    int64_t blend_us = fader && param->eased ? FADER_BLEND_US : 0;
    if (!self->change.mask || self->change.blend_us != blend_us || strcmp(room, self->room) != 0 ||
        strcmp(camera, self->change.name) != 0) {
        submit_change(self);
        cs_record_begin(&self->change, CS_SET, camera);
        cs_name_copy(self->room, room);
        self->change.blend_us = blend_us;
        self->change.ease = blend_us ? CS_EASE_LINEAR : CS_EASE_SMOOTH;
    }
    cs_record_set(&self->change, param->id, &value);
    return CS_OK;
}

static int take(cs_osc *self, const char *room, const char *camera, double blend, cs_error *error) {
    cs_record request;
    submit_change(self);
    cs_record_init(&request, CS_TAKE);
    if (cs_name_set(request.name, camera, "camera", error) ||
        cs_record_set_blend(&request, blend, CS_EASE_SMOOTH, 0, error))
        return CS_E_INVALID;
    return submit(self, room, &request, error);
}

static int take_by_argument(cs_osc *self, const message *in, cs_error *error) {
    char camera[TEXT_SIZE];
    double blend = 0;
    size_t count = strlen(in->types);
    if (count < 1 || count > 2 || print_argument(in, 0, camera, sizeof camera) < 0 ||
        (count == 2 && !read_number(in, 1, &blend)))
        return cs_fail(error, CS_E_INVALID,
                       "take needs a camera's name, and may add a blend's "
                       "seconds");
    return take(self, in->segments[1], camera, blend, error);
}

/* A button sends 0 as it comes up again. */
static int take_by_button(cs_osc *self, const message *in, cs_error *error) {
    double pressed;
    if (read_number(in, 0, &pressed) && pressed == 0)
        return CS_OK;
    return take(self, in->segments[1], in->segments[2], 0, error);
}

/* An address cannot hold every name, so %XX is decoded; a lone % stands for itself. */
static bool split_address(const char *address, message *in) {
    for (size_t size; *address == '/' && in->count < SEGMENTS_MAX; address += size) {
        char *segment = in->segments[in->count++];
        size = strcspn(++address, "/");
        if (cs_name_unescape(address, size, segment))
            continue;
        if (!cs_name_valid(address, size))
            return false;
        snprintf(segment, CS_NAME_SIZE, "%.*s", (int)size, address);
    }
    return !*address && in->count >= 3 && cs_word_is(in->segments[0], "camsync");
}

static int obey(cs_osc *self, const char *address, lo_message parsed, cs_error *error) {
    message in = {.types = lo_message_get_types(parsed), .arguments = lo_message_get_argv(parsed)};
    size_t count = split_address(address, &in) ? in.count : 0;
    if (count == 3 && cs_word_is(in.segments[2], "take"))
        return take_by_argument(self, &in, error);
    if (count == 4 && cs_word_is(in.segments[3], "take"))
        return take_by_button(self, &in, error);
    if (count == 4 || (count == 5 && cs_word_is(in.segments[4], "fader")))
        return set(self, &in, count == 5, error);
    return cs_fail(error, CS_E_INVALID,
                   "the address is not /camsync/ROOM/CAMERA/PARAMETER, that with /fader, "
                   "/camsync/ROOM/take or /camsync/ROOM/CAMERA/take");
}

/* With `self` NULL, only checks. */
static bool read_message(cs_osc *self, cs_bytes bytes) {
    cs_error error;
    lo_message parsed =
        bytes.size ? lo_message_deserialise((void *)bytes.data, bytes.size, NULL) : NULL;
    if (!parsed)
        return false;
    const char *address = (const char *)bytes.data;
    if (self && obey(self, address, parsed, &error) < 0)
        warn(self, address, &error);
    lo_message_free(parsed);
    return true;
}

/* liblo opens bundles only within a server, which would bind a socket of its own. */
static bool read_packet(cs_osc *self, cs_bytes bytes, int depth) {
    if (bytes.size < BUNDLE_HEAD || memcmp(bytes.data, "#bundle", 8) != 0)
        return read_message(self, bytes);
    cs_reader reader = cs_reader_on(bytes);
    cs_read_raw(&reader, BUNDLE_HEAD);
    while (cs_read_more(&reader)) {
        uint32_t size = __builtin_bswap32((uint32_t)cs_read_fixed(&reader, 4));
        cs_bytes element = cs_read_raw(&reader, size);
        if (reader.failed || depth == BUNDLE_DEPTH || !read_packet(self, element, depth + 1))
            return false;
    }
    return true;
}

static void lend_buffer(uv_handle_t *socket, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    *buffer = uv_buf_init(((cs_osc *)socket->data)->datagram, DATAGRAM_MAX);
}

static void on_datagram(uv_udp_t *socket, ssize_t size, const uv_buf_t *buffer,
                        const struct sockaddr *sender, unsigned flags) {
    cs_osc *self = socket->data;
    cs_bytes bytes = {(const uint8_t *)buffer->base, (size_t)size};
    (void)flags;
    if (size <= 0)
        return;
    self->sender = (const cs_address *)sender;
    if (read_packet(NULL, bytes, 0))
        read_packet(self, bytes, 0);
    else
        warn(self, "a datagram", &(cs_error){CS_E_INVALID, "it is not OSC, or is cut short"});
    submit_change(self);
}

int cs_osc_open(uv_loop_t *loop, cs_hub *hub, cs_address *address, cs_osc **osc, cs_error *error) {
    cs_osc *self = calloc(1, sizeof *self);
    int fd = self ? cs_address_bind(address, SOCK_DGRAM, error) : cs_fail_memory(error);
    if (fd < 0) {
        free(self);
        return fd;
    }
    self->hub = hub;
    uv_udp_init(loop, &self->socket);
    uv_udp_open(&self->socket, fd);
    /* libuv has just let other sockets share the port, and so take a desk's messages. */
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){0}, sizeof(int));
    uv_recv_buffer_size((uv_handle_t *)&self->socket, &(int){1 << 20});
    self->socket.data = *osc = self;
    uv_udp_recv_start(&self->socket, lend_buffer, on_datagram);
    return CS_OK;
}

static void on_closed(uv_handle_t *socket) {
    free(socket->data);
}

void cs_osc_close(cs_osc *osc) {
    uv_close((uv_handle_t *)&osc->socket, on_closed);
}
