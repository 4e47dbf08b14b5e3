#include "server/hub/delivery.h"

#include <assert.h>

enum {
    WINDOW_BYTES = 64 << 10,      /* of log or snapshot, sent and not acknowledged */
    QUIET_WINDOW_BYTES = 2 << 10, /* to a viewer that has stopped answering */
    REDUNDANT_BYTES = 3 << 10,    /* above this, the link is busy, and gets no spare copies */
    FAR_BEHIND_BYTES = 256 << 10,
    PART_BYTES = 16 << 10,
    NARROW_TIMEOUTS = 3, /* in a row, after which the size of the datagrams is suspected */
    SLOW_TIMEOUTS = 8    /* in a row, after which resends slow down */
};
#define FAR_BEHIND_US (5 * CS_SECOND)
#define FRAME_SLACK_US (100 * CS_MS) /* a client answers in its next frame */
/* How long a joiner may take none of a large snapshot while others wait for the memory. */
#define PART_STALL_US (3 * CS_SECOND)
#define WHOLE_STALL_US (10 * CS_SECOND)

static int64_t now_us(const cs_delivery *self) {
    return self->connection->context->now_us;
}

static int64_t room_time(const cs_delivery *self) {
    return cs_journal_time(self->source->journal, now_us(self));
}

/* The latest commit that the viewer may be told of. */
static int64_t limit_us(const cs_delivery *self) {
    return self->terms.min_delay_us ? room_time(self) - self->terms.min_delay_us : CS_TIME_MAX;
}

static void refuse(cs_delivery *self, const cs_error *error) {
    cs_connection_refuse(self->connection, self->source->journal->log.header.room, error);
}

/* Starting --------------------------------------------------------------------------------------*/

void cs_delivery_stop(cs_delivery *self) {
    cs_context *context = self->connection->context;
    cs_shared_snapshot_release(self->snapshot, context);
    assert(context->snapshot_bytes >= self->held_bytes);
    context->snapshot_bytes -= self->held_bytes;
    self->snapshot = NULL;
    self->held_bytes = 0;
}

/* `welcome` has what says how the viewer gets the room up to `place`. */
static void send_welcome(cs_delivery *self, cs_place place, cs_message *welcome) {
    self->phase = CS_DELIVERY_WELCOMED;
    self->floor = self->sent = self->high = place;
    self->acked_rev = place.rev;
    welcome->type = CS_WELCOME;
    welcome->flags |= self->terms.welcome_flags;
    welcome->stream = self->stream;
    welcome->epoch = self->source->journal->log.header.epoch;
    welcome->time_us = room_time(self);
    welcome->delay_us = self->terms.delay_us;
    welcome->role = self->terms.role;
    welcome->peer = self->terms.peer;
    cs_connection_send(self->connection, CS_LANE_RELIABLE, welcome);
}

/* The window opens as the joiner reads, so that little is held for, and resent to, one that does
 * not. */
static bool may_send_part(const cs_delivery *self) {
    size_t backlog = cs_connection_backlog(self->connection);
    return backlog + PART_BYTES <= WINDOW_BYTES && 2 * backlog < self->snapshot_sent + PART_BYTES;
}

static void send_parts(cs_delivery *self) {
    const cs_buffer *bytes = &self->snapshot->bytes;
    while (self->snapshot_sent < bytes->size && !self->connection->closed && may_send_part(self)) {
        size_t left = bytes->size - self->snapshot_sent;
        cs_bytes part = {bytes->data + self->snapshot_sent, left < PART_BYTES ? left : PART_BYTES};
        cs_connection_send(
            self->connection, CS_LANE_RELIABLE,
            &(cs_message){.type = CS_SNAPSHOT_PART, .offset = self->snapshot_sent, .body = part});
        self->snapshot_sent += part.size;
        self->progress_us = now_us(self);
    }
    if (self->snapshot_sent < bytes->size)
        return;
    send_welcome(self, self->snapshot->place, &(cs_message){.offset = bytes->size});
    cs_delivery_stop(self);
}

/* Leaves the viewer waiting if large snapshots have taken all the memory that they may. */
static void begin_snapshot(cs_delivery *self) {
    cs_context *context = self->connection->context;
    cs_snapshot_cache *cache = &self->source->snapshots;
    cs_shared_snapshot *snapshot = NULL;
    cs_error error;
    if (cache->large && !self->terms.takes_parts && !cs_snapshots_have_room(context))
        return;
    int result = cs_snapshot_cache_get(cache, context, self->source->journal,
                                       room_time(self) - self->terms.delay_us, limit_us(self),
                                       self->terms.min_delay_us, &snapshot, &error);
    if (result < 0)
        refuse(self, &error);
    if (result <= 0)
        return;
    context->stats.snapshots++;
    self->progress_us = now_us(self);
    if (cache->large && self->terms.takes_parts) {
        self->phase = CS_DELIVERY_IN_PARTS;
        self->snapshot = snapshot;
        return;
    }
    self->held_bytes = cache->large ? snapshot->bytes.size : 0;
    context->snapshot_bytes += self->held_bytes;
    send_welcome(self, snapshot->place, &(cs_message){.body = cs_written(&snapshot->bytes)});
    cs_shared_snapshot_release(snapshot, context);
}

