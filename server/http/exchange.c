#include "server/http/exchange.h"

#include "server/diagnostics.h"
#include "server/http/listener.h"
#include "server/http/origin.h"
#include "server/http/routes.h"
#include "server/http/socket.h"

#include <inttypes.h>
#include <netinet/in.h>
#include <string.h>

enum {
    RESPONSE_HEAD_SIZE = 2048,
    CHUNK_HEAD_SIZE = 10,
    PARTS_PER_TURN = 8, /* more than a piece of a log or a cue sheet */
    /* A body that is too long is still read, up to here: closing on unread bytes resets the
     * connection, and the client would never see the reason. */
    DISCARD_MAX = 16 << 20,
    STALL_SECONDS = 30,
    WORK_SECONDS = 300, /* for the daemon to make a piece of a response, in its turn */
    STALL_CHECK_US = 250000
};

typedef struct exchange {
    struct lws *wsi;
    bool routed; /* the response is settled, though its body may still have to be made */
    bool head_sent;
    bool piece_made; /* and the timer is set to send it */
    bool uploads;    /* it is counted in the site's `uploads` */
    uint64_t body_max;
    cs_http_request request;
    cs_response response;
} exchange;

static const char *const common_headers[][2] = {
    {"connection:", "close"},
    {"cache-control:", "no-store"},
    {"x-content-type-options:", "nosniff"},
    {"referrer-policy:", "no-referrer"},
    {"cross-origin-resource-policy:", "same-origin"},
    {"content-security-policy:",
     "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; "
     "img-src 'self' data: blob:; font-src 'self'; connect-src 'self'; base-uri 'none'; "
     "form-action 'none'; frame-ancestors 'none'"}};

static cs_site *site_of(struct lws *wsi) {
    return cs_lws.context_user(cs_lws.get_context(wsi));
}

static bool add_header(struct lws *wsi, const char *name, const char *value, uint8_t **at,
                       uint8_t *end) {
    return cs_lws.add_http_header_by_name(wsi, (const uint8_t *)name, (const uint8_t *)value,
                                          (int)strlen(value), at, end) == 0;
}

static bool send_head(struct lws *wsi, const cs_response *response) {
    uint8_t head[LWS_PRE + RESPONSE_HEAD_SIZE], *at = head + LWS_PRE, *end = head + sizeof head;
    char length[24];
    int64_t size = cs_response_size(response);
    snprintf(length, sizeof length, "%" PRId64, size);
    bool ok = cs_lws.add_http_header_status(wsi, response->status, &at, end) == 0 &&
              add_header(wsi, "content-type:", response->type, &at, end) &&
              (size < 0 || add_header(wsi, "content-length:", length, &at, end)) &&
              (!response->chunked || add_header(wsi, "transfer-encoding:", "chunked", &at, end)) &&
              (!response->header || add_header(wsi, response->header, response->value, &at, end));
    /* Before an upgrade, libwebsockets has not read the request's version, and says 1.0. */
    head[LWS_PRE + strlen("HTTP/1.")] = '1';
    for (size_t i = 0; i < sizeof common_headers / sizeof *common_headers; i++)
        ok = ok && add_header(wsi, common_headers[i][0], common_headers[i][1], &at, end);
    return ok && cs_lws.finalize_write_http_header(wsi, head + LWS_PRE, &at, end) == 0;
}

/* The part starts with space for the chunk's length. An empty one ends the body. */
static void frame_chunk(cs_buffer *part) {
    char head[CHUNK_HEAD_SIZE + 1];
    snprintf(head, sizeof head, "%08x\r\n", (unsigned)(part->size - LWS_PRE - CHUNK_HEAD_SIZE));
    memcpy(part->data + LWS_PRE, head, CHUNK_HEAD_SIZE);
    cs_write_raw(part, "\r\n", 2);
}

