#include "client/net/link.h"

#include "client/net/handshake.h"
#include "proto/presence.h"
#include "proto/room.h"

#include <string.h>

/* A probe and its answer are all that an idle link carries. */
#define PROBE_IDLE_US (3 * CS_SECOND)
/* While records come they show that the link is up, and probes are only needed for the clock. On a
 * steady link this is often enough; under jitter the clock needs as many as when idle. */
#define PROBE_STEADY_US (20 * CS_SECOND)
#define PROBE_LEARN_US (700 * CS_MS)
#define PROBE_BURST_US (10 * CS_MS)
#define PROBE_RETRY_US (200 * CS_MS)
#define STALE_US (2 * CS_SECOND)
#define SILENCE_US (1500 * CS_MS)
enum {
    SILENT_PROBES = 6, /* counted as well as timed, so that the game's own stall is not silence */
    TIMEOUTS_TO_NARROW = 3,
    ACK_BYTES = 4 << 10,
    MESSAGES_PER_UPDATE = 4096
};

int cs_link_set_token(cs_link *link, const char *token, cs_error *error) {
    cs_token parsed;
    token = token ? token : "";
    if (strlen(token) >= sizeof link->token)
        return cs_fail(error, CS_E_TOKEN, "the token is too long to be one from `camsync token`");
    if (*token && !link->pipe.bearer && cs_token_parse(token, &parsed, error))
        return CS_E_TOKEN;
    memcpy(link->token, token, strlen(token) + 1);
    if (link->phase != CS_LINK_JOINED)
        link->denied = 0;
    if (link->phase == CS_LINK_WAITING)
        link->deadline_us = link->now_us;
    return CS_OK;
}

int cs_link_open(cs_link *link, const cs_link_setup *setup, const char *token, const cs_pipe *pipe,
                 cs_error *error) {
    link->pipe = *pipe;
    link->setup = *setup;
    link->delay_us = setup->delay_us;
    link->now_us = pipe->now_us(pipe->context);
    cs_outbox_init(&link->outbox);
    pipe->random(pipe->context, &link->writer, sizeof link->writer);
    int result = cs_link_set_token(link, token, error);
    if (result)
        return result;
    cs_error_set(&link->reason, CS_E_NETWORK, "no answer from %s", setup->address);
    cs_link_serve(link, &(cs_progress){0});
    return CS_OK;
}

void cs_link_close(cs_link *link) {
    link->pipe.destroy(link->pipe.context);
    cs_buffer *buffers[] = {&link->hello,    &link->plain, &link->wire,    &link->incoming,
                            &link->presence, &link->early, &link->snapshot};
    for (size_t i = 0; i < sizeof buffers / sizeof(cs_buffer *); i++)
        cs_buffer_free(buffers[i]);
    cs_outbox_free(&link->outbox);
}

void cs_link_drop(cs_link *link, const cs_error *cause) {
    cs_handshake_fail(link, cause);
}

static bool is_lossy(const cs_link *link) {
    return link->daemon_lossy || link->channel.missing_count;
}

void cs_link_send(cs_link *link, int lane, cs_message *message) {
    if (link->channel.missing_count)
        message->flags |= CS_LOSSY;
    if (cs_channel_wrap(&link->channel, lane, message, &link->plain, &link->wire))
        link->pipe.send(link->pipe.context, lane, cs_written(&link->wire));
}

void cs_link_speak_within(cs_link *link, int64_t wait_us) {
    link->idling = false;
    link->probe_us = cs_earlier(link->probe_us, link->now_us + wait_us);
}

/* Receiving. These give 1 and an event, 0, or an error that ends the connection. ----------------*/

static int take_snapshot_part(cs_link *link, const cs_message *part, cs_error *error) {
    if (!part->offset)
        cs_buffer_clear(&link->snapshot);
    if (part->offset != link->snapshot.size || part->offset + part->body.size > CS_SNAPSHOT_MAX)
        return cs_fail(error, CS_E_DAMAGED, "the daemon sent a snapshot's parts out of order");
    cs_write_raw(&link->snapshot, part->body.data, part->body.size);
    cs_handshake_keep_waiting(link);
    return link->snapshot.failed ? cs_fail_memory(error) : 0;
}