static bool can_resume(const cs_delivery *self, const cs_message *join, cs_place *place) {
    cs_journal *journal = self->source->journal;
    if (!join || !(join->flags & CS_RESUME) || join->epoch != journal->log.header.epoch ||
        join->time_us > limit_us(self))
        return false;
    place->rev = join->rev;
    return cs_journal_locate(journal, join->time_us, place);
}

void cs_delivery_start(cs_delivery *self, cs_delivery_source *source, const cs_message *join) {
    cs_place place;
    /* A field of 0 is not sent, which saves 2 bytes of each message. Release 1 counted from 1. */
    bool from_zero = !self->source && self->terms.takes_parts;
    cs_delivery_stop(self);
    *self = (cs_delivery){.connection = self->connection,
                          .source = source,
                          .terms = self->terms,
                          .phase = CS_DELIVERY_WAITING,
                          .stream = from_zero ? 0 : self->stream + 1,
                          .release_us = INT64_MIN,
                          .resend_us = CS_NEVER,
                          .copy_us = CS_NEVER,
                          .rewound_us = now_us(self) - 10 * CS_SECOND};
    if (can_resume(self, join, &place))
        send_welcome(self, place, &(cs_message){.flags = CS_RESUME});
    else if (!source->snapshots.large) /* a large one waits for its room's share of a turn */
        begin_snapshot(self);
}

/* A transport does not say when its backlog shrinks, so it is polled: less often as it stalls. */
static int64_t serve_snapshot(cs_delivery *self) {
    cs_error error;
    if (self->phase == CS_DELIVERY_WAITING)
        begin_snapshot(self);
    if (self->phase == CS_DELIVERY_IN_PARTS)
        send_parts(self);
    if (self->phase == CS_DELIVERY_WAITING)
        return now_us(self) + FRAME_SLACK_US;
    if (!self->snapshot && !self->held_bytes)
        return CS_NEVER;
    int64_t stalled_us = now_us(self) - self->progress_us;
    bool others_wait = now_us(self) - self->connection->context->snapshot_wanted_us < CS_SECOND;
    if (others_wait && stalled_us > (self->snapshot ? PART_STALL_US : WHOLE_STALL_US)) {
        cs_error_set(&error, CS_E_NETWORK, "the client is not reading, and other joiners wait");
        refuse(self, &error);
    }
    return now_us(self) +
           (self->snapshot ? cs_earlier(2 * CS_MS + stalled_us / 4, FRAME_SLACK_US) : CS_SECOND);
}

/* Acknowledgements ------------------------------------------------------------------------------*/

/* Whether the viewer will wait for a pause in the records before it acknowledges them. */
static bool awaits_pause(const cs_delivery *self) {
    return !self->timeouts && !cs_connection_is_lossy(self->connection);
}

static void arm_resend(cs_delivery *self) {
    int64_t wait_us = self->connection->round_trip_us + FRAME_SLACK_US;
    if (awaits_pause(self))
        wait_us += CS_ACK_DELAY_US;
    if (self->timeouts > SLOW_TIMEOUTS)
        wait_us += cs_earlier(self->timeouts - SLOW_TIMEOUTS, 20) * FRAME_SLACK_US;
    self->resend_us = now_us(self) + wait_us;
}

/* Finding the offset of an acknowledged revision takes a walk, so it is put off until needed. */
static void raise_floor(cs_delivery *self) {
    cs_frame frame;
    if (self->acked_rev == self->high.rev)
        self->floor = self->high;
    for (uint64_t next = self->floor.offset;
         self->floor.rev < self->acked_rev &&
         cs_journal_read(self->source->journal, &next, &frame, NULL) > 0 &&
         frame.rev <= self->acked_rev;)
        self->floor = (cs_place){frame.rev, next};
}

/* Sending starts again from the first record that is not acknowledged. */
static void go_back(cs_delivery *self) {
    raise_floor(self);
    self->sent = self->floor;
    self->release_us = INT64_MIN;
    self->rewound_us = now_us(self);
}

void cs_delivery_acknowledge(cs_delivery *self, const cs_message *ack) {
    if (self->phase < CS_DELIVERY_WELCOMED || ack->stream != self->stream ||
        ack->rev < self->acked_rev || ack->rev > self->high.rev)
        return;
    bool progress = ack->rev > self->acked_rev || self->timeouts > SLOW_TIMEOUTS;
    bool timed_from_newest = awaits_pause(self);
    cs_delivery_stop(self);
    self->phase = CS_DELIVERY_STREAMING;
    self->acked_rev = ack->rev;
    if (progress)
        self->timeouts = 0;
    if (ack->rev == self->high.rev) {
        self->floor = self->sent = self->high;
        self->resend_us = self->copy_us = CS_NEVER;
        return;
    }
    if (progress && !timed_from_newest)
        arm_resend(self);
    bool resent_lately =
        now_us(self) - self->rewound_us < self->connection->round_trip_us + CS_COPY_GAP_US;
    if (ack->rev > self->sent.rev || (ack->flags & CS_MISSING && !resent_lately))
        go_back(self);
}