/* False once there is nothing more to send. */
static bool send_part(struct lws *wsi, cs_response *response) {
    cs_buffer part = {0};
    cs_error error;
    cs_write_space(&part, LWS_PRE + (response->chunked ? CHUNK_HEAD_SIZE : 0));
    int status = cs_response_next(response, &part, &error);
    if (status < 0)
        cs_say(CS_WARNING, *response->room ? response->room : NULL, "a download was cut short: %s",
               error.text);
    if (response->chunked && !part.failed)
        frame_chunk(&part);
    bool sent = !part.failed && part.size > LWS_PRE &&
                cs_lws.write(wsi, part.data + LWS_PRE, part.size - LWS_PRE, LWS_WRITE_HTTP) >= 0;
    cs_buffer_free(&part);
    return sent && status > 0;
}

/* Version 4.3 of libwebsockets reads while it answers, and closes at the end of the input, though
 * a client may have only shut down its own sending. So reading is off while the daemon is the one
 * that is waited for. That also stops writable callbacks, and so a timer ends the wait. */
static void stop_reading(struct lws *wsi) {
    cs_lws.rx_flow_control(wsi, 0);
}

/* Outside its own callbacks, libwebsockets notices a change only when it is woken. */
static void on_piece_made(void *context) {
    exchange *self = context;
    self->piece_made = true;
    cs_lws.set_timer_usecs(self->wsi, 1);
    cs_lws.cancel_service(cs_lws.get_context(self->wsi));
}

typedef enum { SENT, AWAITS_PIECE, AWAITS_CLIENT, ENDED } progress;

static progress send_next(struct lws *wsi, exchange *self) {
    cs_response *response = &self->response;
    if (!cs_response_ready(response, on_piece_made, self))
        return AWAITS_PIECE;
    if (cs_lws.send_pipe_choked(wsi))
        return AWAITS_CLIENT;
    if (!self->head_sent) {
        response->chunked = self->request.takes_chunks && cs_response_size(response) < 0;
        if (!(self->head_sent = send_head(wsi, response)))
            return ENDED;
    }
    return self->request.method != CS_HEAD && send_part(wsi, response) ? SENT : ENDED;
}

static int send_more(struct lws *wsi, exchange *self) {
    progress made = SENT;
    self->piece_made = false;
    for (int parts = 0; made == SENT && parts < PARTS_PER_TURN; parts++)
        made = send_next(wsi, self);
    cs_lws.set_timeout(wsi, PENDING_TIMEOUT_HTTP_CONTENT,
                       made == AWAITS_PIECE ? WORK_SECONDS : STALL_SECONDS);
    cs_lws.set_timer_usecs(wsi, STALL_CHECK_US);
    if (made == AWAITS_PIECE) {
        stop_reading(wsi);
        return 0;
    }
    cs_lws.rx_flow_control(wsi, 1);
    if (made == ENDED)
        return -1;
    /* Not by a timer: libuv would run one that is due at once again and again, without polling. */
    cs_lws.callback_on_writable(wsi);
    return 0;
}

/* Routes the request, unless it has been refused already or is waiting for its turn. */
static int answer(struct lws *wsi, exchange *self) {
    if (self->routed || self->response.wait_us)
        return 0;
    if (!self->response.status)
        cs_route(site_of(wsi), &self->request, &self->response);
    if (self->response.wait_us) {
        stop_reading(wsi);
        cs_lws.set_timeout(wsi, PENDING_TIMEOUT_HTTP_CONTENT, STALL_SECONDS);
        cs_lws.set_timer_usecs(wsi, self->response.wait_us);
        return 0;
    }
    self->routed = true;
    return send_more(wsi, self);
}

/* The timer ends a wait that the route asked for, or a request that is late. During a response it
 * looks for unread input: version 4.1 reads nothing while it answers, so a client that sends more
 * and then stalls would keep the loop spinning. */
static int on_timer(struct lws *wsi, exchange *self) {
    char byte;
    if (self->response.wait_us) {
        cs_response_free(&self->response);
        return answer(wsi, self);
    }
    if (self->piece_made)
        return send_more(wsi, self);
    bool being_made = self->response.body && self->response.body->phase != CS_BODY_IDLE;
    if (!self->routed || (!being_made && recv(cs_lws.get_socket_fd(wsi), &byte, 1, MSG_PEEK) >= 0))
        return -1;
    cs_lws.set_timer_usecs(wsi, STALL_CHECK_US);
    return 0;
}

