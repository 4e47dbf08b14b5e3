/* What an origin and its edges need of the hub.
 *
 * An origin is told when a room's log grows. An edge's hub refuses all writes, and fills its logs
 * with frames copied from the origin's, so it serves viewers by the same code.
 *
 * "Origin time" is a log's creation time plus its room clock. It runs on through a reset.
 */
#ifndef CS_RELAY_H
#define CS_RELAY_H

#include "server/hub/hub.h"

/* Where a room has got to. All zero if it has no log. */
typedef struct cs_standing {
    uint64_t epoch, rev;
    int64_t origin_us;
} cs_standing;

void cs_hub_set_relay(cs_hub *hub, cs_relay relay);
const cs_hub_config *cs_hub_configuration(const cs_hub *hub);

/* At an origin, this counts as a use of the room, and brings it into memory. */
cs_standing cs_relay_standing(cs_hub *hub, const char *room);

bool cs_relay_is_loaded(const cs_hub *hub, const char *room);
/* Whether an origin lets nobody use the room just now. It brings the room into memory. */
bool cs_relay_holds_back(cs_hub *hub, const char *room);
/* Cuts off the room's clients, who then reconnect. */
void cs_relay_end_sessions(cs_hub *hub, const char *room);
/* Makes `log` the room's log, keeps the old one aside, and cuts off the room's clients. `then_us`
 * receives what the old log's clock reads. */
int cs_relay_replace_log(cs_hub *hub, const char *room, cs_bytes log, int64_t *then_us,
                         cs_error *error);

/* The rest is for an edge, and does nothing to a room that has left memory. */

/* Whether the room is in memory. It stays while viewers play out an earlier epoch of it. */
bool cs_replica_keep(cs_hub *hub, const char *room);
/* Starts an empty log. Viewers of another epoch play theirs out. Those of the same epoch are cut
 * off, and resume if the new log proves to hold what they have seen. `first_us` is the commit of
 * the frame that will open it. */
int cs_replica_begin(cs_hub *hub, const cs_log_header *header, int64_t first_us, int64_t origin_us,
                     cs_error *error);
/* Appends a frame, whose encoding is `bytes`, unless the log has it. A record must be the next. */
int cs_replica_append(cs_hub *hub, const char *room, const cs_frame *frame, cs_bytes bytes,
                      cs_error *error);
void cs_replica_set_time(cs_hub *hub, const char *room, int64_t origin_us);
/* Joiners wait while a room is behind. An origin uses this too. */
void cs_replica_set_behind(cs_hub *hub, const char *room, bool behind);
/* A room is stale while its copy cannot be kept up to date. Its viewers are told, and the hub is
 * not ready. A failed append sets this, and the next that succeeds clears it. */
void cs_replica_set_stale(cs_hub *hub, const char *room, bool stale);

#endif
