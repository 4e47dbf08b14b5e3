/* The protocol's two lanes over bare datagrams, for a game that carries them itself. It stands
 * where ENet does, and both ends of a connection run the same code.
 *
 * Every datagram starts with a type and the connection's id, which the client chooses. The reliable
 * lane is a stream of messages, cut into numbered segments; up to CS_LANES_WINDOW of them may be
 * unacknowledged, and each is sent again after a timeout that follows the round trip. A message on
 * the fast lane is sent once, in parts if it is too large, and is lost if any part is.
 */
#ifndef CS_LANES_H
#define CS_LANES_H

#include "client/net/packets.h"
#include "proto/message.h"

enum { CS_LANES_WINDOW = 64, CS_LANES_MTU_MAX = 1100, CS_LANES_ASSEMBLIES = 4 };

typedef struct cs_lanes_setup {
    uint32_t id;
    size_t mtu, message_max; /* the second is of messages received */
    cs_packets *out;         /* receives the datagrams, each with the number `peer` */
    uint64_t peer;
} cs_lanes_setup;

typedef struct cs_lanes {
    cs_lanes_setup setup;
    bool closed; /* by the other end, or because the reliable lane has lost a message */

    cs_buffer unsent; /* the stream, from `unsent_at` on */
    size_t unsent_at;
    struct cs_sent_segment {
        cs_buffer bytes; /* empty once acknowledged */
        int64_t sent_us;
        uint32_t sends;
    } sent[CS_LANES_WINDOW];
    uint64_t oldest_sent, next_sent;
    int64_t round_trip_us;
    uint64_t fast_sent;

    cs_buffer early[CS_LANES_WINDOW]; /* segments after `next_received` */
    uint64_t next_received;
    bool ack_due;
    cs_buffer stream; /* received, from `stream_at` on */
    size_t stream_at;
    struct cs_assembly {
        uint64_t number, parts; /* a bit for each part received */
        size_t missing;
        cs_buffer bytes;
    } assemblies[CS_LANES_ASSEMBLIES];
    cs_bytes fast; /* a message that has yet to be taken */
} cs_lanes;

void cs_lanes_init(cs_lanes *lanes, const cs_lanes_setup *setup);
void cs_lanes_free(cs_lanes *lanes);

typedef enum {
    CS_DATAGRAM_FOREIGN,
    CS_DATAGRAM_OPENS, /* it can be a connection's first */
    CS_DATAGRAM_CONTINUES,
    CS_DATAGRAM_CLOSES
} cs_datagram_role;

cs_datagram_role cs_lanes_peek(cs_bytes datagram, uint32_t *id);
/* Queues the datagram that ends the connection of that id. */
void cs_lanes_close(cs_packets *out, uint64_t peer, uint32_t id);

/* After each datagram, call cs_lanes_next until it gives false. */
void cs_lanes_receive(cs_lanes *lanes, cs_bytes datagram, int64_t now_us);
/* `message` lasts until the next call. */
bool cs_lanes_next(cs_lanes *lanes, int *lane, cs_bytes *message);

void cs_lanes_send(cs_lanes *lanes, int lane, cs_bytes message);
/* Queues the segments and the acknowledgement that are due. */
void cs_lanes_flush(cs_lanes *lanes, int64_t now_us);
/* Bytes of the reliable lane that have not been acknowledged. */
size_t cs_lanes_backlog(const cs_lanes *lanes);

#endif
