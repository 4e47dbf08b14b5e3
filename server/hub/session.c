#include "server/hub/session.h"

#include "server/hub/commit.h"
#include "server/hub/feed_delivery.h"
#include "server/hub/handshake.h"
#include "server/hub/level_transfer.h"
#include "server/hub/presence.h"
#include "server/hub/requests.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define HELLO_TIMEOUT_US (5 * CS_SECOND)
#define WAITING_TIMEOUT_US (2500 * CS_MS)
#define SILENCE_TIMEOUT_US (60 * CS_SECOND)
#define NOTICE_GAP_US (10 * CS_SECOND)
/* Under a minimum delay, a viewer plays this much later, to let records arrive in time. */
#define MIN_DELAY_MARGIN_US (100 * CS_MS)
enum {
    BACKLOG_MAX = 2 * CS_SNAPSHOT_MAX,
    TURN_WORK = 256 << 10 /* a list's share of one turn: 250 datagrams, or a millisecond or two */
};

typedef enum { AWAIT_HELLO, AWAIT_JOIN, JOINED, LEAVING } session_phase;

/* What only a client of the feed or a level needs. Made when it first does. */
typedef struct bulk_state {
    cs_feed_delivery feed;
    cs_level_transfer level;
    int64_t notice_us; /* when it may next be told that its packets are refused */
} bulk_state;

struct cs_session {
    struct {
        cs_session_list *list; /* or NULL */
        cs_session *previous, *next;
    } links[CS_SESSION_LISTS];
    cs_sessions *sessions;
    cs_hosted_room *room; /* while it is joined */
    session_phase phase;
    int64_t heard_us;
    cs_requests *requests; /* made when the first one comes */
    bulk_state *bulk;
    cs_delivery delivery;
    cs_presence presence;
    cs_connection connection;
    cs_grant grant;
    cs_holder identity;
    uint64_t first_seq;
    cs_session *next_by_writer;
    cs_message *waiting_join; /* for an edge to catch up */
};

static cs_context *context_of(const cs_session *self) {
    return self->connection.context;
}

static void wake(cs_session *self, cs_session_list_id list, int64_t due_us) {
    cs_rooms_wake(self->sessions->rooms, self->room, list, due_us);
}

/* Lists ----------------------------------------------------------------------------------------*/

static void unlist(cs_session *self, cs_session_list_id id) {
    cs_session_list *list = self->links[id].list;
    cs_session *previous = self->links[id].previous, *next = self->links[id].next;
    if (!list)
        return;
    *(previous ? &previous->links[id].next : &list->first) = next;
    *(next ? &next->links[id].previous : &list->last) = previous;
    if (list->next_served == self)
        list->next_served = next;
    list->count--;
    self->links[id].list = NULL;
}

static void move_to(cs_session *self, cs_session_list_id id, cs_session_list *list) {
    unlist(self, id);
    self->links[id].list = list;
    self->links[id].previous = list->last;
    self->links[id].next = NULL;
    *(list->last ? &list->last->links[id].next : &list->first) = self;
    list->last = self;
    list->count++;
}

static cs_session *next_in_list(const cs_session *self) {
    return self->links[CS_ALL_SESSIONS].next;
}

static cs_session **writer_bucket(const cs_session *self) {
    return &self->sessions->by_writer[(self->identity.writer >> 1) % CS_WRITER_BUCKETS];
}

static void write_peers(const cs_hosted_room *room, cs_buffer *list) {
    uint32_t listed = 0;
    for (uint64_t role = CS_ROLE_COUNT; role-- > 0;)
        for (const cs_session *peer = room->sessions[CS_ALL_SESSIONS].first;
             peer && listed < CS_PEERS_LISTED; peer = next_in_list(peer)) {
            if (peer->grant.role != role)
                continue;
            cs_message item = {.type = CS_PEER, .role = role, .peer = peer->identity.peer};
            cs_name_copy(item.name, peer->identity.name);
            cs_item_write(list, &item);
            listed++;
        }
}

/* Beginning and ending -------------------------------------------------------------------------*/

cs_session *cs_sessions_accept(cs_sessions *sessions, const cs_transport *transport, void *peer) {
    cs_context *context = sessions->rooms->context;
    cs_session *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    cs_context_tick(context);
    self->sessions = sessions;
    self->heard_us = context->now_us;
    self->connection = (cs_connection){
        .context = context, .transport = transport, .peer = peer, .round_trip_us = 100 * CS_MS};
    self->delivery.connection = &self->connection;
    move_to(self, CS_ALL_SESSIONS, &sessions->lobby);
    return self;
}

