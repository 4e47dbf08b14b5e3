#ifndef CS_ENET_PIPE_H
#define CS_ENET_PIPE_H

#include "client/net/pipe.h"

/* `server` is "HOST:PORT" or "HOST". Looking up a host name blocks. */
int cs_enet_pipe_open(const char *server, cs_pipe *pipe, cs_error *error);
intptr_t cs_enet_pipe_socket(const cs_pipe *pipe);
/* Blocks until a datagram is there to read, or the time has passed. */
void cs_enet_pipe_wait(const cs_pipe *pipe, int64_t duration_us);

#endif