static bool copy_header(struct lws *wsi, enum lws_token_indexes name, char text[CS_HEADER_SIZE]) {
    *text = '\0';
    return cs_lws.hdr_copy(wsi, text, CS_HEADER_SIZE, name) >= 0;
}

static void refuse(cs_response *response, unsigned status, const char *cause) {
    cs_error error;
    cs_error_set(&error, CS_E_INVALID, "%s", cause);
    cs_response_fail(response, status, &error);
}

static uint32_t address_of(struct lws *wsi) {
    struct sockaddr_in peer = {0};
    getpeername(cs_lws.get_socket_fd(wsi), (struct sockaddr *)&peer, &(socklen_t){sizeof peer});
    return peer.sin_addr.s_addr;
}

/* False if the path is too long. A query is cut short instead: what the API reads of it fits. */
static bool split_path(const char *target, size_t size, cs_http_request *request) {
    const char *mark = memchr(target, '?', size);
    size_t path_size = mark ? (size_t)(mark - target) : size;
    snprintf(request->path, sizeof request->path, "%.*s", (int)path_size, target);
    snprintf(request->query, sizeof request->query, "%.*s", mark ? (int)(size - path_size - 1) : 0,
             mark ? mark + 1 : "");
    return path_size < CS_HEADER_SIZE;
}

static void read_head(struct lws *wsi, cs_http_request *request, cs_response *response) {
    char *path = NULL, version[CS_HEADER_SIZE];
    int size = 0, method = cs_lws.http_get_uri_and_method(wsi, &path, &size);
    request->method = method == LWSHUMETH_GET    ? CS_GET
                      : method == LWSHUMETH_HEAD ? CS_HEAD
                      : method == LWSHUMETH_POST ? CS_POST
                                                 : CS_OTHER_METHOD;
    request->takes_chunks =
        copy_header(wsi, WSI_TOKEN_HTTP, version) && cs_word_is(version, "http/1.1");
    request->address = address_of(wsi);
    if (!split_path(path ? path : "", (size_t)size, request))
        refuse(response, 414, "the path is too long");
    else if (!copy_header(wsi, WSI_TOKEN_HOST, request->host) ||
             !copy_header(wsi, WSI_TOKEN_ORIGIN, request->origin) ||
             !copy_header(wsi, WSI_TOKEN_HTTP_AUTHORIZATION, request->authorization) ||
             !copy_header(wsi, WSI_TOKEN_HTTP_CONTENT_TYPE, request->content_type))
        refuse(response, 431, "Host, Origin, Authorization or Content-Type is too long");
}

/* How many bytes of body to wait for. */
static uint64_t read_length(struct lws *wsi, exchange *self) {
    char text[CS_HEADER_SIZE];
    uint64_t length = 0;
    cs_error error;
    bool stated =
        copy_header(wsi, WSI_TOKEN_HTTP_CONTENT_LENGTH, text) && cs_parse_id(text, &length);
    if (!stated && self->request.method == CS_POST)
        refuse(&self->response, 411, "a POST needs a Content-Length; a chunked body is not read");
    if (stated && length && cs_only_reads(&self->request))
        refuse(&self->response, 400, "a GET has no body");
    if (stated && length > self->body_max && !self->response.status) {
        cs_error_set(&error, CS_E_LIMIT,
                     "the body is %" PRIu64 " bytes long; the limit is %" PRIu64, length,
                     self->body_max);
        cs_response_fail(&self->response, 413, &error);
    }
    return stated && (length <= DISCARD_MAX || !self->response.status) ? length : 0;
}

static bool expects_continue(struct lws *wsi) {
    char text[CS_HEADER_SIZE];
    return copy_header(wsi, WSI_TOKEN_HTTP_EXPECT, text) && cs_word_is(text, "100-continue");
}

static int send_continue(struct lws *wsi) {
    static const char line[] = "HTTP/1.1 100 Continue\r\n\r\n";
    uint8_t bytes[LWS_PRE + sizeof line];
    memcpy(bytes + LWS_PRE, line, sizeof line);
    return cs_lws.write(wsi, bytes + LWS_PRE, sizeof line - 1, LWS_WRITE_HTTP_HEADERS) < 0 ? -1 : 0;
}