static void leave_room(cs_session *self) {
    cs_hosted_room *room = self->room;
    if (!room)
        return;
    uint32_t holds_version = room->holds.version;
    cs_holds_release(&room->holds, NULL, self->identity.writer);
    if (room->holds.version != holds_version)
        wake(self, CS_ALL_SESSIONS, context_of(self)->now_us);
    cs_delivery_stop(&self->delivery);
    unlist(self, CS_BULK_SESSIONS);
    room->peers.out_of_date = true;
    room->used_us = context_of(self)->now_us;
    self->room = NULL;
}

static void end(cs_session *self) {
    if (self->phase == JOINED) {
        cs_session **link = writer_bucket(self);
        while (*link != self)
            link = &(*link)->next_by_writer;
        *link = self->next_by_writer;
        context_of(self)->stats.viewers--;
    }
    leave_room(self);
    self->phase = LEAVING;
    self->connection.closed = true;
    move_to(self, CS_ALL_SESSIONS, &self->sessions->leaving);
}

/* Returns whether the session goes on. */
static bool end_if_closed(cs_session *self) {
    if (self->connection.closed && self->phase != LEAVING)
        end(self);
    return self->phase != LEAVING;
}

static void refuse(cs_session *self, const cs_error *error) {
    cs_connection_refuse(&self->connection, self->room ? cs_hosted_room_name(self->room) : NULL,
                         error);
    end(self);
}

void cs_sessions_lose(cs_session *self) {
    cs_context_tick(context_of(self));
    end(self);
    unlist(self, CS_ALL_SESSIONS);
    cs_requests_destroy(self->requests);
    if (self->bulk)
        cs_level_transfer_free(&self->bulk->level);
    free(self->bulk);
    free(self->waiting_join);
    free(self);
}

void cs_sessions_end_all(cs_sessions *sessions, cs_hosted_room *room) {
    const cs_session_list *list = room ? &room->sessions[CS_ALL_SESSIONS] : &sessions->lobby;
    while (list->first)
        end(list->first);
}

void cs_sessions_free_ended(cs_sessions *sessions) {
    for (cs_session *self = sessions->leaving.first, *next; self; self = next) {
        cs_connection connection = self->connection;
        next = next_in_list(self);
        cs_sessions_lose(self);
        connection.transport->drop(connection.peer);
    }
}

/* Joining --------------------------------------------------------------------------------------*/

static bool need_bulk_state(cs_session *self) {
    if (!self->bulk && (self->bulk = calloc(1, sizeof *self->bulk)))
        self->bulk->notice_us = INT64_MIN;
    return self->bulk;
}

static int start_feed(cs_session *self, cs_error *error) {
    const cs_delivery_terms *terms = &self->delivery.terms;
    if (!(self->presence.wants & (CS_WANT_FEED | CS_WANT_PUBLISH)))
        return CS_OK;
    cs_feed_store *store = cs_rooms_feed(self->sessions->rooms, self->room);
    if (!store || !need_bulk_state(self))
        return cs_fail_memory(error);
    if (self->presence.wants & CS_WANT_FEED)
        cs_feed_delivery_start(&self->bulk->feed, &self->connection, store, &self->room->journal,
                               terms->delay_us, terms->min_delay_us);
    return CS_OK;
}

/* `join` is NULL for a session that comes from the room's epoch before. */
static int enter(cs_session *self, cs_hosted_room *room, const cs_message *join, cs_error *error) {
    bool wants_peers = self->presence.wants & CS_WANT_PEERS;
    cs_buffer peers = {0};
    leave_room(self);
    move_to(self, CS_ALL_SESSIONS, &room->sessions[CS_ALL_SESSIONS]);
    self->room = room;
    self->identity.peer = ++room->last_peer;
    self->delivery.terms.peer = wants_peers ? self->identity.peer : 0;
    room->longest_delay_us = cs_later(room->longest_delay_us, self->delivery.terms.delay_us);
    room->peers.out_of_date = true;
    if (start_feed(self, error))
        return CS_E_MEMORY;
    if (self->bulk)
        move_to(self, CS_BULK_SESSIONS, &room->sessions[CS_BULK_SESSIONS]);
    if (wants_peers)
        write_peers(room, &peers);
    cs_presence_start(&self->presence, self->sessions->rooms, room, wants_peers ? &peers : NULL,
                      !join);
    cs_buffer_free(&peers);
    cs_delivery_start(&self->delivery, &room->source, join);
    if (self->delivery.phase != CS_DELIVERY_WELCOMED || self->delivery.held_bytes)
        wake(self, CS_ALL_SESSIONS, context_of(self)->now_us);
    if (self->bulk)
        wake(self, CS_BULK_SESSIONS, context_of(self)->now_us);
    return CS_OK;
}

