#include "server/http/socket.h"

#include "server/http/routes.h"

#include <stdlib.h>
#include <string.h>

enum {
    FAST_BACKLOG_MAX = 256 << 10, /* with more unsent, fast-lane messages are dropped */
    BACKLOG_MAX = CS_SNAPSHOT_MAX + (1 << 20),
    LINGER_SECONDS = 3
};

typedef struct outgoing {
    struct outgoing *next;
    size_t size;
    uint8_t bytes[]; /* LWS_PRE for the frame's header, then `size` */
} outgoing;

typedef struct connection {
    struct lws *wsi;
    cs_metrics *metrics;
    cs_session *session; /* NULL once dropped */
    outgoing *first, *last;
    size_t backlog;
    bool broken;
    cs_buffer incoming;
} connection;

/* Outside its own callbacks, libwebsockets notices a new timeout only when it is woken. */
static void close_within(connection *self, int seconds) {
    cs_lws.set_timeout(self->wsi, PENDING_TIMEOUT_CLOSE_SEND, seconds);
    cs_lws.callback_on_writable(self->wsi);
    cs_lws.cancel_service(cs_lws.get_context(self->wsi));
}

static void transport_send(void *peer, int lane, cs_bytes message) {
    connection *self = peer;
    size_t size = 1 + message.size;
    if (self->broken || (lane == CS_LANE_FAST && self->backlog > FAST_BACKLOG_MAX))
        return;
    outgoing *added =
        self->backlog + size <= BACKLOG_MAX ? malloc(sizeof *added + LWS_PRE + size) : NULL;
    if (!added) {
        self->broken = true;
        close_within(self, 1);
        return;
    }
    *added = (outgoing){.size = size};
    added->bytes[LWS_PRE] = (uint8_t)lane;
    memcpy(added->bytes + LWS_PRE + 1, message.data, message.size);
    *(self->first ? &self->last->next : &self->first) = added;
    self->last = added;
    self->backlog += size;
    cs_lws.callback_on_writable(self->wsi);
}

static size_t transport_backlog(void *peer) {
    return ((const connection *)peer)->backlog;
}

static void transport_drop(void *peer) {
    connection *self = peer;
    self->session = NULL;
    close_within(self, LINGER_SECONDS);
}

static const cs_transport transport = {
    .bearer = true, .send = transport_send, .backlog = transport_backlog, .drop = transport_drop};

static void discard_first(connection *self) {
    outgoing *first = self->first;
    self->first = first->next;
    self->backlog -= first->size;
    free(first);
}

static int close_with(connection *self, enum lws_close_status status, const char *reason) {
    cs_lws.close_reason(self->wsi, status, (unsigned char *)reason, strlen(reason));
    return -1;
}

static int on_writable(connection *self) {
    while (self->first) {
        outgoing *first = self->first;
        if (cs_lws.write(self->wsi, first->bytes + LWS_PRE, first->size, LWS_WRITE_BINARY) < 0)
            return -1;
        self->metrics->bytes_sent += first->size;
        discard_first(self);
        if (self->first && cs_lws.send_pipe_choked(self->wsi))
            break;
    }
    if (self->first)
        cs_lws.callback_on_writable(self->wsi);
    else if (!self->session) /* close on the timer: from here, no closing frame would be sent */
        cs_lws.set_timer_usecs(self->wsi, 1);
    return 0;
}

static int on_receive(connection *self, const void *bytes, size_t size) {
    cs_buffer *message = &self->incoming;
    self->metrics->bytes_received += size;
    if (!cs_lws.frame_is_binary(self->wsi))
        return close_with(self, LWS_CLOSE_STATUS_UNACCEPTABLE_OPCODE, "messages must be binary");
    if (message->size + size > 1 + CS_REQUEST_MAX)
        return close_with(self, LWS_CLOSE_STATUS_MESSAGE_TOO_LARGE, "the message is too long");
    cs_write_raw(message, bytes, size);
    if (!cs_lws.is_final_fragment(self->wsi))
        return 0;
    if (message->failed || message->size == 0 || message->data[0] > CS_LANE_FAST)
        return close_with(self, LWS_CLOSE_STATUS_PROTOCOL_ERR, "a message starts with lane 0 or 1");
    if (self->session)
        cs_session_receive(self->session, message->data[0],
                           (cs_bytes){message->data + 1, message->size - 1});
    message->size = 0;
    return 0;
}

static int on_established(connection *self, struct lws *wsi) {
    const cs_site *site = cs_lws.context_user(cs_lws.get_context(wsi));
    *self = (connection){.wsi = wsi, .metrics = site->metrics};
    self->session = cs_hub_accept(site->hub, &transport, self);
    return self->session ? 0 : -1;
}

static int on_closed(connection *self) {
    if (self->session)
        cs_session_lost(self->session);
    while (self->first)
        discard_first(self);
    cs_buffer_free(&self->incoming);
    *self = (connection){0};
    return 0;
}

static int on_event(struct lws *wsi, enum lws_callback_reasons reason, void *user, void *bytes,
                    size_t size) {
    switch (reason) {
    case LWS_CALLBACK_ESTABLISHED:
        return on_established(user, wsi);
    case LWS_CALLBACK_RECEIVE:
        return on_receive(user, bytes, size);
    case LWS_CALLBACK_SERVER_WRITEABLE:
        return on_writable(user);
    case LWS_CALLBACK_TIMER:
        return close_with(user, LWS_CLOSE_STATUS_NORMAL, "");
    case LWS_CALLBACK_CLOSED:
        return user ? on_closed(user) : 0;
    default:
        return 0;
    }
}

const struct lws_protocols cs_socket_protocol = {.name = CS_SUBPROTOCOL,
                                                 .callback = on_event,
                                                 .per_session_data_size = sizeof(connection),
                                                 .rx_buffer_size = 1024,
                                                 .tx_packet_size = 64 << 10};