static int take_welcome(cs_link *link, const cs_message *welcome, const cs_progress *have,
                        cs_link_event *event, cs_error *error) {
    bool first = link->phase == CS_LINK_JOINING, new_epoch = welcome->epoch != have->epoch;
    if (new_epoch && welcome->flags & CS_RESUME)
        return cs_fail(error, CS_E_DAMAGED, "the daemon resumed another epoch");
    if (welcome->offset && welcome->offset != link->snapshot.size)
        return cs_fail(error, CS_E_DAMAGED, "the daemon sent only part of a snapshot");
    uint64_t lacking = link->setup.wants & ~welcome->flags & (CS_WANT_FEED | CS_WANT_PUBLISH);
    if (lacking & ~link->setup.optional)
        return cs_fail(error, CS_E_VERSION, "the daemon at %s is too old to carry a feed",
                       link->setup.address);
    link->denied = lacking;
    link->delay_us = welcome->delay_us;
    link->role = welcome->role < CS_ROLE_COUNT ? (cs_role)welcome->role : CS_ROLE_VIEWER;
    if (new_epoch)
        cs_clock_guess(&link->clock, link->pipe.arrived_us(link->pipe.context),
                       welcome->time_us + link->round_trip_us / 2);
    if (first || new_epoch)
        cs_clock_forget(&link->clock);
    link->delayed = welcome->flags & CS_DELAYED;
    link->peer = welcome->peer;
    link->owed_rev = 0;
    link->idling = false;
    link->welcomed = first;
    link->stream = welcome->stream;
    cs_buffer_clear(&link->early);
    link->ack_us = CS_NEVER;
    link->probe_us = link->now_us;
    event->type = welcome->flags & CS_RESUME ? CS_LINK_RESUMED : CS_LINK_SNAPSHOT;
    event->epoch = welcome->epoch;
    event->bytes = welcome->offset ? cs_written(&link->snapshot) : welcome->body;
    link->snapshot_taken = true;
    return 1;
}

static void finish_joining(cs_link *link) {
    link->welcomed = link->refused = false;
    link->phase = CS_LINK_JOINED;
    link->phase_us = link->now_us;
    cs_outbox_restart(&link->outbox);
}

/* Sets `missing` if the records being read do not follow those that the client has. */
static int next_record(cs_link *link, const cs_progress *have, cs_link_event *event,
                       cs_error *error) {
    while (cs_read_more(&link->reader) && !have->full && !link->missing) {
        cs_bytes record = cs_read_blob(&link->reader);
        uint64_t rev;
        int64_t commit_us;
        if (!cs_record_peek(record, &rev, &commit_us))
            return cs_fail(error, CS_E_DAMAGED, "the daemon sent a malformed record");
        link->missing = rev > have->rev + 1;
        if (rev != have->rev + 1)
            continue;
        link->unacked_bytes += record.size + 32; /* about what it takes of the daemon's window */
        event->type = CS_LINK_RECORD;
        event->bytes = record;
        return 1;
    }
    return 0;
}

static void finish_records(cs_link *link) {
    if (link->reading == CS_READING_RECORDS && !link->missing) {
        link->reading = CS_READING_EARLY;
        link->reader = cs_reader_on(cs_written(&link->early));
        return;
    }
    if (link->reading == CS_READING_RECORDS || !link->missing)
        cs_buffer_clear(&link->early);
    if (link->reading == CS_READING_RECORDS)
        cs_write_raw(&link->early, link->body.data, link->body.size);
    bool hurry = link->urgent || is_lossy(link) || link->missing ||
                 link->unacked_bytes >= ACK_BYTES || link->ack_us <= link->now_us;
    link->ack_us = link->now_us + (hurry ? 0 : CS_ACK_DELAY_US);
    link->reading = CS_READING_NOTHING;
}

static int next_answer(cs_link *link, cs_link_event *event, cs_record *request) {
    for (cs_message result; cs_item_read(&link->reader, &result);) {
        if (result.type != CS_RESULT || !cs_outbox_answer(&link->outbox, result.seq, request))
            continue;
        request->rev = result.rev;
        request->time_us = result.time_us;
        if (result.code)
            cs_message_get_error(&result, &link->refusal);
        event->type = CS_LINK_ANSWER;
        event->ticket = result.seq;
        event->error = result.code ? &link->refusal : NULL;
        return 1;
    }
    link->reading = CS_READING_NOTHING;
    return 0;
}

