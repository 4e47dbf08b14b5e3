#include "client/source/replay.h"

#include "proto/message.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define LOOK_AGAIN_US (100 * CS_MS) /* at the end of the log */
/* A replay that is sent further on than this finds a snapshot, and does not read all between. */
static const double SKIP_US = 60e6;
/* A new tie may put a game time this far back in room time. That is waited out, and is no seek. */
static const double CORRECTION_US = 100e3;

typedef struct replay {
    cs_room_source source;
    cs_log log;
    void (*close_file)(void *context);
    cs_bytes memory, feed_memory;
    bool wants_feed, has_feed;
    cs_feed_file feed;
    cs_replay_levels levels;
    int64_t next_us; /* when to read on */
    int64_t end_us;
    uint64_t measured_size, measured_feed_size;
    uint64_t surveyed,
        surveyed_size;   /* the offset that the index has reached; the log's size then */
    int64_t surveyed_us; /* the last commit before that offset */
    bool has_ties;       /* a tie has been played */
    bool torn_untold;    /* `torn` is the next arrival */
    bool skipped;        /* CS_ARRIVED_SKIP is the next arrival */
    int failure;         /* of the last seek, until it has been reported */
    cs_error torn, warning;
} replay;

/* Reads the log's last stretch. Returns the offset of a torn last record, or 0. */
static uint64_t measure(replay *self) {
    uint64_t size = self->log.source.size(self->log.source.context);
    if (size == self->measured_size)
        return 0;
    uint64_t offset = self->log.offset;
    cs_room room = {0};
    /* Damage is reported when play reaches it. */
    if (cs_log_seek(&self->log, CS_TIME_MAX, &room, NULL) != CS_E_MEMORY)
        self->measured_size = size;
    self->end_us = cs_later(self->end_us, cs_room_end_us(&room));
    cs_room_free(&room);
    uint64_t torn = self->log.torn ? self->log.offset : 0;
    self->log.offset = offset;
    return torn;
}

/* Reads on through the log for its ties and marks, as far as it is sound. */
static void survey_replay(cs_room_source *source, double until_us) {
    replay *self = (replay *)source;
    /* A match with no tie so far has the room's own clock, and is spared the reading. */
    bool needed = until_us > (double)CS_TIME_MAX || self->has_ties;
    if (!needed || until_us < (double)self->surveyed_us)
        return;
    uint64_t size = self->log.source.size(self->log.source.context), offset = self->log.offset;
    if (size == self->surveyed_size)
        return;
    cs_frame frame;
    cs_record record;
    int result = CS_OK;
    self->log.offset = self->surveyed;
    while (cs_log_next(&self->log, &frame, NULL) > 0) {
        cs_room first = {0};
        if (frame.kind == CS_FRAME_RECORD && !cs_record_decode(frame.body, &record, NULL))
            result = cs_index_add(&source->index, &record);
        else if (frame.kind == CS_FRAME_SNAPSHOT && frame.offset == self->log.first &&
                 !(result = cs_snapshot_decode(frame.body, &first, NULL)))
            result = cs_index_replace(&source->index, &first);
        cs_room_free(&first);
        if (result == CS_E_MEMORY)
            break;
        self->surveyed = self->log.offset;
        self->surveyed_us = frame.commit_us;
    }
    self->surveyed_size = result == CS_E_MEMORY ? 0 : size;
    self->log.offset = offset;
}

static int warn(const cs_error *warning, cs_arrival *arrival) {
    arrival->type = CS_ARRIVED_WARNING;
    arrival->error = warning;
    return 1;
}

static int stop_reading(replay *self, int failure, cs_arrival *arrival) {
    self->failure = CS_OK;
    if (failure == CS_E_MEMORY)
        return CS_E_MEMORY;
    self->next_us = CS_NEVER;
    return warn(&self->warning, arrival);
}

static int read_on(replay *self, int64_t play_us, cs_arrival *arrival) {
    cs_room *room = &self->source.received;
    cs_frame frame;
    int result;
    while ((result = cs_log_next(&self->log, &frame, &self->warning)) > 0) {
        self->next_us = frame.commit_us;
        bool is_record = frame.kind == CS_FRAME_RECORD, news = is_record || frame.rev > room->rev;
        if (frame.commit_us > play_us ||
            (result = cs_log_apply(&frame, room, &arrival->record, &self->warning))) {
            self->log.offset = frame.offset;
            return result < 0 ? stop_reading(self, result, arrival) : 0;
        }
        arrival->type = is_record ? CS_ARRIVED_RECORD : CS_ARRIVED_SKIP;
        arrival->bytes = frame.body;
        self->has_ties |= is_record ? arrival->record.kind == CS_CLOCK : room->ties.count > 0;
        if (news)
            return 1;
    }
    self->next_us = play_us + LOOK_AGAIN_US;
    return result ? stop_reading(self, result, arrival) : 0;
}

static int poll_replay(cs_room_source *source, cs_arrival *arrival) {
    replay *self = (replay *)source;
    int64_t play_us = cs_playhead_us(&source->playhead);
    if (self->torn_untold) {
        self->torn_untold = false;
        return warn(&self->torn, arrival);
    }
    if (self->skipped) {
        self->skipped = false;
        arrival->type = CS_ARRIVED_SKIP;
        return 1;
    }
    if (self->failure)
        return stop_reading(self, self->failure, arrival);
    return play_us >= self->next_us ? read_on(self, play_us, arrival) : 0;
}

