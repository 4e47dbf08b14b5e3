#include "client/native/enet_pipe.h"

#include "client/native/enet_library.h"
#include "client/native/platform.h"
#include "proto/room.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_PORT = 7470,
    MTU = 1100,
    LANES = 2,
    HEADER_BYTES = 28,  /* IPv4 and UDP */
    TIMEOUT_MS = 60000, /* a game may stall while it loads */
    PING_MS = 3600000   /* the link has probes of its own */
};

typedef struct {
    cs_enet enet;
    ENetHost *host;
    ENetPeer *peer;
    ENetPacket *packet; /* the one last polled */
    ENetAddress address;
    uint64_t sent, received;
} enet_pipe;

static int64_t now_us(void *context) {
    (void)context;
    return cs_monotonic_us();
}

static void random_bytes(void *context, void *bytes, size_t size) {
    (void)context;
    randombytes_buf(bytes, size);
}

static void disconnect_peer(void *context) {
    enet_pipe *pipe = context;
    if (pipe->peer)
        pipe->enet.peer_disconnect_now(pipe->peer, 0);
    pipe->peer = NULL;
}

static void connect_peer(void *context) {
    enet_pipe *pipe = context;
    disconnect_peer(pipe);
    if (!(pipe->peer = pipe->enet.host_connect(pipe->host, &pipe->address, LANES, 0)))
        return;
    pipe->enet.peer_timeout(pipe->peer, 0, TIMEOUT_MS, TIMEOUT_MS);
    pipe->enet.peer_ping_interval(pipe->peer, PING_MS);
}

/* ENet gives an attempt up when an answer to an earlier one comes, and this attempt's answer would
 * then end the next, for ever. So while dialling, all else is discarded, by returning 1. */
static int ENET_CALLBACK discard_stale(ENetHost *host, ENetEvent *event) {
    ENetProtocolVerifyConnect answer;
    (void)event;
    if (host->peers->state != ENET_PEER_STATE_CONNECTING)
        return 0;
    if (host->receivedDataLength < sizeof(ENetProtocolHeader) + sizeof answer)
        return 1;
    memcpy(&answer, host->receivedData + sizeof(ENetProtocolHeader), sizeof answer);
    return (answer.header.command & ENET_PROTOCOL_COMMAND_MASK) !=
               ENET_PROTOCOL_COMMAND_VERIFY_CONNECT ||
           answer.connectID != host->peers->connectID;
}

static void release_packet(enet_pipe *pipe) {
    if (pipe->packet)
        pipe->enet.packet_destroy(pipe->packet);
    pipe->packet = NULL;
}

/* ENet's own totals have 32 bits. */
static void count_bytes(void *context, uint64_t *sent, uint64_t *received) {
    enet_pipe *pipe = context;
    ENetHost *host = pipe->host;
    *sent = pipe->sent += host->totalSentData + (uint64_t)HEADER_BYTES * host->totalSentPackets;
    *received = pipe->received +=
        host->totalReceivedData + (uint64_t)HEADER_BYTES * host->totalReceivedPackets;
    host->totalSentData = host->totalSentPackets = 0;
    host->totalReceivedData = host->totalReceivedPackets = 0;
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
        /* Otherwise ENet drops unreliable packets by itself whenever a round trip is slow. It
         * cannot be set sooner: ENet's handshake checks that the two ends agree on it. */
        got.peer->packetThrottle = ENET_PEER_PACKET_THROTTLE_SCALE;
        got.peer->packetThrottleDeceleration = 0;
    }
    return true;
}

static int64_t arrived_us(void *context) {
    int64_t age_us = cs_datagram_age_us((intptr_t)((enet_pipe *)context)->host->socket);
    return cs_monotonic_us() - age_us;
}

