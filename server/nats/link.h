/* The connection to NATS, which is made anew whenever it is lost, and the role that uses it. */
#ifndef CS_NATS_LINK_H
#define CS_NATS_LINK_H

#include "server/nats/chunk.h"
#include "server/nats/library.h"
#include "server/nats/pool.h"
#include "server/nats/url.h"
#include "server/store.h"

#include <stdatomic.h>

enum {
    CS_NATS_TICK_MS = 250,
    CS_PENDING_MESSAGES = 1 << 19, /* that libnats may hold for a subscription */
    CS_PENDING_BYTES = 64 << 20    /* above the 32 MiB that the server's flow control allows */
};

typedef struct cs_nats cs_nats;

/* An origin or an edge. All of these are called on the loop. */
typedef struct cs_nats_role {
    int (*open)(cs_nats *nats, cs_folder *folder, cs_error *error);
    /* The last connection's subscriptions are dead, and the stream may have changed in any way. */
    void (*connected)(cs_nats *nats);
    void (*tick)(cs_nats *nats);
    void (*before_sleep)(cs_nats *nats);
    /* `token` is the closure of the subscription. It takes over the message. */
    void (*receive)(cs_nats *nats, const char *room, uintptr_t token, natsMsg *message);
    /* No job is under way. */
    void (*close)(cs_nats *nats);
    const char *name; /* of the connection, as NATS shows it */
    bool publishes;   /* so closing first waits for what is left */
} cs_nats_role;

struct cs_nats {
    cs_hub *hub;
    const cs_hub_config *config;
    cs_nats_metrics *metrics; /* a job may be submitted only while it says `connected` */
    const cs_nats_role *role;
    void *state; /* the role's */
    cs_pool pool;
    /* For jobs. They are replaced only while none is under way. */
    natsConnection *connection;
    jsCtx *stream;
    natsOptions *options;
    cs_nats_urls urls;
    unsigned next_url;      /* at which the next attempt starts */
    bool unreachable;       /* the last attempt failed, or the connection has been lost since */
    uintptr_t attempt;      /* counts connections */
    atomic_uintptr_t ended; /* the last one that libnats has closed */
    uv_timer_t timer;
    uv_prepare_t before_sleep;
    unsigned failures, wait_ticks; /* each failed attempt makes the wait for the next longer */
    unsigned refusals;             /* attempts in a row in which the stream could not be made */
    unsigned open_handles;
    bool closing;
    bool library_stopped;  /* until then, libnats's threads may still use this struct */
    cs_error last_warning; /* the last reported */
};

/* It does not open the role. Close `*nats`, if set, even when this fails. */
int cs_nats_link_open(uv_loop_t *loop, cs_hub *hub, const char *urls, const cs_nats_role *role,
                      cs_nats_metrics *metrics, cs_nats **nats, cs_error *error);
/* Closes the role too. */
void cs_nats_link_close(cs_nats *nats);

static inline cs_bytes cs_nats_body(const natsMsg *message) {
    return (cs_bytes){(const uint8_t *)libnats.natsMsg_GetData(message),
                      (size_t)libnats.natsMsg_GetDataLength(message)};
}

/* A number as a callback's closure. It is never followed. */
static inline void *cs_nats_token(uintptr_t number) {
    return (void *)number; /* NOLINT(performance-no-int-to-ptr) */
}

/* The handler of every subscription: it passes messages on to the role. */
void cs_nats_deliver(natsConnection *connection, natsSubscription *subscription, natsMsg *message,
                     void *token);
/* Ends a subscription off the loop, and sets it to NULL. Takes one that is NULL. */
void cs_nats_unsubscribe(cs_nats *nats, natsSubscription **subscription);
/* Warns, unless the text is that of the last warning. */
void cs_nats_warn(cs_nats *nats, const char *room, const cs_error *error);

/* These two block, and are for jobs. Each gives NATS_OK and NULL where there is no such message. */
natsStatus cs_nats_probe(const cs_nats *nats, const char *room, const char *body, natsMsg **answer);
natsStatus cs_nats_last(const cs_nats *nats, const char *room, natsMsg **message, cs_chunk *chunk);

#endif
