#include "client/source/live.h"

#include "client/net/level_transfer.h"
#include "client/source/live_feed.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_DELAY_US (100 * CS_MS)
#define KEEP_HOLD_US (400 * CS_MS)
static const double JUMP_US = 250e3;
static const double BEHIND_MAX_US = 30e6;
static const double FEED_WAIT_US = 1.5e6;
static const double SLEW_TIME_US = 500e3; /* an error shrinks by e in this time */
static const double SLEW_MAX = 0.05;      /* of a frame's step */

typedef struct live {
    cs_room_source source;
    cs_link link;
    cs_live_feed feed;
    cs_feed_publisher publisher;
    cs_mesh_transfer upload, download;
    cs_error notice;
    bool unindexed; /* for want of memory, which the next poll reports */
    bool rebased;   /* a new match's clock has set play time for this frame */
} live;

static cs_progress progress_of(const cs_room_source *source) {
    return (cs_progress){source->epoch, source->received.rev, source->received.commit_us,
                         source->paused};
}

static void note_link(live *self) {
    self->source.ready = self->link.was_live;
    self->source.reachable = self->link.phase == CS_LINK_JOINED;
    self->source.delay_us = self->link.delay_us;
    self->source.presence = cs_written(&self->link.presence);
}

/* The room cannot be earlier than a record that it has stamped. */
static double now_live(const cs_room_source *source) {
    const live *self = (const live *)source;
    const cs_link *link = &self->link;
    if (!self->source.epoch)
        return 0;
    double estimate_us = cs_clock_room_us(&link->clock, link->pipe.now_us(link->pipe.context));
    return fmin(fmax(estimate_us, (double)self->source.received.commit_us), (double)CS_TIME_MAX);
}

static void rebase(live *self) {
    const cs_link *link = &self->link;
    cs_playhead *playhead = &self->source.playhead;
    double goal_us = cs_clock_room_us(&link->clock, link->now_us) - (double)link->delay_us;
    if (!playhead->playing || fabs(goal_us - playhead->us) <= JUMP_US)
        return;
    playhead->us = goal_us;
    self->rebased = true;
}

static int take_snapshot(live *self, const cs_link_event *event, cs_arrival *arrival,
                         cs_error *error) {
    cs_room_source *source = &self->source;
    if (event->epoch != source->epoch)
        rebase(self);
    int result = cs_snapshot_decode(event->bytes, &source->received, error);
    if (result)
        return result;
    arrival->new_match = source->epoch && event->epoch != source->epoch;
    source->epoch = event->epoch;
    self->unindexed |= cs_index_replace(&source->index, &source->received) != CS_OK;
    return CS_OK;
}

/* The daemon has forgotten the transfers, and the feed would have a gap. */
static void start_streams_again(live *self) {
    cs_live_feed_clear(&self->feed);
    self->upload.begun = self->download.begun = false;
}

/* Returns whether the message is an arrival. */
static bool take_message(live *self, const cs_message *message, cs_arrival *arrival) {
    if (message->type == CS_FEED || message->type == CS_FEED_PAST)
        cs_live_feed_receive(&self->feed, message, self->link.now_us);
    else if (message->type == CS_LEVEL_STORED)
        cs_mesh_send_answered(&self->upload, message, self->link.now_us);
    else if (message->type == CS_LEVEL_PART)
        cs_mesh_fetch_answered(&self->download, message);
    if (message->type != CS_NOTICE)
        return false;
    cs_message_get_error(message, &self->notice);
    arrival->type = CS_ARRIVED_WARNING;
    arrival->error = &self->notice;
    return true;
}

