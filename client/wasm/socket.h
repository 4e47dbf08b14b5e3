/* The pipe of a live client, over a WebSocket that client/web/src/socket.ts keeps. */
#ifndef CS_WASM_SOCKET_H
#define CS_WASM_SOCKET_H

#include "client/net/pipe.h"

int cs_socket_pipe_open(const char *url, cs_pipe *pipe, cs_error *error);

#endif
