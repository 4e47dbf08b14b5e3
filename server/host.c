/* ENet walks every peer slot twice in each service call, and once in each flush, which with
 * thousands of quiet viewers would be nearly all of the daemon's work. So ENet is shown only the
 * slot that it has business with (see `focus`), and this file keeps the lists of those that have.
 */
#include "server/host.h"

#include "server/datagrams.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    CHANNELS = 2,
    MTU = CS_DATAGRAM_MAX,
    SOCKET_BUFFER = 4 << 20,
    SPARE_SLOTS = 64, /* beyond the viewers, to tell a client why it is refused */
    TIMEOUT_MS = 60000,
    HANDSHAKE_MS = 5000,
    LINGER_MS = 3000,
    RESEND_TICK_MS = 10,
    BURST = 256, /* datagrams that one service call reads */
    BURSTS_PER_TURN = 16,
    CROWD_SPAN_MS = 4,
    CROWD_DATAGRAMS = 6, /* in that span */
    GATHER_US = 1000,
    WAITING_BYTES = 128 << 10, /* twice ENet's window */
    WAITING_COMMANDS = 4096,
    FRAGMENTS = CS_REQUEST_MAX / (ENET_PROTOCOL_MINIMUM_MTU / 2)
};

/* What goes with a peer slot, whoever is in it. */
typedef struct slot {
    cs_host *host;
    ENetPeer *peer;
    cs_session *session;
    size_t backlog;
    uint64_t deadline_ms; /* for a peer with no session: half open, or dropped */
    struct slot *next_touched, *next_watched;
    bool touched; /* may have something to send in this turn */
    bool watched; /* may need a resend, or reach its deadline */
    bool broken;  /* to be cut off, once outside the hub and ENet */
} slot;

struct cs_host {
    ENetHost *enet;
    ENetPeer *peers;
    size_t peer_count;
    slot *slots, *touched, *watched;
    slot *last_heard;
    unsigned datagrams; /* read by the present service call */
    uint64_t span_end_ms, span_datagrams;
    bool crowded; /* in this span or the last */
    bool heard;   /* in the last turn */
    cs_hub *hub;
    cs_metrics *metrics;
    uv_poll_t poll;
    uv_timer_t timer;
    cs_datagrams outgoing;
};

/* ENet's hook has no argument for a context. */
static cs_host *serving;

static void focus(cs_host *self, ENetPeer *first, size_t count) {
    self->enet->peers = first;
    self->enet->peerCount = count;
}

static slot *slot_of(cs_host *self, ENetPeer *peer) {
    slot *found = &self->slots[peer - self->peers];
    found->host = self;
    found->peer = peer;
    return found;
}

static void touch(slot *each) {
    if (each->touched)
        return;
    each->touched = true;
    each->next_touched = each->host->touched;
    each->host->touched = each;
}

static void on_packet_freed(ENetPacket *packet) {
    ((slot *)packet->userData)->backlog -= packet->dataLength;
}

static bool queue_packet(slot *to, int lane, cs_bytes message) {
    enet_uint32 flags = lane == CS_LANE_RELIABLE
                            ? ENET_PACKET_FLAG_RELIABLE
                            : ENET_PACKET_FLAG_UNSEQUENCED | ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT;
    ENetPacket *packet = enet_packet_create(message.data, message.size, flags);
    if (!packet)
        return false;
    packet->userData = to;
    packet->freeCallback = on_packet_freed;
    to->backlog += message.size;
    /* ENet has one limit for both directions, and only snapshots going out are large. */
    to->host->enet->maximumPacketSize = message.size;
    bool queued = enet_peer_send(to->peer, (enet_uint8)lane, packet) == 0;
    to->host->enet->maximumPacketSize = CS_REQUEST_MAX;
    if (!queued)
        enet_packet_destroy(packet);
    return queued;
}

