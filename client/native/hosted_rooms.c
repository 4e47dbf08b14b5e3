#include "client/native/hosted_rooms.h"

#include "client/api/client.h"
#include "client/native/folder_store.h"
#include "client/native/platform.h"
#include "client/native/queued_pipe.h"
#include "server/hub/memory_store.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

static const double FEED_IN_FOLDER = 2e9, FEED_IN_MEMORY = 64e6;
enum { FLUSHES_MAX = 16 };

typedef struct direct_pipe {
    cs_queued_pipe queued;
    cs_hosted_rooms *rooms; /* NULL once they are closed */
    struct direct_pipe *next;
    cs_session *session;
} direct_pipe;

struct cs_hosted_rooms {
    cs_hub *hub;
    cs_events *events;
    cs_memory_store memory;
    char *folder;
    bool keyed;
    cs_keys keys;
    direct_pipe *pipes;
};

static int64_t unix_us(void *context) {
    (void)context;
    return cs_unix_us();
}

static void report(void *context, cs_severity severity, const char *room, const char *text) {
    cs_error warning;
    cs_error_set(&warning, severity == CS_FAULT ? CS_E_STORAGE : CS_OK, "%s", text);
    if (severity >= CS_WARNING)
        cs_events_add(((cs_hosted_rooms *)context)->events, CAMSYNC_EVENT_WARNING, room ? room : "",
                      0, &warning);
}

static int start(cs_hosted_rooms *rooms, const camsync_host_config *config, cs_error *error) {
    double feed = config->feed_limit != 0 ? config->feed_limit
                  : config->folder        ? FEED_IN_FOLDER
                                          : FEED_IN_MEMORY;
    if (!(feed >= -1 && feed <= 1e18))
        return cs_fail(error, CS_E_INVALID, "feed_limit must be a number of bytes, or -1");
    cs_hub_config hub = {.store = cs_memory_store_use(&rooms->memory),
                         .limits = CS_HUB_LIMITS,
                         .context = rooms,
                         .now_us = cs_native_now_us,
                         .unix_us = unix_us,
                         .random = cs_native_random,
                         .report = report,
                         .feed_bytes = feed < 0 ? 0 : (uint64_t)feed};
    hub.limits.viewers = config->max_clients;
    int result = CS_OK;
    if ((rooms->keyed = config->keys))
        result = cs_keys_parse((cs_bytes){(const uint8_t *)config->keys, strlen(config->keys)},
                               &rooms->keys, error);
    if (!result && config->folder)
        result = cs_folder_store_open(config->folder, &rooms->folder, &hub.store, error);
    if (result)
        return result;
    if (!(rooms->hub = cs_hub_create(&hub)))
        return cs_fail_memory(error);
    if (rooms->keyed)
        cs_hub_set_keys(rooms->hub, &rooms->keys);
    return CS_OK;
}

int cs_hosted_rooms_open(const camsync_host_config *config, cs_events *events,
                         cs_hosted_rooms **rooms, cs_error *error) {
    if (!(*rooms = calloc(1, sizeof **rooms)))
        return cs_fail_memory(error);
    (*rooms)->events = events;
    return start(*rooms, config, error);
}

void cs_hosted_rooms_close(cs_hosted_rooms *rooms) {
    if (!rooms)
        return;
    if (rooms->hub)
        cs_hub_destroy(rooms->hub);
    for (direct_pipe *pipe = rooms->pipes; pipe; pipe = pipe->next)
        pipe->rooms = NULL;
    cs_memory_store_free(&rooms->memory);
    sodium_memzero(&rooms->keys, sizeof rooms->keys);
    free(rooms->folder);
    free(rooms);
}

cs_hub *cs_hosted_rooms_hub(const cs_hosted_rooms *rooms) {
    return rooms->hub;
}

/* The hub does long jobs in slices, and then asks to be called again at once. */
void cs_hosted_rooms_flush(cs_hosted_rooms *rooms) {
    for (int i = 0; i < FLUSHES_MAX && cs_hub_flush(rooms->hub) == 0; i++)
        continue;
}

/* A client in the same process ------------------------------------------------------------------*/

static void deliver(void *peer, int lane, cs_bytes message) {
    direct_pipe *pipe = peer;
    pipe->queued.received += message.size;
    cs_queued_pipe_add(&pipe->queued, lane, message);
}

static size_t backlog(void *peer) {
    return cs_packets_size(&((direct_pipe *)peer)->queued.inbox);
}

static void dropped(void *peer) {
    direct_pipe *pipe = peer;
    pipe->session = NULL;
    pipe->queued.closed = true;
}

static void disconnect_hub(void *context) {
    direct_pipe *pipe = context;
    if (pipe->session)
        cs_session_lost(pipe->session);
    pipe->session = NULL;
    cs_queued_pipe_restart(&pipe->queued, false);
}

static void connect_hub(void *context) {
    static const cs_transport transport = {.send = deliver, .backlog = backlog, .drop = dropped};
    direct_pipe *pipe = context;
    disconnect_hub(pipe);
    pipe->session = pipe->rooms ? cs_hub_accept(pipe->rooms->hub, &transport, pipe) : NULL;
    pipe->queued.connected = pipe->session;
}

static void send_to_hub(void *context, int lane, cs_bytes message) {
    direct_pipe *pipe = context;
    pipe->queued.sent += message.size;
    if (pipe->session)
        cs_session_receive(pipe->session, lane, message);
}

static void flush_hub(void *context) {
    direct_pipe *pipe = context;
    if (pipe->rooms)
        cs_hosted_rooms_flush(pipe->rooms);
}

static void destroy(void *context) {
    direct_pipe *pipe = context;
    disconnect_hub(pipe);
    for (direct_pipe **link = pipe->rooms ? &pipe->rooms->pipes : NULL; link; link = &(*link)->next)
        if (*link == pipe) {
            *link = pipe->next;
            break;
        }
    cs_packets_free(&pipe->queued.inbox);
    free(pipe);
}

int cs_hosted_rooms_join(cs_hosted_rooms *rooms, const camsync_config *config,
                         camsync_client **client) {
    cs_error *error = cs_thread_error();
    camsync_config own = *config;
    char token[CS_TOKEN_TEXT];
    if (rooms->keyed && !(config->token && *config->token)) {
        cs_grant grant = {.role = CS_ROLE_DIRECTOR};
        int result = config->name && *config->name
                         ? cs_name_set(grant.name, config->name, "client", error)
                         : CS_OK;
        if (result || (result = cs_token_make(&rooms->keys, &grant, token, error)))
            return result;
        own.token = token;
    }
    direct_pipe *made = calloc(1, sizeof *made);
    if (!made)
        return cs_fail_memory(error);
    made->rooms = rooms;
    made->next = rooms->pipes;
    rooms->pipes = made;
    cs_pipe pipe = cs_queued_pipe_on(&made->queued);
    pipe.connect = connect_hub;
    pipe.disconnect = disconnect_hub;
    pipe.send = send_to_hub;
    pipe.flush = flush_hub;
    pipe.destroy = destroy;
    return cs_client_open(&own, &pipe, NULL, NULL, client);
}
