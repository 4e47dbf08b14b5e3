#include "udp/enet_server.h"

#include "proto/message.h"
#include "udp/datagrams.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    BURST = 256,               /* datagrams that one service call reads */
    WAITING_BYTES = 128 << 10, /* twice ENet's window */
    WAITING_COMMANDS = 4096,
    FRAGMENTS = CS_REQUEST_MAX / (ENET_PROTOCOL_MINIMUM_MTU / 2)
};

typedef struct slot_state {
    size_t backlog;
    bool narrow;
} slot_state;

struct cs_enet_server {
    ENetHost *host;
    ENetPeer *peers; /* the whole array, of which `host` is shown a part */
    size_t peer_count;
    slot_state *slots;
    cs_enet_listener listener;
    ENetPeer *last_heard;
    unsigned datagrams; /* read by the present service call */
    cs_datagrams outgoing;
};

/* ENet's hook for datagrams has no argument for a context. */
static cs_enet_server *reading;

static void show(cs_enet_server *self, ENetPeer *first, size_t count) {
    self->host->peers = first;
    self->host->peerCount = count;
}

static size_t slot_of(const cs_enet_server *self, const ENetPeer *peer) {
    return (size_t)(peer - self->peers);
}

/* ENet counts on the wall clock, whose steps would time peers out or stall their resends. */
static void steady_the_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    enet_uint32 steady_ms = (enet_uint32)(now.tv_sec * 1000 + now.tv_nsec / 1000000);
    if (enet_time_get() - steady_ms + 100 > 200)
        enet_time_set(steady_ms);
}

/* Sending --------------------------------------------------------------------------------------*/

static void on_packet_freed(ENetPacket *packet) {
    ((slot_state *)packet->userData)->backlog -= packet->dataLength;
}

static bool queue_packet(cs_enet_server *self, size_t slot, int lane, cs_bytes message) {
    enet_uint32 flags = lane == CS_LANE_RELIABLE
                            ? ENET_PACKET_FLAG_RELIABLE
                            : ENET_PACKET_FLAG_UNSEQUENCED | ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT;
    ENetPacket *packet = enet_packet_create(message.data, message.size, flags);
    if (!packet)
        return false;
    packet->userData = &self->slots[slot];
    packet->freeCallback = on_packet_freed;
    self->slots[slot].backlog += message.size;
    /* ENet has one limit for both directions, and only what goes out is large. */
    self->host->maximumPacketSize = message.size;
    bool queued = enet_peer_send(&self->peers[slot], (enet_uint8)lane, packet) == 0;
    self->host->maximumPacketSize = CS_REQUEST_MAX;
    if (!queued)
        enet_packet_destroy(packet);
    return queued;
}

bool cs_enet_server_send(cs_enet_server *self, size_t slot, int lane, cs_bytes message,
                         bool *failed) {
    ENetPeer *peer = &self->peers[slot];
    size_t most = self->slots[slot].narrow ? CS_DATAGRAM_SMALL : CS_DATAGRAM_MAX;
    if (lane == CS_LANE_FAST &&
        cs_datagrams_add(&self->outgoing, peer, CS_LANE_FAST, message, most))
        return false;
    bool queued = queue_packet(self, slot, lane, message);
    *failed |= !queued && lane == CS_LANE_RELIABLE && peer->state == ENET_PEER_STATE_CONNECTED;
    return queued;
}

size_t cs_enet_server_backlog(const cs_enet_server *self, size_t slot) {
    return self->slots[slot].backlog;
}

void cs_enet_server_narrow(cs_enet_server *self, size_t slot) {
    self->slots[slot].narrow = true;
}

bool cs_enet_server_is_vacant(const cs_enet_server *self, size_t slot) {
    return self->peers[slot].state == ENET_PEER_STATE_DISCONNECTED;
}

void cs_enet_server_close(cs_enet_server *self, size_t slot) {
    enet_peer_disconnect_later(&self->peers[slot], 0);
}