static void transport_send(void *peer, int lane, cs_bytes message) {
    slot *to = peer;
    if (lane == CS_LANE_FAST && cs_datagrams_add(&to->host->outgoing, to->peer, lane, message))
        return;
    if (!to->broken && !queue_packet(to, lane, message))
        to->broken = lane == CS_LANE_RELIABLE && to->peer->state == ENET_PEER_STATE_CONNECTED;
    touch(to);
}

static size_t transport_backlog(void *peer) {
    return ((const slot *)peer)->backlog;
}

static void transport_drop(void *peer) {
    slot *dropped = peer;
    dropped->session = NULL;
    dropped->deadline_ms = uv_now(dropped->host->timer.loop) + LINGER_MS;
    enet_peer_disconnect_later(dropped->peer, 0);
    touch(dropped);
}

static const cs_transport transport = {
    .send = transport_send, .backlog = transport_backlog, .drop = transport_drop};

static void end_session(slot *each) {
    cs_session *session = each->session;
    each->session = NULL;
    each->broken = false;
    if (session)
        cs_session_lost(session);
}

static void cut_off(slot *each) {
    focus(each->host, each->peer, 1);
    enet_peer_disconnect_now(each->peer, 0);
    end_session(each);
}

static void welcome(slot *joiner) {
    ENetPeer *peer = joiner->peer;
    peer->mtu = peer->mtu < MTU ? peer->mtu : MTU;
    peer->packetThrottle = ENET_PEER_PACKET_THROTTLE_SCALE;
    peer->packetThrottleDeceleration = 0;
    enet_peer_ping_interval(peer, UINT32_MAX); /* the hub has its own, cheaper, signs of life */
    enet_peer_timeout(peer, 0, TIMEOUT_MS, TIMEOUT_MS);
    if (peer->channelCount == CHANNELS)
        joiner->session = cs_hub_accept(joiner->host->hub, &transport, joiner);
    if (!joiner->session)
        cut_off(joiner);
}

static void handle_event(cs_host *self, const ENetEvent *event) {
    slot *from = slot_of(self, event->peer);
    if (event->type != ENET_EVENT_TYPE_RECEIVE) {
        end_session(from);
        if (event->type == ENET_EVENT_TYPE_CONNECT)
            welcome(from);
        return;
    }
    if (from->session)
        cs_session_receive(from->session, event->channelID,
                           (cs_bytes){event->packet->data, event->packet->dataLength});
    enet_packet_destroy(event->packet);
}

static bool within_bounds(ENetList *commands) {
    size_t count = 0;
    for (ENetListIterator at = enet_list_begin(commands); at != enet_list_end(commands);
         at = enet_list_next(at))
        if (++count > WAITING_COMMANDS || ((ENetIncomingCommand *)at)->fragmentCount > FRAGMENTS)
            return false;
    return true;
}

/* ENet bounds the bytes that wait for a missing datagram, but not what it spends to track them. */
static void check_last_heard(cs_host *self) {
    slot *from = self->last_heard;
    self->last_heard = NULL;
    for (size_t i = 0; from && i < from->peer->channelCount; i++)
        if (!within_bounds(&from->peer->channels[i].incomingReliableCommands) ||
            !within_bounds(&from->peer->channels[i].incomingUnreliableCommands))
            cut_off(from);
}

/* ENet compares a newcomer with every peer, and gives it the first free slot. */
static void expect_newcomer(cs_host *self) {
    focus(self, self->peers, self->peer_count);
    for (ENetPeer *peer = self->peers; peer < self->peers + self->peer_count; peer++)
        if (peer->state == ENET_PEER_STATE_DISCONNECTED) {
            slot *vacant = slot_of(self, peer);
            vacant->deadline_ms = uv_now(self->timer.loop) + HANDSHAKE_MS;
            touch(vacant);
            return;
        }
}

/* Nearly all that comes is one message on the fast lane, whose repeats the hub turns away. */
static bool take_directly(cs_host *self, slot *from) {
    cs_bytes message;
    if (!from->session || !cs_datagram_unwrap(self->enet, from->peer, CS_LANE_FAST, &message))
        return false;
    cs_session_receive(from->session, CS_LANE_FAST, message);
    return true;
}

