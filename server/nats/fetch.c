#include "server/nats/fetch.h"

#include <stdlib.h>

enum { MESSAGE_WAIT_MS = 2000 };

jsSubOptions cs_fetch_options(uint64_t from_seq) {
    return (jsSubOptions){.Stream = CS_STREAM,
                          .ManualAck = true,
                          .Config = {.DeliverPolicy = js_DeliverByStartSequence,
                                     .OptStartSeq = from_seq,
                                     .AckPolicy = js_AckNone,
                                     .MemoryStorage = true,
                                     .Replicas = 1}};
}

typedef struct assembly {
    const char *room;
    cs_buffer *log;
    size_t whole_size; /* of the log up to its last whole frame */
    cs_chunk last;     /* with no body */
} assembly;

/* After a gap, the log starts again at the next chunk that opens with a snapshot. */
static void add_chunk(assembly *self, const cs_chunk *chunk) {
    bool follows = chunk->run == self->last.run && chunk->offset == self->last.end;
    if (!follows && !chunk->opens)
        return;
    if (!follows) {
        cs_log_header header = {.epoch = chunk->epoch, .created_unix_us = chunk->created_unix_us};
        cs_name_copy(header.room, self->room);
        cs_buffer_clear(self->log);
        cs_log_write_header(self->log, &header);
        self->whole_size = 0;
    }
    cs_write_raw(self->log, chunk->body.data, chunk->body.size);
    if (chunk->end >= chunk->frame_end)
        self->whole_size = self->log->size;
    self->last = *chunk;
    self->last.body = (cs_bytes){0};
}

/* Gives the number of the message in the stream. */
static natsStatus read_next(natsSubscription *subscription, assembly *self, uint64_t *seq) {
    natsMsg *message = NULL;
    jsMsgMetaData *about = NULL;
    cs_chunk chunk;
    natsStatus status = libnats.natsSubscription_NextMsg(&message, subscription, MESSAGE_WAIT_MS);
    if (status == NATS_OK && (status = libnats.natsMsg_GetMetaData(&about, message)) == NATS_OK) {
        *seq = about->Sequence.Stream;
        if (cs_chunk_decode(cs_nats_body(message), *seq, &chunk))
            add_chunk(self, &chunk);
    }
    libnats.jsMsgMetaData_Destroy(about);
    libnats.natsMsg_Destroy(message);
    return status;
}

/* It asks for no flow control, whose messages libnats 3.4 leaks in a synchronous subscription. */
natsStatus cs_fetch_log(const cs_nats *nats, const char *room, const cs_chunk *head,
                        cs_buffer *log) {
    assembly self = {.room = room, .log = log};
    jsSubOptions options = cs_fetch_options(cs_chunk_start(head));
    natsSubscription *subscription = NULL;
    natsStatus status = libnats.js_SubscribeSync(&subscription, nats->stream,
                                                 cs_subject_of_room(CS_LOG_SUBJECTS, room).text,
                                                 NULL, &options, NULL);
    if (status == NATS_OK)
        libnats.natsSubscription_SetPendingLimits(subscription, CS_PENDING_MESSAGES,
                                                  CS_PENDING_BYTES);
    for (uint64_t seq = 0; status == NATS_OK && seq < head->seq && !log->failed;)
        status = read_next(subscription, &self, &seq);
    libnats.natsSubscription_Destroy(subscription);
    log->size = self.whole_size;
    return log->failed ? NATS_NO_MEMORY : status;
}

/* The stream keeps the header in which the origin named the room's previous message. */
static uint64_t previous_seq(natsMsg *message) {
    const char *text = "";
    natsStatus status =
        libnats.natsMsgHeader_Get(message, "Nats-Expected-Last-Subject-Sequence", &text);
    return status == NATS_OK ? strtoull(text, NULL, 10) : 0;
}

void cs_fetch_backlog(const cs_nats *nats, natsMsg *last, uint64_t after_seq, cs_backlog *backlog) {
    natsMsg *message = last;
    uint64_t seq;
    do {
        backlog->messages[backlog->count++] = message;
        seq = previous_seq(message);
    } while (seq > after_seq && backlog->count < CS_BACKLOG_MAX &&
             libnats.js_GetMsg(&message, nats->stream, CS_STREAM, seq, NULL, NULL) == NATS_OK);
    if (seq != after_seq)
        cs_backlog_free(backlog);
}

void cs_backlog_free(cs_backlog *backlog) {
    while (backlog->count)
        libnats.natsMsg_Destroy(backlog->messages[--backlog->count]);
}