static void send_message(void *context, int lane, cs_bytes message) {
    enet_pipe *pipe = context;
    enet_uint32 flags = lane == CS_LANE_RELIABLE
                            ? ENET_PACKET_FLAG_RELIABLE
                            : ENET_PACKET_FLAG_UNSEQUENCED | ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT;
    ENetPacket *packet =
        pipe->peer ? pipe->enet.packet_create(message.data, message.size, flags) : NULL;
    if (packet && pipe->enet.peer_send(pipe->peer, (enet_uint8)lane, packet) < 0)
        pipe->enet.packet_destroy(packet);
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
    disconnect_peer(pipe);
    if (pipe->host)
        pipe->enet.host_destroy(pipe->host);
    cs_enet_close(&pipe->enet);
    free(pipe);
}

static int resolve(enet_pipe *pipe, const char *server, cs_error *error) {
    char host[256] = "";
    const char *colon = strchr(server, ':');
    size_t size = colon ? (size_t)(colon - server) : strlen(server);
    uint64_t port = DEFAULT_PORT;
    if (!size || size >= sizeof host ||
        (colon && (!cs_parse_id(colon + 1, &port) || !port || port > UINT16_MAX)))
        return cs_fail(error, CS_E_INVALID,
                       "the server \"%.100s\" is not HOST:PORT, with an IPv4 host and a port from "
                       "1 to 65535",
                       server);
    memcpy(host, server, size);
    pipe->address.port = (enet_uint16)port;
    if (pipe->enet.address_set_host(&pipe->address, host) != 0)
        return cs_fail(error, CS_E_NETWORK, "no IPv4 address is known for %.100s", server);
    return CS_OK;
}

static int make_host(enet_pipe *pipe, const char *server, cs_error *error) {
    int result = resolve(pipe, server, error);
    if (result)
        return result;
    if (!(pipe->host = pipe->enet.host_create(NULL, 1, LANES, 0, 0)))
        return cs_fail(error, CS_E_NETWORK, "a UDP socket cannot be opened");
    pipe->host->mtu = pipe->host->peers[0].mtu = MTU;
    pipe->host->maximumPacketSize = CS_SNAPSHOT_MAX + CS_REQUEST_MAX;
    pipe->host->maximumWaitingData = 2 * pipe->host->maximumPacketSize;
    /* ENet seeds its connection ids from the second, and a daemon ignores a repeated one. */
    randombytes_buf(&pipe->host->randomSeed, sizeof pipe->host->randomSeed);
    /* Nobody connects to a client. */
    pipe->host->duplicatePeers = 0;
    pipe->host->intercept = discard_stale;
    cs_datagram_age_us((intptr_t)pipe->host->socket);
    return CS_OK;
}

int cs_enet_pipe_open(const char *server, cs_pipe *pipe, cs_error *error) {
    if (sodium_init() < 0)
        return cs_fail(error, CS_E_NETWORK, "libsodium cannot start");
    enet_pipe *made = calloc(1, sizeof *made);
    if (!made)
        return cs_fail_memory(error);
    int result = cs_enet_open(&made->enet, error);
    if (!result)
        result = make_host(made, server, error);
    if (result) {
        destroy(made);
        return result;
    }
    *pipe = (cs_pipe){.context = made,
                      .now_us = now_us,
                      .random = random_bytes,
                      .connect = connect_peer,
                      .disconnect = disconnect_peer,
                      .poll = poll_event,
                      .arrived_us = arrived_us,
                      .send = send_message,
                      .flush = flush,
                      .count_bytes = count_bytes,
                      .destroy = destroy};
    return CS_OK;
}

intptr_t cs_enet_pipe_socket(const cs_pipe *pipe) {
    return (intptr_t)((const enet_pipe *)pipe->context)->host->socket;
}

void cs_enet_pipe_wait(const cs_pipe *pipe, int64_t duration_us) {
    const enet_pipe *own = pipe->context;
    enet_uint32 wanted = ENET_SOCKET_WAIT_RECEIVE | ENET_SOCKET_WAIT_INTERRUPT;
    /* ENet waits in whole milliseconds, and a frame loop wants to wake on time. */
    if (duration_us < CS_MS)
        cs_sleep_us(duration_us);
    else
        own->enet.socket_wait(own->host->socket, &wanted, (enet_uint32)(duration_us / CS_MS));
}
