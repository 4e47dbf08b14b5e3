#include "server/http/routes.h"

#include "proto/axes.h"
#include "proto/json/cue.h"
#include "proto/json/print.h"
#include "server/filename.h"
#include "server/http/assets.h"
#include "server/http/downloads.h"
#include "server/http/level.h"
#include "server/http/origin.h"
#include "server/http/query.h"
#include "server/http/track.h"
#include "server/hub/relay.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define ROOMS "/api/rooms"

enum { UPLOADS_MAX = 2 };

typedef struct call {
    cs_site *site;
    cs_http_request *request;
    cs_response *response;
    cs_room_access access;
    unsigned status; /* for an error whose code does not give it */
    cs_error error;
} call;

typedef int handler(call *self);

typedef struct route {
    const char *path; /* a * is a room's name */
    handler *get, *post;
    bool open; /* tells nothing of any room, so needs no token and answers to any host name */
    uint64_t body_max; /* of a POST, if more than CS_BODY_MAX */
} route;

/* A restart would mend no fault that the hub reports, so this is always 200; /readyz is not. */
static int get_health(call *self) {
    cs_error fault;
    const cs_nats_metrics *nats = &self->site->metrics->nats;
    cs_response_print(self->response, "{\"status\":\"%s\"",
                      cs_hub_ready(self->site->hub, &fault) ? "not ready" : "ok");
    if (nats->used)
        cs_response_print(self->response, ",\"nats\":\"%s\"",
                          nats->connected ? "connected" : "disconnected");
    cs_response_print(self->response, "}\n");
    return CS_OK;
}