/* A client that has come back may have left a session behind, whose requests could still arrive. */
static void end_earlier_sessions(const cs_session *self, const char *room) {
    for (cs_session *other = *writer_bucket(self), *next; other; other = next) {
        next = other->next_by_writer;
        if (other->identity.writer == self->identity.writer &&
            strcmp(cs_hosted_room_name(other->room), room) == 0)
            end(other);
    }
}

static int check_join(const cs_session *self, const cs_message *join, cs_error *error) {
    if (join->type != CS_JOIN || !join->seq || join->delay_us > CS_DELAY_MAX)
        return cs_fail(error, CS_E_INVALID, "the request to join is malformed");
    int result = cs_grant_check_room(&self->grant, join->subject, error);
    if (!result && join->flags & CS_WANT_FEED)
        result = cs_context_check_reads_feed(context_of(self), &self->grant, "feed", error);
    if (!result && join->flags & CS_WANT_PUBLISH)
        result = cs_context_check_publishes(context_of(self), &self->grant, "feed", error);
    return result;
}

static void agree_terms(cs_session *self, const cs_message *join) {
    cs_grant *grant = &self->grant;
    bool peers_hidden = grant->min_delay_us && join->flags & CS_WANT_PEERS;
    int64_t least_us = grant->min_delay_us ? grant->min_delay_us + MIN_DELAY_MARGIN_US : 0;
    if (!context_of(self)->keys.count)
        cs_name_copy(grant->name, join->name);
    /* A name that no token vouches for is shown to peers, but is not logged. */
    cs_name_copy(self->identity.name, grant->name[0] ? grant->name : join->name);
    self->first_seq = join->seq;
    self->delivery.terms = (cs_delivery_terms){
        .delay_us = cs_later(join->delay_us, least_us),
        .min_delay_us = grant->min_delay_us,
        .role = grant->role,
        .welcome_flags = (uint32_t)(join->flags & (CS_WANT_FEED | CS_WANT_PUBLISH)) |
                         (peers_hidden ? CS_DELAYED : 0),
        .takes_parts = join->flags & CS_TAKES_PARTS};
    self->presence = (cs_presence){.connection = &self->connection,
                                   .grant = grant,
                                   .writer = self->identity.writer,
                                   .wants = join->flags};
}

static int wait_for_edge(cs_session *self, const cs_message *join, cs_error *error) {
    if (!self->waiting_join && !(self->waiting_join = malloc(sizeof *join)))
        return cs_fail_memory(error);
    *self->waiting_join = *join;
    return CS_OK;
}

static int join_room(cs_session *self, const cs_message *join, cs_error *error) {
    cs_context *context = context_of(self);
    cs_rooms *rooms = self->sessions->rooms;
    int result = check_join(self, join, error);
    if (result)
        return result;
    self->identity.writer = cs_seal_writer(join->writer);
    end_earlier_sessions(self, join->subject);
    uint32_t limit = context->config.limits.viewers;
    if (context->stats.viewers >= limit)
        return cs_fail(error, CS_E_LIMIT, "the daemon is at its limit of %" PRIu32 " viewer%s",
                       limit, limit == 1 ? "" : "s");
    agree_terms(self, join);
    /* Listing the rooms takes a room to join, and is most wanted when there is none left. */
    uint32_t spare = (join->flags & CS_WANT_ROOMS) != 0;
    cs_hosted_room *room =
        cs_rooms_find_ended(rooms, join->subject, &join->epoch, self->delivery.terms.delay_us);
    if (!room && (result = cs_rooms_get(rooms, join->subject, spare, &room, error)))
        return result == CS_E_NOT_READY ? wait_for_edge(self, join, error) : result;
    self->phase = JOINED;
    self->heard_us = context->now_us;
    self->next_by_writer = *writer_bucket(self);
    *writer_bucket(self) = self;
    context->stats.viewers++;
    return enter(self, room, join, error);
}