static int advance_replay(cs_room_source *source, const cs_advance *advance, cs_error *error) {
    replay *self = (replay *)source;
    double from_us = source->playhead.us, to_us;
    if (cs_advance_goal(advance, &source->playhead, &to_us, error))
        return CS_E_INVALID;
    int tied = advance->how == CS_ADVANCE_TIED ? CS_SOURCE_TIED : 0;
    if (tied && to_us < from_us && to_us > from_us - CORRECTION_US)
        to_us = from_us;
    source->playhead.us = to_us;
    int64_t play_us = cs_playhead_us(&source->playhead);
    if (advance->how != CS_ADVANCE_SEEK && to_us >= from_us - 0.5 && to_us <= from_us + SKIP_US)
        return tied | (play_us >= self->next_us ? CS_SOURCE_POLL : 0);
    /* What happens at that very time is left to be played, so that a mark there is an event. */
    self->failure = cs_log_seek(&self->log, play_us - 1, &source->received, &self->warning);
    cs_ties ties;
    cs_room_ties(&source->received, &ties);
    self->has_ties |= ties.count > 0;
    self->next_us = 0;
    self->skipped = true;
    return tied | CS_SOURCE_POLL | CS_SOURCE_JUMPED;
}

/* A match may go on long after the last change to its cameras. */
static void measure_feed(replay *self) {
    cs_feed_file *feed = &self->feed;
    uint64_t size = feed->source.size(feed->source.context), offset = feed->offset;
    cs_feed_entry last;
    if (size != self->measured_feed_size && cs_feed_file_last(feed, CS_TIME_MAX, &last, NULL) > 0) {
        double end_us = (double)last.room_us;
        cs_index_room_time(cs_source_index(&self->source, INFINITY),
                           (double)cs_feed_entry_game_us(&last), end_us, &end_us);
        self->end_us =
            cs_later(self->end_us, llround(fmin(end_us, (double)(last.room_us + CS_DELAY_MAX))));
    }
    self->measured_feed_size = size;
    feed->offset = offset;
}

static void describe_replay(cs_room_source *source, camsync_status *status) {
    replay *self = (replay *)source;
    if (self->has_feed)
        measure_feed(self);
    measure(self);
    status->flags |= self->wants_feed && !self->has_feed ? CAMSYNC_STATUS_NO_FEED : 0;
    status->state = CAMSYNC_STATE_REPLAY;
    status->role = CAMSYNC_ROLE_VIEWER;
    status->room_time = source->playhead.us / CS_SECOND;
    status->end_time = (double)self->end_us / CS_SECOND;
}

static cs_feed_file *feed_of(cs_room_source *source, cs_feed_goal *goal) {
    replay *self = (replay *)source;
    (void)goal;
    return self->has_feed ? &self->feed : NULL;
}

static int fetch_level(cs_room_source *source, const char *hash, cs_buffer *mesh, cs_error *error) {
    const cs_replay_levels *levels = &((replay *)source)->levels;
    if (!levels->read)
        return cs_fail(error, CS_E_NOT_FOUND, "a log in memory has no levels beside it");
    int result = levels->read(levels->context, hash, mesh, error);
    return result ? result : 1;
}

static void destroy_replay(cs_room_source *source) {
    replay *self = (replay *)source;
    cs_feed_file_close(&self->feed);
    if (self->levels.close)
        self->levels.close(self->levels.context);
    cs_log_close(&self->log);
    if (self->close_file)
        self->close_file(self->log.source.context);
    cs_source_clear(source);
    free(self);
}

static const cs_source_ops REPLAY = {.poll = poll_replay,
                                     .advance = advance_replay,
                                     .describe = describe_replay,
                                     .destroy = destroy_replay,
                                     .survey = survey_replay,
                                     .feed = feed_of,
                                     .fetch_level = fetch_level};

int cs_replay_open(const camsync_config *config, const cs_source *file,
                   void (*close_file)(void *context), cs_room_source **source, cs_error *error) {
    replay *self = calloc(1, sizeof *self);
    if (!self) {
        if (file && close_file)
            close_file(file->context);
        return cs_fail_memory(error);
    }
    self->source =
        (cs_room_source){.ops = &REPLAY, .playhead.playing = true, .speed = 1, .ready = true};
    *source = &self->source;
    self->close_file = file ? close_file : NULL;
    self->memory = (cs_bytes){config->log_data, (size_t)config->log_size};
    int result = cs_log_open(&self->log, file ? *file : cs_source_on(&self->memory), error);
    if (result)
        return result;
    self->source.epoch = self->log.header.epoch;
    self->surveyed = self->log.first;
    uint64_t torn = measure(self);
    if (torn)
        cs_error_set(&self->torn, CS_OK,
                     "the log's last record, at offset %" PRIu64 ", is torn and is left out", torn);
    self->torn_untold = torn;
    self->wants_feed = config->flags & CAMSYNC_OPEN_FEED;
    self->feed_memory = (cs_bytes){config->feed_data, (size_t)config->feed_size};
    if (self->wants_feed && config->feed_data)
        return cs_replay_set_feed(*source, cs_source_on(&self->feed_memory), error);
    if (self->wants_feed && !file && !(config->flags & CAMSYNC_OPEN_FEED_IF_ANY))
        return cs_fail(error, CS_E_INVALID, "CAMSYNC_OPEN_FEED with log_data needs feed_data");
    return CS_OK;
}

void cs_replay_set_levels(cs_room_source *source, const cs_replay_levels *levels) {
    ((replay *)source)->levels = *levels;
}

int cs_replay_set_feed(cs_room_source *source, cs_source feed, cs_error *error) {
    replay *self = (replay *)source;
    int result = cs_feed_file_open(&self->feed, feed, error);
    if (!result && self->feed.epoch && self->feed.epoch != source->epoch)
        result = cs_fail(error, CS_E_CONFLICT, "the feed is of another match than the log");
    self->has_feed = !result;
    return result;
}

bool cs_is_replay(const cs_room_source *source) {
    return source->ops == &REPLAY;
}