static int take_event(live *self, const cs_link_event *event, cs_arrival *arrival,
                      cs_error *error) {
    static const cs_arrival_type types[] = {
        [CS_LINK_UP] = CS_ARRIVED_CONNECTED,      [CS_LINK_DOWN] = CS_ARRIVED_DISCONNECTED,
        [CS_LINK_SNAPSHOT] = CS_ARRIVED_SNAPSHOT, [CS_LINK_RESUMED] = CS_ARRIVED_HOLDS,
        [CS_LINK_RECORD] = CS_ARRIVED_RECORD,     [CS_LINK_ANSWER] = CS_ARRIVED_ANSWER,
        [CS_LINK_PRESENCE] = CS_ARRIVED_HOLDS,    [CS_LINK_STALE] = CS_ARRIVED_WARNING};
    arrival->type = types[event->type];
    arrival->bytes = event->bytes;
    arrival->ticket = event->ticket;
    arrival->error = event->error;
    if (event->type == CS_LINK_SNAPSHOT || event->type == CS_LINK_RESUMED)
        start_streams_again(self);
    if (event->type == CS_LINK_SNAPSHOT)
        return take_snapshot(self, event, arrival, error);
    if (event->type != CS_LINK_RECORD)
        return CS_OK;
    int result = cs_room_push(&self->source.received, event->bytes, &arrival->record, error);
    self->unindexed |= !result && cs_index_add(&self->source.index, &arrival->record);
    return result;
}

static int poll_live(cs_room_source *source, cs_arrival *arrival) {
    live *self = (live *)source;
    cs_link_event event;
    cs_error error;
    cs_progress have = progress_of(source);
    bool arrived = false;
    while (!arrived && cs_link_poll(&self->link, &have, &event, &arrival->record)) {
        if (event.type == CS_LINK_MESSAGE)
            arrived = take_message(self, event.message, arrival);
        else if (!(arrived = !take_event(self, &event, arrival, &error)))
            cs_link_drop(&self->link, &error);
    }
    note_link(self);
    if (arrived || !self->unindexed)
        return arrived;
    self->unindexed = false;
    return CS_E_MEMORY;
}

static void follow_clock(cs_playhead *playhead, double goal_us, double dt_us) {
    double error_us = goal_us - (playhead->us + dt_us);
    double slew = error_us / fmax(SLEW_TIME_US, dt_us); /* a long step must not overshoot */
    if (!playhead->playing || error_us > JUMP_US)
        playhead->us = goal_us;
    else if (error_us < -JUMP_US)
        playhead->us = fmax(playhead->us, goal_us);
    else
        playhead->us += dt_us * (1 + fmax(-SLEW_MAX, fmin(slew, SLEW_MAX)));
}

static bool delay_is_enforced(const cs_link *link) {
    return link->delayed || link->delay_us > link->setup.delay_us;
}

/* A game time that is far from the room's present is of some other clock, such as a map whose tie
 * has yet to come. */
static bool can_play_at(const live *self, double now_us, double goal_us) {
    double delayed_us = now_us - (double)self->link.delay_us;
    return goal_us >= delayed_us - BEHIND_MAX_US &&
           goal_us <= (delay_is_enforced(&self->link) ? delayed_us : now_us + JUMP_US);
}

/* Following remembers, so a frame that ran ahead of a late feed would spoil the next seconds too.
 * Play time therefore waits at the newest sample, unless the feed seems to have stopped. */
static void wait_for_feed(live *self, const cs_playhead *before, double goal_us) {
    cs_playhead *playhead = &self->source.playhead;
    double newest_us = (double)self->feed.recent.last_game_us;
    if (!self->feed.recent.bytes.size || !before->playing)
        return;
    cs_index_room_time(&self->source.index, newest_us, playhead->us, &newest_us);
    if (newest_us > goal_us - FEED_WAIT_US)
        playhead->us = fmax(before->us, fmin(playhead->us, newest_us));
}

static int advance_live(cs_room_source *source, const cs_advance *advance, cs_error *error) {
    live *self = (live *)source;
    cs_playhead *playhead = &source->playhead;
    double dt_us = self->rebased ? 0 : advance->dt_us;
    if (advance->how != CS_ADVANCE_BY_CLOCK && advance->how != CS_ADVANCE_TIED)
        return cs_fail(error, CS_E_INVALID, "a live client's play time cannot be set");
    self->rebased = false;
    if (!source->ready)
        return CS_OK;
    double now_us = now_live(source);
    if (advance->how == CS_ADVANCE_BY_CLOCK || !can_play_at(self, now_us, advance->to_us)) {
        const cs_playhead before = *playhead;
        follow_clock(playhead, now_us - (double)self->link.delay_us, dt_us);
        wait_for_feed(self, &before, now_us - (double)self->link.delay_us);
        return CS_OK;
    }
    if (playhead->playing && advance->to_us < playhead->us - 1)
        return CS_OK;
    playhead->us = playhead->playing ? fmax(advance->to_us, playhead->us) : advance->to_us;
    return CS_SOURCE_TIED;
}

