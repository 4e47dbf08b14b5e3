#include "server/host.h"

#include "server/diagnostics.h"
#include "server/hub/hub.h"
#include "udp/enet_server.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    SOCKET_BUFFER = 4 << 20,
    SPARE_SLOTS = 64, /* beyond the viewers, to tell a client why it is refused */
    HANDSHAKE_MS = 5000,
    LINGER_MS = 3000,
    STALE_MS = 4000, /* a client that is running speaks every 3 s */
    REPORT_GAP_MS = 5000,
    RESEND_TICK_MS = 10,
    RESEND_TURN_NS = 1000000, /* after which resending lets the loop do its other work */
    BURSTS_PER_TURN = 4,
    CROWD_SPAN_MS = 4,
    CROWD_DATAGRAMS = 6, /* in that span */
    GATHER_US = 1000
};

/* What goes with a peer slot, whoever is in it. */
typedef struct slot {
    cs_host *host;
    cs_session *session;
    uint64_t heard_ms;
    uint64_t deadline_ms; /* for a peer with no session: half open, or dropped */
    struct slot *next_touched, *next_watched;
    bool touched; /* may have something to send in this turn */
    bool watched; /* may need a resend, or reach its deadline */
    bool broken;  /* to be cut off, once outside the hub and ENet */
    bool dropped; /* its session has ended, and the goodbye is under way */
} slot;

struct cs_host {
    cs_enet_server *enet;
    size_t slot_count;
    slot *slots, *touched, *watched;
    bool someone_left;
    uint64_t span_end_ms, span_datagrams;
    bool crowded; /* in this span or the last */
    bool heard;   /* in the last turn */
    uint64_t report_ms;
    cs_hub *hub;
    cs_metrics *metrics;
    uv_poll_t poll;
    uv_timer_t timer;
};

static size_t number_of(const slot *each) {
    return (size_t)(each - each->host->slots);
}

/* A slot is first written when it is first used, so an idle daemon keeps few pages. */
static slot *slot_at(cs_host *self, size_t number) {
    self->slots[number].host = self;
    return &self->slots[number];
}

static uint64_t now_ms(const cs_host *self) {
    return uv_now(self->timer.loop);
}

static void touch(slot *each) {
    if (each->touched)
        return;
    each->touched = true;
    each->next_touched = each->host->touched;
    each->host->touched = each;
}

/* The hub's transport --------------------------------------------------------------------------*/

static void transport_send(void *peer, int lane, cs_bytes message) {
    slot *to = peer;
    if (to->broken ||
        cs_enet_server_send(to->host->enet, number_of(to), lane, message, &to->broken) ||
        to->broken)
        touch(to);
}

static size_t transport_backlog(void *peer) {
    const slot *to = peer;
    return cs_enet_server_backlog(to->host->enet, number_of(to));
}

static void transport_drop(void *peer) {
    slot *each = peer;
    each->session = NULL;
    each->dropped = true;
    each->deadline_ms = now_ms(each->host) + LINGER_MS;
    cs_enet_server_close(each->host->enet, number_of(each));
    touch(each);
}

static void transport_narrow(void *peer) {
    const slot *to = peer;
    cs_enet_server_narrow(to->host->enet, number_of(to));
}

static const cs_transport transport = {.send = transport_send,
                                       .backlog = transport_backlog,
                                       .drop = transport_drop,
                                       .narrow = transport_narrow};

/* ENet's events --------------------------------------------------------------------------------*/

static void end_session(slot *each) {
    cs_session *session = each->session;
    each->session = NULL;
    each->broken = each->dropped = false;
    each->host->someone_left = true;
    if (session)
        cs_session_lost(session);
}

static void cut_off(slot *each) {
    cs_enet_server_cut(each->host->enet, number_of(each));
    end_session(each);
}

