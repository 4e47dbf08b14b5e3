#include "server/osc/osc.h"

#include "server/diagnostics.h"
#include "server/osc/dispatch.h"

#include <stdlib.h>

enum { DATAGRAM_MAX = 65536, WARNINGS_PER_SECOND = 5, TALLY_MS = 10, TALLY_RETRY_MS = 1000 };

struct cs_osc {
    uv_udp_t socket;
    uv_timer_t queue_timer, tally_timer;
    unsigned open_handles;
    cs_grant grant;
    cs_osc_queue queue;
    cs_tally tally;
    cs_osc_dispatch dispatch; /* of the last datagram */
    uint64_t warned_second;
    unsigned warnings;
    char datagram[DATAGRAM_MAX];
};

static int64_t now_us(void) {
    return (int64_t)(uv_hrtime() / 1000);
}

/* OSC has no replies, so a sender's mistakes go to the daemon's diagnostics. */
static void warn(void *context, const char *about, const cs_error *error) {
    cs_osc *self = context;
    uint64_t second = uv_now(self->socket.loop) / 1000;
    self->warnings = second == self->warned_second ? self->warnings + 1 : 1;
    self->warned_second = second;
    if (self->warnings <= WARNINGS_PER_SECOND)
        cs_say(CS_WARNING, NULL, "OSC from %s: %.300s: %s",
               cs_address_format(&self->dispatch.sender).text, about, error->text);
}

static void flush_queue(uv_timer_t *timer) {
    cs_osc *self = timer->data;
    int64_t wait_us = cs_osc_queue_flush(&self->queue, now_us(), warn, self);
    if (wait_us != CS_NEVER)
        uv_timer_start(timer, flush_queue, (uint64_t)(wait_us / CS_MS) + 1, 0);
}

/* An edge that is still fetching the room, or a log that cannot be read, is tried again later. The
 * hub reports a fault of its own. */
static void update_tally(uv_timer_t *timer) {
    cs_osc *self = timer->data;
    cs_error error;
    int status = cs_tally_update(&self->tally, now_us(), &error);
    uv_timer_start(timer, update_tally, status ? TALLY_RETRY_MS : TALLY_MS, 0);
}

static void on_message(void *context, const cs_osc_message *message) {
    cs_osc *self = context;
    cs_error error;
    if (cs_osc_dispatch_message(&self->dispatch, message, &error))
        warn(self, message->address, &error);
}

static void lend_buffer(uv_handle_t *socket, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    *buffer = uv_buf_init(((cs_osc *)socket->data)->datagram, DATAGRAM_MAX);
}

static void on_datagram(uv_udp_t *socket, ssize_t size, const uv_buf_t *buffer,
                        const struct sockaddr *sender, unsigned flags) {
    cs_osc *self = socket->data;
    cs_error error;
    (void)flags;
    if (size <= 0)
        return;
    self->dispatch =
        (cs_osc_dispatch){&self->queue, socket, *(const cs_address *)sender, .now_us = now_us()};
    if (cs_osc_unpack((cs_bytes){(const uint8_t *)buffer->base, (size_t)size}, on_message, self,
                      &error))
        warn(self, "a datagram", &error);
    cs_osc_dispatch_end(&self->dispatch);
    if (!uv_is_active((uv_handle_t *)&self->queue_timer))
        flush_queue(&self->queue_timer);
}

static void open_handles(cs_osc *self, uv_loop_t *loop, int fd) {
    uv_udp_init(loop, &self->socket);
    uv_udp_open(&self->socket, fd);
    /* libuv has just set SO_REUSEADDR, which would let another socket take this one's messages. */
    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){0}, sizeof(int));
    uv_recv_buffer_size((uv_handle_t *)&self->socket, &(int){1 << 20});
    uv_timer_init(loop, &self->queue_timer);
    uv_timer_init(loop, &self->tally_timer);
    self->socket.data = self->queue_timer.data = self->tally_timer.data = self;
    self->open_handles = 3;
}

int cs_osc_open(uv_loop_t *loop, cs_hub *hub, cs_options *options, cs_osc **osc, cs_error *error) {
    cs_osc *self = calloc(1, sizeof *self);
    int fd = self ? cs_address_bind(&options->osc, SOCK_DGRAM, error) : cs_fail_memory(error);
    if (fd < 0) {
        free(self);
        return fd;
    }
    *osc = self;
    self->grant = (cs_grant){.name = "osc", .role = (cs_role)options->osc_role};
    cs_name_copy(self->grant.room, options->osc_room);
    cs_osc_queue_init(&self->queue, hub, &self->grant, options->limits.rate);
    open_handles(self, loop, fd);
    self->tally = (cs_tally){hub, &self->grant, self->grant.room[0] ? self->grant.room : "default",
                             &self->socket, .to = options->osc_tally};
    if (cs_address_given(&options->osc_tally))
        uv_timer_start(&self->tally_timer, update_tally, 0, 0);
    uv_udp_recv_start(&self->socket, lend_buffer, on_datagram);
    return CS_OK;
}

static void on_closed(uv_handle_t *handle) {
    cs_osc *self = handle->data;
    if (--self->open_handles == 0)
        free(self);
}

void cs_osc_close(cs_osc *osc) {
    cs_osc_queue_free(&osc->queue);
    cs_tally_free(&osc->tally);
    uv_close((uv_handle_t *)&osc->socket, on_closed);
    uv_close((uv_handle_t *)&osc->queue_timer, on_closed);
    uv_close((uv_handle_t *)&osc->tally_timer, on_closed);
}
