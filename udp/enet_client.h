/* The library's part of ENet's insides (see enet_internals.h): a host with one peer, the daemon. */
#ifndef CS_ENET_CLIENT_H
#define CS_ENET_CLIENT_H

#include "udp/enet_internals.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* ENet gives an attempt up when the answer to an earlier attempt comes, and the answer to this
 * attempt would then end the next, for ever. So while connecting, every datagram but the awaited
 * answer is discarded, by returning 1. */
static inline int ENET_CALLBACK cs_enet_discard_stale(ENetHost *host, ENetEvent *event) {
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

/* For a new host. ENet would take `seed` from the time in seconds, and a daemon ignores a
 * connection whose id it has already. */
static inline void cs_enet_configure_client(ENetHost *host, size_t message_max, uint32_t seed) {
    host->mtu = host->peers->mtu = CS_DATAGRAM_MAX;
    host->maximumPacketSize = message_max;
    host->maximumWaitingData = 2 * message_max;
    host->randomSeed = seed;
    host->duplicatePeers = 0; /* nobody connects to a client */
    host->intercept = cs_enet_discard_stale;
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