/* Runs before ENet reads each datagram, whose first 12 bits after the flags are its slot. Focused
 * on that slot, ENet knows it as number 0. Returns 1 to discard the datagram. */
static int ENET_CALLBACK on_datagram(ENetHost *enet, ENetEvent *event) {
    cs_host *self = serving;
    enet_uint8 *header = enet->receivedData;
    (void)event;
    self->datagrams++;
    check_last_heard(self);
    if (enet->receivedDataLength < 2)
        return 1;
    size_t index = (size_t)(header[0] << 8 | header[1]) & ENET_PROTOCOL_MAXIMUM_PEER_ID;
    if (index == ENET_PROTOCOL_MAXIMUM_PEER_ID) {
        expect_newcomer(self);
        return 0;
    }
    if (index >= self->peer_count)
        return 1;
    if (take_directly(self, &self->slots[index]))
        return 1;
    header[0] &= 0xf0;
    header[1] = 0;
    focus(self, &self->peers[index], 1);
    touch(self->last_heard = slot_of(self, &self->peers[index]));
    return 0;
}

/* ENet counts on the wall clock, whose steps would time peers out or stall their resends. */
static void steady_the_clock(void) {
    enet_uint32 steady_ms = (enet_uint32)(uv_hrtime() / 1000000);
    if (enet_time_get() - steady_ms + 100 > 200)
        enet_time_set(steady_ms);
}

/* Resends what is overdue to `peer`, if given, and reads a burst. True if more may be waiting. */
static bool service(cs_host *self, ENetPeer *peer) {
    ENetEvent event;
    serving = self;
    self->datagrams = 0;
    /* Never due, so that a join or a leave sends no bandwidth limit to everyone. */
    self->enet->bandwidthThrottleEpoch = enet_time_get();
    focus(self, peer ? peer : self->peers, peer != NULL);
    int result = enet_host_service(self->enet, &event, 0);
    bool stopped_early = result < 0 || (result > 0 && event.type != ENET_EVENT_TYPE_RECEIVE);
    for (; result > 0; result = enet_host_check_events(self->enet, &event))
        handle_event(self, &event);
    check_last_heard(self);
    return stopped_early || self->datagrams >= BURST;
}

static void on_readable(uv_poll_t *poll, int status, int events) {
    (void)events;
    steady_the_clock();
    for (int burst = 0; burst < BURSTS_PER_TURN && service(poll->data, NULL);)
        burst++;
    if (status < 0) /* libuv has stopped polling, and reading has cleared the socket's error */
        uv_poll_start(poll, UV_READABLE, on_readable);
}

static bool awaits_ack(const slot *each) {
    return !enet_list_empty(&each->peer->sentReliableCommands);
}

static bool needs_watching(const slot *each) {
    return each->session ? awaits_ack(each) : each->peer->state != ENET_PEER_STATE_DISCONNECTED;
}

static void attend_to(slot *each, uint64_t now_ms) {
    bool resend_due = (int32_t)(enet_time_get() - each->peer->nextTimeout) >= 0;
    if (!each->session && now_ms >= each->deadline_ms)
        cut_off(each);
    else if (awaits_ack(each) && resend_due)
        service(each->host, each->peer);
}