void cs_sessions_admit_waiting(cs_sessions *sessions, const char *room) {
    for (cs_session *self = sessions->lobby.first, *next; self; self = next) {
        next = next_in_list(self);
        if (!self->waiting_join || strcmp(self->waiting_join->subject, room) != 0)
            continue;
        cs_message join = *self->waiting_join;
        cs_error error;
        free(self->waiting_join);
        self->waiting_join = NULL;
        if (join_room(self, &join, &error))
            refuse(self, &error);
        end_if_closed(self);
    }
}

/* From an epoch that has ended to the room's present one. Returns whether the session goes on. */
static bool move_on(cs_session *self) {
    cs_hosted_room *room = NULL;
    cs_error error;
    if (cs_rooms_load(self->sessions->rooms, cs_hosted_room_name(self->room), &room, &error) ||
        enter(self, room, NULL, &error))
        refuse(self, &error);
    return end_if_closed(self);
}

/* A writer moves to the new epoch at once. Returns whether the session goes on. */
static bool keep_current(cs_session *self) {
    return !cs_hosted_room_ended(self->room) || self->grant.role == CS_ROLE_VIEWER || move_on(self);
}

/* Serving --------------------------------------------------------------------------------------*/

static void serve(cs_session *self) {
    int64_t due_us = CS_NEVER;
    if (cs_hosted_room_ended(self->room)) {
        due_us = self->room->ended_us + self->delivery.terms.delay_us;
        if (due_us <= context_of(self)->now_us) {
            due_us = CS_NEVER;
            if (!move_on(self))
                return;
        }
    }
    due_us = cs_earlier(due_us, cs_delivery_serve(&self->delivery));
    if (self->requests)
        due_us = cs_earlier(due_us, cs_requests_serve(self->requests, self->delivery.stream));
    due_us =
        cs_earlier(due_us, cs_presence_serve(&self->presence, self->sessions->rooms, self->room));
    if (end_if_closed(self))
        wake(self, CS_ALL_SESSIONS, due_us);
}

static void serve_bulk(cs_session *self) {
    int64_t due_us = cs_level_transfer_serve(&self->bulk->level, &self->connection);
    if (self->presence.wants & CS_WANT_FEED && self->delivery.phase == CS_DELIVERY_STREAMING)
        due_us =
            cs_earlier(due_us, cs_feed_delivery_serve(&self->bulk->feed, self->delivery.stream));
    if (end_if_closed(self))
        wake(self, CS_BULK_SESSIONS, due_us);
}

void cs_sessions_serve(cs_sessions *sessions, cs_hosted_room *room) {
    const cs_context *context = sessions->rooms->context;
    room->used_us = context->now_us;
    for (cs_session_list_id id = 0; id < CS_SESSION_LISTS; id++) {
        cs_session_list *list = &room->sessions[id];
        if (!list->next_served && list->due_us <= context->now_us) {
            list->due_us = CS_NEVER;
            list->next_served = list->first;
        }
        for (uint64_t limit = context->work + TURN_WORK;
             list->next_served && context->work < limit;) {
            cs_session *self = list->next_served;
            assert(self->room == room && self->phase == JOINED);
            list->next_served = self->links[id].next;
            (id == CS_ALL_SESSIONS ? serve : serve_bulk)(self);
        }
    }
}

/* Messages -------------------------------------------------------------------------------------*/

static void answer_probe(cs_session *self, const cs_message *ack) {
    const cs_hosted_room *room = self->room;
    uint64_t sent_rev = cs_delivery_unacknowledged(&self->delivery);
    cs_message pong = {.type = CS_PONG,
                       .flags = room->stale || room->behind ? CS_STALE : 0,
                       .stream = self->delivery.stream,
                       .probe = ack->probe,
                       .rev = sent_rev > ack->rev && self->delivery.timeouts ? sent_rev : 0,
                       .time_us = cs_journal_time(&room->journal, context_of(self)->now_us)};
    if (ack->round_trip_us)
        self->connection.round_trip_us = cs_earlier(ack->round_trip_us, 2 * CS_SECOND);
    cs_connection_send(&self->connection, CS_LANE_FAST, &pong);
}

static void take_ack(cs_session *self, const cs_message *ack) {
    bool was_streaming = self->delivery.phase == CS_DELIVERY_STREAMING;
    if (ack->probe)
        answer_probe(self, ack);
    cs_delivery_acknowledge(&self->delivery, ack);
    if (self->bulk && !was_streaming)
        wake(self, CS_BULK_SESSIONS, context_of(self)->now_us);
    if (self->delivery.phase == CS_DELIVERY_STREAMING)
        serve(self);
}

