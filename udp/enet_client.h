/* The library's part of ENet's insides (see enet_internals.h): a host with one peer, the daemon. */
#ifndef CS_ENET_CLIENT_H
#define CS_ENET_CLIENT_H

#include "proto/message.h"
#include "udp/enet_internals.h"

/* ENet gives an attempt up when the answer to an earlier attempt comes, and the answer to this
 * attempt would then end the next, for ever. So while connecting, every datagram but the awaited
 * answer is discarded. */
static inline bool cs_enet_is_stale(const ENetHost *host) {
    ENetProtocolVerifyConnect answer;
    if (host->peers->state != ENET_PEER_STATE_CONNECTING)
        return false;
    if (host->receivedDataLength < sizeof(ENetProtocolHeader) + sizeof answer)
        return true;
    memcpy(&answer, host->receivedData + sizeof(ENetProtocolHeader), sizeof answer);
    return (answer.header.command & ENET_PROTOCOL_COMMAND_MASK) !=
               ENET_PROTOCOL_COMMAND_VERIFY_CONNECT ||
           answer.connectID != host->peers->connectID;
}

/* Runs before ENet reads each datagram, and returns 1 to discard it. A bare one is handed to ENet
 * as its own, so that it keeps its place behind reliable messages. Its number is the first of
 * ENet's window of repeats, which is therefore never left marked as seen. */
static inline int ENET_CALLBACK cs_enet_intercept(ENetHost *host, ENetEvent *event) {
    ENetPeer *peer = host->peers;
    (void)event;
    peer->unsequencedWindow[0] &= ~1U;
    if (host->receivedDataLength <= CS_DATAGRAM_MAX && cs_enet_is_from(host, peer, CS_ENET_BARE)) {
        host->receivedDataLength =
            cs_enet_add_command(host->receivedData, host->receivedDataLength, CS_LANE_FAST,
                                peer->incomingUnsequencedGroup);
        peer->eventData = CS_ENET_TAKES_BARE;
    }
    return cs_enet_is_stale(host);
}

enum { CS_BARE_MAX = 128 }; /* from a client; larger messages are left to ENet */

/* Frames a message of the fast lane in `datagram`, and counts it as sent. Returns its size, or 0 if
 * ENet must send it. */
static inline size_t cs_enet_frame_bare(ENetPeer *peer, cs_bytes message,
                                        enet_uint8 datagram[CS_BARE_MAX]) {
    size_t size = CS_ENET_HEADER_SIZE + message.size;
    if (peer->state != ENET_PEER_STATE_CONNECTED || peer->eventData != CS_ENET_TAKES_BARE ||
        size > CS_BARE_MAX)
        return 0;
    cs_enet_write_header(peer, true, datagram);
    memcpy(datagram + CS_ENET_HEADER_SIZE, message.data, message.size);
    peer->host->totalSentData += (enet_uint32)size;
    peer->host->totalSentPackets++;
    return size;
}

/* For a new host. ENet would take `seed` from the time in seconds, and a daemon ignores a
 * connection whose id it has already. */
static inline void cs_enet_configure_client(ENetHost *host, size_t message_max, uint32_t seed) {
    host->mtu = host->peers->mtu = CS_DATAGRAM_MAX;
    host->maximumPacketSize = message_max;
    host->maximumWaitingData = 2 * message_max;
    host->randomSeed = seed;
    host->duplicatePeers = 0; /* nobody connects to a client */
    host->intercept = cs_enet_intercept;
}

/* Whether an unreliable message of that size is too large for a small datagram, but fits a large.
 */
static inline bool cs_enet_needs_large_datagram(size_t size) {
    size += sizeof(ENetProtocolHeader) + sizeof(ENetProtocolSendFragment);
    return size > CS_DATAGRAM_SMALL && size <= CS_DATAGRAM_MAX;
}

/* Allow large datagrams only for sending and flushing one unreliable message. */
static inline void cs_enet_allow_large_datagrams(ENetPeer *peer, bool allowed) {
    peer->mtu = allowed ? CS_DATAGRAM_MAX : CS_DATAGRAM_SMALL;
}

#endif