static int submit_live(cs_room_source *source, const cs_record *request, cs_error *error) {
    cs_link *link = &((live *)source)->link;
    int64_t expires_us = CS_NEVER;
    if (request->deadline_us)
        expires_us = link->pipe.now_us(link->pipe.context) + request->deadline_us -
                     llround(now_live(source));
    if (source->epoch || !request->deadline_us)
        return cs_outbox_add(&link->outbox, request, expires_us, source->epoch, error);
    /* With no room clock yet, the deadline would mean nothing to the daemon. */
    cs_record early = *request;
    early.deadline_us = 0;
    return cs_outbox_add(&link->outbox, &early, expires_us, source->epoch, error);
}

static void flush_live(cs_room_source *source) {
    cs_link_flush(&((live *)source)->link);
}

static int publish(cs_room_source *source, const cs_feed_sample *sample, cs_error *error) {
    return cs_feed_publish(&((live *)source)->publisher, sample, error);
}

static cs_feed_file *feed_of(cs_room_source *source, cs_feed_goal *goal) {
    live *self = (live *)source;
    return self->link.denied & CS_WANT_FEED ? NULL : cs_live_feed_file(&self->feed, goal);
}

static int outcome(const cs_mesh_transfer *transfer, cs_error *error) {
    if (transfer->state != CS_MESH_FAILED)
        return transfer->state == CS_MESH_DONE;
    *error = transfer->failure;
    return error->code;
}

static int store_level(cs_room_source *source, cs_buffer *mesh, const char *hash, cs_error *error) {
    cs_mesh_transfer *upload = &((live *)source)->upload;
    if (mesh)
        cs_mesh_send(upload, mesh, hash);
    return outcome(upload, error);
}

static int fetch_level(cs_room_source *source, const char *hash, cs_buffer *mesh, cs_error *error) {
    live *self = (live *)source;
    cs_mesh_transfer *download = &self->download;
    if (self->link.denied & CS_WANT_FEED)
        return 0;
    if (download->state == CS_MESH_IDLE || strcmp(download->hash, hash) != 0)
        cs_mesh_fetch(download, hash);
    int result = outcome(download, error);
    if (result) {
        *mesh = download->mesh;
        *download = (cs_mesh_transfer){0};
    }
    return result;
}

static void send_streams(live *self) {
    cs_link *link = &self->link;
    bool joined = link->phase == CS_LINK_JOINED;
    cs_message message;
    for (cs_bytes packet; cs_feed_publisher_next(&self->publisher, link->now_us, &packet);)
        if (joined)
            cs_link_send(link, CS_LANE_FAST, &(cs_message){.type = CS_FEED, .body = packet});
    for (int lane; joined && cs_live_feed_next(&self->feed, link->now_us, &message, &lane);) {
        message.stream = link->stream;
        cs_link_send(link, lane, &message);
    }
    while (joined && (cs_mesh_send_next(&self->upload, link->now_us, &message) ||
                      cs_mesh_fetch_next(&self->download, &message)))
        cs_link_send(link, CS_LANE_RELIABLE, &message);
}

static int serve_live(cs_room_source *source, bool holding) {
    live *self = (live *)source;
    cs_progress have = progress_of(source);
    if (holding)
        cs_link_speak_within(&self->link, KEEP_HOLD_US);
    send_streams(self);
    bool news = cs_link_serve(&self->link, &have);
    note_link(self);
    return news ? CS_SOURCE_POLL : CS_OK;
}

