/* Brings a viewer a snapshot, then every record after it.
 *
 * Records go on the fast lane, where a lost one holds up nothing that the next cannot mend. On a
 * clean link each goes once. On one that has shown loss, a datagram carries all that is not yet
 * acknowledged, and is sent again twice. Either way, silence or a gap brings a resend.
 */
#include "server/hub/state.h"

enum {
    WINDOW_BYTES = 64 << 10,      /* of log, sent and not acknowledged */
    QUIET_WINDOW_BYTES = 2 << 10, /* to a viewer that has stopped answering */
    REDUNDANT_BYTES = 3 << 10,    /* above this, the link is busy, and gets no spare copies */
    FAR_BEHIND_BYTES = 256 << 10
};
#define FAR_BEHIND_US (5 * CS_SECOND)
#define GREETING_KEPT_US (250 * CS_MS)
#define FRAME_SLACK_US (100 * CS_MS) /* a client answers in its next frame */

static int64_t room_time(const cs_session *session) {
    return cs_journal_time(&session->venue->journal, session->hub->now_us);
}

/* The latest commit that the session may be told of. */
static int64_t limit_us(const cs_session *session) {
    return session->grant.min_delay_us ? room_time(session) - session->grant.min_delay_us
                                       : CS_TIME_MAX;
}

static int make_greeting(cs_session *session, cs_greeting *greeting, cs_error *error) {
    cs_journal *journal = &session->venue->journal;
    int64_t play_us = room_time(session) - session->delay_us;
    if (greeting->snapshot.size && greeting->log_size == journal->size &&
        greeting->min_delay_us == session->grant.min_delay_us && play_us >= greeting->play_us &&
        play_us < greeting->until_us)
        return CS_OK;
    cs_room room = {0};
    cs_buffer_clear(&greeting->snapshot);
    int result = cs_journal_state(journal, play_us, limit_us(session), &room,
                                  &greeting->place.offset, error);
    if (!result)
        cs_snapshot_encode(&room, &greeting->snapshot);
    greeting->place.rev = room.rev;
    greeting->log_size = journal->size;
    greeting->play_us = play_us;
    greeting->until_us = play_us + GREETING_KEPT_US;
    if (cs_room_due(&room, greeting->until_us))
        greeting->until_us = room.queue[room.queue_first].time_us;
    greeting->min_delay_us = session->grant.min_delay_us;
    cs_room_free(&room);
    if (!greeting->snapshot.failed)
        return result;
    cs_buffer_free(&greeting->snapshot);
    return cs_fail_memory(error);
}

static bool can_resume(cs_session *session, const cs_message *join, cs_place *place) {
    cs_journal *journal = &session->venue->journal;
    if (!join || !(join->flags & CS_RESUME) || join->epoch != journal->log.header.epoch ||
        join->time_us > limit_us(session))
        return false;
    place->rev = join->rev;
    return cs_journal_locate(journal, join->time_us, place);
}

void cs_feed_start(cs_session *session, const cs_message *join) {
    cs_greeting *greeting = &session->venue->greeting;
    cs_message welcome = {.type = CS_WELCOME,
                          .stream = session->feed.stream + 1,
                          .epoch = session->venue->journal.log.header.epoch,
                          .time_us = room_time(session),
                          .delay_us = session->delay_us,
                          .role = session->grant.role};
    cs_place place;
    cs_error error;
    if (can_resume(session, join, &place)) {
        welcome.flags = CS_RESUME;
    } else if (make_greeting(session, greeting, &error)) {
        cs_session_refuse(session, &error);
        return;
    } else {
        place = greeting->place;
        welcome.body = cs_written(&greeting->snapshot);
        session->hub->stats.snapshots++;
    }
    session->feed = (cs_feed){.stream = welcome.stream,
                              .floor = place,
                              .sent = place,
                              .high = place,
                              .acked_rev = place.rev,
                              .gate_us = INT64_MIN,
                              .resend_us = CS_NEVER,
                              .copy_us = CS_NEVER,
                              .rewound_us = session->hub->now_us - 10 * CS_SECOND};
    cs_session_send(session, CS_LANE_RELIABLE, &welcome);
}

static bool is_lossy(const cs_session *session) {
    return session->client_lossy || session->channel.missing_count;
}

