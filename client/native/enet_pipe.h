/* A live client's pipe over UDP, by ENet. */
#ifndef CS_ENET_PIPE_H
#define CS_ENET_PIPE_H

#include "client/native/addresses.h"
#include "client/net/pipe.h"

/* `server` is as cs_addresses_open takes it. */
int cs_enet_pipe_open(const char *server, cs_pipe *pipe, cs_error *error);
/* `addresses` must outlive the pipe. */
int cs_enet_pipe_open_shared(cs_addresses *addresses, cs_pipe *pipe, cs_error *error);
intptr_t cs_enet_pipe_socket(const cs_pipe *pipe);

#endif