static int carry_out(cs_session *self, const cs_request *request, cs_receipt *receipt,
                     cs_error *error) {
    cs_journal *journal = &self->room->journal;
    cs_record record;
    if (cs_record_decode(request->bytes, &record, NULL))
        return cs_fail(error, CS_E_INVALID, "the request is malformed");
    const cs_writer_entry *known = cs_writers_find(&journal->writers, self->identity.writer);
    if (known && request->seq <= known->seq)
        return cs_record_is_stored(&record) || record.kind == CS_RESET
                   ? cs_journal_answer_again(journal, known, request->seq, receipt, error)
                   : CS_OK;
    if (record.deadline_us && request->epoch && request->epoch != journal->log.header.epoch)
        return cs_context_count_refusal(
            context_of(self),
            cs_fail(error, CS_E_EXPIRED, "the room was reset before the change arrived"));
    return cs_commit(self->sessions->rooms, self->room,
                     &(cs_author){&self->grant, &self->identity, request->seq}, &record, receipt,
                     error);
}

static void take_requests(cs_session *self, const cs_message *message) {
    cs_request request;
    if (!self->requests &&
        !(self->requests = cs_requests_create(&self->connection, self->first_seq)))
        return;
    cs_requests_receive(self->requests, message);
    while (keep_current(self) && cs_requests_next(self->requests, &request)) {
        cs_receipt receipt = {0};
        cs_error error;
        int result = carry_out(self, &request, &receipt, &error);
        cs_requests_answer(self->requests, receipt, result ? &error : NULL);
    }
    if (self->phase == JOINED)
        wake(self, CS_ALL_SESSIONS, context_of(self)->now_us);
}

static void take_packet(cs_session *self, cs_bytes packet) {
    int64_t now_us = context_of(self)->now_us;
    cs_message notice = {.type = CS_NOTICE};
    cs_error error;
    if (!(self->presence.wants & CS_WANT_PUBLISH) || !keep_current(self))
        return;
    if (!cs_feed_store_add(self->room->feed, self->identity.writer, packet, &error)) {
        wake(self, CS_BULK_SESSIONS, now_us);
    } else if (now_us >= self->bulk->notice_us) {
        self->bulk->notice_us = now_us + NOTICE_GAP_US;
        cs_context_count_refusal(context_of(self), error.code);
        cs_message_put_error(&notice, &error);
        cs_connection_send(&self->connection, CS_LANE_RELIABLE, &notice);
    }
}

static void take_feed_ack(cs_session *self, const cs_message *ack) {
    cs_feed_delivery_acknowledge(&self->bulk->feed, ack);
    if (self->bulk->feed.waiting)
        wake(self, CS_BULK_SESSIONS, context_of(self)->now_us);
}

static int take_feed_ask(cs_session *self, const cs_message *ask, cs_error *error) {
    if (!(self->presence.wants & CS_WANT_FEED))
        return cs_fail(error, CS_E_INVALID, "the client did not ask for the feed when it joined");
    cs_feed_delivery_ask(&self->bulk->feed, ask);
    wake(self, CS_BULK_SESSIONS, context_of(self)->now_us);
    return CS_OK;
}

static int take_level_message(cs_session *self, const cs_message *message, cs_error *error) {
    if (!need_bulk_state(self))
        return cs_fail_memory(error);
    if (!self->links[CS_BULK_SESSIONS].list)
        move_to(self, CS_BULK_SESSIONS, &self->room->sessions[CS_BULK_SESSIONS]);
    cs_level_transfer_receive(&self->bulk->level, &self->connection, &self->grant, message);
    wake(self, CS_BULK_SESSIONS, context_of(self)->now_us);
    return CS_OK;
}

static int take_message(cs_session *self, const cs_message *message, cs_error *error) {
    self->heard_us = context_of(self)->now_us;
    self->connection.client_lossy = message->flags & CS_LOSSY;
    if (self->requests)
        cs_holds_renew(&self->room->holds, self->identity.writer, self->heard_us);
    if (message->type == CS_ACK)
        take_ack(self, message);
    else if (message->type == CS_REQUESTS)
        take_requests(self, message);
    else if (message->type == CS_FEED)
        take_packet(self, message->body);
    else if (message->type == CS_FEED_ACK && self->bulk && message->stream == self->delivery.stream)
        take_feed_ack(self, message);
    else if (message->type == CS_FEED_ASK)
        return take_feed_ask(self, message, error);
    else if (message->type == CS_LEVEL_PUT || message->type == CS_LEVEL_GET)
        return take_level_message(self, message, error);
    return CS_OK;
}

