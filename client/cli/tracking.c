#include "client/cli/tracking.h"

#include "proto/angle.h"
#include "proto/axes.h"

#include <errno.h>
#include <math.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

uint8_t *cs_put_big(uint8_t *at, uint32_t value, int size) {
    while (size--)
        *at++ = (uint8_t)(value >> 8 * size);
    return at;
}

static int resolve(cs_tracking *tracking, const char *option) {
    char host[256];
    uint64_t port;
    const char *text = tracking->destination, *colon = strchr(text, ':');
    if (!colon || colon == text || !cs_parse_id(colon + 1, &port) || !port || port > UINT16_MAX)
        return cs_complain(
            CS_BAD_INPUT,
            "%s must be HOST:PORT, with an IPv4 host and a port from 1 to 65535, not \"%s\"",
            option, text);
    snprintf(host, sizeof host, "%.*s", (int)(colon - text), text);
    struct addrinfo *found, wanted = {.ai_family = AF_INET, .ai_socktype = SOCK_DGRAM};
    int failure = getaddrinfo(host, NULL, &wanted, &found);
    if (failure)
        return cs_complain(CS_FAILED, "%s %s: %s", option, text, gai_strerror(failure));
    memcpy(&tracking->address, found->ai_addr, sizeof tracking->address);
    tracking->address.sin_port = htons((uint16_t)port);
    freeaddrinfo(found);
    return CS_DONE;
}

static int close_tracking(cs_sink *sink, bool failed) {
    (void)failed;
    cs_tracking *tracking = (cs_tracking *)sink;
    if (tracking->socket >= 0)
        close(tracking->socket);
    free(tracking);
    return CS_DONE;
}

int cs_tracking_open(const cs_options *options, const char *option, const char *destination,
                     size_t size, cs_sink **sink) {
    cs_tracking *tracking = calloc(1, size);
    if (!tracking)
        return cs_complain_memory();
    *sink = &tracking->sink;
    tracking->sink.close = close_tracking;
    snprintf(tracking->destination, sizeof tracking->destination, "%s", destination);
    tracking->socket = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0);
    if (tracking->socket < 0 ||
        setsockopt(tracking->socket, SOL_SOCKET, SO_BROADCAST, &(int){1}, sizeof(int)))
        return cs_complain(CS_FAILED, "%s: a UDP socket cannot be opened: %s", option,
                           strerror(errno));
    if (options->origin && !cs_parse_numbers(options->origin, tracking->zero, 3))
        return cs_complain(CS_BAD_INPUT, "--origin must be X,Y,Z, not \"%s\"", options->origin);
    cs_axes_point_in(options->axes, tracking->zero);
    return resolve(tracking, option);
}

cs_studio_pose cs_tracking_pose(const cs_tracking *tracking, const camsync_pose_ex *solved) {
    const camsync_pose *pose = &solved->pose;
    const double *at = pose->position, *zero = tracking->zero;
    cs_studio_pose studio = {{at[0] - zero[0], zero[2] - at[2], at[1] - zero[1]},
                             pose->heading,
                             pose->tilt,
                             solved->roll};
    if (fabs(pose->tilt) > 90) {
        studio.pan = cs_wrap_degrees(pose->heading + 180);
        studio.tilt = copysign(180, pose->tilt) - pose->tilt;
        studio.roll = cs_wrap_degrees(solved->roll + 180);
    }
    return studio;
}

void cs_tracking_send(cs_tracking *tracking, const void *datagram, size_t size) {
    bool failed = sendto(tracking->socket, datagram, size, 0,
                         (const struct sockaddr *)&tracking->address, sizeof tracking->address) < 0;
    if (failed && !tracking->failing)
        cs_warn("poses are not reaching %s: %s", tracking->destination, strerror(errno));
    tracking->failing = failed;
}
