#include "udp/datagrams.h"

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
    batch->contents[index] = (struct iovec){batch->bytes[index], CS_ENET_HEADER_SIZE};
    batch->headers[index].msg_hdr = (struct msghdr){.msg_name = &batch->addresses[index],
                                                    .msg_namelen = sizeof *batch->addresses,
                                                    .msg_iov = &batch->contents[index],
                                                    .msg_iovlen = 1};
    batch->last_is_bare = peer->eventData & CS_ENET_TAKES_BARE;
    cs_enet_write_header(peer, batch->last_is_bare, batch->bytes[index]);
}

/* Makes the last datagram ready for one more command of that size, if it is the peer's and has the
 * space. */
static bool extend_last(cs_datagrams *batch, ENetPeer *peer, uint8_t channel, size_t size,
                        size_t most) {
    if (peer != batch->last_peer)
        return false;
    struct iovec *last = &batch->contents[batch->count - 1];
    size_t lacking = batch->last_is_bare ? sizeof(ENetProtocolSendUnsequenced) : 0;
    if (last->iov_len + lacking + size > most)
        return false;
    if (batch->last_is_bare)
        last->iov_len = cs_enet_add_command(last->iov_base, last->iov_len, channel,
                                            ++peer->outgoingUnsequencedGroup);
    batch->last_is_bare = false;
    return true;
}

bool cs_datagrams_add(cs_datagrams *batch, ENetPeer *peer, uint8_t channel, cs_bytes message,
                      size_t most) {
    size_t size = sizeof(ENetProtocolSendUnsequenced) + message.size;
    if (peer->state != ENET_PEER_STATE_CONNECTED || CS_ENET_HEADER_SIZE + size > most)
        return false;
    if (!extend_last(batch, peer, channel, size, most))
        start_datagram(batch, peer);
    if (!batch->last_is_bare) {
        ENetProtocolSendUnsequenced command =
            cs_enet_command(channel, ++peer->outgoingUnsequencedGroup, message.size);
        append(batch, &command, sizeof command);
    }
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
    bool bare = cs_enet_is_from(host, peer, CS_ENET_BARE);
    size_t start = CS_ENET_HEADER_SIZE + (bare ? 0 : sizeof command);
    if (host->receivedDataLength < start || !(bare || cs_enet_is_from(host, peer, 0)))
        return false;
    *message = (cs_bytes){host->receivedData + start, host->receivedDataLength - start};
    if (bare)
        return true;
    memcpy(&command, host->receivedData + CS_ENET_HEADER_SIZE, sizeof command);
    if (command.header.command != CS_ENET_UNSEQUENCED || command.header.channelID != channel ||
        ntohs(command.dataLength) != message->size)
        return false;
    move_window(peer, ntohs(command.unsequencedGroup));
    return true;
}
