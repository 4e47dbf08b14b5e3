#include "client/core/client.h"

#include <stdio.h>
#include <stdlib.h>

#define DEFAULT_DELAY_US (100 * CS_MS)
/* A probe and its answer are all that an idle link carries. */
#define PROBE_IDLE_US (3 * CS_SECOND)
#define PROBE_LEARN_US (700 * CS_MS)
#define PROBE_BURST_US (10 * CS_MS)
#define PROBE_RETRY_US (200 * CS_MS)
#define SILENCE_US (1500 * CS_MS)
enum {
    SILENT_PROBES = 6, /* counted as well as timed, so that the game's own stall is not silence */
    ACK_BYTES = 4 << 10,
    EVENTS_PER_UPDATE = 4096
};

static int configure(cs_link *link, const camsync_config *config, cs_error *error) {
    snprintf(link->address, sizeof link->address, "%s", config->server ? config->server : "");
    link->asked_delay_us = DEFAULT_DELAY_US;
    link->wants = (config->flags & CAMSYNC_OPEN_PEERS ? CS_WANT_PEERS : 0) |
                  (config->flags & CAMSYNC_OPEN_ROOMS ? CS_WANT_ROOMS : 0);
    if (cs_name_set(link->room, config->room ? config->room : "default", "room", error) ||
        (config->name && *config->name && cs_name_set(link->name, config->name, "client", error)) ||
        ((config->delay != 0 || config->flags & CAMSYNC_OPEN_NO_DELAY) &&
         cs_time_from_seconds(config->delay, CS_DELAY_MAX, "delay", &link->asked_delay_us, error)))
        return CS_E_INVALID;
    link->delay_us = link->asked_delay_us;
    return cs_link_set_token(link, config->token, error);
}

int cs_link_create(camsync_client *client, const camsync_config *config, const cs_pipe *pipe) {
    cs_link *link = client->link = calloc(1, sizeof *link);
    if (!link) {
        pipe->destroy(pipe->context);
        return cs_fail_memory(&client->error);
    }
    link->pipe = *pipe;
    link->now_us = pipe->now_us(pipe->context);
    link->outbox.first_ticket = link->outbox.next_ticket = 1;
    pipe->random(pipe->context, &link->writer, sizeof link->writer);
    int result = configure(link, config, &client->error);
    if (result)
        return result;
    cs_error_set(&link->reason, CS_E_NETWORK, "no answer from %s", link->address);
    cs_link_serve(client);
    return CS_OK;
}

void cs_link_destroy(cs_link *link) {
    if (!link)
        return;
    link->pipe.destroy(link->pipe.context);
    cs_buffer *buffers[] = {&link->hello,    &link->plain,        &link->wire, &link->incoming,
                            &link->presence, &link->outbox.queue, &link->early};
    for (size_t i = 0; i < sizeof buffers / sizeof(cs_buffer *); i++)
        cs_buffer_free(buffers[i]);
    free(link);
}

void cs_link_send(cs_link *link, int lane, cs_message *message) {
    if (link->channel.missing_count)
        message->flags |= CS_LOSSY;
    if (cs_channel_wrap(&link->channel, lane, message, &link->plain, &link->wire))
        link->pipe.send(link->pipe.context, lane, cs_written(&link->wire));
}

void cs_link_speak_within(cs_link *link, int64_t wait_us) {
    link->probe_us = cs_earlier(link->probe_us, link->now_us + wait_us);
}

static int take_welcome(camsync_client *client, const cs_message *welcome, cs_error *error) {
    cs_link *link = client->link;
    bool first = link->phase == CS_LINK_JOINING, new_epoch = welcome->epoch != client->epoch;
    if (new_epoch && welcome->flags & CS_RESUME)
        return cs_fail(error, CS_E_DAMAGED, "the daemon resumed another epoch");
    link->delay_us = welcome->delay_us;
    link->role = welcome->role < CS_ROLE_COUNT ? (cs_role)welcome->role : CS_ROLE_VIEWER;
    if (new_epoch) {
        cs_clock_guess(&link->clock, link->pipe.arrived_us(link->pipe.context),
                       welcome->time_us + link->round_trip_us / 2);
        cs_playhead_rebase(client);
    }
    if (!(welcome->flags & CS_RESUME) &&
        cs_mirror_replace(client, welcome->body, welcome->epoch, error))
        return error->code;
    if (first || new_epoch)
        cs_clock_forget(&link->clock);
    if (first) {
        link->phase = CS_LINK_JOINED;
        link->phase_us = link->now_us;
        link->refused = false;
        cs_outbox_restart(&link->outbox);
    }
    link->stream = welcome->stream;
    cs_buffer_clear(&link->early);
    cs_drags_renew(client);
    link->ack_us = CS_NEVER;
    link->probe_us = link->now_us;
    return CS_OK;
}

