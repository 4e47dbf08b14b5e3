/* The daemon's end of one client's connection: it numbers and seals what is sent, and knows how
 * good the link is. Any module may close it; the session that owns it sees that, and ends. */
#ifndef CS_HUB_CONNECTION_H
#define CS_HUB_CONNECTION_H

#include "proto/channel.h"
#include "server/hub/context.h"

typedef struct cs_connection {
    cs_context *context;
    const cs_transport *transport;
    void *peer;
    bool closed;       /* nothing more is sent */
    bool client_lossy; /* the client says that it has missed datagrams */
    int64_t round_trip_us;
    cs_channel channel;
} cs_connection;

/* Closes the connection if a reliable message cannot be sent. */
void cs_connection_send(cs_connection *connection, int lane, cs_message *message);
/* Sends a reliable message unsealed, and leaves its bytes in the context's `wire`. */
bool cs_connection_send_plain(cs_connection *connection, const cs_message *message);
/* Tells the client why, and closes the connection. `room` is for the diagnostics, or NULL. */
void cs_connection_refuse(cs_connection *connection, const char *room, const cs_error *error);

static inline size_t cs_connection_backlog(const cs_connection *connection) {
    return connection->transport->backlog(connection->peer);
}

static inline bool cs_connection_is_lossy(const cs_connection *connection) {
    return connection->client_lossy || connection->channel.missing_count;
}

#endif