/* Whether the viewer will wait for a pause in the records before it acknowledges them. */
static bool awaits_pause(const cs_session *session) {
    return !session->feed.timeouts && !is_lossy(session);
}

static void arm_resend(cs_session *session) {
    cs_feed *feed = &session->feed;
    int64_t wait_us = session->round_trip_us + FRAME_SLACK_US;
    if (awaits_pause(session))
        wait_us += CS_ACK_DELAY_US;
    if (feed->timeouts > 8)
        wait_us += cs_earlier(feed->timeouts - 8, 20) * FRAME_SLACK_US;
    feed->resend_us = session->hub->now_us + wait_us;
}

/* Finding the offset of an acknowledged revision takes a walk, so it is put off until needed. */
static void raise_floor(cs_session *session) {
    cs_feed *feed = &session->feed;
    cs_frame frame;
    if (feed->acked_rev == feed->high.rev)
        feed->floor = feed->high;
    for (uint64_t next = feed->floor.offset;
         feed->floor.rev < feed->acked_rev &&
         cs_journal_read(&session->venue->journal, &next, &frame, NULL) > 0 &&
         frame.rev <= feed->acked_rev;)
        feed->floor = (cs_place){frame.rev, next};
}

static void rewind_feed(cs_session *session) {
    raise_floor(session);
    session->feed.sent = session->feed.floor;
    session->feed.gate_us = INT64_MIN;
    session->feed.rewound_us = session->hub->now_us;
}

void cs_feed_acknowledge(cs_session *session, const cs_message *ack) {
    cs_feed *feed = &session->feed;
    int64_t now_us = session->hub->now_us;
    if (ack->stream != feed->stream || ack->rev < feed->acked_rev || ack->rev > feed->high.rev)
        return;
    bool progress = ack->rev > feed->acked_rev || feed->timeouts > 8;
    bool timed_from_newest = awaits_pause(session);
    feed->open = true;
    feed->acked_rev = ack->rev;
    if (progress)
        feed->timeouts = 0;
    if (ack->rev == feed->high.rev) {
        feed->floor = feed->sent = feed->high;
        feed->resend_us = feed->copy_us = CS_NEVER;
        return;
    }
    if (progress && !timed_from_newest)
        arm_resend(session);
    bool resent_lately = now_us - feed->rewound_us < session->round_trip_us + CS_COPY_GAP_US;
    if (ack->rev > feed->sent.rev || (ack->flags & CS_MISSING && !resent_lately))
        rewind_feed(session);
}

static bool batch_serves(const cs_batch *batch, cs_place from, uint64_t log_size, int64_t limit) {
    return batch->log_size == log_size && batch->from.offset == from.offset &&
           batch->from.rev == from.rev && batch->last_commit_us <= limit &&
           (batch->full || batch->next_commit_us > limit);
}

static int read_batch(cs_venue *venue, cs_place from, int64_t limit, cs_error *error) {
    cs_batch *batch = &venue->batch;
    if (batch_serves(batch, from, venue->journal.size, limit))
        return CS_OK;
    cs_buffer_clear(&batch->body);
    *batch = (cs_batch){.from = from, .to = from, .next_commit_us = CS_NEVER, .body = batch->body};
    cs_frame frame;
    int result;
    for (uint64_t next = from.offset;
         (result = cs_journal_read(&venue->journal, &next, &frame, error)) > 0;
         batch->to.offset = next) {
        if (frame.rev <= batch->to.rev)
            continue;
        bool allowed = frame.commit_us <= limit;
        batch->gap = allowed && (frame.kind != CS_FRAME_RECORD || frame.rev != batch->to.rev + 1);
        batch->full = batch->body.size && batch->body.size + frame.body.size > CS_BODY_GOAL;
        if (!allowed || batch->gap || batch->full) {
            batch->next_commit_us = frame.commit_us;
            break;
        }
        if (!batch->body.size)
            batch->first_commit_us = frame.commit_us;
        batch->last_commit_us = frame.commit_us;
        batch->to.rev = frame.rev;
        cs_write_blob(&batch->body, frame.body);
    }
    if (result == 0)
        batch->to.offset = venue->journal.size;
    if (result < 0 || batch->body.failed)
        return result < 0 ? result : cs_fail_memory(error);
    batch->log_size = venue->journal.size;
    return CS_OK;
}

