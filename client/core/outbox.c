/* Requests stay here, and are sent again, until the daemon has answered them. */
#include "client/core/client.h"

#include <string.h>

#define RESEND_US (80 * CS_MS)
enum {
    QUEUED_MAX = 65536,
    REDUNDANT_BYTES = 3 << 10 /* above this, the link is busy, and gets no spare copies */
};

int cs_outbox_add(cs_outbox *outbox, cs_bytes request, cs_error *error) {
    cs_buffer *queue = &outbox->queue;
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
    cs_write_blob(queue, request);
    if (queue->failed) {
        queue->size = size;
        queue->failed = false;
        return cs_fail_memory(error);
    }
    outbox->next_ticket++;
    return CS_OK;
}

static void rewind_outbox(cs_outbox *outbox) {
    outbox->unsent = outbox->first;
    outbox->unsent_ticket = outbox->first_ticket;
}

void cs_outbox_restart(cs_outbox *outbox) {
    rewind_outbox(outbox);
    outbox->high_ticket = outbox->first_ticket;
    outbox->resend_us = outbox->copy_us = CS_NEVER;
    outbox->timeouts = 0;
}

static cs_reader reader_at(const cs_outbox *outbox, size_t offset) {
    return cs_reader_on((cs_bytes){outbox->queue.data + offset, outbox->queue.size - offset});
}

static bool can_send(const cs_outbox *outbox) {
    return outbox->unsent_ticket < outbox->next_ticket &&
           outbox->unsent_ticket < outbox->first_ticket + CS_REQUEST_WINDOW;
}

static void send_some(cs_link *link) {
    cs_outbox *outbox = &link->outbox;
    cs_reader reader = reader_at(outbox, outbox->unsent);
    cs_message message = {
        .type = CS_REQUESTS, .seq = outbox->unsent_ticket, .body = {reader.at, 0}};
    while (can_send(outbox)) {
        cs_read_blob(&reader);
        size_t size = (size_t)(reader.at - message.body.data);
        if (message.body.size && size > CS_BODY_GOAL)
            break;
        message.body.size = size;
        outbox->unsent_ticket++;
    }
    outbox->unsent += message.body.size;
    cs_link_send(link, CS_LANE_FAST, &message);
}

void cs_outbox_serve(cs_link *link) {
    cs_outbox *outbox = &link->outbox;
    bool lossy = cs_link_lossy(link), copy_due = link->now_us >= outbox->copy_us;
    if (link->now_us >= outbox->resend_us) {
        outbox->timeouts++;
        outbox->resend_us = CS_NEVER;
        rewind_outbox(outbox);
        if (!link->unanswered)
            cs_link_speak_within(link, 0);
    } else if ((copy_due || (lossy && can_send(outbox))) &&
               outbox->unsent - outbox->first <= REDUNDANT_BYTES) {
        rewind_outbox(outbox);
    }
    if (copy_due)
        outbox->copy_us = --outbox->copies ? link->now_us + CS_COPY_GAP_US : CS_NEVER;
    while (can_send(outbox))
        send_some(link);
    if (outbox->unsent_ticket > outbox->high_ticket) {
        outbox->high_ticket = outbox->unsent_ticket;
        outbox->copies = CS_SPARE_COPIES;
        outbox->copy_us = lossy ? link->now_us + CS_COPY_GAP_US : CS_NEVER;
    }
    if (outbox->high_ticket > outbox->first_ticket && outbox->resend_us == CS_NEVER)
        outbox->resend_us = link->now_us + link->round_trip_us +
                            RESEND_US * (1 + cs_earlier(outbox->timeouts / 2, 10));
}

void cs_outbox_answer(camsync_client *client, cs_bytes results) {
    cs_outbox *outbox = &client->link->outbox;
    cs_reader reader = cs_reader_on(results);
    for (cs_message result; cs_item_read(&reader, &result);) {
        if (result.type != CS_RESULT || result.seq != outbox->first_ticket ||
            result.seq >= outbox->high_ticket)
            continue;
        cs_reader queued = reader_at(outbox, outbox->first);
        cs_record request;
        cs_error refusal;
        cs_record_decode(cs_read_blob(&queued), &request, NULL);
        outbox->first = (size_t)(queued.at - outbox->queue.data);
        if (++outbox->first_ticket > outbox->unsent_ticket)
            rewind_outbox(outbox);
        outbox->timeouts = 0;
        outbox->resend_us = CS_NEVER;
        request.rev = result.rev;
        request.time_us = result.time_us;
        if (result.code)
            cs_message_get_error(&result, &refusal);
        cs_request_answered(client, result.seq, &request, result.code ? &refusal : NULL);
    }
    if (outbox->first_ticket == outbox->high_ticket)
        outbox->copy_us = CS_NEVER;
}
