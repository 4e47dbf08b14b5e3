/* This folder holds all that camsync knows of ENet's insides: fields that ENet does not document,
 * and its wire format. This header has what both ends share, enet_client.h what the library needs,
 * and enet_server.h and datagrams.h what the daemon needs. Other code uses only ENet's public
 * interface.
 *
 * Each trick pays for itself. With 4,095 slots, of which 16 are each sent a message and answer it,
 * callgrind counts 480 instructions for a delivery. Without the swapping of the peer array it
 * counts 15,000. Without this folder's own framing, or its own reading, it counts 1,900; and the
 * framing also saves a system call for each datagram.
 *
 * The library reaches ENet through a table of pointers, so what it uses here calls no ENet
 * function.
 */
#ifndef CS_ENET_INTERNALS_H
#define CS_ENET_INTERNALS_H

#include <enet/enet.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

/* Before allowing another version, read its host.c, peer.c and protocol.c against this folder. */
#if ENET_VERSION < ENET_VERSION_CREATE(1, 3, 17) || ENET_VERSION > ENET_VERSION_CREATE(1, 3, 18)
#error "camsync relies on the insides of ENet 1.3.17 or 1.3.18: see udp/enet_internals.h"
#endif
_Static_assert(sizeof(ENetProtocolHeader) == 4 && sizeof(ENetProtocolSendUnsequenced) == 8 &&
                   ENET_PROTOCOL_MAXIMUM_PEER_ID == 0xfff,
               "ENet's wire format is not the one that this folder writes and reads");

enum {
    CS_ENET_CHANNELS = 2,
    /* UDP payloads. What ENet resends is always small, since it can never split a fragment again.
     */
    CS_DATAGRAM_MAX = 1100,
    CS_DATAGRAM_SMALL = 548,   /* every IPv4 path carries it */
    CS_ENET_TIMEOUT_MS = 60000 /* a game may stall while it loads */
};

/* A bare datagram is ENet's 2-byte header, with the flag of a compressed one, and then one message
 * of the fast lane. That leaves out the 8 bytes of ENet's command, a tenth of a change and its
 * acknowledgement. The daemon sends them to a client that connects with CS_ENET_TAKES_BARE as its
 * data, and a client sends them once it has received one. */
enum {
    CS_ENET_TAKES_BARE = 1,
    CS_ENET_BARE = ENET_PROTOCOL_HEADER_FLAG_COMPRESSED,
    CS_ENET_HEADER_SIZE = offsetof(ENetProtocolHeader, sentTime),
    CS_ENET_UNSEQUENCED =
        ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED | ENET_PROTOCOL_COMMAND_FLAG_UNSEQUENCED
};

static inline void cs_enet_write_header(const ENetPeer *peer, bool bare, enet_uint8 *datagram) {
    unsigned header = peer->outgoingPeerID | (bare ? CS_ENET_BARE : 0) |
                      peer->outgoingSessionID << ENET_PROTOCOL_HEADER_SESSION_SHIFT;
    datagram[0] = (enet_uint8)(header >> 8);
    datagram[1] = (enet_uint8)header;
}

/* Whether the datagram just read is from this connection, and its header has just those flags. */
static inline bool cs_enet_is_from(const ENetHost *host, const ENetPeer *peer, unsigned flags) {
    return host->receivedDataLength > CS_ENET_HEADER_SIZE &&
           peer->state == ENET_PEER_STATE_CONNECTED &&
           host->receivedAddress.host == peer->address.host &&
           host->receivedAddress.port == peer->address.port &&
           (unsigned)(host->receivedData[0] & 0xf0) << 8 ==
               (flags | peer->incomingSessionID << ENET_PROTOCOL_HEADER_SESSION_SHIFT);
}

/* What ENet puts before an unsequenced message of `size` bytes. */
static inline ENetProtocolSendUnsequenced cs_enet_command(enet_uint8 channel, enet_uint16 number,
                                                          size_t size) {
    return (ENetProtocolSendUnsequenced){
        .header = {.command = CS_ENET_UNSEQUENCED, .channelID = channel},
        .unsequencedGroup = ENET_HOST_TO_NET_16(number),
        .dataLength = ENET_HOST_TO_NET_16((enet_uint16)size)};
}

/* Makes a bare datagram of `size` bytes into ENet's own, in place. Returns its new size. */
static inline size_t cs_enet_add_command(enet_uint8 *datagram, size_t size, enet_uint8 channel,
                                         enet_uint16 number) {
    enet_uint8 *message = datagram + CS_ENET_HEADER_SIZE;
    size_t length = size - CS_ENET_HEADER_SIZE;
    ENetProtocolSendUnsequenced command = cs_enet_command(channel, number, length);
    datagram[0] &= (enet_uint8) ~(CS_ENET_BARE >> 8);
    memmove(message + sizeof command, message, length);
    memcpy(message, &command, sizeof command);
    return size + sizeof command;
}

/* Once the peer has connected, and no sooner: the handshake checks that both ends have the same
 * throttle. Left on, that drops unreliable packets whenever a round trip is slow. */
static inline void cs_enet_tune_peer(ENetPeer *peer) {
    peer->mtu = CS_DATAGRAM_SMALL;
    peer->packetThrottle = ENET_PEER_PACKET_THROTTLE_SCALE;
    peer->packetThrottleDeceleration = 0;
}

/* UDP payload bytes and datagrams. */
typedef struct cs_enet_traffic {
    enet_uint32 bytes_sent, bytes_received, datagrams_sent, datagrams_received;
} cs_enet_traffic;

/* The traffic since the last call. */
static inline cs_enet_traffic cs_enet_take_traffic(ENetHost *host) {
    cs_enet_traffic traffic = {host->totalSentData, host->totalReceivedData, host->totalSentPackets,
                               host->totalReceivedPackets};
    host->totalSentData = host->totalReceivedData = 0;
    host->totalSentPackets = host->totalReceivedPackets = 0;
    return traffic;
}

#endif