static int on_request(struct lws *wsi, exchange *self) {
    if (self->wsi)
        return -1;
    self->wsi = wsi;
    cs_lws.set_timer_usecs(wsi, CS_REQUEST_SECONDS * CS_SECOND);
    read_head(wsi, &self->request, &self->response);
    self->body_max = self->response.status
                         ? CS_BODY_MAX
                         : cs_route_head(site_of(wsi), &self->request, &self->response);
    self->uploads = self->body_max > CS_BODY_MAX;
    site_of(wsi)->uploads += self->uploads;
    bool expects = expects_continue(wsi);
    if (read_length(wsi, self) == 0 || (expects && self->response.status))
        return answer(wsi, self);
    return expects ? send_continue(wsi) : 0;
}

static int on_body(exchange *self, const void *bytes, size_t size) {
    if (self->routed || self->response.status || self->request.body.size + size > self->body_max)
        return 0;
    cs_write_raw(&self->request.body, bytes, size);
    if (self->uploads) /* a large body may take any time, so long as it keeps coming */
        cs_lws.set_timer_usecs(self->wsi, CS_REQUEST_SECONDS * CS_SECOND);
    return 0;
}

static bool offers_subprotocol(struct lws *wsi) {
    char offered[CS_HEADER_SIZE], *rest = offered;
    if (copy_header(wsi, WSI_TOKEN_PROTOCOL, offered))
        for (const char *each; (each = strsep(&rest, ", "));)
            if (strcmp(each, CS_SUBPROTOCOL) == 0)
                return true;
    return false;
}

/* A browser lets any page open a WebSocket, so the origin is checked here too. */
static int on_upgrade(struct lws *wsi, const char *to) {
    cs_http_request request = {0};
    cs_response response = {0};
    cs_error error;
    read_head(wsi, &request, &response);
    if (!response.status &&
        cs_origin_check(request.host, request.origin, site_of(wsi)->hosts, &error))
        cs_response_fail(&response, 0, &error);
    if (!response.status && (!cs_word_is(to, "websocket") || strcmp(request.path, "/ws") != 0 ||
                             !offers_subprotocol(wsi)))
        refuse(&response, 400, "the WebSocket is at /ws, with the subprotocol " CS_SUBPROTOCOL);
    if (!response.status)
        return 0;
    if (send_head(wsi, &response))
        send_part(wsi, &response);
    cs_response_free(&response);
    return -1;
}

static int on_closed(exchange *self) {
    if (self->uploads)
        site_of(self->wsi)->uploads--;
    self->uploads = false;
    cs_buffer_free(&self->request.body);
    self->request.body = (cs_buffer){0};
    cs_response_free(&self->response);
    return 0;
}

static int on_event(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *bytes,
                    size_t size) {
    if (reason == LWS_CALLBACK_HTTP_CONFIRM_UPGRADE)
        return on_upgrade(wsi, bytes);
    if (reason == LWS_CALLBACK_RAW_ADOPT) /* CONNECT, which would be kept open for ever */
        return -1;
    if (!user)
        return 0;
    switch (reason) {
    case LWS_CALLBACK_HTTP:
        return on_request(wsi, user);
    case LWS_CALLBACK_HTTP_BODY:
        return on_body(user, bytes, size);
    case LWS_CALLBACK_HTTP_BODY_COMPLETION:
        return answer(wsi, user);
    case LWS_CALLBACK_HTTP_WRITEABLE:
        return ((exchange *)user)->routed ? send_more(wsi, user) : 0;
    case LWS_CALLBACK_TIMER:
        return on_timer(wsi, user);
    case LWS_CALLBACK_HTTP_DROP_PROTOCOL:
    case LWS_CALLBACK_CLOSED_HTTP:
        return on_closed(user);
    default:
        return 0;
    }
}

const struct lws_protocols cs_exchange_protocol = {.name = "http",
                                                   .callback = on_event,
                                                   .per_session_data_size = sizeof(exchange),
                                                   .tx_packet_size = 64 << 10};
