/* What FreeD and OpenTrackIO share: a UDP destination, and a studio's axes. */
#ifndef CS_TRACKING_H
#define CS_TRACKING_H

#include "client/cli/sink.h"

#include <netinet/in.h>

/* The first member of each protocol's own struct. */
typedef struct cs_tracking {
    cs_sink sink;
    char destination[300];
    struct sockaddr_in address;
    int socket;
    bool failing;
    double zero[3]; /* --origin, in camsync's axes */
} cs_tracking;

/* Metres from --origin, right-handed with Z up; degrees, with pan 0 along +Y and positive to the
 * left, tilt within 90 of level, and so 180 more roll for a camera that has gone over the top. A
 * positive roll tips the top to the right. */
typedef struct cs_studio_pose {
    double position[3], pan, tilt, roll;
} cs_studio_pose;

/* Makes a zeroed struct of `size` bytes, all but its `write`. `option` is for messages. */
int cs_tracking_open(const cs_options *options, const char *option, const char *destination,
                     size_t size, cs_sink **sink);
cs_studio_pose cs_tracking_pose(const cs_tracking *tracking, const camsync_pose_ex *solved);
/* A failure is a warning: a show goes on when a cable comes back. */
void cs_tracking_send(cs_tracking *tracking, const void *datagram, size_t size);

/* Big-endian; returns the byte after. */
uint8_t *cs_put_big(uint8_t *at, uint32_t value, int size);

#endif
