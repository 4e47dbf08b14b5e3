/* NATS through its C client: core, and a JetStream key-value bucket on disk.
 *
 * A subject or key is ROOM.CAMERA.yaw, and its value is the number as text. The viewers'
 * connections share one event loop, which spares each the client's two threads, and a message is
 * applied on the thread that reads it. The writer sends without the client's usual buffering.
 */
#include "tests/bench/load/crowd.h"

#include <nats/nats.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/epoll.h>

#define NATS(call) REQUIRE((call) == NATS_OK || (nats_PrintLastErrorStack(stderr), false))
#define BUCKET "cameras"
enum { JOINING_THREADS = 16 /* the client's calls for joining block */, TIMEOUT_MS = 30000 };

typedef struct member {
    natsConnection *connection;
    int fd, cameras_seen;
    natsSubscription *_Atomic subscription;
} member;

static member *members;
static natsConnection *writer;
static kvStore *bucket; /* the writer's; NULL for core */
static atomic_int next_joiner, watchers_waiting;

static natsStatus on_writable(void *context, bool wanted) {
    const member *self = context;
    crowd_watch((int)(self - members), self->fd, EPOLLIN | (wanted ? EPOLLOUT : 0));
    return NATS_OK;
}

static natsStatus on_attach(void **context, void *loop, natsConnection *connection, natsSock fd) {
    member *self = *context = loop;
    self->connection = connection;
    self->fd = fd;
    return on_writable(self, false);
}

/* Reading stops only when a connection is lost. */
static natsStatus on_readable(void *context, bool wanted) {
    const char *cause = "";
    if (!wanted) {
        natsConnection_GetLastError(((member *)context)->connection, &cause);
        bench_fail(__FILE__, __LINE__, cause);
    }
    return NATS_OK;
}

static natsStatus on_detach(void *context) {
    return on_readable(context, false);
}

static natsConnection *connect_to_server(member *viewer) {
    char url[40];
    natsOptions *options;
    natsConnection *connection;
    snprintf(url, sizeof url, "nats://127.0.0.1:%d", crowd.port);
    NATS(natsOptions_Create(&options));
    NATS(natsOptions_SetURL(options, url));
    NATS(natsOptions_SetTimeout(options, TIMEOUT_MS));
    if (viewer)
        NATS(natsOptions_SetEventLoop(options, viewer, on_attach, on_readable, on_writable,
                                      on_detach));
    else
        NATS(natsOptions_SetSendAsap(options, true));
    NATS(natsConnection_Connect(&connection, options));
    natsOptions_Destroy(options);
    return connection;
}

static jsCtx *jetstream(natsConnection *connection) {
    jsCtx *context;
    jsOptions options;
    NATS(jsOptions_Init(&options));
    options.Wait = TIMEOUT_MS;
    NATS(natsConnection_JetStream(&context, connection, &options));
    return context;
}

static void write_yaw(int room, int camera, double yaw) {
    char key[48], value[24];
    snprintf(key, sizeof key, "room%d.cam%d.yaw", room, camera);
    snprintf(value, sizeof value, "%g", yaw);
    NATS(bucket ? kvStore_PutString(NULL, bucket, key, value)
                : natsConnection_PublishString(writer, key, value));
}

static void write_change(int room, int change) {
    write_yaw(room, change % crowd.cameras, crowd_yaw(change));
}

static void prepare_core(void) {
    members = bench_array((size_t)crowd.viewers, sizeof *members);
    writer = connect_to_server(NULL);
}

static void prepare_bucket(void) {
    kvConfig config;
    prepare_core();
    NATS(kvConfig_Init(&config));
    config.Bucket = BUCKET;
    config.StorageType = js_FileStorage;
    NATS(js_CreateKeyValue(&bucket, jetstream(writer), &config));
    for (int i = 0; i < crowd.rooms * crowd.cameras; i++)
        write_yaw(i / crowd.cameras, i % crowd.cameras, crowd_yaw(0));
}

static void subscribe(member *self, natsConnection *connection, const char *keys) {
    natsSubscription *subscription;
    NATS(natsConnection_SubscribeSync(&subscription, connection, keys));
    NATS(natsConnection_FlushTimeout(connection, TIMEOUT_MS));
    self->subscription = subscription;
    crowd_in_step();
}

/* A watch is this ordered consumer. kvWatcher wraps one, but cannot be read without waiting. */
static void watch(member *self, natsConnection *connection, const char *keys) {
    char subject[48];
    jsSubOptions options;
    natsSubscription *subscription;
    snprintf(subject, sizeof subject, "$KV." BUCKET ".%s", keys);
    NATS(jsSubOptions_Init(&options));
    options.Stream = "KV_" BUCKET;
    options.Ordered = true;
    options.Config.DeliverPolicy = js_DeliverLastPerSubject;
    NATS(js_SubscribeSync(&subscription, jetstream(connection), subject, NULL, &options, NULL));
    watchers_waiting++;
    self->subscription = subscription;
}

static void *join_some(void *unused) {
    for (int i; (i = next_joiner++) < crowd.viewers;) {
        char keys[24];
        snprintf(keys, sizeof keys, "room%d.>", i % crowd.rooms);
        (bucket ? watch : subscribe)(&members[i], connect_to_server(&members[i]), keys);
    }
    return unused;
}

static void join(void) {
    pthread_t threads[JOINING_THREADS];
    for (int i = 0; i < JOINING_THREADS; i++)
        REQUIRE(pthread_create(&threads[i], NULL, join_some, NULL) == 0);
    for (int i = 0; i < JOINING_THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void apply(int viewer, const char *value) {
    int change = crowd_change(strtod(value, NULL));
    if (change) {
        crowd_applied(viewer, change);
    } else if (++members[viewer].cameras_seen == crowd.cameras) {
        watchers_waiting--;
        crowd_in_step();
    }
}

/* Asking for a message that is not there makes the client build an error, which takes time. */
static void take_messages(int viewer) {
    natsSubscription *subscription = members[viewer].subscription;
    uint64_t count;
    NATS(natsSubscription_QueuedMsgs(subscription, &count));
    for (natsMsg *message; count--; natsMsg_Destroy(message)) {
        NATS(natsSubscription_NextMsg(&message, subscription, 0));
        apply(viewer, natsMsg_GetData(message));
    }
}

static void ready(int viewer, uint32_t events) {
    const member *self = &members[viewer];
    if (events & EPOLLOUT)
        natsConnection_ProcessWriteEvent(self->connection);
    if (events & EPOLLIN)
        natsConnection_ProcessReadEvent(self->connection);
    if (self->subscription)
        take_messages(viewer);
}

/* A watcher's first entries can come before the call that makes it has returned. */
static bool tick(double now) {
    (void)now;
    for (int i = 0; watchers_waiting && i < crowd.viewers; i++)
        if (members[i].subscription && members[i].cameras_seen < crowd.cameras)
            take_messages(i);
    return false;
}

const contender crowd_nats = {"nats", prepare_core, join, write_change, ready, NULL};
const contender crowd_nats_kv = {"nats-kv", prepare_bucket, join, write_change, ready, tick};
