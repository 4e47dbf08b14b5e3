/* The ENet that the library calls, kept apart from one that a game may have of its own. */
#ifndef CS_ENET_LIBRARY_H
#define CS_ENET_LIBRARY_H

#include "proto/error.h"

#include <enet/enet.h>
#include <stdbool.h>

/* clang-format off */
#define CS_ENET_FUNCTIONS(X) \
    X(initialize) X(deinitialize) X(linked_version) X(address_set_host) X(socket_wait) \
    X(host_create) X(host_destroy) X(host_connect) X(host_service) X(host_flush) \
    X(peer_send) X(peer_timeout) X(peer_ping_interval) X(peer_disconnect_now) \
    X(packet_create) X(packet_destroy)
/* clang-format on */

typedef struct cs_enet {
    void *library; /* NULL where ENet is linked */
    bool started;
#define CS_ENET_POINTER(name) __typeof__(enet_##name) *(name);
    CS_ENET_FUNCTIONS(CS_ENET_POINTER)
#undef CS_ENET_POINTER
} cs_enet;

/* `enet` starts zeroed. Close it whether or not opening succeeds. */
int cs_enet_open(cs_enet *enet, cs_error *error);
void cs_enet_close(cs_enet *enet);

#endif
