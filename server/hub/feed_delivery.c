#include "server/hub/feed_delivery.h"

#include <assert.h>

#define EARLY_US CS_SECOND /* a delayed reader gets an entry this long before its play time */
#define WINDOW_US (250 * CS_MS)
#define POLL_US (5 * CS_MS)
enum { BACKLOG_MAX = 128 << 10, SPAN_BACKLOG_MAX = 48 << 10, SPAN_BODY_GOAL = 8 << 10 };

static int64_t now_us(const cs_feed_delivery *self) {
    return self->connection->context->now_us;
}

static int64_t room_time(const cs_feed_delivery *self) {
    return cs_journal_time(self->journal, now_us(self));
}

void cs_feed_delivery_start(cs_feed_delivery *self, cs_connection *connection, cs_feed_store *store,
                            const cs_journal *journal, int64_t delay_us, int64_t min_delay_us) {
    *self = (cs_feed_delivery){.connection = connection,
                               .store = store,
                               .journal = journal,
                               .lag_us = cs_later(delay_us - EARLY_US, min_delay_us),
                               .min_delay_us = min_delay_us};
    self->cursor.next_us = room_time(self) - cs_later(delay_us, self->lag_us);
}

void cs_feed_delivery_acknowledge(cs_feed_delivery *self, const cs_message *ack) {
    if (ack->time_us <= self->acked_us || ack->time_us > self->sent_us)
        return;
    self->acked_us = ack->time_us;
    self->awaited_us = cs_later(self->awaited_us, ack->time_us);
}

static bool keeps_up(const cs_feed_delivery *self) {
    int64_t window_us = self->connection->round_trip_us + CS_FEED_ACK_US + WINDOW_US;
    return self->sent_us - self->awaited_us < window_us;
}

static void send_entry(cs_feed_delivery *self, uint64_t stream, const cs_feed_entry *entry) {
    cs_buffer *body = &self->connection->context->body;
    assert(!self->min_delay_us || entry->room_us <= room_time(self) - self->min_delay_us);
    if (self->acked_us == self->sent_us)
        self->awaited_us = entry->room_us;
    self->sent_us = entry->room_us;
    self->probe_us = now_us(self) + WINDOW_US;
    cs_buffer_clear(body);
    cs_feed_entry_write(body, entry);
    if (!body->failed)
        cs_connection_send(
            self->connection, CS_LANE_FAST,
            &(cs_message){.type = CS_FEED, .stream = stream, .body = cs_written(body)});
}

static int64_t serve_live(cs_feed_delivery *self, uint64_t stream) {
    int64_t limit_us = self->lag_us ? room_time(self) - self->lag_us : CS_TIME_MAX;
    int64_t oldest_us = room_time(self) - self->lag_us - 2 * EARLY_US;
    cs_feed_entry entry;
    bool may_wait = self->lag_us || self->connection->transport->bearer;
    if (self->cursor.next_us < oldest_us) {
        self->connection->context->stats.feed_skips += self->waiting;
        self->cursor = (cs_feed_cursor){.next_us = oldest_us + EARLY_US / 2};
    }
    self->waiting = false;
    for (cs_feed_cursor next = self->cursor;
         cs_feed_store_next(self->store, &next, &entry, NULL) > 0; self->cursor = next) {
        if (entry.room_us > limit_us)
            return self->journal->zero_us + entry.room_us + self->lag_us;
        if (cs_connection_backlog(self->connection) < BACKLOG_MAX &&
            (keeps_up(self) || now_us(self) >= self->probe_us))
            send_entry(self, stream, &entry);
        else if ((self->waiting = may_wait))
            return now_us(self) + CS_FEED_ACK_US;
        else
            self->connection->context->stats.feed_skips++;
    }
    return CS_NEVER;
}

static void send_span(cs_feed_delivery *self, cs_bytes body, bool last, const cs_error *failure) {
    cs_message past = {
        .type = CS_FEED_PAST, .seq = self->span.seq, .flags = last ? CS_LAST : 0, .body = body};
    if (failure)
        cs_message_put_error(&past, failure);
    cs_connection_send(self->connection, CS_LANE_RELIABLE, &past);
    self->span.active = !last;
}

void cs_feed_delivery_ask(cs_feed_delivery *self, const cs_message *ask) {
    cs_feed_span *span = &self->span;
    cs_error error;
    *span = (cs_feed_span){.active = true,
                           .by_game_time = ask->flags & CS_BY_GAME_TIME,
                           .seq = ask->seq,
                           .end_us = ask->time_us + ask->length_us,
                           .cursor.next_us = ask->time_us};
    if (!span->by_game_time)
        return;
    span->end_us = ask->game_us + ask->length_us;
    int64_t hint_us = cs_earlier(ask->time_us, room_time(self) - self->min_delay_us);
    if (cs_feed_store_seek_game(self->store, hint_us, ask->game_us, &span->cursor, &span->run,
                                &error))
        send_span(self, (cs_bytes){0}, true, &error);
}

static bool is_in_span(const cs_feed_delivery *self, const cs_feed_entry *entry) {
    const cs_feed_span *span = &self->span;
    if (self->min_delay_us && entry->room_us > room_time(self) - self->min_delay_us)
        return false;
    if (!span->by_game_time)
        return entry->room_us <= span->end_us;
    return entry->run == span->run && cs_feed_entry_game_us(entry) <= span->end_us;
}

static void continue_span(cs_feed_delivery *self) {
    cs_buffer *body = &self->connection->context->body;
    cs_feed_entry entry;
    cs_error error;
    int result = 1;
    cs_buffer_clear(body);
    while (result > 0 && body->size < SPAN_BODY_GOAL && !body->failed) {
        result = cs_feed_store_next(self->store, &self->span.cursor, &entry, &error);
        if (result > 0 && (result = is_in_span(self, &entry)))
            cs_feed_entry_write(body, &entry);
    }
    if (body->failed)
        result = cs_fail_memory(&error);
    send_span(self, result < 0 ? (cs_bytes){0} : cs_written(body), result <= 0,
              result < 0 ? &error : NULL);
}

int64_t cs_feed_delivery_serve(cs_feed_delivery *self, uint64_t stream) {
    int64_t due_us = serve_live(self, stream);
    for (size_t sent = cs_connection_backlog(self->connection);
         self->span.active && sent < SPAN_BACKLOG_MAX; sent += SPAN_BODY_GOAL)
        continue_span(self);
    return self->span.active ? cs_earlier(due_us, now_us(self) + POLL_US) : due_us;
}