static void on_connected(void *context, size_t number) {
    slot *joiner = slot_at(context, number);
    end_session(joiner);
    joiner->heard_ms = now_ms(context);
    if (!(joiner->session = cs_hub_accept(joiner->host->hub, &transport, joiner)))
        cut_off(joiner);
}

static void on_received(void *context, size_t number, int lane, cs_bytes message) {
    slot *from = slot_at(context, number);
    from->heard_ms = now_ms(context);
    if (from->session)
        cs_session_receive(from->session, lane, message);
}

static void on_closed(void *context, size_t number) {
    end_session(slot_at(context, number));
}

static void on_touched(void *context, size_t number) {
    touch(slot_at(context, number));
}

static void on_claimed(void *context, size_t number) {
    slot *vacant = slot_at(context, number);
    vacant->deadline_ms = now_ms(context) + HANDSHAKE_MS;
    vacant->dropped = false;
    touch(vacant);
}

/* The slot that is least missed: one that is saying goodbye, or else the longest silent. */
static slot *stalest_slot(cs_host *self) {
    slot *stalest = NULL;
    for (slot *each = self->slots; each < self->slots + self->slot_count; each++) {
        if (each->dropped)
            return each;
        if (each->session && (!stalest || each->heard_ms < stalest->heard_ms))
            stalest = each;
    }
    return stalest && now_ms(self) - stalest->heard_ms >= STALE_MS ? stalest : NULL;
}

/* After an outage, or behind a NAT that has restarted, every client connects again while its old
 * connection still has a slot. */
static void on_crowded(void *context) {
    cs_host *self = context;
    slot *stalest = stalest_slot(self);
    if (stalest)
        cut_off(stalest);
    self->metrics->slots_reclaimed += stalest != NULL;
    self->metrics->connections_ignored += !stalest;
    if (now_ms(self) < self->report_ms)
        return;
    self->report_ms = now_ms(self) + REPORT_GAP_MS;
    cs_say(CS_WARNING, NULL, "all %zu connection slots are taken: %s", self->slot_count,
           stalest ? "stale connections are making way for new ones"
                   : "new clients get no answer until one is free or stale");
}

/* The loop -------------------------------------------------------------------------------------*/

static void on_readable(uv_poll_t *poll, int status, int events) {
    cs_host *self = poll->data;
    (void)events;
    for (int burst = 0; burst < BURSTS_PER_TURN && cs_enet_server_read(self->enet);)
        burst++;
    if (status < 0) /* libuv has stopped polling, and reading has cleared the socket's error */
        uv_poll_start(poll, UV_READABLE, on_readable);
}

static bool needs_watching(const slot *each) {
    return each->session ? cs_enet_server_awaits_ack(each->host->enet, number_of(each))
                         : !cs_enet_server_is_vacant(each->host->enet, number_of(each));
}

static void on_tick(uv_timer_t *timer) {
    cs_host *self = timer->data;
    uint64_t end_ns = uv_hrtime() + RESEND_TURN_NS;
    for (slot **link = &self->watched, *each; (each = *link);) {
        if (!each->session && now_ms(self) >= each->deadline_ms) {
            cut_off(each);
        } else if (cs_enet_server_resend(self->enet, number_of(each)) && uv_hrtime() > end_ns) {
            uv_update_time(timer->loop);
            uv_timer_start(timer, on_tick, 1, RESEND_TICK_MS);
            return;
        }
        if ((each->watched = needs_watching(each)))
            link = &each->next_watched;
        else
            *link = each->next_watched;
    }
    if (!self->watched)
        uv_timer_stop(timer);
}

static void watch(cs_host *self, slot *each) {
    if (each->watched || !needs_watching(each))
        return;
    if (!self->watched)
        uv_timer_start(&self->timer, on_tick, RESEND_TICK_MS, RESEND_TICK_MS);
    each->watched = true;
    each->next_watched = self->watched;
    self->watched = each;
}

