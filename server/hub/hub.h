/* The daemon without its I/O: rooms, sessions, roles, holds, logs, feeds and levels.
 *
 * Bytes and the time go in; bytes come out through a transport and a store. It is not reentrant:
 * no callback may call back into the hub. parts.h shows how it is built.
 */
#ifndef CS_HUB_H
#define CS_HUB_H

#include "server/hub/config.h"

typedef struct cs_hub cs_hub;
typedef struct cs_session cs_session;

cs_hub *cs_hub_create(const cs_hub_config *config);
/* Drops every session. */
void cs_hub_destroy(cs_hub *hub);

/* From now on a joiner needs a token from one of these keys. Sessions that are in stay in. */
void cs_hub_set_keys(cs_hub *hub, const cs_keys *keys);

/* Reads a room's log, mends and reports what a crash left, and lets the room go again. */
int cs_hub_recover(cs_hub *hub, const char *room, cs_error *error);

/* NULL when out of memory. A session over the limit is accepted, and refused when it speaks. */
cs_session *cs_hub_accept(cs_hub *hub, const cs_transport *transport, void *peer);
/* May drop the session. */
void cs_session_receive(cs_session *session, int lane, cs_bytes message);
/* The connection is gone. Frees the session without calling `drop`. */
void cs_session_lost(cs_session *session);

/* Sends what is due. Call it once per loop turn, and again within the microseconds returned. */
int64_t cs_hub_flush(cs_hub *hub);

/* For routes with no session (HTTP, OSC). `token` may be NULL. With no keys, all are directors. */
int cs_hub_authorize(cs_hub *hub, const char *token, cs_grant *grant, cs_error *error);
/* The same checks, holds and log as for a session's request. */
int cs_hub_submit(cs_hub *hub, const cs_grant *grant, const char *room, cs_record *request,
                  cs_receipt *receipt, cs_error *error);
/* Replaces `state` with the room as of now, less the grant's delay, and gives that time. */
int cs_hub_read(cs_hub *hub, const cs_grant *grant, const char *room, cs_room *state,
                int64_t *time_us, cs_error *error);

/* Fails, saying why, while changes cannot be stored or an edge cannot keep up. */
int cs_hub_ready(cs_hub *hub, cs_error *error);
const cs_hub_stats *cs_hub_statistics(const cs_hub *hub);
/* It is in memory, or its log has yet to be published. */
bool cs_hub_room_in_use(const cs_hub *hub, const char *room);
/* A room in memory has that level. */
bool cs_hub_level_in_use(const cs_hub *hub, const char *hash);
/* Visits the rooms in memory. */
void cs_hub_each_room(cs_hub *hub, void (*visit)(void *context, const cs_room_info *room),
                      void *context);

#endif