static int read_on(cs_link *link, const cs_progress *have, cs_link_event *event, cs_record *request,
                   cs_error *error) {
    if (link->reading == CS_READING_RESULTS)
        return next_answer(link, event, request);
    int result = next_record(link, have, event, error);
    if (!result)
        finish_records(link);
    return result;
}

static int judge_staleness(cs_link *link, const cs_message *pong, const cs_progress *have,
                           cs_link_event *event) {
    if (have->rev >= link->owed_rev || have->rev > link->rev_at_pong) {
        link->owed_rev = pong->rev;
        link->owed_since_us = link->now_us;
    }
    link->rev_at_pong = have->rev;
    bool owed = have->rev < link->owed_rev, was_stale = link->stale;
    link->stale =
        pong->flags & CS_STALE || (owed && link->now_us - link->owed_since_us >= STALE_US);
    if (owed || link->stale)
        cs_link_speak_within(link, PROBE_LEARN_US);
    if (!link->stale)
        link->reason = (cs_error){0};
    if (!link->stale || was_stale)
        return 0;
    cs_error_set(&link->reason, CS_E_NETWORK,
                 pong->flags & CS_STALE ? "the edge at %s cannot keep up with the room"
                                        : "changes from %s are not getting through",
                 link->setup.address);
    *event = (cs_link_event){.type = CS_LINK_STALE, .error = &link->reason};
    return 1;
}

static int take_pong(cs_link *link, const cs_message *pong, const cs_progress *have,
                     cs_link_event *event) {
    if (!pong->probe || link->probe - pong->probe >= CS_PROBES_KEPT)
        return 0;
    int64_t sent_us = link->probes_sent_us[pong->probe % CS_PROBES_KEPT];
    int64_t arrived_us = cs_later(link->pipe.arrived_us(link->pipe.context), sent_us);
    int64_t trip_us = cs_earlier(arrived_us - sent_us, 2 * CS_SECOND);
    if (link->round_trip_us) /* one late frame must not make the link look slow */
        trip_us =
            (3 * link->round_trip_us + cs_earlier(trip_us, 2 * link->round_trip_us + 50 * CS_MS)) /
            4;
    link->round_trip_us = cs_later(trip_us, 1);
    cs_clock_add(&link->clock, sent_us, pong->time_us, arrived_us);
    link->idling = cs_clock_settled(&link->clock) && !cs_clock_learning(&link->clock);
    if (cs_clock_settled(&link->clock))
        link->probe_us =
            link->now_us + (cs_clock_learning(&link->clock) ? PROBE_LEARN_US : PROBE_IDLE_US);
    else
        cs_link_speak_within(link, PROBE_BURST_US);
    if (link->live)
        return judge_staleness(link, pong, have, event);
    if (!cs_clock_locked(&link->clock))
        return 0;
    link->live = link->was_live = true;
    link->reason = (cs_error){0};
    event->type = CS_LINK_UP;
    return 1;
}

static int take_presence(cs_link *link, const cs_message *presence, cs_link_event *event,
                         cs_error *error) {
    cs_presence_apply(&link->presence, presence);
    link->peer_count = (uint32_t)presence->count;
    event->type = CS_LINK_PRESENCE;
    return link->presence.failed ? cs_fail_memory(error) : 1;
}

/* A join that may have been refused for something optional is tried again without, in silence. */
static int take_refusal(cs_link *link, const cs_message *refused, cs_error *error) {
    cs_message_get_error(refused, error);
    if (link->phase == CS_LINK_JOINING && link->setup.optional & ~link->denied &&
        (error->code == CS_E_FORBIDDEN || error->code == CS_E_READ_ONLY ||
         error->code == CS_E_NOT_FOUND)) {
        link->denied = link->setup.optional;
        error->code = CS_E_NETWORK;
    }
    return error->code;
}

static int64_t last_probe_us(const cs_link *link) {
    return link->probes_sent_us[link->probe % CS_PROBES_KEPT];
}

static int64_t busy_probe_gap_us(const cs_link *link) {
    return cs_clock_steady(&link->clock) ? PROBE_STEADY_US : PROBE_IDLE_US;
}

static void put_probe_off(cs_link *link) {
    if (link->idling)
        link->probe_us =
            cs_earlier(link->now_us + PROBE_IDLE_US, last_probe_us(link) + busy_probe_gap_us(link));
}

