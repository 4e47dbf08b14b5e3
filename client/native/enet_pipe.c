#include "client/native/enet_pipe.h"

#include "client/native/enet_library.h"
#include "client/native/platform.h"
#include "client/native/queued_pipe.h"
#include "proto/room.h"
#include "udp/enet_client.h"

#include <sodium.h>
#include <stdlib.h>

/* A connection that ends sooner has been turned away, so the next goes to another address. */
#define LASTING_US (3 * CS_SECOND)
enum {
    HEADER_BYTES = 28, /* IPv4 and UDP */
    PING_MS = 3600000  /* the link has probes of its own */
};

typedef struct {
    cs_enet enet;
    ENetHost *host;
    ENetPeer *peer;
    ENetPacket *packet; /* the one last polled */
    cs_addresses *addresses;
    bool owns_addresses;
    bool attempting, narrow;
    uint32_t turn;    /* of the addresses, at this attempt */
    int64_t lasts_us; /* from when the attempt has not failed */
    uint64_t sent, received;
} enet_pipe;

static void disconnect_peer(void *context) {
    enet_pipe *pipe = context;
    if (pipe->peer)
        pipe->enet.peer_disconnect_now(pipe->peer, 0);
    if (pipe->attempting && cs_monotonic_us() < pipe->lasts_us)
        cs_addresses_failed(pipe->addresses, pipe->turn);
    pipe->peer = NULL;
    pipe->attempting = pipe->narrow = false;
}

static void connect_peer(void *context) {
    enet_pipe *pipe = context;
    ENetAddress address;
    disconnect_peer(pipe);
    cs_addresses_pick(pipe->addresses, &address.host, &address.port);
    pipe->attempting = true;
    pipe->turn = pipe->addresses->turn;
    pipe->lasts_us = CS_NEVER;
    pipe->peer =
        pipe->enet.host_connect(pipe->host, &address, CS_ENET_CHANNELS, CS_ENET_TAKES_BARE);
    if (!pipe->peer)
        return;
    pipe->enet.peer_timeout(pipe->peer, 0, CS_ENET_TIMEOUT_MS, CS_ENET_TIMEOUT_MS);
    pipe->enet.peer_ping_interval(pipe->peer, PING_MS);
}

static void release_packet(enet_pipe *pipe) {
    if (pipe->packet)
        pipe->enet.packet_destroy(pipe->packet);
    pipe->packet = NULL;
}

static void count_bytes(void *context, uint64_t *sent, uint64_t *received) {
    enet_pipe *pipe = context;
    cs_enet_traffic traffic = cs_enet_take_traffic(pipe->host);
    *sent = pipe->sent += traffic.bytes_sent + (uint64_t)HEADER_BYTES * traffic.datagrams_sent;
    *received = pipe->received +=
        traffic.bytes_received + (uint64_t)HEADER_BYTES * traffic.datagrams_received;
}

static bool poll_event(void *context, cs_pipe_event *event) {
    enet_pipe *pipe = context;
    ENetEvent got;
    release_packet(pipe);
    if (pipe->enet.host_service(pipe->host, &got, 0) <= 0)
        return false;
    *event = (cs_pipe_event){.type = CS_PIPE_CONNECTED};
    if (got.type == ENET_EVENT_TYPE_RECEIVE) {
        pipe->packet = got.packet;
        *event = (cs_pipe_event){
            CS_PIPE_MESSAGE, got.channelID, {got.packet->data, got.packet->dataLength}};
    } else if (got.type == ENET_EVENT_TYPE_DISCONNECT) {
        pipe->peer = NULL;
        event->type = CS_PIPE_CLOSED;
    } else {
        cs_enet_tune_peer(got.peer);
        pipe->lasts_us = cs_monotonic_us() + LASTING_US;
    }
    return true;
}

static int64_t arrived_us(void *context) {
    int64_t age_us = cs_datagram_age_us((intptr_t)((enet_pipe *)context)->host->socket);
    return cs_monotonic_us() - age_us;
}

/* What ENet has queued goes first, or the daemon would take the gap for a loss. */
static bool send_bare(enet_pipe *pipe, cs_bytes message) {
    enet_uint8 datagram[CS_BARE_MAX];
    ENetBuffer buffer = {.data = datagram,
                         .dataLength = cs_enet_frame_bare(pipe->peer, message, datagram)};
    if (!buffer.dataLength)
        return false;
    pipe->enet.host_flush(pipe->host);
    pipe->enet.socket_send(pipe->host->socket, &pipe->peer->address, &buffer, 1);
    return true;
}

