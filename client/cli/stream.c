#include "client/cli/stream.h"

#include <errno.h>
#include <math.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool cs_parse_numbers(const char *text, double *numbers, size_t count) {
    char copy[256], *rest = copy;
    if (snprintf(copy, sizeof copy, "%s", text) >= (int)sizeof copy)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!rest || !cs_parse_number(strsep(&rest, ","), &numbers[i]))
            return false;
    return !rest;
}

uint8_t *cs_put_big(uint8_t *at, uint32_t value, int size) {
    while (size--)
        *at++ = (uint8_t)(value >> 8 * size);
    return at;
}

static int resolve(cs_stream *stream, const char *option) {
    char host[256];
    uint64_t port;
    const char *text = stream->destination, *colon = strchr(text, ':');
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
    memcpy(&stream->address, found->ai_addr, sizeof stream->address);
    stream->address.sin_port = htons((uint16_t)port);
    freeaddrinfo(found);
    return CS_DONE;
}

static int close_stream(cs_sink *sink, bool failed) {
    (void)failed;
    cs_stream *stream = (cs_stream *)sink;
    if (stream->socket >= 0)
        close(stream->socket);
    free(stream);
    return CS_DONE;
}

int cs_stream_open(const cs_options *options, const char *option, const char *destination,
                   size_t size, cs_sink **sink) {
    cs_stream *stream = calloc(1, size);
    if (!stream)
        return cs_complain_memory();
    *sink = &stream->sink;
    stream->sink.close = close_stream;
    stream->destination = destination;
    stream->socket = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0);
    if (stream->socket < 0 ||
        setsockopt(stream->socket, SOL_SOCKET, SO_BROADCAST, &(int){1}, sizeof(int)))
        return cs_complain(CS_FAILED, "%s: a UDP socket cannot be opened: %s", option,
                           strerror(errno));
    if (options->origin && !cs_parse_numbers(options->origin, stream->origin, 3))
        return cs_complain(CS_BAD_INPUT, "--origin must be X,Y,Z in metres, not \"%s\"",
                           options->origin);
    return resolve(stream, option);
}

cs_studio_pose cs_stream_pose(const cs_stream *stream, const camsync_pose *pose) {
    const double *at = pose->position, *origin = stream->origin;
    cs_studio_pose studio = {
        {at[0] - origin[0], origin[2] - at[2], at[1] - origin[1]}, pose->heading, pose->tilt, 0};
    if (fabs(pose->tilt) > 90) {
        studio.pan = remainder(pose->heading + 180, 360);
        studio.tilt = copysign(180, pose->tilt) - pose->tilt;
        studio.roll = 180;
    }
    return studio;
}

void cs_stream_send(cs_stream *stream, const void *datagram, size_t size) {
    bool failed = sendto(stream->socket, datagram, size, 0,
                         (const struct sockaddr *)&stream->address, sizeof stream->address) < 0;
    if (failed && !stream->failing)
        cs_warn("poses are not reaching %s: %s", stream->destination, strerror(errno));
    stream->failing = failed;
}