static bool is_passed_on(const cs_link *link, const cs_message *message) {
    if (message->type == CS_FEED)
        return message->stream == link->stream;
    return message->type == CS_FEED_PAST || message->type == CS_NOTICE ||
           message->type == CS_LEVEL_STORED || message->type == CS_LEVEL_PART;
}

static int take_message(cs_link *link, const cs_message *message, const cs_progress *have,
                        cs_link_event *event, cs_error *error) {
    link->unanswered = 0;
    link->daemon_lossy = message->flags & CS_LOSSY;
    if (message->type == CS_REFUSED)
        return take_refusal(link, message, error);
    if (message->type == CS_SNAPSHOT_PART)
        return take_snapshot_part(link, message, error);
    if (message->type == CS_WELCOME)
        return take_welcome(link, message, have, event, error);
    if (message->type == CS_PRESENCE)
        return take_presence(link, message, event, error);
    if (link->phase != CS_LINK_JOINED)
        return 0;
    if (message->type == CS_PONG && message->stream == link->stream)
        return take_pong(link, message, have, event);
    if (is_passed_on(link, message)) {
        link->passed = *message;
        *event = (cs_link_event){.type = CS_LINK_MESSAGE, .message = &link->passed};
        return 1;
    }
    link->body = message->body;
    link->reader = cs_reader_on(message->body);
    /* An answer that has overtaken its WELCOME may be of another epoch: it is asked for again. */
    if (message->type == CS_RESULTS && message->stream <= link->stream)
        link->reading = CS_READING_RESULTS;
    if (message->type == CS_RECORDS && message->stream == link->stream) {
        link->reading = CS_READING_RECORDS;
        link->missing = false;
        link->urgent = message->flags & CS_URGENT;
        put_probe_off(link);
    }
    return 0;
}

static int open_message(cs_link *link, const cs_pipe_event *got, const cs_progress *have,
                        cs_link_event *event, cs_error *error) {
    cs_message message;
    if (cs_channel_unwrap(&link->channel, got->lane, got->message, &link->incoming, &message))
        return take_message(link, &message, have, event, error);
    if (got->lane == CS_LANE_FAST)
        return 0;
    /* A daemon that could not open the JOIN has no key in common to refuse it with. */
    if (link->phase == CS_LINK_JOINING && cs_message_decode(got->message, &message) &&
        message.type == CS_REFUSED)
        return take_message(link, &message, have, event, error);
    return cs_fail(error, CS_E_NETWORK, "a message from %s could not be opened",
                   link->setup.address);
}

static int answer_challenge(cs_link *link, cs_bytes challenge, const cs_progress *have,
                            cs_error *error) {
    cs_message join;
    int result = cs_handshake_join(link, challenge, have, &join, error);
    if (!result)
        cs_link_send(link, CS_LANE_RELIABLE, &join);
    return result;
}

static int take_from_pipe(cs_link *link, const cs_pipe_event *got, const cs_progress *have,
                          cs_link_event *event, cs_error *error) {
    if (got->type == CS_PIPE_CLOSED)
        return cs_fail(error, CS_E_NETWORK, "the connection to %s was closed", link->setup.address);
    if (got->type == CS_PIPE_CONNECTED)
        cs_handshake_hello(link);
    else if (link->phase == CS_LINK_HELLO_SENT && got->lane == CS_LANE_RELIABLE)
        return answer_challenge(link, got->message, have, error);
    else if (link->phase >= CS_LINK_JOINING && (unsigned)got->lane <= CS_LANE_FAST)
        return open_message(link, got, have, event, error);
    return 0;
}

static bool poll_pipe(cs_link *link, cs_pipe_event *got) {
    return link->phase != CS_LINK_WAITING && link->polled++ < MESSAGES_PER_UPDATE &&
           link->pipe.poll(link->pipe.context, got);
}