/* Sets `missing` if the records do not follow those that the client has. */
static int push_records(camsync_client *client, cs_bytes body, cs_error *error) {
    cs_link *link = client->link;
    cs_reader reader = cs_reader_on(body);
    while (cs_read_more(&reader) && cs_mirror_has_space(client)) {
        cs_bytes record = cs_read_blob(&reader);
        uint64_t rev;
        int64_t commit_us;
        if (!cs_record_peek(record, &rev, &commit_us))
            return cs_fail(error, CS_E_DAMAGED, "the daemon sent a malformed record");
        if (rev > client->settled.rev + 1) {
            link->missing = true;
            break;
        }
        if (rev <= client->settled.rev)
            continue;
        link->unacked_bytes += record.size + 32; /* about what it takes of the daemon's window */
        if (cs_mirror_push(client, record, error))
            return error->code;
    }
    return CS_OK;
}

/* One datagram that has overtaken another is kept, so that jitter alone costs no round trip. */
static int take_records(camsync_client *client, const cs_message *message, cs_error *error) {
    cs_link *link = client->link;
    link->missing = false;
    if (push_records(client, message->body, error))
        return error->code;
    if (link->missing) {
        cs_buffer_clear(&link->early);
        cs_write_raw(&link->early, message->body.data, message->body.size);
    } else if (push_records(client, cs_written(&link->early), error)) {
        return error->code;
    }
    if (!link->missing)
        cs_buffer_clear(&link->early);
    bool hurry = message->flags & CS_URGENT || cs_link_lossy(link) || link->missing ||
                 link->unacked_bytes >= ACK_BYTES || link->ack_us <= link->now_us;
    link->ack_us = link->now_us + (hurry ? 0 : CS_ACK_DELAY_US);
    return CS_OK;
}

static void take_pong(camsync_client *client, const cs_message *pong) {
    cs_link *link = client->link;
    if (!pong->probe || link->probe - pong->probe >= CS_PROBES_KEPT)
        return;
    int64_t sent_us = link->probes_sent_us[pong->probe % CS_PROBES_KEPT];
    int64_t arrived_us = cs_later(link->pipe.arrived_us(link->pipe.context), sent_us);
    int64_t trip_us = cs_earlier(arrived_us - sent_us, 2 * CS_SECOND);
    if (link->round_trip_us) /* one late frame must not make the link look slow */
        trip_us =
            (3 * link->round_trip_us + cs_earlier(trip_us, 2 * link->round_trip_us + 50 * CS_MS)) /
            4;
    link->round_trip_us = cs_later(trip_us, 1);
    cs_clock_add(&link->clock, sent_us, pong->time_us, arrived_us);
    if (cs_clock_settled(&link->clock))
        link->probe_us =
            link->now_us + (cs_clock_learning(&link->clock) ? PROBE_LEARN_US : PROBE_IDLE_US);
    else
        cs_link_speak_within(link, PROBE_BURST_US);
    if (link->live || !cs_clock_locked(&link->clock))
        return;
    link->live = link->was_live = true;
    link->reason = (cs_error){0};
    cs_event_add(client, CAMSYNC_EVENT_CONNECTED, "");
}

static int take_presence(camsync_client *client, const cs_message *presence, cs_error *error) {
    cs_link *link = client->link;
    cs_buffer_clear(&link->presence);
    cs_write_raw(&link->presence, presence->body.data, presence->body.size);
    link->peer_count = (uint32_t)presence->count;
    cs_drags_renew(client);
    return link->presence.failed ? cs_fail_memory(error) : CS_OK;
}

