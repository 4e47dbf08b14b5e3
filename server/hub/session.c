/* A connection's life: the handshake, its messages, and its end. */
#include "server/hub/state.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define HELLO_TIMEOUT_US (5 * CS_SECOND)
#define PARKED_TIMEOUT_US (2500 * CS_MS)
#define SILENCE_TIMEOUT_US (60 * CS_SECOND)
/* Under a minimum delay, a viewer plays this much later, to let records arrive in time. */
#define GATE_MARGIN_US (100 * CS_MS)
enum { BACKLOG_MAX = 2 * CS_SNAPSHOT_MAX };

static void unlist(cs_session *session) {
    *session->link = session->next;
    if (session->next)
        session->next->link = session->link;
    cs_venue *venue = session->venue;
    if (!venue)
        return;
    session->venue = NULL;
    venue->session_count--;
    venue->peers_changed = true;
    venue->used_us = session->hub->now_us;
    cs_holds_release(session->hub, venue, NULL, session->writer);
}

static void list(cs_session *session, cs_session **head) {
    session->link = head;
    session->next = *head;
    if (session->next)
        session->next->link = &session->next;
    *head = session;
}

cs_session *cs_hub_accept(cs_hub *hub, const cs_transport *transport, void *peer) {
    cs_session *session = calloc(1, sizeof *session);
    if (!session)
        return NULL;
    cs_hub_tick(hub);
    session->hub = hub;
    session->transport = transport;
    session->peer = peer;
    session->heard_us = hub->now_us;
    session->round_trip_us = 100 * CS_MS;
    list(session, &hub->lobby);
    return session;
}

void cs_session_end(cs_session *session) {
    session->hub->stats.viewers -= session->phase == CS_JOINED;
    session->phase = CS_LEAVING;
    unlist(session);
    list(session, &session->hub->leaving);
}

void cs_session_lost(cs_session *session) {
    cs_hub_tick(session->hub);
    cs_session_end(session);
    unlist(session);
    cs_desk_free(session->desk);
    free(session->parked);
    free(session);
}

/* Before there is a channel, or when the client cannot open it. */
static bool send_bare(cs_session *session, const cs_message *message) {
    cs_buffer *wire = &session->hub->wire;
    cs_buffer_clear(wire);
    cs_message_encode(message, wire);
    if (!wire->failed)
        session->transport->send(session->peer, CS_LANE_RELIABLE, cs_written(wire));
    return !wire->failed;
}

void cs_session_send(cs_session *session, int lane, cs_message *message) {
    cs_hub *hub = session->hub;
    if (session->phase == CS_LEAVING)
        return;
    if (session->channel.missing_count)
        message->flags |= CS_LOSSY;
    if (cs_channel_wrap(&session->channel, lane, message, &hub->plain, &hub->wire))
        session->transport->send(session->peer, lane, cs_written(&hub->wire));
    else if (lane == CS_LANE_RELIABLE)
        cs_session_end(session);
}

void cs_session_refuse(cs_session *session, const cs_error *error) {
    cs_hub *hub = session->hub;
    cs_message refusal = {.type = CS_REFUSED};
    cs_message_put_error(&refusal, error);
    cs_hub_count_refusal(hub, error->code);
    if (session->venue)
        cs_hub_report_fault(hub, cs_venue_name(session->venue), error);
    hub->config.report(hub->config.context, CS_DEBUG,
                       session->venue ? cs_venue_name(session->venue) : NULL, error->text);
    if (session->channel.received[CS_LANE_RELIABLE])
        cs_session_send(session, CS_LANE_RELIABLE, &refusal);
    else
        send_bare(session, &refusal);
    cs_session_end(session);
}

static int check_token(cs_session *session, const cs_message *hello, uint8_t secret[CS_KEY_SIZE],
                       cs_error *error) {
    cs_hub *hub = session->hub;
    int64_t unix_us = hub->config.unix_us(hub->config.context);
    session->grant.role = CS_ROLE_DIRECTOR;
    if (!hub->keys.count)
        return CS_OK;
    if (session->transport->bearer && hello->bearer.size) {
        char text[CS_TOKEN_TEXT] = "";
        memcpy(text, hello->bearer.data, hello->bearer.size < sizeof text ? hello->bearer.size : 0);
        return cs_token_verify(&hub->keys, text, unix_us, &session->grant, error);
    }
    if (!hello->token.size)
        return cs_fail(error, CS_E_TOKEN, "this daemon needs a token");
    session->channel.sealed = true;
    return cs_token_open(&hub->keys, hello->token, unix_us, &session->grant, secret, error);
}

