#include "client/wasm/socket.h"

#include "client/native/platform.h"
#include "client/wasm/glue.h"
#include "client/wasm/import.h"

#include <sodium.h>
#include <stdlib.h>

CS_IMPORT(socket, create) int cs_js_create(const char *url);
CS_IMPORT(socket, destroy) void cs_js_destroy(int id);
CS_IMPORT(socket, connect) void cs_js_connect(int id);
CS_IMPORT(socket, disconnect) void cs_js_disconnect(int id);
CS_IMPORT(socket, send) void cs_js_send(int id, int lane, const uint8_t *bytes, size_t size);
/* The CAMSYNC_SOCKET_ type of the oldest event; then its size, lane included, and when it came. */
CS_IMPORT(socket, peek) int cs_js_peek(int id);
CS_IMPORT(socket, size) size_t cs_js_size(int id);
CS_IMPORT(socket, arrived) double cs_js_arrived_ms(int id);
/* Drops the oldest event, after copying its bytes unless `bytes` is NULL. */
CS_IMPORT(socket, take) void cs_js_take(int id, uint8_t *bytes);

typedef struct web_socket {
    int id;
    cs_buffer message;
    int64_t arrived_us;
    uint64_t sent, received;
} web_socket;

static int64_t pipe_now_us(void *context) {
    (void)context;
    return cs_monotonic_us();
}

static void pipe_random(void *context, void *bytes, size_t size) {
    (void)context;
    randombytes_buf(bytes, size);
}

static void pipe_connect(void *context) {
    cs_js_connect(((web_socket *)context)->id);
}

static void pipe_disconnect(void *context) {
    cs_js_disconnect(((web_socket *)context)->id);
}

static bool pipe_poll(void *context, cs_pipe_event *event) {
    web_socket *self = context;
    int type = cs_js_peek(self->id);
    if (type == CAMSYNC_SOCKET_IDLE)
        return false;
    size_t size = cs_js_size(self->id);
    cs_buffer_clear(&self->message);
    uint8_t *bytes = size ? cs_write_space(&self->message, size) : NULL;
    self->arrived_us = (int64_t)(cs_js_arrived_ms(self->id) * 1e3);
    self->received += size;
    cs_js_take(self->id, bytes);
    if (bytes)
        *event = (cs_pipe_event){CS_PIPE_MESSAGE, bytes[0], {bytes + 1, size - 1}};
    else /* a message that is empty, or that there is no memory for, ends the connection */
        *event = (cs_pipe_event){.type = type == CAMSYNC_SOCKET_CONNECTED ? CS_PIPE_CONNECTED
                                                                          : CS_PIPE_CLOSED};
    return true;
}

static int64_t pipe_arrived_us(void *context) {
    return ((web_socket *)context)->arrived_us;
}

static void pipe_send(void *context, int lane, cs_bytes message) {
    web_socket *self = context;
    self->sent += 1 + message.size;
    cs_js_send(self->id, lane, message.data, message.size);
}

static void pipe_flush(void *context) {
    (void)context;
}

static void pipe_count_bytes(void *context, uint64_t *sent, uint64_t *received) {
    const web_socket *self = context;
    *sent = self->sent;
    *received = self->received;
}

static void pipe_destroy(void *context) {
    web_socket *self = context;
    cs_js_disconnect(self->id);
    cs_js_destroy(self->id);
    cs_buffer_free(&self->message);
    free(self);
}

int cs_socket_pipe_open(const char *url, cs_pipe *pipe, cs_error *error) {
    web_socket *self = calloc(1, sizeof *self);
    if (!self)
        return cs_fail_memory(error);
    self->id = cs_js_create(url);
    *pipe = (cs_pipe){.context = self,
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
    return CS_OK;
}