static void count_traffic(cs_host *self) {
    uint32_t datagrams = cs_enet_server_count(self->enet, &self->metrics->bytes_sent,
                                              &self->metrics->bytes_received);
    if (now_ms(self) >= self->span_end_ms) {
        self->crowded = self->span_datagrams > CROWD_DATAGRAMS &&
                        now_ms(self) < self->span_end_ms + CROWD_SPAN_MS;
        self->span_end_ms = now_ms(self) + CROWD_SPAN_MS;
        self->span_datagrams = 0;
    }
    self->span_datagrams += datagrams;
    self->crowded |= self->span_datagrams > CROWD_DATAGRAMS;
    self->heard = datagrams;
}

bool cs_host_flush(cs_host *self) {
    self->someone_left = false;
    do {
        for (slot *each; (each = self->touched);) {
            self->touched = each->next_touched;
            each->touched = false;
            cs_enet_server_flush_slot(self->enet, number_of(each));
            if (each->broken)
                cut_off(each);
            watch(self, each);
        }
        cs_enet_server_flush(self->enet);
    } while (self->touched);
    count_traffic(self);
    return self->someone_left;
}

void cs_host_gather(const cs_host *self, int64_t spare_us) {
    if (self->crowded && self->heard && spare_us > GATHER_US)
        usleep(GATHER_US);
}

/* The forced option passes the system's cap, for a process that may. */
static void enlarge_buffer(int fd, int forced_option, int option) {
    int size = SOCKET_BUFFER;
    if (setsockopt(fd, SOL_SOCKET, forced_option, &size, sizeof size))
        setsockopt(fd, SOL_SOCKET, option, &size, sizeof size);
}

static cs_host *create(int fd, size_t slot_count) {
    cs_host *self = calloc(1, sizeof *self);
    slot *slots = calloc(slot_count, sizeof *slots);
    cs_enet_listener listener = {self,       on_connected, on_received, on_closed,
                                 on_touched, on_claimed,   on_crowded};
    if (!self || !slots || !(self->enet = cs_enet_server_create(fd, slot_count, &listener))) {
        free(slots);
        free(self);
        return NULL;
    }
    self->slot_count = slot_count;
    self->slots = slots;
    return self;
}

int cs_host_open(uv_loop_t *loop, cs_hub *hub, cs_address *address, uint32_t viewers,
                 cs_metrics *metrics, cs_host **host, cs_error *error) {
    int fd = cs_address_bind(address, SOCK_DGRAM, error);
    if (fd < 0)
        return fd;
    size_t wanted = (size_t)viewers + SPARE_SLOTS;
    cs_host *self = create(fd, wanted < CS_ENET_SLOTS_MAX ? wanted : CS_ENET_SLOTS_MAX);
    if (!self) {
        close(fd);
        return cs_fail_memory(error);
    }
    enlarge_buffer(fd, SO_RCVBUFFORCE, SO_RCVBUF);
    enlarge_buffer(fd, SO_SNDBUFFORCE, SO_SNDBUF);
    self->hub = hub;
    self->metrics = metrics;
    uv_timer_init(loop, &self->timer);
    uv_poll_init_socket(loop, &self->poll, fd);
    self->timer.data = self->poll.data = *host = self;
    uv_poll_start(&self->poll, UV_READABLE, on_readable);
    return CS_OK;
}

static void on_timer_closed(uv_handle_t *timer) {
    cs_host *self = timer->data;
    cs_enet_server_destroy(self->enet);
    free(self->slots);
    free(self);
}

static void on_poll_closed(uv_handle_t *poll) {
    uv_close((uv_handle_t *)&((cs_host *)poll->data)->timer, on_timer_closed);
}

void cs_host_close(cs_host *self) {
    cs_host_flush(self);
    for (size_t i = 0; i < self->slot_count; i++)
        if (!cs_enet_server_is_vacant(self->enet, i))
            cut_off(slot_at(self, i));
    uv_timer_stop(&self->timer);
    uv_close((uv_handle_t *)&self->poll, on_poll_closed);
}
