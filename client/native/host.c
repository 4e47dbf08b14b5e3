/* A host: the game server's end of each carried connection. Its messages go to rooms in this
 * process, or on to a daemon through a pipe of the connection's own, still sealed. */
#include "client/api/client.h"
#include "client/native/carried.h"
#include "client/native/enet_pipe.h"
#include "client/native/hosted_rooms.h"
#include "client/native/platform.h"
#include "client/native/queued_pipe.h"
#include "client/net/lanes.h"

#include <stdlib.h>

#define SILENCE_US (60 * CS_SECOND)
#define ENDING_US (3 * CS_SECOND) /* for a refusal to get through */
enum {
    DEFAULT_CLIENTS = 256,
    CLIENTS_MAX = 4096,
    REFUSED_CLIENTS = 16, /* let in over the limit, to be told why they cannot stay */
    IDS_PAST = 1 << 16,   /* an id this far below a connection's is from an earlier attempt */
    RELAY_BACKLOG_MAX = 4 << 20
};

typedef struct connection {
    cs_lanes lanes;
    cs_session *session;
    cs_pipe daemon; /* its context is NULL unless the host relays */
    bool daemon_up;
    cs_packets waiting; /* messages for the daemon, until it is up */
    int64_t heard_us, ends_us;
} connection;

struct camsync_host {
    cs_hosted_rooms *rooms; /* NULL if it relays */
    cs_addresses daemon;
    size_t mtu;
    uint32_t count, capacity;
    connection **connections;
    cs_packets out;
    cs_events events;
};

/* A connection's far side -----------------------------------------------------------------------*/

static void send_to_peer(void *peer, int lane, cs_bytes message) {
    cs_lanes_send(&((connection *)peer)->lanes, lane, message);
}

static size_t backlog(void *peer) {
    return cs_lanes_backlog(&((connection *)peer)->lanes);
}

static void begin_ending(void *peer) {
    connection *each = peer;
    each->session = NULL;
    each->daemon_up = false;
    each->ends_us = cs_monotonic_us() + ENDING_US;
}

static bool open_far_side(camsync_host *host, connection *each) {
    static const cs_transport transport = {
        .send = send_to_peer, .backlog = backlog, .drop = begin_ending};
    cs_error error;
    if (host->rooms)
        return (each->session = cs_hub_accept(cs_hosted_rooms_hub(host->rooms), &transport, each));
    if (cs_enet_pipe_open_shared(&host->daemon, &each->daemon, &error)) {
        cs_events_add(&host->events, CAMSYNC_EVENT_WARNING, "", 0, &error);
        return false;
    }
    each->daemon.connect(each->daemon.context);
    return true;
}

static void pass_on(connection *each, int lane, cs_bytes message) {
    if (each->session)
        cs_session_receive(each->session, lane, message);
    else if (each->daemon_up)
        each->daemon.send(each->daemon.context, lane, message);
    else if (each->daemon.context && cs_packets_size(&each->waiting) < CS_REQUEST_MAX)
        cs_packets_add(&each->waiting, (uint64_t)lane, message);
}

static void serve_daemon(connection *each) {
    const cs_pipe *daemon = &each->daemon;
    cs_pipe_event event;
    cs_bytes message;
    while (backlog(each) < RELAY_BACKLOG_MAX && daemon->poll(daemon->context, &event)) {
        if (event.type == CS_PIPE_MESSAGE && (unsigned)event.lane <= CS_LANE_FAST)
            send_to_peer(each, event.lane, event.message);
        else if (event.type == CS_PIPE_CLOSED)
            begin_ending(each);
        each->daemon_up |= event.type == CS_PIPE_CONNECTED;
    }
    for (uint64_t lane; each->daemon_up && cs_packets_take(&each->waiting, &lane, &message);)
        daemon->send(daemon->context, (int)lane, message);
    daemon->flush(daemon->context);
}

/* The connections -------------------------------------------------------------------------------*/

static uint32_t index_of(const camsync_host *host, uint64_t peer) {
    uint32_t at = 0;
    while (at < host->count && host->connections[at]->lanes.setup.peer != peer)
        at++;
    return at;
}

static void remove_connection(camsync_host *host, uint32_t at) {
    connection *each = host->connections[at];
    host->connections[at] = host->connections[--host->count];
    if (each->session)
        cs_session_lost(each->session);
    if (each->daemon.context)
        each->daemon.destroy(each->daemon.context);
    cs_packets_free(&each->waiting);
    cs_lanes_free(&each->lanes);
    free(each);
}

static connection *add_connection(camsync_host *host, uint64_t peer, uint32_t id) {
    connection *made = host->count < host->capacity ? calloc(1, sizeof *made) : NULL;
    if (!made)
        return NULL;
    cs_lanes_init(&made->lanes, &(cs_lanes_setup){id, host->mtu, CS_REQUEST_MAX, &host->out, peer});
    made->ends_us = CS_NEVER;
    host->connections[host->count++] = made;
    if (open_far_side(host, made))
        return made;
    remove_connection(host, host->count - 1);
    return NULL;
}

/* NULL if the datagram is of no connection. One of a connection that the host has forgotten is
 * answered, so that its client starts again at once. */