static int open_message(cs_session *self, int lane, cs_bytes bytes, cs_error *error) {
    cs_message message;
    if (bytes.size > CS_REQUEST_MAX)
        return cs_fail(error, CS_E_LIMIT, "a message has %zu bytes; the limit is %d", bytes.size,
                       CS_REQUEST_MAX);
    if (self->phase == AWAIT_HELLO) {
        self->phase = AWAIT_JOIN;
        return cs_handshake_answer(&self->connection, lane, bytes, &self->grant, error);
    }
    if (cs_channel_unwrap(&self->connection.channel, lane, bytes, &context_of(self)->incoming,
                          &message))
        return (self->phase == JOINED ? take_message : join_room)(self, &message, error);
    if (self->phase == AWAIT_JOIN && lane == CS_LANE_RELIABLE)
        return cs_fail(error, CS_E_TOKEN, "the token is altered, or the exchange is a recording");
    return CS_OK;
}

void cs_sessions_receive(cs_session *self, int lane, cs_bytes message) {
    cs_error error;
    if (self->phase == LEAVING || (lane != CS_LANE_RELIABLE && lane != CS_LANE_FAST))
        return;
    cs_context_tick(context_of(self));
    if (open_message(self, lane, message, &error))
        refuse(self, &error);
    end_if_closed(self);
}

/* Sweeping -------------------------------------------------------------------------------------*/

/* A client that was in the room before is not refused, but cut off, and so tries again soon. */
static int give_up_waiting(const cs_message *join, cs_error *error) {
    cs_rooms_fail_behind(join->subject, error);
    if (join->flags & CS_RESUME)
        error->code = CS_E_NETWORK;
    return error->code;
}

static int check_alive(const cs_session *self, int64_t unix_us, cs_error *error) {
    int64_t silent_us = context_of(self)->now_us - self->heard_us;
    int64_t expires_unix_us = self->grant.expires_unix_us;
    if (self->phase != JOINED && self->waiting_join && silent_us > WAITING_TIMEOUT_US)
        return give_up_waiting(self->waiting_join, error);
    if (self->phase != JOINED && silent_us > HELLO_TIMEOUT_US)
        return cs_fail(error, CS_E_NETWORK, "the client did not join within %d s",
                       (int)(HELLO_TIMEOUT_US / CS_SECOND));
    if (silent_us > SILENCE_TIMEOUT_US)
        return cs_fail(error, CS_E_NETWORK, "the client was silent for %d s",
                       (int)(SILENCE_TIMEOUT_US / CS_SECOND));
    if (self->phase == JOINED && expires_unix_us && expires_unix_us <= unix_us)
        return cs_fail(error, CS_E_TOKEN, "the token expired");
    if (cs_connection_backlog(&self->connection) > BACKLOG_MAX)
        return cs_fail(error, CS_E_NETWORK, "the client is not reading");
    return CS_OK;
}

/* Returns whether any of them wants peers. */
static bool sweep_list(const cs_session_list *list, int64_t unix_us) {
    bool peers_wanted = false;
    cs_error error;
    for (cs_session *self = list->first, *next; self; self = next) {
        next = next_in_list(self);
        peers_wanted |= (self->presence.wants & CS_WANT_PEERS) != 0;
        if (check_alive(self, unix_us, &error))
            refuse(self, &error);
    }
    return peers_wanted;
}

void cs_sessions_sweep(cs_sessions *sessions) {
    cs_rooms *rooms = sessions->rooms;
    const cs_context *context = rooms->context;
    int64_t unix_us = context->config.unix_us(context->config.context);
    sweep_list(&sessions->lobby, unix_us);
    for (size_t i = 0; i < CS_ROOM_BUCKETS; i++)
        for (cs_hosted_room *room = rooms->buckets[i]; room; room = room->next_in_bucket) {
            cs_buffer peers = {0};
            if (!sweep_list(&room->sessions[CS_ALL_SESSIONS], unix_us) || !room->peers.out_of_date)
                continue;
            write_peers(room, &peers);
            if (cs_peers_replace(&room->peers, &peers, room->sessions[CS_ALL_SESSIONS].count))
                cs_rooms_wake(rooms, room, CS_ALL_SESSIONS, context->now_us);
        }
}
