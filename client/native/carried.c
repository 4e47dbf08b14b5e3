/* A live client whose datagrams the game carries. */
#include "client/native/carried.h"

#include "client/api/client.h"
#include "client/native/platform.h"
#include "client/native/queued_pipe.h"
#include "client/net/lanes.h"

#include <stdlib.h>
#include <string.h>

_Static_assert((int)CAMSYNC_DATAGRAM_SIZE == CS_LANES_MTU_MAX, "the public size is the lanes'");

typedef struct carried_pipe {
    cs_queued_pipe queued;
    cs_lanes_setup setup; /* its id goes up with each connection */
    bool open;
    cs_lanes lanes;
    cs_packets out;
} carried_pipe;

int cs_carried_mtu(uint32_t given, size_t *mtu, cs_error *error) {
    if (given && given < CAMSYNC_DATAGRAM_LEAST)
        return cs_fail(error, CS_E_INVALID, "mtu must be at least %d bytes, not %u",
                       CAMSYNC_DATAGRAM_LEAST, (unsigned)given);
    *mtu = given && given < CAMSYNC_DATAGRAM_SIZE ? given : CAMSYNC_DATAGRAM_SIZE;
    return CS_OK;
}

int32_t cs_carried_next(cs_packets *out, uint64_t *peer, void *datagram) {
    cs_bytes bytes;
    if (!cs_packets_take(out, peer, &bytes))
        return 0;
    memcpy(datagram, bytes.data, bytes.size);
    return (int32_t)bytes.size;
}

int cs_carried_config(const camsync_config *theirs, camsync_config *config,
                      camsync_client **client) {
    cs_error *error = cs_thread_error();
    if (!client)
        return cs_fail(error, CS_E_INVALID, "there is nowhere to put the client");
    *client = NULL;
    if (CS_SIZED_READ(camsync_config, config, theirs, error))
        return CS_E_INVALID;
    if (config->log || config->log_data)
        return cs_fail(error, CS_E_INVALID, "a client of a host is live, and takes no log");
    if (!config->server)
        config->server = "the game's host";
    return cs_native_start(error);
}

static void disconnect_host(void *context) {
    carried_pipe *pipe = context;
    cs_queued_pipe_restart(&pipe->queued, false);
    if (!pipe->open)
        return;
    pipe->open = false;
    cs_lanes_free(&pipe->lanes);
    cs_packets_clear(&pipe->out);
    cs_lanes_close(&pipe->out, 0, pipe->setup.id);
}

/* There is nothing to wait for: the first reliable message opens the connection at the host. */
static void connect_host(void *context) {
    carried_pipe *pipe = context;
    disconnect_host(pipe);
    pipe->setup.id++;
    pipe->open = true;
    cs_lanes_init(&pipe->lanes, &pipe->setup);
    cs_queued_pipe_restart(&pipe->queued, true);
}

static void send_message(void *context, int lane, cs_bytes message) {
    carried_pipe *pipe = context;
    if (pipe->open)
        cs_lanes_send(&pipe->lanes, lane, message);
}

static void flush(void *context) {
    carried_pipe *pipe = context;
    if (!pipe->open)
        return;
    cs_lanes_flush(&pipe->lanes, cs_monotonic_us());
    pipe->queued.closed |= pipe->lanes.closed;
}

static void destroy(void *context) {
    carried_pipe *pipe = context;
    disconnect_host(pipe);
    cs_packets_free(&pipe->queued.inbox);
    cs_packets_free(&pipe->out);
    free(pipe);
}

int32_t camsync_open_carried(const camsync_config *config, uint32_t mtu, camsync_client **client) {
    camsync_config given;
    cs_lanes_setup setup = {.message_max = CS_SNAPSHOT_MAX + CS_REQUEST_MAX};
    int result = cs_carried_config(config, &given, client);
    if (result || (result = cs_carried_mtu(mtu, &setup.mtu, cs_thread_error())))
        return result;
    carried_pipe *made = calloc(1, sizeof *made);
    if (!made)
        return cs_fail_memory(cs_thread_error());
    setup.out = &made->out;
    cs_native_random(NULL, &setup.id, sizeof setup.id);
    made->setup = setup;
    cs_pipe pipe = cs_queued_pipe_on(&made->queued);
    pipe.connect = connect_host;
    pipe.disconnect = disconnect_host;
    pipe.send = send_message;
    pipe.flush = flush;
    pipe.destroy = destroy;
    return cs_client_open(&given, &pipe, NULL, NULL, client);
}

static carried_pipe *pipe_of(camsync_client *client, const void *datagram) {
    const cs_link *link = client ? cs_live_link(client->source) : NULL;
    if (link && link->pipe.destroy == destroy && datagram)
        return link->pipe.context;
    if (client)
        cs_error_set(&client->error, CS_E_INVALID,
                     datagram ? "only a client from camsync_open_carried has datagrams to carry"
                              : "the datagram is NULL");
    return NULL;
}

int32_t camsync_receive(camsync_client *client, const void *datagram, uint32_t size) {
    carried_pipe *pipe = pipe_of(client, datagram);
    cs_bytes message = {datagram, size};
    if (!pipe || !pipe->open)
        return pipe ? CS_OK : CS_E_INVALID;
    pipe->queued.received += size;
    cs_lanes_receive(&pipe->lanes, message, cs_monotonic_us());
    for (int lane; cs_lanes_next(&pipe->lanes, &lane, &message);)
        cs_queued_pipe_add(&pipe->queued, lane, message);
    pipe->queued.closed |= pipe->lanes.closed;
    return CS_OK;
}

int32_t camsync_next_datagram(camsync_client *client, void *datagram) {
    carried_pipe *pipe = pipe_of(client, datagram);
    uint64_t peer;
    if (!pipe)
        return CS_E_INVALID;
    int32_t size = cs_carried_next(&pipe->out, &peer, datagram);
    pipe->queued.sent += (uint64_t)size;
    return size;
}
