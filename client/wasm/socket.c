/* The pipe of a live client, over the WebSocket of server/console/library/socket.ts. */
#include "client/api/client.h"
#include "client/wasm/glue.h"

#ifdef __wasm__
#define FROM_PAGE(name) __attribute__((import_module("page"), import_name(#name)))
#else
#define FROM_PAGE(name)
#endif

FROM_PAGE(now) double cs_page_now_ms(void);
FROM_PAGE(random) void cs_page_random(void *bytes, size_t size);
FROM_PAGE(connect) void cs_page_connect(void);
FROM_PAGE(disconnect) void cs_page_disconnect(void);
FROM_PAGE(send) void cs_page_send(int lane, const uint8_t *bytes, size_t size);
/* The type of the oldest event, or -1; then its size, lane included, and when it came. */
FROM_PAGE(peek) int cs_page_peek(void);
FROM_PAGE(size) size_t cs_page_size(void);
FROM_PAGE(arrived) double cs_page_arrived_ms(void);
/* Drops the oldest event, after copying its bytes unless `bytes` is NULL. */
FROM_PAGE(take) void cs_page_take(uint8_t *bytes);

typedef struct page_socket {
    cs_buffer message;
    int64_t arrived_us;
    uint64_t sent, received;
} page_socket;

static int64_t pipe_now_us(void *context) {
    (void)context;
    return (int64_t)(cs_page_now_ms() * 1e3);
}

static void pipe_random(void *context, void *bytes, size_t size) {
    (void)context;
    cs_page_random(bytes, size);
}

static void pipe_connect(void *context) {
    (void)context;
    cs_page_connect();
}

static void pipe_disconnect(void *context) {
    (void)context;
    cs_page_disconnect();
}

static bool pipe_poll(void *context, cs_pipe_event *event) {
    page_socket *self = context;
    int type = cs_page_peek();
    if (type < 0)
        return false;
    size_t size = cs_page_size();
    cs_buffer_clear(&self->message);
    uint8_t *bytes = size ? cs_write_space(&self->message, size) : NULL;
    self->arrived_us = (int64_t)(cs_page_arrived_ms() * 1e3);
    self->received += size;
    cs_page_take(bytes);
    if (bytes)
        *event = (cs_pipe_event){CS_PIPE_MESSAGE, bytes[0], {bytes + 1, size - 1}};
    else /* a message that is empty, or that there is no memory for, ends the connection */
        *event = (cs_pipe_event){.type = type == CS_PIPE_CONNECTED ? type : CS_PIPE_CLOSED};
    return true;
}

static int64_t pipe_arrived_us(void *context) {
    return ((page_socket *)context)->arrived_us;
}

static void pipe_send(void *context, int lane, cs_bytes message) {
    ((page_socket *)context)->sent += 1 + message.size;
    cs_page_send(lane, message.data, message.size);
}

static void pipe_flush(void *context) {
    (void)context;
}

static void pipe_count_bytes(void *context, uint64_t *sent, uint64_t *received) {
    const page_socket *self = context;
    *sent = self->sent;
    *received = self->received;
}

static void pipe_destroy(void *context) {
    page_socket *self = context;
    cs_page_disconnect();
    cs_buffer_free(&self->message);
    *self = (page_socket){0};
}

camsync_client *cs_wasm_join(const char *server, const char *room, const char *token,
                             const char *name) {
    static page_socket socket;
    cs_pipe pipe = {.context = &socket,
                    .bearer = true,
                    .now_us = pipe_now_us,
                    .random = pipe_random,
                    .connect = pipe_connect,
                    .disconnect = pipe_disconnect,
                    .poll = pipe_poll,
                    .arrived_us = pipe_arrived_us,
                    .send = pipe_send,
                    .flush = pipe_flush,
                    .count_bytes = pipe_count_bytes,
                    .destroy = pipe_destroy};
    camsync_config config = {.size = sizeof config,
                             .flags = CAMSYNC_OPEN_PEERS,
                             .server = server,
                             .room = room,
                             .token = token,
                             .name = name};
    camsync_client *client;
    cs_client_open(&config, &pipe, NULL, NULL, &client);
    return client;
}
