/* Brings one viewer a snapshot of its room, and then every record after it. The log is the viewer's
 * queue, so a slow viewer costs no memory.
 *
 * Records go on the fast lane, where a lost datagram holds up nothing that the next cannot mend. On
 * a clean link each goes once. On a link that has shown loss, a datagram carries all that is not
 * yet acknowledged, and is sent again twice. Either way, silence or a gap brings a resend.
 */
#ifndef CS_HUB_DELIVERY_H
#define CS_HUB_DELIVERY_H

#include "server/hub/batch.h"
#include "server/hub/connection.h"
#include "server/hub/snapshots.h"

/* What the viewers of one room read from. */
typedef struct cs_delivery_source {
    cs_journal *journal;
    cs_batch batch;
    cs_snapshot_cache snapshots;
} cs_delivery_source;

/* What a viewer was granted on joining. */
typedef struct cs_delivery_terms {
    int64_t delay_us, min_delay_us;
    cs_role role;
    uint32_t peer;          /* its number, if it wants peers */
    uint32_t welcome_flags; /* that each WELCOME carries */
    bool takes_parts;       /* a large snapshot may be sent as SNAPSHOT_PART messages */
} cs_delivery_terms;

typedef enum {
    CS_DELIVERY_WAITING,  /* for its turn at a snapshot */
    CS_DELIVERY_IN_PARTS, /* the snapshot is being sent */
    CS_DELIVERY_WELCOMED, /* records wait until the client has named the new stream */
    CS_DELIVERY_STREAMING
} cs_delivery_phase;

typedef struct cs_delivery {
    cs_connection *connection;
    cs_delivery_source *source;
    cs_delivery_terms terms;
    cs_delivery_phase phase;
    uint64_t stream; /* goes up with each new start */

    cs_shared_snapshot *snapshot; /* while it is sent in parts */
    size_t snapshot_sent;
    size_t held_bytes;   /* of a large snapshot sent whole, until it is acknowledged */
    int64_t progress_us; /* when some of a large snapshot last left */

    cs_place floor;      /* at or before what is acknowledged */
    cs_place sent, high; /* where sending goes on, and the furthest that it has been */
    uint64_t acked_rev;
    int64_t release_us; /* under a minimum delay, when the next record may go */
    int64_t resend_us, copy_us, rewound_us;
    uint32_t timeouts, copies;
} cs_delivery;

/* Starts a new stream from `source`: where `join` left off if it can, or else, and when `join` is
 * NULL, from a snapshot. `connection` and `terms` must be set. */
void cs_delivery_start(cs_delivery *self, cs_delivery_source *source, const cs_message *join);
/* Lets go of the source. */
void cs_delivery_stop(cs_delivery *self);
void cs_delivery_acknowledge(cs_delivery *self, const cs_message *ack);
/* Sends what is due, and returns when to be called again. */
int64_t cs_delivery_serve(cs_delivery *self);
/* The last revision sent, if the viewer has yet to acknowledge it; or 0. */
uint64_t cs_delivery_unacknowledged(const cs_delivery *self);

#endif
