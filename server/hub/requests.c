#include "server/hub/requests.h"

#include <stdlib.h>

#define BURST_US CS_SECOND
enum { BYTES_PER_CHANGE = 512 /* a longer request counts as several against the rate */ };

typedef struct answer {
    cs_receipt receipt;
    cs_error *refusal; /* NULL if it was carried out */
} answer;

/* The part of a message that has yet to be read. */
typedef struct unread {
    uint64_t seq, epoch;
    cs_reader body;
} unread;

struct cs_requests {
    cs_connection *connection;
    uint64_t first_seq, next_seq; /* of this session; of the request to be carried out next */
    uint64_t reply_from;          /* answers from here on are to be sent */
    int64_t paid_us;              /* when its changes so far are within its rate */
    unread present, early;        /* early: a message that overtook one before it */
    cs_buffer early_bytes;
    answer answers[CS_REQUEST_WINDOW];
};

static cs_error no_memory = {CS_E_MEMORY, "out of memory"};

static void forget(answer *old) {
    if (old->refusal != &no_memory)
        free(old->refusal);
    *old = (answer){0};
}

cs_requests *cs_requests_create(cs_connection *connection, uint64_t first_seq) {
    cs_requests *self = calloc(1, sizeof *self);
    if (self) {
        self->connection = connection;
        self->first_seq = self->next_seq = self->reply_from = first_seq;
        self->paid_us = connection->context->now_us - BURST_US;
    }
    return self;
}

void cs_requests_destroy(cs_requests *self) {
    if (!self)
        return;
    for (size_t i = 0; i < CS_REQUEST_WINDOW; i++)
        forget(&self->answers[i]);
    cs_buffer_free(&self->early_bytes);
    free(self);
}

void cs_requests_receive(cs_requests *self, const cs_message *message) {
    self->present = (unread){0};
    if (message->seq < self->first_seq)
        return;
    if (message->seq < self->reply_from)
        self->reply_from = message->seq;
    if (message->seq <= self->next_seq) {
        self->present = (unread){message->seq, message->epoch, cs_reader_on(message->body)};
        return;
    }
    cs_buffer_clear(&self->early_bytes);
    cs_write_raw(&self->early_bytes, message->body.data, message->body.size);
    self->early =
        (unread){message->seq, message->epoch, cs_reader_on(cs_written(&self->early_bytes))};
}

static bool charge(cs_requests *self, size_t size) {
    const cs_context *context = self->connection->context;
    int64_t price_us = CS_SECOND / cs_later(context->config.limits.rate, 1);
    if (self->paid_us > context->now_us + 2 * CS_REQUEST_WINDOW * price_us)
        return false;
    self->paid_us = cs_later(self->paid_us, context->now_us - BURST_US) +
                    price_us * (int64_t)(1 + size / BYTES_PER_CHANGE);
    return true;
}

static bool next_of(cs_requests *self, unread *message, cs_request *request) {
    while (cs_read_more(&message->body) && message->seq <= self->next_seq) {
        *request = (cs_request){message->seq++, message->epoch, cs_read_blob(&message->body)};
        if (request->seq < self->next_seq)
            continue;
        message->body.failed = message->body.failed || !charge(self, request->bytes.size);
        return !message->body.failed;
    }
    return false;
}

bool cs_requests_next(cs_requests *self, cs_request *request) {
    if (next_of(self, &self->present, request) || next_of(self, &self->early, request))
        return true;
    self->present = (unread){0};
    if (!cs_read_more(&self->early.body)) {
        self->early = (unread){0};
        cs_buffer_free(&self->early_bytes);
    }
    return false;
}

void cs_requests_answer(cs_requests *self, cs_receipt receipt, const cs_error *refusal) {
    answer *kept = &self->answers[self->next_seq++ % CS_REQUEST_WINDOW];
    forget(kept);
    kept->receipt = receipt;
    if (refusal && (kept->refusal = malloc(sizeof *refusal)))
        *kept->refusal = *refusal;
    else if (refusal)
        kept->refusal = &no_memory;
}

static void write_answer(cs_buffer *body, const cs_requests *self, uint64_t seq) {
    const answer *kept = &self->answers[seq % CS_REQUEST_WINDOW];
    cs_message item = {.type = CS_RESULT, .seq = seq};
    if (kept->refusal) {
        cs_message_put_error(&item, kept->refusal);
    } else {
        item.rev = kept->receipt.rev;
        item.time_us = kept->receipt.time_us;
    }
    cs_item_write(body, &item);
}

int64_t cs_requests_serve(cs_requests *self, uint64_t stream) {
    cs_context *context = self->connection->context;
    cs_buffer *body = &context->body;
    if (self->reply_from + CS_REQUEST_WINDOW < self->next_seq)
        self->reply_from = self->next_seq - CS_REQUEST_WINDOW;
    if (self->reply_from < self->next_seq && self->paid_us > context->now_us)
        return self->paid_us;
    while (self->reply_from < self->next_seq) {
        cs_buffer_clear(body);
        while (self->reply_from < self->next_seq && body->size < CS_BODY_GOAL - CS_ERROR_TEXT)
            write_answer(body, self, self->reply_from++);
        if (!body->failed)
            cs_connection_send(
                self->connection, CS_LANE_FAST,
                &(cs_message){.type = CS_RESULTS, .stream = stream, .body = cs_written(body)});
    }
    return CS_NEVER;
}
