/* What the two ends of a carried connection share. */
#ifndef CS_CARRIED_H
#define CS_CARRIED_H

#include "camsync_host.h"
#include "client/net/packets.h"

/* Checks the game's `mtu`, and gives the default for 0. */
int cs_carried_mtu(uint32_t given, size_t *mtu, cs_error *error);
/* Copies the next datagram out, and returns its size, or 0. */
int32_t cs_carried_next(cs_packets *out, uint64_t *peer, void *datagram);
/* Reads the config of a live client whose pipe is not a socket. */
int cs_carried_config(const camsync_config *theirs, camsync_config *config,
                      camsync_client **client);

#endif
