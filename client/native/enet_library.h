/* The ENet that the library calls, kept apart from one that a game may have of its own. */
#ifndef CS_ENET_LIBRARY_H
#define CS_ENET_LIBRARY_H

#include "proto/error.h"

#include <enet/enet.h>
#include <stdbool.h>

/* X(result, name, arguments) for each enet_ function that is called. */
/* clang-format off */
#define CS_ENET_FUNCTIONS(X) \
    X(int, initialize, (void)) \
    X(void, deinitialize, (void)) \
    X(ENetVersion, linked_version, (void)) \
    X(int, socket_wait, (ENetSocket, enet_uint32 *, enet_uint32)) \
    X(int, socket_send, (ENetSocket, const ENetAddress *, const ENetBuffer *, size_t)) \
    X(ENetHost *, host_create, (const ENetAddress *, size_t, size_t, enet_uint32, enet_uint32)) \
    X(void, host_destroy, (ENetHost *)) \
    X(ENetPeer *, host_connect, (ENetHost *, const ENetAddress *, size_t, enet_uint32)) \
    X(int, host_service, (ENetHost *, ENetEvent *, enet_uint32)) \
    X(void, host_flush, (ENetHost *)) \
    X(int, peer_send, (ENetPeer *, enet_uint8, ENetPacket *)) \
    X(void, peer_timeout, (ENetPeer *, enet_uint32, enet_uint32, enet_uint32)) \
    X(void, peer_ping_interval, (ENetPeer *, enet_uint32)) \
    X(void, peer_disconnect_now, (ENetPeer *, enet_uint32)) \
    X(ENetPacket *, packet_create, (const void *, size_t, enet_uint32)) \
    X(void, packet_destroy, (ENetPacket *))
/* clang-format on */

typedef struct cs_enet {
    void *library; /* NULL where ENet is linked */
    bool started;
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a type and a list of them take none */
#define CS_ENET_POINTER(result, name, arguments) result(*name) arguments;
    CS_ENET_FUNCTIONS(CS_ENET_POINTER)
#undef CS_ENET_POINTER
} cs_enet;

/* `enet` starts zeroed. Close it whether or not opening succeeds. */
int cs_enet_open(cs_enet *enet, cs_error *error);
void cs_enet_close(cs_enet *enet);

#endif