uint64_t cs_delivery_unacknowledged(const cs_delivery *self) {
    return self->high.rev > self->acked_rev ? self->high.rev : 0;
}

/* Records ---------------------------------------------------------------------------------------*/

static bool far_behind(const cs_delivery *self, const cs_batch *batch) {
    return batch->log_size - batch->from.offset > FAR_BEHIND_BYTES &&
           batch->first_commit_us < room_time(self) - self->terms.delay_us - FAR_BEHIND_US;
}

/* The log lacks some records. A delayed viewer keeps what it has until its play time reaches the
 * snapshot that follows them. */
static void cross_gap(cs_delivery *self, const cs_batch *batch) {
    cs_snapshot_cache *snapshots = &self->source->snapshots;
    int64_t due_us = self->source->journal->zero_us + batch->next_commit_us + self->terms.delay_us;
    if (batch->to.rev && due_us > now_us(self)) {
        self->release_us = due_us;
        return;
    }
    if (snapshots->last && snapshots->last->place.rev <= batch->to.rev)
        cs_snapshot_cache_drop(snapshots, self->connection->context, true);
    cs_delivery_start(self, self->source, NULL);
}

/* Returns whether there may be more to send. */
static bool send_batch(cs_delivery *self) {
    cs_batch *batch = &self->source->batch;
    cs_error error;
    if (cs_batch_read(batch, self->source->journal, self->sent, limit_us(self), &error)) {
        refuse(self, &error);
        return false;
    }
    if (batch->gap && !batch->body.size) {
        cross_gap(self, batch);
        return false;
    }
    if (batch->body.size && far_behind(self, batch)) {
        cs_delivery_start(self, self->source, NULL);
        return false;
    }
    if (batch->body.size)
        cs_connection_send(self->connection, CS_LANE_FAST,
                           &(cs_message){.type = CS_RECORDS,
                                         .stream = self->stream,
                                         .flags = self->timeouts ? CS_URGENT : 0,
                                         .body = cs_written(&batch->body)});
    self->sent = batch->to;
    if (self->sent.offset > self->high.offset)
        self->high = self->sent;
    if (batch->full || batch->gap)
        return true;
    if (batch->next_commit_us != CS_NEVER)
        self->release_us =
            self->source->journal->zero_us + batch->next_commit_us + self->terms.min_delay_us;
    return false;
}

static bool window_open(cs_delivery *self) {
    uint64_t window = self->timeouts ? QUIET_WINDOW_BYTES : WINDOW_BYTES;
    if (self->sent.offset - self->floor.offset >= window)
        raise_floor(self);
    return self->sent.rev <= self->acked_rev || self->sent.offset - self->floor.offset < window;
}

static bool has_news(const cs_delivery *self) {
    return self->sent.offset < self->source->journal->size && self->release_us <= now_us(self);
}

static void repeat_unacknowledged(cs_delivery *self) {
    if (now_us(self) - self->rewound_us < CS_COPY_GAP_US || self->timeouts > SLOW_TIMEOUTS)
        return;
    raise_floor(self);
    if (self->high.rev > self->acked_rev &&
        self->high.offset - self->floor.offset <= REDUNDANT_BYTES)
        go_back(self);
}

static void time_out(cs_delivery *self) {
    const cs_connection *connection = self->connection;
    if (++self->timeouts == NARROW_TIMEOUTS && connection->transport->narrow)
        connection->transport->narrow(connection->peer);
    self->resend_us = CS_NEVER;
    go_back(self);
}

static int64_t serve_records(cs_delivery *self) {
    int64_t now = now_us(self);
    uint64_t high_rev = self->high.rev;
    bool lossy = cs_connection_is_lossy(self->connection);
    if (now >= self->resend_us)
        time_out(self);
    else if (now >= self->copy_us || (lossy && has_news(self)))
        repeat_unacknowledged(self);
    if (now >= self->copy_us)
        self->copy_us = --self->copies ? now + CS_COPY_GAP_US : CS_NEVER;
    while (has_news(self) && window_open(self) && send_batch(self))
        continue;
    if (self->phase != CS_DELIVERY_STREAMING)
        return now;
    assert(self->floor.rev <= self->acked_rev && self->acked_rev <= self->high.rev);
    if (self->high.rev > high_rev && lossy) {
        self->copies = CS_SPARE_COPIES;
        self->copy_us = cs_earlier(self->copy_us, now + CS_COPY_GAP_US);
    }
    if ((self->high.rev > self->acked_rev && self->resend_us == CS_NEVER) ||
        (self->high.rev > high_rev && awaits_pause(self)))
        arm_resend(self);
    int64_t due_us = cs_earlier(self->resend_us, self->copy_us);
    return self->release_us > now ? cs_earlier(due_us, self->release_us) : due_us;
}

int64_t cs_delivery_serve(cs_delivery *self) {
    return self->phase == CS_DELIVERY_STREAMING ? serve_records(self) : serve_snapshot(self);
}
