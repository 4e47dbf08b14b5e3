#include "server/http/routes.h"

#include "proto/json/cue.h"
#include "proto/json/print.h"
#include "server/http/assets.h"
#include "server/http/origin.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define ROOMS "/api/rooms"

typedef struct call {
    const cs_site *site;
    const cs_http_request *request;
    cs_response *response;
    cs_grant grant;
    char room[CS_NAME_SIZE];
    unsigned status; /* for an error whose code does not give it */
    cs_error error;
} call;

typedef int handler(call *self);

typedef struct route {
    const char *path; /* a * is a room's name */
    handler *get, *post;
    bool open; /* tells nothing of any room, so needs no token and answers to any host name */
} route;

static int get_health(call *self) {
    const cs_nats_metrics *nats = &self->site->metrics->nats;
    cs_response_print(self->response, "{\"status\":\"ok\"");
    if (nats->used)
        cs_response_print(self->response, ",\"nats\":\"%s\"",
                          nats->connected ? "connected" : "disconnected");
    cs_response_print(self->response, "}\n");
    return CS_OK;
}

static int get_metrics(call *self) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return cs_fail_memory(&self->error);
    cs_metrics_print(out, self->site->metrics, cs_hub_statistics(self->site->hub));
    self->response->text.failed = fclose(out) != 0;
    cs_write_raw(&self->response->text, text, size);
    free(text);
    self->response->type = "text/plain; version=0.0.4; charset=utf-8";
    return CS_OK;
}

static void list_room(void *context, const cs_room_info *room) {
    call *self = context;
    cs_buffer *text = &self->response->text;
    bool allowed = !*self->grant.room || strcmp(self->grant.room, room->name) == 0;
    if (text->failed || !allowed || (!room->viewers && !room->rev))
        return;
    cs_response_print(self->response, "%s{\"room\":", text->data[text->size - 1] == '[' ? "" : ",");
    cs_json_print_string(room->name, text);
    cs_response_print(self->response, ",\"viewers\":%u}", room->viewers);
}

static int get_rooms(call *self) {
    cs_response_print(self->response, "{\"rooms\":[");
    if (!self->grant.min_delay_us) /* the list is about the present */
        cs_hub_each_room(self->site->hub, list_room, self);
    cs_response_print(self->response, "]}\n");
    return CS_OK;
}

static int get_room(call *self) {
    cs_room state = {0};
    int64_t time_us;
    int status =
        cs_hub_read(self->site->hub, &self->grant, self->room, &state, &time_us, &self->error);
    if (status >= 0)
        cs_json_print_room(&state, self->room, time_us, self->response->axes,
                           &self->response->text);
    cs_room_free(&state);
    return status;
}

/* RFC 8187 carries any name. */
static void offer_as_file(cs_response *response, const char *room, const char *extension) {
    char *at = response->value, *end = at + sizeof response->value;
    response->header = "content-disposition:";
    at += snprintf(at, (size_t)(end - at), "attachment; filename*=UTF-8''");
    for (const unsigned char *c = (const unsigned char *)room; *c; c++)
        at +=
            snprintf(at, (size_t)(end - at), isalnum(*c) || strchr("-_", *c) ? "%c" : "%%%02X", *c);
    snprintf(at, (size_t)(end - at), "%s", extension);
}

static int get_log(call *self) {
    self->response->type = "application/octet-stream";
    offer_as_file(self->response, self->room, ".camlog");
    return cs_archive_open(self->site->hub, &self->grant, self->room, &self->response->archive,
                           &self->error);
}

static int get_cues(call *self) {
    int status = get_log(self);
    self->response->as_cues = true;
    self->response->type = "application/x-ndjson";
    offer_as_file(self->response, self->room, ".jsonl");
    return status;
}

/* A form on another site can post any other type without asking first. */
static bool is_json(const char *content_type) {
    char type[CS_HEADER_SIZE];
    snprintf(type, sizeof type, "%.*s", (int)strcspn(content_type, ";"), content_type);
    return cs_word_is(type, "application/json");
}

static cs_bytes without_bom(cs_bytes text) {
    bool marked = text.size >= 3 && memcmp(text.data, "\xef\xbb\xbf", 3) == 0;
    return marked ? (cs_bytes){text.data + 3, text.size - 3} : text;
}

static int load_room(void *user, cs_room *room, cs_error *error) {
    call *self = user;
    int64_t time_us;
    return cs_hub_read(self->site->hub, &self->grant, self->room, room, &time_us, error);
}