static int greet(cs_session *session, int lane, cs_bytes bytes, cs_error *error) {
    cs_hub *hub = session->hub;
    cs_channel *channel = &session->channel;
    uint8_t secret[CS_KEY_SIZE], random[CS_RANDOM_SIZE];
    cs_message hello;
    if (lane != CS_LANE_RELIABLE || !cs_message_decode(bytes, &hello) || hello.type != CS_HELLO)
        return cs_fail(error, CS_E_INVALID, "the first message is not a camsync hello");
    if (hello.version < CS_PROTOCOL_VERSION || hello.oldest > CS_PROTOCOL_VERSION)
        return cs_fail(error, CS_E_VERSION,
                       "the client speaks protocol %" PRIu64 " to %" PRIu64 ", and the daemon %d",
                       hello.oldest, hello.version, CS_PROTOCOL_VERSION);
    if (check_token(session, &hello, secret, error))
        return CS_E_TOKEN;
    hub->config.random(hub->config.context, random, sizeof random);
    cs_message challenge = {.type = CS_CHALLENGE,
                            .version = CS_PROTOCOL_VERSION,
                            .random = {random, channel->sealed ? sizeof random : 0}};
    if (!send_bare(session, &challenge))
        return cs_fail_memory(error);
    if (channel->sealed)
        cs_seal_derive(secret, bytes, cs_written(&hub->wire), channel->receive_key,
                       channel->send_key);
    session->phase = CS_AWAIT_JOIN;
    return CS_OK;
}

/* A client that has come back may have left a session behind, whose requests could still arrive. */
static void end_earlier_sessions(const cs_session *session, const char *room) {
    for (cs_venue *venue = session->hub->venues; venue; venue = venue->next) {
        if (strcmp(cs_venue_name(venue), room) != 0)
            continue;
        for (cs_session *other = venue->sessions, *next; other; other = next) {
            next = other->next;
            if (other->writer == session->writer)
                cs_session_end(other);
        }
    }
}

static void enter(cs_session *session, cs_venue *venue, const cs_message *join) {
    unlist(session);
    list(session, &venue->sessions);
    session->venue = venue;
    venue->session_count++;
    venue->longest_delay_us = cs_later(venue->longest_delay_us, session->delay_us);
    venue->peers_changed = true;
    if (!join || session->wants || venue->hold_count)
        cs_presence_send(session);
    if (session->venue)
        cs_feed_start(session, join);
}

static int park(cs_session *session, const cs_message *join, cs_error *error) {
    if (!session->parked && !(session->parked = malloc(sizeof *join)))
        return cs_fail_memory(error);
    *session->parked = *join;
    return CS_OK;
}

static int join_room(cs_session *session, const cs_message *join, cs_error *error) {
    cs_hub *hub = session->hub;
    if (join->type != CS_JOIN || !join->seq || join->delay_us > CS_DELAY_MAX)
        return cs_fail(error, CS_E_INVALID, "the request to join is malformed");
    int result = cs_grant_check_room(&session->grant, join->subject, error);
    if (result)
        return result;
    session->writer = cs_seal_writer(join->writer);
    end_earlier_sessions(session, join->subject);
    uint32_t limit = hub->config.limits.viewers;
    if (hub->stats.viewers >= limit)
        return cs_fail(error, CS_E_LIMIT, "the daemon is at its limit of %" PRIu32 " viewer%s",
                       limit, limit == 1 ? "" : "s");
    int64_t least_us = session->grant.min_delay_us;
    session->delay_us = cs_later(join->delay_us, least_us ? least_us + GATE_MARGIN_US : 0);
    /* Listing the rooms takes a room to join, and is most wanted when there is none left. */
    uint32_t spare = (join->flags & CS_WANT_ROOMS) != 0;
    cs_venue *venue = cs_venue_find_ended(hub, join->subject, join->epoch, session->delay_us);
    if (!venue && (result = cs_venue_get(hub, join->subject, spare, &venue, error)))
        return result == CS_E_NOT_READY ? park(session, join, error) : result;
    if (!hub->keys.count)
        cs_name_copy(session->grant.name, join->name);
    session->next_seq = join->seq;
    session->wants = join->flags & (CS_WANT_PEERS | CS_WANT_ROOMS);
    session->phase = CS_JOINED;
    session->heard_us = hub->now_us;
    hub->stats.viewers++;
    enter(session, venue, join);
    return CS_OK;
}

void cs_session_unpark(cs_session *session) {
    cs_message join = *session->parked;
    cs_error error;
    free(session->parked);
    session->parked = NULL;
    if (join_room(session, &join, &error))
        cs_session_refuse(session, &error);
}

/* One who was in the room before is not refused, but cut off, and so tries again soon. */
static void give_up_parked(const cs_message *join, cs_error *error) {
    cs_relay_fail_behind(join->subject, error);
    if (join->flags & CS_RESUME)
        error->code = CS_E_NETWORK;
}

