#include "client/net/outbox.h"

#include <string.h>

#define RESEND_US (80 * CS_MS)
enum {
    QUEUED_MAX = 65536,
    REDUNDANT_BYTES = 3 << 10 /* above this, the link is busy, and gets no spare copies */
};

/* Tickets must reach the daemon with no gap, so an expired request leaves in its place a cancel of
 * nothing, with this deadline. */
enum { PLACEHOLDER_DEADLINE_US = 1 };

typedef struct deadline {
    uint64_t ticket;
    int64_t expires_us;
} deadline;

void cs_outbox_init(cs_outbox *outbox) {
    *outbox = (cs_outbox){.first_ticket = 1, .next_ticket = 1};
}

void cs_outbox_free(cs_outbox *outbox) {
    cs_buffer_free(&outbox->queue);
    cs_buffer_free(&outbox->deadlines);
}

uint32_t cs_outbox_waiting(const cs_outbox *outbox) {
    return (uint32_t)(outbox->next_ticket - outbox->first_ticket) - outbox->expired;
}

int cs_outbox_add(cs_outbox *outbox, const cs_record *request, int64_t expires_us, uint64_t epoch,
                  cs_error *error) {
    uint8_t bytes[CS_RECORD_MAX];
    cs_buffer encoded = cs_buffer_on(bytes, sizeof bytes), *queue = &outbox->queue;
    cs_record_encode(request, &encoded);
    if (encoded.failed)
        return cs_fail(error, CS_E_LIMIT, "the request is over %d bytes", CS_RECORD_MAX);
    if (outbox->next_ticket - outbox->first_ticket >= QUEUED_MAX)
        return cs_fail(error, CS_E_LIMIT,
                       "%d changes are waiting for the daemon, which is the limit", QUEUED_MAX);
    if (outbox->first > queue->size / 2) {
        queue->size -= outbox->first;
        memmove(queue->data, queue->data + outbox->first, queue->size);
        outbox->unsent -= outbox->first;
        outbox->first = 0;
    }
    size_t size = queue->size;
    cs_write_blob(queue, cs_written(&encoded));
    if (!queue->failed && expires_us != CS_NEVER)
        cs_write_raw(&outbox->deadlines, &(deadline){outbox->next_ticket, expires_us},
                     sizeof(deadline));
    if (queue->failed || outbox->deadlines.failed) {
        queue->size = size;
        queue->failed = outbox->deadlines.failed = false;
        return cs_fail_memory(error);
    }
    outbox->next_ticket++;
    if (request->deadline_us && epoch != outbox->epochs[1].epoch)
        outbox->epochs[0] = outbox->epochs[1];
    if (request->deadline_us)
        outbox->epochs[1] = (struct cs_deadline_epoch){epoch, outbox->next_ticket};
    return CS_OK;
}

static void start_over(cs_outbox *outbox) {
    outbox->unsent = outbox->first;
    outbox->unsent_ticket = outbox->first_ticket;
}

void cs_outbox_restart(cs_outbox *outbox) {
    start_over(outbox);
    outbox->high_ticket = outbox->first_ticket;
    outbox->resend_us = outbox->copy_us = CS_NEVER;
    outbox->timeouts = 0;
}

static cs_reader reader_at(const cs_outbox *outbox, size_t offset) {
    return cs_reader_on((cs_bytes){outbox->queue.data + offset, outbox->queue.size - offset});
}

static void leave_placeholder(cs_outbox *outbox, uint64_t ticket, cs_record *request) {
    uint8_t bytes[16], blob[sizeof bytes + 1];
    cs_buffer encoded = cs_buffer_on(bytes, sizeof bytes),
              written = cs_buffer_on(blob, sizeof blob);
    cs_record_init(request, CS_CANCEL);
    request->deadline_us = PLACEHOLDER_DEADLINE_US;
    cs_record_encode(request, &encoded);
    cs_write_blob(&written, cs_written(&encoded));

    cs_buffer *queue = &outbox->queue;
    cs_reader reader = reader_at(outbox, outbox->first);
    for (uint64_t skipped = outbox->first_ticket; skipped < ticket; skipped++)
        cs_read_blob(&reader);
    size_t start = (size_t)(reader.at - queue->data);
    cs_record_decode(cs_read_blob(&reader), request, NULL);
    size_t end = (size_t)(reader.at - queue->data), rest = queue->size - end;
    if (start + written.size > end && !cs_write_space(queue, start + written.size - end)) {
        queue->failed = false;
        return;
    }
    memmove(queue->data + start + written.size, queue->data + end, rest);
    memcpy(queue->data + start, blob, written.size);
    queue->size = start + written.size + rest;
    outbox->expired++;
}