static void on_tick(uv_timer_t *timer) {
    cs_host *self = timer->data;
    steady_the_clock();
    for (slot **link = &self->watched, *each; (each = *link);) {
        attend_to(each, uv_now(timer->loop));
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
    ENetHost *enet = self->enet;
    uint64_t now_ms = uv_now(self->timer.loop);
    if (now_ms >= self->span_end_ms) {
        self->crowded =
            self->span_datagrams > CROWD_DATAGRAMS && now_ms < self->span_end_ms + CROWD_SPAN_MS;
        self->span_end_ms = now_ms + CROWD_SPAN_MS;
        self->span_datagrams = 0;
    }
    self->span_datagrams += enet->totalReceivedPackets;
    self->crowded |= self->span_datagrams > CROWD_DATAGRAMS;
    self->heard = enet->totalReceivedPackets;
    self->metrics->bytes_sent += enet->totalSentData;
    self->metrics->bytes_received += enet->totalReceivedData;
    enet->totalSentData = enet->totalReceivedData = enet->totalReceivedPackets = 0;
}

bool cs_host_flush(cs_host *self) {
    bool someone_left = false;
    cs_datagrams_send(&self->outgoing, self->enet);
    steady_the_clock();
    for (slot *each; (each = self->touched);) {
        self->touched = each->next_touched;
        each->touched = false;
        focus(self, each->peer, 1);
        enet_host_flush(self->enet);
        someone_left |= each->broken;
        if (each->broken)
            cut_off(each);
        watch(self, each);
    }
    /* A peer's goodbye becomes an event only once it has been acknowledged. */
    for (ENetEvent event; enet_host_check_events(self->enet, &event) > 0; someone_left = true)
        handle_event(self, &event);
    count_traffic(self);
    return someone_left;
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

static void configure(ENetHost *enet, int fd) {
    enet_socket_destroy(enet->socket);
    enet->socket = fd;
    enlarge_buffer(fd, SO_RCVBUFFORCE, SO_RCVBUF);
    enlarge_buffer(fd, SO_SNDBUFFORCE, SO_SNDBUF);
    enet->mtu = MTU;
    enet->maximumPacketSize = CS_REQUEST_MAX;
    enet->maximumWaitingData = WAITING_BYTES;
    enet->intercept = on_datagram;
}

static cs_host *create(size_t peer_count) {
    cs_host *self = calloc(1, sizeof *self);
    slot *slots = calloc(peer_count, sizeof *slots);
    ENetHost *enet = self && slots && enet_initialize() == 0
                         ? enet_host_create(NULL, peer_count, CHANNELS, 0, 0)
                         : NULL;
    if (!enet) {
        free(slots);
        free(self);
        return NULL;
    }
    self->enet = enet;
    self->peers = enet->peers;
    self->peer_count = peer_count;
    self->slots = slots;
    return self;
}

int cs_host_open(uv_loop_t *loop, cs_hub *hub, cs_address *address, uint32_t viewers,
                 cs_metrics *metrics, cs_host **host, cs_error *error) {
    int fd = cs_address_bind(address, SOCK_DGRAM, error);
    if (fd < 0)
        return fd;
    size_t wanted = (size_t)viewers + SPARE_SLOTS, most = ENET_PROTOCOL_MAXIMUM_PEER_ID;
    cs_host *self = create(wanted < most ? wanted : most);
    if (!self) {
        close(fd);
        return cs_fail_memory(error);
    }
    configure(self->enet, fd);
    self->hub = hub;
    self->metrics = metrics;
    uv_timer_init(loop, &self->timer);
    uv_poll_init_socket(loop, &self->poll, fd);
    self->timer.data = self->poll.data = *host = self;
    uv_poll_start(&self->poll, UV_READABLE, on_readable);
    return CS_OK;
}

static void on_closed(uv_handle_t *timer) {
    cs_host *self = timer->data;
    focus(self, self->peers, self->peer_count);
    enet_host_destroy(self->enet);
    enet_deinitialize();
    free(self->slots);
    free(self);
}

static void on_poll_closed(uv_handle_t *poll) {
    uv_close((uv_handle_t *)&((cs_host *)poll->data)->timer, on_closed);
}

void cs_host_close(cs_host *self) {
    cs_host_flush(self);
    for (size_t i = 0; i < self->peer_count; i++)
        if (self->peers[i].state != ENET_PEER_STATE_DISCONNECTED)
            cut_off(slot_of(self, &self->peers[i]));
    uv_timer_stop(&self->timer);
    uv_close((uv_handle_t *)&self->poll, on_poll_closed);
}
