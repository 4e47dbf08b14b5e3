/* Answers a client's HELLO: agrees on the version, checks the token, and derives the keys that seal
 * the rest of the connection. */
#ifndef CS_HUB_HANDSHAKE_H
#define CS_HUB_HANDSHAKE_H

#include "server/hub/connection.h"

/* Sends the CHALLENGE and fills in `grant`, or says why not. With no keys, all are directors. */
int cs_handshake_answer(cs_connection *connection, int lane, cs_bytes bytes, cs_grant *grant,
                        cs_error *error);

#endif