void cs_session_move_on(cs_session *session) {
    cs_venue *venue = NULL;
    cs_error error;
    if (cs_venue_load(session->hub, cs_venue_name(session->venue), &venue, &error))
        cs_session_refuse(session, &error);
    else
        enter(session, venue, NULL);
}

static void answer_probe(cs_session *session, const cs_message *ack) {
    cs_message pong = {.type = CS_PONG,
                       .stream = session->feed.stream,
                       .probe = ack->probe,
                       .time_us = cs_journal_time(&session->venue->journal, session->hub->now_us)};
    if (ack->round_trip_us)
        session->round_trip_us = cs_earlier(ack->round_trip_us, 2 * CS_SECOND);
    cs_session_send(session, CS_LANE_FAST, &pong);
}

static void handle(cs_session *session, const cs_message *message) {
    session->heard_us = session->hub->now_us;
    session->client_lossy = message->flags & CS_LOSSY;
    if (session->desk)
        cs_holds_heard(session->venue, session->writer, session->heard_us);
    if (message->type == CS_ACK) {
        if (message->probe)
            answer_probe(session, message);
        cs_feed_acknowledge(session, message);
        cs_session_serve(session);
    } else if (message->type == CS_REQUESTS) {
        cs_desk_receive(session, message);
    }
}

void cs_session_receive(cs_session *session, int lane, cs_bytes message) {
    cs_hub *hub = session->hub;
    cs_message opened;
    cs_error error;
    int result = CS_OK;
    if (session->phase == CS_LEAVING || (lane != CS_LANE_RELIABLE && lane != CS_LANE_FAST))
        return;
    cs_hub_tick(hub);
    if (message.size > CS_REQUEST_MAX) {
        result = cs_fail(&error, CS_E_LIMIT, "a message has %zu bytes; the limit is %d",
                         message.size, CS_REQUEST_MAX);
    } else if (session->phase == CS_AWAIT_HELLO) {
        result = greet(session, lane, message, &error);
    } else if (cs_channel_unwrap(&session->channel, lane, message, &hub->incoming, &opened)) {
        if (session->phase == CS_JOINED)
            handle(session, &opened);
        else
            result = join_room(session, &opened, &error);
    } else if (session->phase == CS_AWAIT_JOIN && lane == CS_LANE_RELIABLE) {
        result =
            cs_fail(&error, CS_E_TOKEN, "the token is altered, or the exchange is a recording");
    }
    if (result)
        cs_session_refuse(session, &error);
}

void cs_session_serve(cs_session *session) {
    cs_hub *hub = session->hub;
    int64_t due_us = CS_NEVER;
    if (session->venue && session->venue->reset_us != CS_NEVER) {
        due_us = session->venue->reset_us + session->delay_us;
        if (due_us <= hub->now_us) {
            due_us = CS_NEVER;
            cs_session_move_on(session);
        }
    }
    if (session->venue)
        due_us = cs_earlier(due_us, cs_feed_serve(session));
    if (session->venue && session->desk)
        due_us = cs_earlier(due_us, cs_desk_serve(session));
    if (session->venue && session->presence_stale && !session->transport->backlog(session->peer))
        cs_presence_send(session);
    if (session->venue && session->presence_stale)
        due_us = cs_earlier(due_us, hub->now_us + 100 * CS_MS);
    if (session->venue)
        cs_venue_wake(hub, session->venue, due_us);
}

void cs_session_sweep(cs_session *session) {
    cs_hub *hub = session->hub;
    int64_t silent_us = hub->now_us - session->heard_us;
    cs_error error = {0};
    if (session->phase != CS_JOINED && session->parked && silent_us > PARKED_TIMEOUT_US)
        give_up_parked(session->parked, &error);
    else if (session->phase != CS_JOINED && silent_us > HELLO_TIMEOUT_US)
        cs_error_set(&error, CS_E_NETWORK, "the client did not join within %d s",
                     (int)(HELLO_TIMEOUT_US / CS_SECOND));
    else if (silent_us > SILENCE_TIMEOUT_US)
        cs_error_set(&error, CS_E_NETWORK, "the client was silent for %d s",
                     (int)(SILENCE_TIMEOUT_US / CS_SECOND));
    else if (session->phase == CS_JOINED && session->grant.expires_unix_us &&
             session->grant.expires_unix_us <= hub->swept_unix_us)
        cs_error_set(&error, CS_E_TOKEN, "the token expired");
    else if (session->transport->backlog(session->peer) > BACKLOG_MAX)
        cs_error_set(&error, CS_E_NETWORK, "the client is not reading");
    if (error.code)
        cs_session_refuse(session, &error);
}
