/* An edge: follows each room that the hub has in memory, from the stream into the hub.
 *
 * A chunk is used only if it starts where the last one ended, or opens a run. Each second the edge
 * polls: it probes the origin's clock and, if nothing has come, looks at the stream's last chunk.
 * Whatever has gone wrong, it recovers by reading again from where that chunk says to start.
 */
#ifndef CS_NATS_EDGE_H
#define CS_NATS_EDGE_H

#include "server/nats/link.h"

extern const cs_nats_role cs_edge_role;

#endif
