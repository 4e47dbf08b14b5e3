/* The daemon's part of ENet's insides (see enet_internals.h): a host with thousands of peers.
 *
 * ENet walks every peer slot twice in each service call, and once in each flush, which with
 * thousands of quiet viewers would be nearly all of the daemon's work. So it is shown only the slot
 * that it has business with: its array of peers is swapped for that one slot, and each datagram's
 * header is rewritten to name slot 0. The caller keeps the lists of slots that need a flush or a
 * resend. Slots are numbered from 0.
 */
#ifndef CS_ENET_SERVER_H
#define CS_ENET_SERVER_H

#include "proto/bytes.h"

typedef struct cs_enet_server cs_enet_server;

enum { CS_ENET_SLOTS_MAX = 4095 };

/* These may send, close and cut, but not read, flush or resend. */
typedef struct cs_enet_listener {
    void *context;
    void (*connected)(void *context, size_t slot);
    void (*received)(void *context, size_t slot, int lane, cs_bytes message);
    /* The peer has left, timed out or misbehaved, and its slot is vacant. */
    void (*closed)(void *context, size_t slot);
    /* ENet has read a datagram for the slot, and may have an answer to flush. */
    void (*touched)(void *context, size_t slot);
    /* A newcomer is about to take this vacant slot. */
    void (*claimed)(void *context, size_t slot);
    /* A newcomer finds no vacant slot, unless one is cut now. */
    void (*crowded)(void *context);
} cs_enet_listener;

/* It takes over the bound socket, unless it returns NULL for lack of memory. */
cs_enet_server *cs_enet_server_create(int socket, size_t slots, const cs_enet_listener *listener);
void cs_enet_server_destroy(cs_enet_server *self);

/* Reads a burst of datagrams. True if more may be waiting. */
bool cs_enet_server_read(cs_enet_server *self);

/* Queues a message. True if the slot now needs a flush. False also when a fast message is lost;
 * when a reliable one is, it sets `failed`. */
bool cs_enet_server_send(cs_enet_server *self, size_t slot, int lane, cs_bytes message,
                         bool *failed);
/* Bytes queued for the slot that have not been sent, or on the reliable lane acknowledged. */
size_t cs_enet_server_backlog(const cs_enet_server *self, size_t slot);
/* From now on, this peer is sent only small datagrams. */
void cs_enet_server_narrow(cs_enet_server *self, size_t slot);

/* Sends the fast messages of all slots, and gives `closed` for goodbyes that are now complete. */
void cs_enet_server_flush(cs_enet_server *self);
/* Sends the rest of what the slot has queued. */
void cs_enet_server_flush_slot(cs_enet_server *self, size_t slot);
/* Whether the slot has a reliable message that is not acknowledged, and so needs the next call. */
bool cs_enet_server_awaits_ack(const cs_enet_server *self, size_t slot);
/* Resends to the slot what is overdue, and returns whether anything was. It may read a burst too.
 */
bool cs_enet_server_resend(cs_enet_server *self, size_t slot);

bool cs_enet_server_is_vacant(const cs_enet_server *self, size_t slot);
/* Says goodbye once all that is queued has been acknowledged. The slot needs a flush. */
void cs_enet_server_close(cs_enet_server *self, size_t slot);
/* Says goodbye once, and makes the slot vacant at once, with no call to `closed`. */
void cs_enet_server_cut(cs_enet_server *self, size_t slot);

/* Adds the UDP payload since the last call, and returns how many datagrams were received. */
uint32_t cs_enet_server_count(cs_enet_server *self, uint64_t *sent, uint64_t *received);

#endif
