/* Unsequenced ENet packets, framed here and sent many to a system call. ENet would allocate three
 * times for each, and make a call for each peer. One that is alone in its datagram goes bare, if
 * the peer takes that. */
#ifndef CS_DATAGRAMS_H
#define CS_DATAGRAMS_H

#include "proto/bytes.h"
#include "udp/enet_internals.h"

enum { CS_DATAGRAMS_BATCH = 32 };

/* Zeroed, it is empty. */
typedef struct cs_datagrams {
    unsigned count;
    const ENetPeer *last_peer;
    bool last_is_bare;
    struct mmsghdr headers[CS_DATAGRAMS_BATCH];
    struct iovec contents[CS_DATAGRAMS_BATCH];
    struct sockaddr_in addresses[CS_DATAGRAMS_BATCH];
    uint8_t bytes[CS_DATAGRAMS_BATCH][CS_DATAGRAM_MAX];
} cs_datagrams;

/* False if only ENet can send it: the peer is not connected, or it does not fit a datagram of
 * `most` bytes. */
bool cs_datagrams_add(cs_datagrams *batch, ENetPeer *peer, uint8_t channel, cs_bytes message,
                      size_t most);
/* What the socket refuses is lost, as on any link. */
void cs_datagrams_send(cs_datagrams *batch, ENetHost *host);

/* True, and the message, if what `host` has just read is from `peer`, and is bare or one
 * unsequenced packet on that channel. Nothing is done about repeats. */
bool cs_datagram_unwrap(const ENetHost *host, ENetPeer *peer, uint8_t channel, cs_bytes *message);

#endif