static int read_cue(call *self, cs_record *change) {
    cs_cue_context context = {.axes = self->response->axes, .load_room = load_room, .user = self};
    int status = cs_cue_read(without_bom(cs_written(&self->request->body)), &context, change, NULL,
                             &self->error);
    cs_room_free(&context.loaded);
    return status;
}

static int post_cue(call *self) {
    cs_record change;
    cs_receipt receipt = {0};
    if (!is_json(self->request->content_type)) {
        self->status = 415;
        return cs_fail(&self->error, CS_E_INVALID,
                       "send the cue as Content-Type: application/json");
    }
    int status = read_cue(self, &change);
    if (status >= 0)
        status = cs_hub_submit(self->site->hub, &self->grant, self->room, &change, &receipt,
                               &self->error);
    cs_response_print(self->response, "{\"rev\":%" PRIu64 ",\"t\":%.6f}\n", receipt.rev,
                      (double)receipt.time_us / CS_SECOND);
    return status;
}

static int get_socket(call *self) {
    self->status = 426;
    return cs_fail(&self->error, CS_E_INVALID, "/ws is a WebSocket, with the subprotocol camsync");
}

static const route routes[] = {
    {"/healthz", get_health, .open = true},
    {"/metrics", get_metrics, .open = true},
    {"/ws", get_socket, .open = true},
    {ROOMS, .get = get_rooms},
    {ROOMS "/*", .get = get_room},
    {ROOMS "/*/log", .get = get_log},
    {ROOMS "/*/cues", .get = get_cues, .post = post_cue},
};

/* `*room` becomes the part of the path under the pattern's *. A final slash is ignored. */
static bool matches(const char *pattern, const char *path, const char **room) {
    for (*room = NULL; *pattern; pattern++)
        if (*pattern == '*' && *path) {
            *room = path;
            path += strcspn(path, "/");
        } else if (*pattern != *path++) {
            return false;
        }
    return !*path || strcmp(path, "/") == 0;
}

static int authorize(call *self) {
    const char *header = self->request->authorization;
    bool bearer = strncasecmp(header, "Bearer ", 7) == 0;
    return cs_hub_authorize(self->site->hub, bearer ? header + 7 + strspn(header + 7, " ") : NULL,
                            &self->grant, &self->error);
}

static int refuse_method(call *self, const char *allowed) {
    cs_error_set(&self->error, CS_E_INVALID, "%.150s takes only %s", self->request->path, allowed);
    cs_response_fail(self->response, 405, &self->error);
    self->response->header = "allow:";
    snprintf(self->response->value, sizeof self->response->value, "%s", allowed);
    return CS_OK;
}

static int check_origin(call *self) {
    const cs_http_request *request = self->request;
    return cs_origin_check(request->host, request->origin, self->site->hosts, &self->error);
}

static int follow(call *self, const route *found, const char *room) {
    handler *handle = cs_only_reads(self->request)       ? found->get
                      : self->request->method == CS_POST ? found->post
                                                         : NULL;
    if (!found->open && (check_origin(self) || authorize(self) < 0))
        return self->error.code;
    if (!handle)
        return refuse_method(self, found->post ? "GET, HEAD, POST" : "GET, HEAD");
    if (room && !cs_name_unescape(room, strcspn(room, "/"), self->room))
        return cs_fail(&self->error, CS_E_INVALID,
                       "a room's name is 1 to 63 bytes of UTF-8 with no control character, "
                       "percent-encoded");
    self->response->status = 200;
    self->response->type = "application/json";
    return handle(self);
}

static int dispatch(call *self) {
    const char *path = self->request->path, *room;
    for (size_t i = 0; i < sizeof routes / sizeof *routes; i++)
        if (matches(routes[i].path, path, &room))
            return follow(self, &routes[i], room);
    if (check_origin(self))
        return self->error.code;
    if (*path != '/' || !cs_asset_serve(path, self->response))
        return cs_fail(&self->error, CS_E_NOT_FOUND, "there is nothing at %.150s", path);
    return cs_only_reads(self->request) ? CS_OK : refuse_method(self, "GET, HEAD");
}

void cs_route(const cs_site *site, const cs_http_request *request, cs_response *response) {
    call self = {.site = site, .request = request, .response = response};
    int status = dispatch(&self);
    if (status >= 0 && (response->text.failed || request->body.failed))
        status = cs_fail_memory(&self.error);
    if (status < 0)
        cs_response_fail(response, self.status, &self.error);
}