bool cs_link_poll(cs_link *link, const cs_progress *have, cs_link_event *event,
                  cs_record *request) {
    cs_pipe_event got;
    cs_error error;
    int result = 0;
    *event = (cs_link_event){0};
    if (!link->polled)
        link->now_us = link->pipe.now_us(link->pipe.context);
    if (link->snapshot_taken)
        cs_buffer_free(&link->snapshot);
    link->snapshot_taken = false;
    if (link->welcomed)
        finish_joining(link);
    if (cs_outbox_expire(&link->outbox, link->now_us, &event->ticket, request)) {
        cs_error_set(&link->refusal, CS_E_EXPIRED,
                     "the change could not be sent to %s before its deadline", link->setup.address);
        event->type = CS_LINK_ANSWER;
        event->error = &link->refusal;
        return true;
    }
    while (!result && (link->reading != CS_READING_NOTHING || poll_pipe(link, &got)))
        result = link->reading != CS_READING_NOTHING
                     ? read_on(link, have, event, request, &error)
                     : take_from_pipe(link, &got, have, event, &error);
    if (result > 0)
        return true;
    if (result < 0)
        cs_handshake_fail(link, &error);
    *event = (cs_link_event){.type = CS_LINK_DOWN, .error = &link->reason};
    bool down = link->down_untold;
    link->down_untold = false;
    return down;
}

/* Sending ---------------------------------------------------------------------------------------*/

static void send_requests(cs_link *link) {
    bool lossy = is_lossy(link);
    if (cs_outbox_begin(&link->outbox, link->now_us, lossy) && !link->unanswered)
        cs_link_speak_within(link, 0);
    if (link->outbox.timeouts >= TIMEOUTS_TO_NARROW && link->pipe.narrow)
        link->pipe.narrow(link->pipe.context);
    for (cs_message requests; cs_outbox_next(&link->outbox, &requests);)
        cs_link_send(link, CS_LANE_FAST, &requests);
    cs_outbox_end(&link->outbox, link->now_us, link->round_trip_us, lossy);
}

void cs_link_flush(cs_link *link) {
    if (link->phase != CS_LINK_JOINED)
        return;
    link->now_us = link->pipe.now_us(link->pipe.context);
    send_requests(link);
    link->pipe.flush(link->pipe.context);
}

static void acknowledge(cs_link *link, const cs_progress *have) {
    cs_message ack = {.type = CS_ACK,
                      .stream = link->stream,
                      .rev = have->rev,
                      .flags = link->missing ? CS_MISSING : 0};
    bool nearly_due =
        link->idling && link->now_us - last_probe_us(link) > busy_probe_gap_us(link) * 4 / 5;
    if (link->now_us >= link->probe_us || nearly_due) {
        link->idling = false;
        ack.probe = ++link->probe;
        ack.round_trip_us = link->round_trip_us;
        link->probes_sent_us[ack.probe % CS_PROBES_KEPT] = link->now_us;
        if (!link->unanswered++)
            link->unanswered_since_us = link->now_us;
        bool burst = !cs_clock_settled(&link->clock) && link->unanswered < CS_PROBES_KEPT / 4;
        link->probe_us =
            link->now_us + (burst ? PROBE_BURST_US : PROBE_RETRY_US + link->round_trip_us);
    }
    link->ack_us = CS_NEVER;
    link->unacked_bytes = 0;
    link->missing = false;
    cs_link_send(link, CS_LANE_FAST, &ack);
}

static bool timed_out(const cs_link *link) {
    if (link->phase != CS_LINK_JOINED)
        return link->now_us >= link->deadline_us;
    return link->now_us >= link->probe_us && link->unanswered >= SILENT_PROBES &&
           link->now_us - link->unanswered_since_us > SILENCE_US + 4 * link->round_trip_us;
}

bool cs_link_serve(cs_link *link, const cs_progress *have) {
    link->now_us = link->pipe.now_us(link->pipe.context);
    link->polled = 0;
    if (timed_out(link)) {
        cs_error error;
        cs_error_set(&error, CS_E_NETWORK, "no answer from %s", link->setup.address);
        if (link->phase == CS_LINK_WAITING)
            cs_handshake_dial(link);
        else
            cs_handshake_fail(link, &error);
    }
    if (link->phase == CS_LINK_JOINED) {
        send_requests(link);
        if (link->now_us >= cs_earlier(link->ack_us, link->probe_us))
            acknowledge(link, have);
    }
    link->pipe.flush(link->pipe.context);
    return link->down_untold;
}

int64_t cs_link_due_us(const cs_link *link) {
    if (link->phase == CS_LINK_WAITING)
        return link->deadline_us;
    if (link->phase != CS_LINK_JOINED) /* the transport has resends of its own to make */
        return link->now_us + 20 * CS_MS;
    return cs_earlier(cs_earlier(link->ack_us, link->probe_us),
                      cs_earlier(link->outbox.resend_us, link->outbox.copy_us));
}