static void send_message(void *context, int lane, cs_bytes message) {
    enet_pipe *pipe = context;
    if (!pipe->peer || (lane == CS_LANE_FAST && send_bare(pipe, message)))
        return;
    enet_uint32 flags = lane == CS_LANE_RELIABLE
                            ? ENET_PACKET_FLAG_RELIABLE
                            : ENET_PACKET_FLAG_UNSEQUENCED | ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT;
    ENetPacket *packet = pipe->enet.packet_create(message.data, message.size, flags);
    if (!packet)
        return;
    /* One that is cut in two is twice as likely to be lost. */
    bool large =
        lane == CS_LANE_FAST && !pipe->narrow && cs_enet_needs_large_datagram(message.size);
    if (large) {
        pipe->enet.host_flush(pipe->host);
        cs_enet_allow_large_datagrams(pipe->peer, true);
    }
    if (pipe->enet.peer_send(pipe->peer, (enet_uint8)lane, packet) < 0)
        pipe->enet.packet_destroy(packet);
    if (large) {
        pipe->enet.host_flush(pipe->host);
        cs_enet_allow_large_datagrams(pipe->peer, false);
    }
}

static void narrow(void *context) {
    ((enet_pipe *)context)->narrow = true;
}

static void wait_for_datagram(void *context, int64_t duration_us) {
    const enet_pipe *pipe = context;
    enet_uint32 wanted = ENET_SOCKET_WAIT_RECEIVE | ENET_SOCKET_WAIT_INTERRUPT;
    /* ENet waits in whole milliseconds, and a frame loop wants to wake on time. */
    if (duration_us < CS_MS)
        cs_sleep_us(duration_us);
    else
        pipe->enet.socket_wait(pipe->host->socket, &wanted, (enet_uint32)(duration_us / CS_MS));
}

static void flush(void *context) {
    enet_pipe *pipe = context;
    uint64_t sent, received;
    pipe->enet.host_flush(pipe->host);
    count_bytes(context, &sent, &received);
}

static void destroy(void *context) {
    enet_pipe *pipe = context;
    release_packet(pipe);
    pipe->attempting &= !pipe->owns_addresses && pipe->lasts_us == CS_NEVER;
    disconnect_peer(pipe);
    if (pipe->owns_addresses) {
        cs_addresses_close(pipe->addresses);
        free(pipe->addresses);
    }
    if (pipe->host)
        pipe->enet.host_destroy(pipe->host);
    cs_enet_close(&pipe->enet);
    free(pipe);
}

static int make_host(enet_pipe *pipe, cs_error *error) {
    if (!(pipe->host = pipe->enet.host_create(NULL, 1, CS_ENET_CHANNELS, 0, 0)))
        return cs_fail(error, CS_E_NETWORK, "a UDP socket cannot be opened");
    cs_enet_configure_client(pipe->host, CS_SNAPSHOT_MAX + CS_REQUEST_MAX, randombytes_random());
    cs_datagram_age_us((intptr_t)pipe->host->socket);
    return CS_OK;
}

int cs_enet_pipe_open_shared(cs_addresses *addresses, cs_pipe *pipe, cs_error *error) {
    enet_pipe *made = calloc(1, sizeof *made);
    if (!made)
        return cs_fail_memory(error);
    made->addresses = addresses;
    int result = cs_native_start(error);
    if (result || (result = cs_enet_open(&made->enet, error)) ||
        (result = make_host(made, error))) {
        destroy(made);
        return result;
    }
    *pipe = (cs_pipe){.context = made,
                      .now_us = cs_native_now_us,
                      .random = cs_native_random,
                      .connect = connect_peer,
                      .disconnect = disconnect_peer,
                      .poll = poll_event,
                      .arrived_us = arrived_us,
                      .send = send_message,
                      .flush = flush,
                      .count_bytes = count_bytes,
                      .destroy = destroy,
                      .narrow = narrow,
                      .wait = wait_for_datagram};
    return CS_OK;
}

int cs_enet_pipe_open(const char *server, cs_pipe *pipe, cs_error *error) {
    cs_addresses *addresses = calloc(1, sizeof *addresses);
    int result = addresses ? cs_addresses_open(addresses, server, error) : cs_fail_memory(error);
    if (result || (result = cs_enet_pipe_open_shared(addresses, pipe, error)))
        free(addresses);
    else
        ((enet_pipe *)pipe->context)->owns_addresses = true;
    return result;
}

intptr_t cs_enet_pipe_socket(const cs_pipe *pipe) {
    return (intptr_t)((const enet_pipe *)pipe->context)->host->socket;
}
