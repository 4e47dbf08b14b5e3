/* Takes a writer's requests in order, each once, and answers them. */
#include "server/hub/state.h"

#include <stdlib.h>

#define BURST_US CS_SECOND
enum { BYTES_PER_CHANGE = 512 /* a longer request counts as several against the rate */ };

static cs_error no_memory = {CS_E_MEMORY, "out of memory"};

static void forget(cs_answer *answer) {
    if (answer->refusal != &no_memory)
        free(answer->refusal);
    *answer = (cs_answer){0};
}

void cs_desk_free(cs_desk *desk) {
    for (size_t i = 0; desk && i < CS_REQUEST_WINDOW; i++)
        forget(&desk->answers[i]);
    if (desk)
        cs_buffer_free(&desk->early);
    free(desk);
}

/* An earlier session, or an earlier run of the daemon, has dealt with this request. */
static int answer_again(cs_journal *journal, const cs_writer_entry *known, uint64_t seq,
                        const cs_record *request, cs_receipt *receipt, cs_error *error) {
    uint64_t age = known->seq - seq;
    if (!cs_request_is_stored(request))
        return CS_OK;
    if (age >= 64 || !(known->applied >> age & 1))
        return cs_fail(error, CS_E_CONFLICT,
                       "the change was refused before the connection was lost");
    *receipt = cs_journal_receipt(journal, known, seq);
    return CS_OK;
}

static int carry_out(cs_session *session, cs_bytes bytes, cs_receipt *receipt, cs_error *error) {
    cs_request_id origin = {session->writer, session->next_seq};
    cs_record request;
    if (cs_record_decode(bytes, &request, NULL))
        return cs_fail(error, CS_E_INVALID, "the request is malformed");
    cs_journal *journal = &session->venue->journal;
    const cs_writer_entry *known = cs_writers_find(&journal->writers, origin.writer);
    if (known && origin.seq <= known->seq)
        return answer_again(journal, known, origin.seq, &request, receipt, error);
    return cs_commit(session->hub, session->venue, &session->grant, origin, &request, receipt,
                     error);
}

static void take_request(cs_session *session, cs_bytes bytes) {
    cs_answer *answer = &session->desk->answers[session->next_seq % CS_REQUEST_WINDOW];
    cs_error error;
    forget(answer);
    if (carry_out(session, bytes, &answer->receipt, &error)) {
        answer->refusal = malloc(sizeof error);
        if (answer->refusal)
            *answer->refusal = error;
        else
            answer->refusal = &no_memory;
    }
    session->next_seq++;
}

/* A writer over its rate has its answers held back, and its window then slows it. Only one that
 * does not wait for answers gets so far ahead that requests are passed over, to be sent again. */
static bool charge(cs_session *session, size_t size) {
    cs_desk *desk = session->desk;
    int64_t now_us = session->hub->now_us;
    int64_t price_us = CS_SECOND / cs_later(session->hub->config.limits.rate, 1);
    if (desk->paid_us > now_us + 2 * CS_REQUEST_WINDOW * price_us)
        return false;
    desk->paid_us = cs_later(desk->paid_us, now_us - BURST_US) +
                    price_us * (int64_t)(1 + size / BYTES_PER_CHANGE);
    return true;
}

static void keep_current(cs_session *session) {
    if (session->venue->reset_us != CS_NEVER && session->grant.role != CS_ROLE_VIEWER)
        cs_session_move_on(session);
}

static void take_requests(cs_session *session, uint64_t first_seq, cs_bytes body) {
    cs_reader reader = cs_reader_on(body);
    for (uint64_t seq = first_seq;
         session->venue && cs_read_more(&reader) && seq <= session->next_seq; seq++) {
        cs_bytes bytes = cs_read_blob(&reader);
        if (seq < session->next_seq)
            continue;
        if (reader.failed || !charge(session, bytes.size))
            break;
        take_request(session, bytes);
        keep_current(session);
    }
}

void cs_desk_receive(cs_session *session, const cs_message *requests) {
    if (!session->desk && (session->desk = calloc(1, sizeof *session->desk))) {
        session->desk->first_seq = session->desk->reply_from = session->next_seq;
        session->desk->paid_us = session->hub->now_us - BURST_US;
    }
    cs_desk *desk = session->desk;
    if (!desk || requests->seq < desk->first_seq)
        return;
    if (requests->seq < desk->reply_from)
        desk->reply_from = requests->seq;
    keep_current(session);
    if (requests->seq > session->next_seq) {
        desk->early_seq = requests->seq;
        cs_buffer_clear(&desk->early);
        cs_write_raw(&desk->early, requests->body.data, requests->body.size);
    } else {
        take_requests(session, requests->seq, requests->body);
        take_requests(session, desk->early_seq, cs_written(&desk->early));
    }
    if (desk->early_seq <= session->next_seq)
        cs_buffer_free(&desk->early);
    if (session->venue)
        cs_venue_wake(session->hub, session->venue, cs_later(desk->paid_us, session->hub->now_us));
}

static void write_answer(cs_buffer *body, const cs_desk *desk, uint64_t seq) {
    const cs_answer *answer = &desk->answers[seq % CS_REQUEST_WINDOW];
    cs_message item = {.type = CS_RESULT, .seq = seq};
    if (answer->refusal) {
        cs_message_put_error(&item, answer->refusal);
    } else {
        item.rev = answer->receipt.rev;
        item.time_us = answer->receipt.time_us;
    }
    cs_item_write(body, &item);
}

int64_t cs_desk_serve(cs_session *session) {
    cs_desk *desk = session->desk;
    cs_buffer *body = &session->hub->body;
    if (desk->reply_from + CS_REQUEST_WINDOW < session->next_seq)
        desk->reply_from = session->next_seq - CS_REQUEST_WINDOW;
    if (desk->reply_from < session->next_seq && desk->paid_us > session->hub->now_us)
        return desk->paid_us;
    while (desk->reply_from < session->next_seq) {
        cs_buffer_clear(body);
        while (desk->reply_from < session->next_seq && body->size < CS_BODY_GOAL - CS_ERROR_TEXT)
            write_answer(body, desk, desk->reply_from++);
        if (!body->failed)
            cs_session_send(session, CS_LANE_FAST,
                            &(cs_message){.type = CS_RESULTS,
                                          .stream = session->feed.stream,
                                          .body = cs_written(body)});
    }
    return CS_NEVER;
}