void cs_enet_server_cut(cs_enet_server *self, size_t slot) {
    show(self, &self->peers[slot], 1);
    enet_peer_disconnect_now(&self->peers[slot], 0);
}

/* Receiving ------------------------------------------------------------------------------------*/

static void eject(cs_enet_server *self, size_t slot) {
    cs_enet_server_cut(self, slot);
    self->listener.closed(self->listener.context, slot);
}

static void take_connection(cs_enet_server *self, ENetPeer *peer) {
    size_t slot = slot_of(self, peer);
    self->slots[slot].narrow = false;
    cs_enet_tune_peer(peer);
    enet_peer_ping_interval(peer, UINT32_MAX); /* the hub has its own, cheaper, signs of life */
    enet_peer_timeout(peer, 0, CS_ENET_TIMEOUT_MS, CS_ENET_TIMEOUT_MS);
    if (peer->channelCount == CS_ENET_CHANNELS)
        self->listener.connected(self->listener.context, slot);
    else
        eject(self, slot);
}

static void take_event(cs_enet_server *self, const ENetEvent *event) {
    size_t slot = slot_of(self, event->peer);
    if (event->type == ENET_EVENT_TYPE_CONNECT) {
        take_connection(self, event->peer);
    } else if (event->type == ENET_EVENT_TYPE_DISCONNECT) {
        self->listener.closed(self->listener.context, slot);
    } else {
        self->listener.received(self->listener.context, slot, event->channelID,
                                (cs_bytes){event->packet->data, event->packet->dataLength});
        enet_packet_destroy(event->packet);
    }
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
static void check_last_heard(cs_enet_server *self) {
    ENetPeer *peer = self->last_heard;
    self->last_heard = NULL;
    for (size_t i = 0; peer && i < peer->channelCount; i++)
        if (!within_bounds(&peer->channels[i].incomingReliableCommands) ||
            !within_bounds(&peer->channels[i].incomingUnreliableCommands))
            eject(self, slot_of(self, peer));
}

/* Whether the datagram just read asks for a connection that no slot has yet. */
static bool is_newcomer(const cs_enet_server *self) {
    const ENetHost *host = self->host;
    ENetProtocolConnect request;
    if (host->receivedDataLength < sizeof(ENetProtocolHeader) + sizeof request)
        return false;
    memcpy(&request, host->receivedData + sizeof(ENetProtocolHeader), sizeof request);
    if ((request.header.command & ENET_PROTOCOL_COMMAND_MASK) != ENET_PROTOCOL_COMMAND_CONNECT)
        return false;
    for (const ENetPeer *peer = self->peers; peer < self->peers + self->peer_count; peer++)
        if (peer->connectID == request.connectID && peer->state != ENET_PEER_STATE_DISCONNECTED)
            return false;
    return true;
}

static size_t first_vacant(const cs_enet_server *self) {
    size_t slot = 0;
    while (slot < self->peer_count && !cs_enet_server_is_vacant(self, slot))
        slot++;
    return slot;
}

/* ENet compares a newcomer with every peer, and gives it the first vacant slot. */
static void expect_newcomer(cs_enet_server *self) {
    size_t slot = first_vacant(self);
    if (slot == self->peer_count && is_newcomer(self)) {
        self->listener.crowded(self->listener.context);
        slot = first_vacant(self);
    }
    if (slot < self->peer_count)
        self->listener.claimed(self->listener.context, slot);
    show(self, self->peers, self->peer_count);
}

/* Runs before ENet reads each datagram, whose first 12 bits after the flags are its slot. Returns 1
 * if ENet is to pass the datagram over. */
static int ENET_CALLBACK on_datagram(ENetHost *host, ENetEvent *event) {
    cs_enet_server *self = reading;
    enet_uint8 *header = host->receivedData;
    cs_bytes message;
    (void)event;
    self->datagrams++;
    check_last_heard(self);
    if (host->receivedDataLength < 2)
        return 1;
    size_t slot = (size_t)(header[0] << 8 | header[1]) & ENET_PROTOCOL_MAXIMUM_PEER_ID;
    if (slot == ENET_PROTOCOL_MAXIMUM_PEER_ID) {
        expect_newcomer(self);
        return 0;
    }
    if (slot >= self->peer_count)
        return 1;
    /* Nearly all that comes is one message on the fast lane, whose repeats the hub turns away. */
    if (cs_datagram_unwrap(host, &self->peers[slot], CS_LANE_FAST, &message)) {
        self->listener.received(self->listener.context, slot, CS_LANE_FAST, message);
        return 1;
    }
    header[0] &= 0xf0;
    header[1] = 0;
    self->listener.touched(self->listener.context, slot);
    show(self, self->last_heard = &self->peers[slot], 1);
    return 0;
}

/* Resends what is overdue to `peer`, if given, and reads a burst. True if more may be waiting. */
static bool service(cs_enet_server *self, ENetPeer *peer) {
    ENetEvent event;
    reading = self;
    self->datagrams = 0;
    /* Never due, so that a join or a leave sends no bandwidth limit to everyone. */
    self->host->bandwidthThrottleEpoch = enet_time_get();
    show(self, peer ? peer : self->peers, peer != NULL);
    int result = enet_host_service(self->host, &event, 0);
    bool stopped_early = result < 0 || (result > 0 && event.type != ENET_EVENT_TYPE_RECEIVE);
    for (; result > 0; result = enet_host_check_events(self->host, &event))
        take_event(self, &event);
    check_last_heard(self);
    return stopped_early || self->datagrams >= BURST;
}

bool cs_enet_server_read(cs_enet_server *self) {
    steady_the_clock();
    return service(self, NULL);
}

/* Flushing and resending -----------------------------------------------------------------------*/

void cs_enet_server_flush(cs_enet_server *self) {
    cs_datagrams_send(&self->outgoing, self->host);
    for (ENetEvent event; enet_host_check_events(self->host, &event) > 0;)
        take_event(self, &event);
}

void cs_enet_server_flush_slot(cs_enet_server *self, size_t slot) {
    steady_the_clock();
    show(self, &self->peers[slot], 1);
    enet_host_flush(self->host);
}

bool cs_enet_server_awaits_ack(const cs_enet_server *self, size_t slot) {
    return !enet_list_empty(&self->peers[slot].sentReliableCommands);
}

bool cs_enet_server_resend(cs_enet_server *self, size_t slot) {
    steady_the_clock();
    bool overdue = cs_enet_server_awaits_ack(self, slot) &&
                   (int32_t)(enet_time_get() - self->peers[slot].nextTimeout) >= 0;
    if (overdue)
        service(self, &self->peers[slot]);
    return overdue;
}

uint32_t cs_enet_server_count(cs_enet_server *self, uint64_t *sent, uint64_t *received) {
    cs_enet_traffic traffic = cs_enet_take_traffic(self->host);
    *sent += traffic.bytes_sent;
    *received += traffic.bytes_received;
    return traffic.datagrams_received;
}

cs_enet_server *cs_enet_server_create(int socket, size_t slots, const cs_enet_listener *listener) {
    cs_enet_server *self = calloc(1, sizeof *self);
    slot_state *states = calloc(slots, sizeof *states);
    ENetHost *host = self && states && enet_initialize() == 0
                         ? enet_host_create(NULL, slots, CS_ENET_CHANNELS, 0, 0)
                         : NULL;
    if (!host) {
        free(states);
        free(self);
        return NULL;
    }
    enet_socket_destroy(host->socket);
    host->socket = socket;
    host->mtu = CS_DATAGRAM_MAX;
    host->maximumPacketSize = CS_REQUEST_MAX;
    host->maximumWaitingData = WAITING_BYTES;
    host->intercept = on_datagram;
    self->host = host;
    self->peers = host->peers;
    self->peer_count = slots;
    self->slots = states;
    self->listener = *listener;
    return self;
}

void cs_enet_server_destroy(cs_enet_server *self) {
    show(self, self->peers, self->peer_count);
    enet_host_destroy(self->host);
    enet_deinitialize();
    free(self->slots);
    free(self);
}