static int get_readiness(call *self) {
    self->status = 503;
    cs_response_print(self->response, "{\"status\":\"ready\"}\n");
    return cs_hub_ready(self->site->hub, &self->error);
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

static bool may_see(const cs_grant *grant, const char *room) {
    return !*grant->room || strcmp(grant->room, room) == 0;
}

static void list_room(void *context, const cs_room_info *room) {
    call *self = context;
    cs_buffer *text = &self->response->text;
    if (text->failed || !may_see(&self->access.grant, room->name) || (!room->viewers && !room->rev))
        return;
    cs_response_print(self->response, "%s{\"room\":", text->data[text->size - 1] == '[' ? "" : ",");
    cs_json_print_string(room->name, text);
    cs_response_print(self->response, ",\"viewers\":%u}", room->viewers);
}

static int get_rooms(call *self) {
    cs_response_print(self->response, "{\"rooms\":[");
    if (!self->access.grant.min_delay_us) /* the list is about the present */
        cs_hub_each_room(self->site->hub, list_room, self);
    cs_response_print(self->response, "]}\n");
    return CS_OK;
}

static int answer_with(call *self, cs_body *body) {
    self->response->body = body;
    return body ? CS_OK : cs_fail_memory(&self->error);
}

static int get_room(call *self) {
    return answer_with(self, cs_room_body(&self->site->printer, &self->access));
}

/* The form of RFC 8187 can carry any room's name. */
static void offer_as_file(cs_response *response, const char *room, const char *extension) {
    char *at = response->value, *end = at + sizeof response->value;
    response->header = "content-disposition:";
    at += snprintf(at, (size_t)(end - at), "attachment; filename*=UTF-8''");
    for (const unsigned char *c = (const unsigned char *)room; *c; c++)
        at +=
            snprintf(at, (size_t)(end - at), isalnum(*c) || strchr("-_", *c) ? "%c" : "%%%02X", *c);
    snprintf(at, (size_t)(end - at), "%s", extension);
}

static int download(call *self, const char *type, const char *extension, cs_body *body) {
    self->response->type = type;
    offer_as_file(self->response, self->access.room, extension);
    return answer_with(self, body);
}

static int get_log(call *self) {
    return download(self, "application/octet-stream", ".camlog",
                    cs_log_body(&self->site->printer, &self->access));
}

static int get_cues(call *self) {
    return download(self, "application/x-ndjson", ".jsonl",
                    cs_cues_body(&self->site->printer, &self->access));
}

static int get_track(call *self) {
    cs_track_span span;
    if (cs_track_span_read(self->request->query, &span, &self->error))
        return CS_E_INVALID;
    return download(self, "application/x-ndjson", ".track.jsonl",
                    cs_track_body(&self->site->printer, &self->access, span));
}

static int get_level(call *self) {
    static const char *const keys[] = {"hash", "axes", "room", NULL};
    char hash[CS_NAME_SIZE] = "";
    if (cs_query_check(self->request->query, keys, &self->error) ||
        cs_query_text(self->request->query, "hash", hash, &self->error) < 0)
        return CS_E_INVALID;
    return download(self, "model/obj", ".obj",
                    cs_level_get_body(&self->site->printer, &self->access, hash));
}

static int post_level(call *self) {
    static const char *const keys[] = {"axes", "room", NULL};
    if (cs_query_check(self->request->query, keys, &self->error))
        return CS_E_INVALID;
    return answer_with(
        self, cs_level_post_body(&self->site->importer, &self->access, &self->request->body));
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
    return cs_hub_read(self->site->hub, &self->access.grant, self->access.room, room, &time_us,
                       error);
}

static int read_cue(call *self, cs_record *change) {
    cs_cue_context context = {.axes = self->access.axes, .load_room = load_room, .user = self};
    int status = cs_cue_read(without_bom(cs_written(&self->request->body)), &context, change, NULL,
                             &self->error);
    cs_room_free(&context.loaded);
    return status;
}

/* Sets the response's `wait_us` if the writer is over --max-rate. */
static int throttle(call *self) {
    bool booked = self->request->rate_booked;
    self->request->rate_booked = true;
    if (booked ||
        !cs_throttle_book(&self->site->throttle, self->request->address, self->access.grant.name,
                          (int64_t)(uv_hrtime() / 1000), &self->response->wait_us, &self->error))
        return CS_OK;
    self->status = 429;
    return CS_E_LIMIT;
}

static int post_cue(call *self) {
    cs_record change;
    cs_receipt receipt = {0};
    if (!is_json(self->request->content_type)) {
        self->status = 415;
        return cs_fail(&self->error, CS_E_INVALID,
                       "send the cue as Content-Type: application/json");
    }
    int status = throttle(self);
    if (status || self->response->wait_us)
        return status;
    status = read_cue(self, &change);
    if (status >= 0)
        status = cs_hub_submit(self->site->hub, &self->access.grant, self->access.room, &change,
                               &receipt, &self->error);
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
    {"/readyz", get_readiness, .open = true},
    {"/metrics", get_metrics, .open = true},
    {"/ws", get_socket, .open = true},
    {ROOMS, .get = get_rooms},
    {ROOMS "/*", .get = get_room},
    {ROOMS "/*/log", .get = get_log},
    {ROOMS "/*/cues", .get = get_cues, .post = post_cue},
    {ROOMS "/*/track", .get = get_track},
    {ROOMS "/*/level", .get = get_level, .post = post_level, .body_max = CS_LEVEL_BODY_MAX},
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
                            &self->access.grant, &self->error);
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

/* A browser resolves the names "." and ".." in a path, so ?room= can stand in for that part. */
static int read_room_name(call *self, const char *in_path) {
    int found = cs_query_text(self->request->query, "room", self->access.room, &self->error);
    if (!found && !cs_name_unescape(in_path, strcspn(in_path, "/"), self->access.room))
        return cs_fail(&self->error, CS_E_INVALID,
                       "a room's name is 1 to 63 bytes of UTF-8 with no control character, "
                       "percent-encoded");
    cs_name_copy(self->response->room, found < 0 ? "" : self->access.room);
    return found < 0 ? found : CS_OK;
}

static int read_axes(call *self) {
    char name[CS_NAME_SIZE] = "gltf";
    if (cs_query_text(self->request->query, "axes", name, &self->error) < 0)
        return CS_E_INVALID;
    self->access.axes = cs_word_find(name, cs_axes_names, "axes", &self->error);
    return self->access.axes < 0 ? CS_E_INVALID : CS_OK;
}

/* `room` is the part of the path that names one, or NULL. */
static int check_access(call *self, const route *found, const char *room) {
    if (!found->open && (check_origin(self) || authorize(self) < 0))
        return self->error.code;
    return room && (read_room_name(self, room) || read_axes(self)) ? CS_E_INVALID : CS_OK;
}

/* Sets the response's `wait_us` while an origin looks for the room in NATS, for up to 2.5 s. */
static bool waits_for_room(call *self) {
    enum { STEP_US = 5000, STEPS_MAX = 500 };
    bool waits = may_see(&self->access.grant, self->access.room) &&
                 self->request->room_waits++ < STEPS_MAX &&
                 cs_relay_holds_back(self->site->hub, self->access.room);
    self->response->wait_us = waits ? STEP_US : 0;
    return waits;
}

static int follow(call *self, const route *found, const char *room) {
    handler *handle = cs_only_reads(self->request)       ? found->get
                      : self->request->method == CS_POST ? found->post
                                                         : NULL;
    if (check_access(self, found, room))
        return self->error.code;
    if (!handle)
        return refuse_method(self, found->post ? "GET, HEAD, POST" : "GET, HEAD");
    if (room && waits_for_room(self))
        return CS_OK;
    self->response->status = 200;
    self->response->type = "application/json";
    return handle(self);
}

static const route *find_route(const char *path, const char **room) {
    for (size_t i = 0; i < sizeof routes / sizeof *routes; i++)
        if (matches(routes[i].path, path, room))
            return &routes[i];
    return NULL;
}

static int dispatch(call *self) {
    const char *path = self->request->path, *room;
    const route *found = find_route(path, &room);
    if (found)
        return follow(self, found, room);
    if (check_origin(self))
        return self->error.code;
    if (*path != '/' || !cs_asset_serve(path, self->response))
        return cs_fail(&self->error, CS_E_NOT_FOUND, "there is nothing at %.150s", path);
    return cs_only_reads(self->request) ? CS_OK : refuse_method(self, "GET, HEAD");
}

/* The body is held in memory, so only those who may store it get to send one, and few at a time. */
static int check_upload(call *self, const route *found, const char *room) {
    cs_record record;
    int status = check_access(self, found, room);
    if (!status && !may_see(&self->access.grant, self->access.room))
        return cs_fail(&self->error, CS_E_FORBIDDEN, "the token is for room \"%s\" only",
                       self->access.grant.room);
    if (!status)
        status = cs_room_check_role(&(cs_room){0}, self->access.grant.role,
                                    cs_record_begin(&record, CS_LEVEL, ""), &self->error);
    if (!status && self->site->uploads >= UPLOADS_MAX)
        return cs_fail(&self->error, CS_E_NOT_READY,
                       "%d levels are being uploaded already; try again", UPLOADS_MAX);
    return status;
}

uint64_t cs_route_head(cs_site *site, cs_http_request *request, cs_response *response) {
    call self = {site, request, response, .access = {.hub = site->hub}};
    const char *room;
    const route *found = find_route(request->path, &room);
    if (!found || !found->body_max || request->method != CS_POST)
        return CS_BODY_MAX;
    if (!check_upload(&self, found, room))
        return found->body_max;
    cs_response_fail(response, 0, &self.error);
    return CS_BODY_MAX;
}

void cs_route(cs_site *site, cs_http_request *request, cs_response *response) {
    call self = {site, request, response, .access = {.hub = site->hub}};
    int status = request->body.failed ? cs_fail_memory(&self.error) : dispatch(&self);
    if (status >= 0 && response->text.failed)
        status = cs_fail_memory(&self.error);
    if (status < 0)
        cs_response_fail(response, self.status, &self.error);
}