static connection *connection_for(camsync_host *host, uint64_t peer, cs_bytes datagram) {
    uint32_t id, at = index_of(host, peer);
    cs_datagram_role role = cs_lanes_peek(datagram, &id);
    connection *found = at < host->count ? host->connections[at] : NULL;
    if (role == CS_DATAGRAM_FOREIGN)
        return NULL;
    if (found && found->lanes.setup.id - id < IDS_PAST)
        return found->lanes.setup.id == id ? found : NULL;
    if (found && role == CS_DATAGRAM_OPENS)
        remove_connection(host, at);
    found = role == CS_DATAGRAM_OPENS ? add_connection(host, peer, id) : NULL;
    if (!found && role != CS_DATAGRAM_CLOSES)
        cs_lanes_close(&host->out, peer, id);
    return found;
}

static int refuse_null(void) {
    return cs_fail(cs_thread_error(), CS_E_INVALID, "an argument is NULL");
}

int32_t camsync_host_receive(camsync_host *host, uint64_t peer, const void *datagram,
                             uint32_t size) {
    cs_bytes message = {datagram, size};
    if (!host || !datagram)
        return refuse_null();
    connection *each = connection_for(host, peer, message);
    if (!each)
        return CS_OK;
    each->heard_us = cs_monotonic_us();
    cs_lanes_receive(&each->lanes, message, each->heard_us);
    for (int lane; cs_lanes_next(&each->lanes, &lane, &message);)
        pass_on(each, lane, message);
    return CS_OK;
}

int32_t camsync_host_drop(camsync_host *host, uint64_t peer) {
    if (!host)
        return refuse_null();
    uint32_t at = index_of(host, peer);
    if (at < host->count)
        remove_connection(host, at);
    return CS_OK;
}

static bool is_over(connection *each, int64_t now_us) {
    return each->lanes.closed || now_us - each->heard_us > SILENCE_US || now_us > each->ends_us ||
           (each->ends_us != CS_NEVER && !backlog(each));
}

int32_t camsync_host_update(camsync_host *host) {
    if (!host)
        return refuse_null();
    if (host->rooms)
        cs_hosted_rooms_flush(host->rooms);
    int64_t now_us = cs_monotonic_us();
    for (uint32_t at = host->count; at-- > 0;) {
        connection *each = host->connections[at];
        if (each->daemon.context && each->ends_us == CS_NEVER)
            serve_daemon(each);
        cs_lanes_flush(&each->lanes, now_us);
        if (!is_over(each, now_us))
            continue;
        cs_lanes_close(&host->out, each->lanes.setup.peer, each->lanes.setup.id);
        remove_connection(host, at);
    }
    return CS_OK;
}

int32_t camsync_host_next_datagram(camsync_host *host, uint64_t *peer, void *datagram) {
    return host && peer && datagram ? cs_carried_next(&host->out, peer, datagram) : refuse_null();
}

int32_t camsync_host_poll(camsync_host *host, camsync_event *event) {
    if (!host)
        return refuse_null();
    if (CS_SIZED_CHECK(camsync_event, event, cs_thread_error()))
        return CS_E_INVALID;
    const camsync_event *next = cs_events_next(&host->events);
    if (next)
        CS_SIZED_WRITE(event, next);
    return next != NULL;
}

/* Opening and closing ---------------------------------------------------------------------------*/

static int set_up(camsync_host *host, camsync_host_config *config, cs_error *error) {
    if (config->server && (config->folder || config->keys))
        return cs_fail(error, CS_E_INVALID,
                       "a host with a server takes no folder or keys: the daemon has those");
    if (config->max_clients > CLIENTS_MAX)
        return cs_fail(error, CS_E_INVALID, "max_clients must be at most %d", CLIENTS_MAX);
    if (!config->max_clients)
        config->max_clients = DEFAULT_CLIENTS;
    host->capacity = config->max_clients + (config->server ? 0 : REFUSED_CLIENTS);
    if (!(host->connections = calloc(host->capacity, sizeof(connection *))))
        return cs_fail_memory(error);
    int result = cs_carried_mtu(config->mtu, &host->mtu, error);
    if (result || (result = cs_native_start(error)) ||
        (result = cs_events_init(&host->events, false, error)))
        return result;
    return config->server ? cs_addresses_open(&host->daemon, config->server, error)
                          : cs_hosted_rooms_open(config, &host->events, &host->rooms, error);
}

int32_t camsync_host_open(const camsync_host_config *config, camsync_host **host) {
    cs_error *error = cs_thread_error();
    camsync_host_config given;
    if (!host)
        return refuse_null();
    *host = NULL;
    if (CS_SIZED_READ(camsync_host_config, &given, config, error))
        return CS_E_INVALID;
    camsync_host *made = calloc(1, sizeof *made);
    int result = made ? set_up(made, &given, error) : cs_fail_memory(error);
    if (result)
        camsync_host_close(made);
    else
        *host = made;
    return result;
}

void camsync_host_close(camsync_host *host) {
    if (!host)
        return;
    while (host->count)
        remove_connection(host, 0);
    cs_hosted_rooms_close(host->rooms);
    cs_addresses_close(&host->daemon);
    cs_packets_free(&host->out);
    cs_events_free(&host->events);
    free(host->connections);
    free(host);
}

int32_t camsync_host_join(camsync_host *host, const camsync_config *config,
                          camsync_client **client) {
    camsync_config given;
    int result = cs_carried_config(config, &given, client);
    if (result || !host)
        return result ? result : refuse_null();
    if (host->rooms)
        return cs_hosted_rooms_join(host->rooms, &given, client);
    given.server = host->daemon.text;
    return camsync_open(&given, client);
}
