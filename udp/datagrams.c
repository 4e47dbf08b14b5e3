#include "udp/datagrams.h"

#include <stddef.h>
#include <string.h>

enum {
    HEADER_SIZE = offsetof(ENetProtocolHeader, sentTime),
    COMMAND = ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED | ENET_PROTOCOL_COMMAND_FLAG_UNSEQUENCED
};

void cs_datagrams_send(cs_datagrams *batch, ENetHost *host) {
    for (unsigned done = 0; done < batch->count;) {
        int sent = sendmmsg(host->socket, batch->headers + done, batch->count - done, MSG_DONTWAIT);
        for (int i = 0; i < sent; i++)
            host->totalSentData += batch->headers[done + i].msg_len;
        done += sent > 0 ? (unsigned)sent : 1;
    }
    batch->count = 0;
    batch->last_peer = NULL;
}

static void append(cs_datagrams *batch, const void *bytes, size_t size) {
    struct iovec *last = &batch->contents[batch->count - 1];
    memcpy((uint8_t *)last->iov_base + last->iov_len, bytes, size);
    last->iov_len += size;
}

static void start_datagram(cs_datagrams *batch, const ENetPeer *peer) {
    if (batch->count == CS_DATAGRAMS_BATCH)
        cs_datagrams_send(batch, peer->host);
    unsigned index = batch->count++;
    batch->last_peer = peer;
    batch->addresses[index] = (struct sockaddr_in){.sin_family = AF_INET,
                                                   .sin_port = htons(peer->address.port),
                                                   .sin_addr.s_addr = peer->address.host};
    batch->contents[index] = (struct iovec){batch->bytes[index], 0};
    batch->headers[index].msg_hdr = (struct msghdr){.msg_name = &batch->addresses[index],
                                                    .msg_namelen = sizeof *batch->addresses,
                                                    .msg_iov = &batch->contents[index],
                                                    .msg_iovlen = 1};
    uint16_t header =
        htons(peer->outgoingPeerID | peer->outgoingSessionID << ENET_PROTOCOL_HEADER_SESSION_SHIFT);
    append(batch, &header, HEADER_SIZE);
}

bool cs_datagrams_add(cs_datagrams *batch, ENetPeer *peer, uint8_t channel, cs_bytes message,
                      size_t most) {
    size_t size = sizeof(ENetProtocolSendUnsequenced) + message.size;
    if (peer->state != ENET_PEER_STATE_CONNECTED || HEADER_SIZE + size > most)
        return false;
    if (peer != batch->last_peer || batch->contents[batch->count - 1].iov_len + size > most)
        start_datagram(batch, peer);
    ENetProtocolSendUnsequenced command = {.header = {.command = COMMAND, .channelID = channel},
                                           .unsequencedGroup =
                                               htons(++peer->outgoingUnsequencedGroup),
                                           .dataLength = htons((uint16_t)message.size)};
    append(batch, &command, sizeof command);
    append(batch, message.data, message.size);
    return true;
}

/* ENet drops a packet whose number is far from those that it has seen. */
static void move_window(ENetPeer *peer, uint16_t number) {
    uint16_t start = number - number % ENET_PEER_UNSEQUENCED_WINDOW_SIZE;
    if (peer->incomingUnsequencedGroup == start)
        return;
    peer->incomingUnsequencedGroup = start;
    memset(peer->unsequencedWindow, 0, sizeof peer->unsequencedWindow);
}

bool cs_datagram_unwrap(const ENetHost *host, ENetPeer *peer, uint8_t channel, cs_bytes *message) {
    ENetProtocolSendUnsequenced command;
    uint16_t header;
    size_t start = HEADER_SIZE + sizeof command;
    if (host->receivedDataLength < start || peer->state != ENET_PEER_STATE_CONNECTED ||
        host->receivedAddress.host != peer->address.host ||
        host->receivedAddress.port != peer->address.port)
        return false;
    memcpy(&header, host->receivedData, HEADER_SIZE);
    memcpy(&command, host->receivedData + HEADER_SIZE, sizeof command);
    *message = (cs_bytes){host->receivedData + start, host->receivedDataLength - start};
    /* Above the session's number are flags, of which none may be set. */
    if (ntohs(header) >> ENET_PROTOCOL_HEADER_SESSION_SHIFT != peer->incomingSessionID ||
        command.header.command != COMMAND || command.header.channelID != channel ||
        ntohs(command.dataLength) != message->size)
        return false;
    move_window(peer, ntohs(command.unsequencedGroup));
    return true;
}