static void describe_live(cs_room_source *source, camsync_status *status) {
    const live *self = (live *)source;
    const cs_link *link = &self->link;
    status->state = link->stale      ? CAMSYNC_STATE_STALE
                    : link->live     ? CAMSYNC_STATE_LIVE
                    : link->refused  ? CAMSYNC_STATE_REFUSED
                    : link->was_live ? CAMSYNC_STATE_RECONNECTING
                                     : CAMSYNC_STATE_CONNECTING;
    status->room_time = now_live(source) / CS_SECOND;
    status->delay = (double)link->delay_us / CS_SECOND;
    status->round_trip = (double)link->round_trip_us / CS_SECOND;
    status->loss = cs_channel_loss(&link->channel);
    status->unsent = cs_outbox_waiting(&link->outbox);
    status->peer = link->peer;
    status->flags |= link->denied & CS_WANT_FEED ? CAMSYNC_STATUS_NO_FEED : 0;
    status->flags |= delay_is_enforced(link) ? CAMSYNC_STATUS_DELAYED : 0;
    status->role = (int32_t)link->role;
    status->peers = link->peer_count;
    link->pipe.count_bytes(link->pipe.context, &status->bytes_sent, &status->bytes_received);
    memcpy(status->reason, link->reason.text, sizeof status->reason);
}

static void destroy_live(cs_room_source *source) {
    live *self = (live *)source;
    cs_link_close(&self->link);
    cs_live_feed_clear(&self->feed);
    cs_feed_publisher_free(&self->publisher);
    cs_mesh_transfer_free(&self->upload);
    cs_mesh_transfer_free(&self->download);
    cs_source_clear(source);
    free(source);
}

static const cs_source_ops LIVE = {.poll = poll_live,
                                   .advance = advance_live,
                                   .describe = describe_live,
                                   .destroy = destroy_live,
                                   .submit = submit_live,
                                   .flush = flush_live,
                                   .serve = serve_live,
                                   .now_us = now_live,
                                   .publish = publish,
                                   .feed = feed_of,
                                   .store_level = store_level,
                                   .fetch_level = fetch_level};

static int read_setup(const camsync_config *config, cs_link_setup *setup, cs_error *error) {
    *setup =
        (cs_link_setup){.delay_us = DEFAULT_DELAY_US,
                        .wants = (config->flags & CAMSYNC_OPEN_PEERS ? CS_WANT_PEERS : 0) |
                                 (config->flags & CAMSYNC_OPEN_ROOMS ? CS_WANT_ROOMS : 0) |
                                 (config->flags & CAMSYNC_OPEN_FEED ? CS_WANT_FEED : 0) |
                                 (config->flags & CAMSYNC_OPEN_PUBLISH ? CS_WANT_PUBLISH : 0),
                        .optional = config->flags & CAMSYNC_OPEN_FEED_IF_ANY ? CS_WANT_FEED : 0};
    snprintf(setup->address, sizeof setup->address, "%s", config->server ? config->server : "");
    if (cs_name_set(setup->room, config->room ? config->room : "default", "room", error) ||
        (config->name && *config->name &&
         cs_name_set(setup->name, config->name, "client", error)) ||
        ((config->delay != 0 || config->flags & CAMSYNC_OPEN_NO_DELAY) &&
         cs_time_from_seconds(config->delay, CS_DELAY_MAX, "delay", &setup->delay_us, error)))
        return CS_E_INVALID;
    return CS_OK;
}

int cs_live_open(const camsync_config *config, const cs_pipe *pipe, cs_room_source **source,
                 cs_error *error) {
    cs_link_setup setup;
    int result = read_setup(config, &setup, error);
    live *self = result ? NULL : calloc(1, sizeof *self);
    if (!self) {
        pipe->destroy(pipe->context);
        return result ? result : cs_fail_memory(error);
    }
    self->source = (cs_room_source){
        .ops = &LIVE, .speed = 1, .remote = true, .reason = self->link.reason.text};
    *source = &self->source;
    return cs_link_open(&self->link, &setup, config->token, pipe, error);
}

int64_t cs_live_due_us(const cs_room_source *source) {
    const live *self = (const live *)source;
    int64_t due_us = cs_link_due_us(&self->link);
    if (self->link.phase != CS_LINK_JOINED)
        return due_us;
    /* The transport has resends of its own to make for a level. */
    if (self->upload.state == CS_MESH_MOVING || self->download.state == CS_MESH_MOVING)
        due_us = cs_earlier(due_us, self->link.now_us + 20 * CS_MS);
    return self->feed.ack_us ? cs_earlier(due_us, self->feed.ack_us) : due_us;
}

cs_link *cs_live_link(cs_room_source *source) {
    return source->ops == &LIVE ? &((live *)source)->link : NULL;
}