static bool far_behind(const cs_session *session, const cs_batch *batch) {
    return batch->log_size - batch->from.offset > FAR_BEHIND_BYTES &&
           batch->first_commit_us < room_time(session) - session->delay_us - FAR_BEHIND_US;
}

/* A delayed viewer keeps what it has until its play time reaches the far side. */
static void cross_gap(cs_session *session, const cs_batch *batch) {
    cs_venue *venue = session->venue;
    int64_t due_us = venue->journal.zero_us + batch->next_commit_us + session->delay_us;
    if (batch->to.rev && due_us > session->hub->now_us) {
        session->feed.gate_us = due_us;
        return;
    }
    if (venue->greeting.place.rev <= batch->to.rev)
        cs_buffer_clear(&venue->greeting.snapshot);
    cs_feed_start(session, NULL);
}

/* Returns whether there may be more to send. */
static bool send_batch(cs_session *session) {
    cs_feed *feed = &session->feed;
    const cs_batch *batch = &session->venue->batch;
    cs_error error;
    if (read_batch(session->venue, feed->sent, limit_us(session), &error)) {
        cs_session_refuse(session, &error);
        return false;
    }
    if (batch->gap && !batch->body.size) {
        cross_gap(session, batch);
        return false;
    }
    if (batch->body.size && far_behind(session, batch)) {
        cs_feed_start(session, NULL);
        return false;
    }
    if (batch->body.size)
        cs_session_send(session, CS_LANE_FAST,
                        &(cs_message){.type = CS_RECORDS,
                                      .stream = feed->stream,
                                      .flags = feed->timeouts ? CS_URGENT : 0,
                                      .body = cs_written(&batch->body)});
    feed->sent = batch->to;
    if (feed->sent.offset > feed->high.offset)
        feed->high = feed->sent;
    if (batch->full || batch->gap)
        return true;
    if (batch->next_commit_us != CS_NEVER)
        feed->gate_us =
            session->venue->journal.zero_us + batch->next_commit_us + session->grant.min_delay_us;
    return false;
}

static bool window_open(cs_session *session) {
    cs_feed *feed = &session->feed;
    uint64_t window = feed->timeouts ? QUIET_WINDOW_BYTES : WINDOW_BYTES;
    if (feed->sent.offset - feed->floor.offset >= window)
        raise_floor(session);
    return feed->sent.rev <= feed->acked_rev || feed->sent.offset - feed->floor.offset < window;
}

static bool has_news(const cs_session *session) {
    return session->feed.sent.offset < session->venue->journal.size &&
           session->feed.gate_us <= session->hub->now_us;
}

static void send_spares(cs_session *session) {
    cs_feed *feed = &session->feed;
    if (session->hub->now_us - feed->rewound_us < CS_COPY_GAP_US || feed->timeouts > 8)
        return;
    raise_floor(session);
    if (feed->high.rev > feed->acked_rev &&
        feed->high.offset - feed->floor.offset <= REDUNDANT_BYTES)
        rewind_feed(session);
}

int64_t cs_feed_serve(cs_session *session) {
    cs_feed *feed = &session->feed;
    int64_t now_us = session->hub->now_us;
    uint64_t high_rev = feed->high.rev;
    if (!feed->open)
        return CS_NEVER;
    if (now_us >= feed->resend_us) {
        feed->timeouts++;
        feed->resend_us = CS_NEVER;
        rewind_feed(session);
    } else if (now_us >= feed->copy_us || (is_lossy(session) && has_news(session))) {
        send_spares(session);
    }
    if (now_us >= feed->copy_us)
        feed->copy_us = --feed->copies ? now_us + CS_COPY_GAP_US : CS_NEVER;
    while (has_news(session) && window_open(session) && send_batch(session))
        continue;
    if (!session->venue || !feed->open)
        return CS_NEVER;
    if (feed->high.rev > high_rev && is_lossy(session)) {
        feed->copies = CS_SPARE_COPIES;
        feed->copy_us = cs_earlier(feed->copy_us, now_us + CS_COPY_GAP_US);
    }
    if ((feed->high.rev > feed->acked_rev && feed->resend_us == CS_NEVER) ||
        (feed->high.rev > high_rev && awaits_pause(session)))
        arm_resend(session);
    int64_t due_us = cs_earlier(feed->resend_us, feed->copy_us);
    return feed->gate_us > now_us ? cs_earlier(due_us, feed->gate_us) : due_us;
}