static int take_message(camsync_client *client, const cs_message *message, cs_error *error) {
    cs_link *link = client->link;
    link->unanswered = 0;
    link->daemon_lossy = message->flags & CS_LOSSY;
    if (message->type == CS_REFUSED) {
        cs_message_get_error(message, error);
        return error->code;
    }
    if (message->type == CS_WELCOME)
        return take_welcome(client, message, error);
    if (message->type == CS_PRESENCE)
        return take_presence(client, message, error);
    if (link->phase != CS_LINK_JOINED)
        return CS_OK;
    /* An answer that has overtaken its WELCOME may speak of another epoch: it is asked for again.
     */
    if (message->type == CS_RESULTS && message->stream <= link->stream)
        cs_outbox_answer(client, message->body);
    else if (message->type == CS_PONG && message->stream == link->stream)
        take_pong(client, message);
    else if (message->type == CS_RECORDS && message->stream == link->stream)
        return take_records(client, message, error);
    return CS_OK;
}

static int open_message(camsync_client *client, const cs_pipe_event *event, cs_error *error) {
    cs_link *link = client->link;
    cs_message message;
    if (cs_channel_unwrap(&link->channel, event->lane, event->message, &link->incoming, &message))
        return take_message(client, &message, error);
    if (event->lane == CS_LANE_FAST)
        return CS_OK;
    /* A daemon that could not open the JOIN has no key in common to refuse it with. */
    if (link->phase == CS_LINK_JOINING && cs_message_decode(event->message, &message) &&
        message.type == CS_REFUSED)
        return take_message(client, &message, error);
    return cs_fail(error, CS_E_NETWORK, "a message from %s could not be opened", link->address);
}

static void take_event(camsync_client *client, const cs_pipe_event *event) {
    cs_link *link = client->link;
    cs_error error;
    int result = CS_OK;
    if (event->type == CS_PIPE_CLOSED)
        result = cs_fail(&error, CS_E_NETWORK, "the connection to %s was closed", link->address);
    else if (event->type == CS_PIPE_CONNECTED)
        cs_link_greet(link);
    else if (link->phase == CS_LINK_GREETING && event->lane == CS_LANE_RELIABLE)
        cs_link_answer_challenge(client, event->message);
    else if (link->phase >= CS_LINK_JOINING && (unsigned)event->lane <= CS_LANE_FAST)
        result = open_message(client, event, &error);
    if (result)
        cs_link_fail(client, &error);
}

void cs_link_receive(camsync_client *client) {
    cs_link *link = client->link;
    cs_pipe_event event;
    link->now_us = link->pipe.now_us(link->pipe.context);
    for (int i = 0; i < EVENTS_PER_UPDATE && link->phase != CS_LINK_RESTING &&
                    link->pipe.poll(link->pipe.context, &event);
         i++)
        take_event(client, &event);
}

static void acknowledge(camsync_client *client) {
    cs_link *link = client->link;
    cs_message ack = {.type = CS_ACK,
                      .stream = link->stream,
                      .rev = client->settled.rev,
                      .flags = link->missing ? CS_MISSING : 0};
    if (link->now_us >= link->probe_us) {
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

void cs_link_serve(camsync_client *client) {
    cs_link *link = client->link;
    link->now_us = link->pipe.now_us(link->pipe.context);
    if (timed_out(link)) {
        cs_error error;
        cs_error_set(&error, CS_E_NETWORK, "no answer from %s", link->address);
        if (link->phase == CS_LINK_RESTING)
            cs_link_dial(link);
        else
            cs_link_fail(client, &error);
    }
    if (link->phase == CS_LINK_JOINED) {
        cs_outbox_serve(link);
        if (link->now_us >= cs_earlier(link->ack_us, link->probe_us))
            acknowledge(client);
    }
    link->pipe.flush(link->pipe.context);
}

int64_t cs_link_due_us(const cs_link *link) {
    if (link->phase == CS_LINK_RESTING)
        return link->deadline_us;
    if (link->phase != CS_LINK_JOINED) /* the transport has resends of its own to make */
        return link->now_us + 20 * CS_MS;
    return cs_earlier(cs_earlier(link->ack_us, link->probe_us),
                      cs_earlier(link->outbox.resend_us, link->outbox.copy_us));
}