bool cs_outbox_expire(cs_outbox *outbox, int64_t now_us, uint64_t *ticket, cs_record *request) {
    deadline *all = (deadline *)(void *)outbox->deadlines.data;
    size_t kept = 0, count = outbox->deadlines.size / sizeof *all;
    uint32_t before = outbox->expired;
    for (size_t i = 0; i < count; i++) {
        if (all[i].ticket < outbox->fresh_ticket)
            continue;
        if (outbox->expired == before && all[i].expires_us < now_us)
            leave_placeholder(outbox, *ticket = all[i].ticket, request);
        else
            all[kept++] = all[i];
    }
    outbox->deadlines.size = kept * sizeof *all;
    return outbox->expired != before;
}

static bool can_send(const cs_outbox *outbox) {
    return outbox->unsent_ticket < outbox->next_ticket &&
           outbox->unsent_ticket < outbox->first_ticket + CS_REQUEST_WINDOW;
}

bool cs_outbox_begin(cs_outbox *outbox, int64_t now_us, bool lossy) {
    bool timed_out = now_us >= outbox->resend_us, copy_due = now_us >= outbox->copy_us;
    if (timed_out) {
        outbox->timeouts++;
        outbox->resend_us = CS_NEVER;
        start_over(outbox);
    } else if ((copy_due || (lossy && can_send(outbox))) &&
               outbox->unsent - outbox->first <= REDUNDANT_BYTES) {
        start_over(outbox);
    }
    if (copy_due)
        outbox->copy_us = --outbox->copies ? now_us + CS_COPY_GAP_US : CS_NEVER;
    return timed_out;
}

bool cs_outbox_next(cs_outbox *outbox, cs_message *requests) {
    if (!can_send(outbox))
        return false;
    cs_reader reader = reader_at(outbox, outbox->unsent);
    *requests =
        (cs_message){.type = CS_REQUESTS, .seq = outbox->unsent_ticket, .body = {reader.at, 0}};
    const struct cs_deadline_epoch *set_in =
        &outbox->epochs[requests->seq >= outbox->epochs[0].end_ticket];
    requests->epoch = requests->seq < set_in->end_ticket ? set_in->epoch : 0;
    while (can_send(outbox) &&
           (set_in != outbox->epochs || outbox->unsent_ticket < set_in->end_ticket)) {
        cs_read_blob(&reader);
        size_t size = (size_t)(reader.at - requests->body.data);
        if (requests->body.size && size > CS_BODY_GOAL)
            break;
        requests->body.size = size;
        outbox->unsent_ticket++;
    }
    outbox->unsent += requests->body.size;
    if (outbox->unsent_ticket > outbox->fresh_ticket)
        outbox->fresh_ticket = outbox->unsent_ticket;
    return true;
}

void cs_outbox_end(cs_outbox *outbox, int64_t now_us, int64_t round_trip_us, bool lossy) {
    if (outbox->unsent_ticket > outbox->high_ticket) {
        outbox->high_ticket = outbox->unsent_ticket;
        outbox->copies = CS_SPARE_COPIES;
        outbox->copy_us = lossy ? now_us + CS_COPY_GAP_US : CS_NEVER;
    }
    if (outbox->high_ticket > outbox->first_ticket && outbox->resend_us == CS_NEVER)
        outbox->resend_us =
            now_us + round_trip_us + RESEND_US * (1 + cs_earlier(outbox->timeouts / 2, 10));
}

bool cs_outbox_answer(cs_outbox *outbox, uint64_t ticket, cs_record *request) {
    if (ticket != outbox->first_ticket || ticket >= outbox->high_ticket)
        return false;
    cs_reader queued = reader_at(outbox, outbox->first);
    cs_record_decode(cs_read_blob(&queued), request, NULL);
    outbox->first = (size_t)(queued.at - outbox->queue.data);
    if (++outbox->first_ticket > outbox->unsent_ticket)
        start_over(outbox);
    outbox->timeouts = 0;
    outbox->resend_us = CS_NEVER;
    if (outbox->first_ticket == outbox->high_ticket)
        outbox->copy_us = CS_NEVER;
    bool placeholder = outbox->expired && request->kind == CS_CANCEL &&
                       request->deadline_us == PLACEHOLDER_DEADLINE_US;
    outbox->expired -= placeholder;
    return !placeholder;
}
