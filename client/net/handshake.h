/* A link's way into a room, and back in: each function moves it to its next phase. */
#ifndef CS_HANDSHAKE_H
#define CS_HANDSHAKE_H

#include "client/net/link_state.h"

void cs_handshake_dial(cs_link *link);
void cs_handshake_hello(cs_link *link);
/* Checks the daemon's challenge, and fills the JOIN that answers it. */
int cs_handshake_join(cs_link *link, cs_bytes challenge, const cs_progress *have, cs_message *join,
                      cs_error *error);
/* The snapshot is on its way, so the join's timeout starts again. */
void cs_handshake_keep_waiting(cs_link *link);
/* Ends the connection, and sets the time of the next attempt. */
void cs_handshake_fail(cs_link *link, const cs_error *cause);

#endif
