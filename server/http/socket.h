/* The hub's transport over a WebSocket: each binary message is a lane byte and a hub message. */
#ifndef CS_SOCKET_H
#define CS_SOCKET_H

#include "server/http/library.h"

#define CS_SUBPROTOCOL "camsync"

/* The context's user pointer is a cs_site. */
extern const struct lws_protocols cs_socket_protocol;

#endif
