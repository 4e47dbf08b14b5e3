/* A session is one client's connection, from its HELLO to its end. It waits in the lobby until it
 * has joined a room, and then hands each message to the module that deals with it: delivery,
 * requests, presence, the feed or a level.
 *
 * A session that ends is only moved among those leaving. It is freed in the next flush, so that no
 * transport is called back while it is calling.
 */
#ifndef CS_HUB_SESSION_H
#define CS_HUB_SESSION_H

#include "server/hub/rooms.h"

typedef struct cs_session cs_session;

enum { CS_WRITER_BUCKETS = 1024 };

/* Zeroed, with `rooms` set, it is empty. */
typedef struct cs_sessions {
    cs_rooms *rooms;
    cs_session_list lobby, leaving;
    cs_session *by_writer[CS_WRITER_BUCKETS]; /* those that have joined */
} cs_sessions;

/* NULL when out of memory. */
cs_session *cs_sessions_accept(cs_sessions *sessions, const cs_transport *transport, void *peer);
void cs_sessions_receive(cs_session *self, int lane, cs_bytes message);
/* Frees the session without calling its transport's `drop`. */
void cs_sessions_lose(cs_session *self);

/* Sends what is due to the room's sessions, or as much as is the room's share of one turn. */
void cs_sessions_serve(cs_sessions *sessions, cs_hosted_room *room);
/* Four times a second: ends those that are silent or expired, and renews lists of peers. */
void cs_sessions_sweep(cs_sessions *sessions);
/* Ends all of the room's sessions; or with NULL, those in the lobby. */
void cs_sessions_end_all(cs_sessions *sessions, cs_hosted_room *room);
/* Lets in those who were waiting for an edge to catch up with that room. */
void cs_sessions_admit_waiting(cs_sessions *sessions, const char *room);
/* Frees those that have ended, and has their transports drop them. */
void cs_sessions_free_ended(cs_sessions *sessions);

#endif
