/* camsync over a game's own netcode, with no socket of its own. This part is optional.
 *
 * The game server opens a host, and each game opens a client with camsync_open_carried. Both take
 * datagrams in and give datagrams out, and the game carries them on any channel that it has: they
 * may be lost, doubled and reordered, but must arrive whole. docs/hosting.md has an example.
 */
#ifndef CAMSYNC_HOST_H
#define CAMSYNC_HOST_H

#include "camsync.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    CAMSYNC_DATAGRAM_SIZE = 1100, /* the largest datagram, and the default `mtu` */
    CAMSYNC_DATAGRAM_LEAST = 500  /* the least `mtu` */
};

/* A live client whose datagrams the game carries to a host. `config->server` only names that host
 * in messages, and may be NULL. No datagram is over `mtu` bytes; 0 is the default. */
CAMSYNC_API int32_t camsync_open_carried(const camsync_config *config, uint32_t mtu,
                                         camsync_client **client);
/* Hand each datagram over as soon as it comes: the room clock is estimated from when that is. */
CAMSYNC_API int32_t camsync_receive(camsync_client *client, const void *datagram, uint32_t size);
/* Copies the next datagram to send, and returns its size, or 0. `datagram` takes
 * CAMSYNC_DATAGRAM_SIZE bytes. Call it until it gives 0 after each update and after making changes.
 */
CAMSYNC_API int32_t camsync_next_datagram(camsync_client *client, void *datagram);

typedef struct camsync_host camsync_host;

/* With `server` the host passes each client on to that daemon. Otherwise it keeps the rooms itself,
 * as a daemon does. */
typedef struct camsync_host_config {
    uint32_t size;
    uint32_t mtu;
    const char *folder; /* for logs, feeds and levels; made if need be. NULL keeps them in memory */
    const char *keys;   /* the text of a key file; with NULL, every client is a director */
    const char *server; /* "HOST:PORT" */
    double feed_limit;  /* bytes of feed for each log; default 2e9, or 64e6 in memory; -1 is none */
    uint32_t max_clients; /* default 256 */
    uint32_t reserved;
} camsync_host_config;

/* A host and the clients of camsync_host_join belong to one thread at a time. After a failure,
 * camsync_last_error(NULL) has the cause. */
CAMSYNC_API int32_t camsync_host_open(const camsync_host_config *config, camsync_host **host);
CAMSYNC_API void camsync_host_close(camsync_host *host);
/* A live client in the host's own process, whose datagrams need no carrying. With no token it is a
 * director. */
CAMSYNC_API int32_t camsync_host_join(camsync_host *host, const camsync_config *config,
                                      camsync_client **client);

/* `peer` is any number by which the game knows the connection that the datagram came on. */
CAMSYNC_API int32_t camsync_host_receive(camsync_host *host, uint64_t peer, const void *datagram,
                                         uint32_t size);
/* That peer has left the game. One that falls silent is dropped after a minute anyway. */
CAMSYNC_API int32_t camsync_host_drop(camsync_host *host, uint64_t peer);
/* Call in each frame, and then camsync_host_next_datagram until it gives 0. */
CAMSYNC_API int32_t camsync_host_update(camsync_host *host);
/* As camsync_next_datagram; `peer` receives whom it is for. */
CAMSYNC_API int32_t camsync_host_next_datagram(camsync_host *host, uint64_t *peer, void *datagram);
/* 1 and the oldest CAMSYNC_EVENT_WARNING, such as of a full disk, or 0. Its `name` is the room's.
 */
CAMSYNC_API int32_t camsync_host_poll(camsync_host *host, camsync_event *event);

#ifdef __cplusplus
}
#endif

#endif
