#include "client/source/live_feed.h"

#include <string.h>

enum { SPAN_PAGES = 2000 /* about 32 MB */ };
#define ASK_AHEAD_US (20 * CS_SECOND)
#define ASK_AGAIN_US (8 * CS_SECOND) /* before the end of what was asked for */

/* Spans -----------------------------------------------------------------------------------------*/

static int64_t read_span(void *context, uint64_t offset, void *buffer, size_t size) {
    const cs_buffer *bytes = context;
    size_t left = offset < bytes->size ? bytes->size - (size_t)offset : 0;
    size = size < left ? size : left;
    if (size)
        memcpy(buffer, bytes->data + offset, size);
    return (int64_t)size;
}

static uint64_t span_size(void *context) {
    return ((const cs_buffer *)context)->size;
}

static cs_feed_file *file_of(cs_feed_span *span) {
    span->file.source = (cs_source){&span->bytes, read_span, span_size};
    return &span->file;
}

static void clear_span(cs_feed_span *span) {
    cs_buffer_free(&span->bytes);
    cs_feed_file_close(&span->file);
    *span = (cs_feed_span){0};
}

static void note_first(cs_feed_span *span, const cs_feed_entry *entry) {
    span->first_run = entry->run;
    span->first_room_us = entry->room_us;
    span->from_us = cs_feed_entry_game_us(entry);
}

/* Returns whether the reader's place was in the half that has gone. */
static bool drop_older_half(cs_feed_span *span) {
    const size_t dropped = (size_t)SPAN_PAGES / 2 * CS_FEED_PAGE;
    cs_feed_file *file = file_of(span);
    uint64_t offset = file->offset;
    cs_feed_entry first;
    span->bytes.size -= dropped;
    memmove(span->bytes.data, span->bytes.data + dropped, span->bytes.size);
    cs_feed_file_close(file);
    file->offset = 0;
    if (cs_feed_file_next(file, &first, NULL) > 0)
        note_first(span, &first);
    file->offset = offset < dropped ? 0 : offset - dropped;
    return offset < dropped;
}

/* An entry that there is no memory for is lost, like any other. One that has been overtaken on the
 * way is kept, stamped as the newest, since it may be the only one with its players. */
static void append(cs_feed_span *span, cs_feed_entry entry) {
    size_t size = span->bytes.size;
    cs_feed_codec head;
    if (entry.packet.size > CS_FEED_PACKET_MAX || !cs_feed_packet_check(entry.packet, &head))
        return;
    entry.room_us = cs_later(entry.room_us, span->last_room_us);
    cs_feed_file_write(&span->bytes, 0, 1, &entry);
    if (span->bytes.failed) {
        span->bytes.size = size;
        span->bytes.failed = false;
        return;
    }
    if (!size)
        note_first(span, &entry);
    span->last_room_us = entry.room_us;
    span->last_game_us = head.newest_us;
}

/* Receiving -------------------------------------------------------------------------------------*/

void cs_live_feed_clear(cs_live_feed *feed) {
    clear_span(&feed->recent);
    clear_span(&feed->past);
    *feed = (cs_live_feed){.moved = true, .ask.seq = feed->ask.seq};
}

/* Puts `past` in front of `recent`. */
static void join_spans(cs_live_feed *feed) {
    cs_feed_span *past = &feed->past;
    cs_feed_file *file = file_of(&feed->recent);
    int64_t seam_us = past->last_room_us;
    cs_feed_entry entry;
    for (file->offset = 0; cs_feed_file_next(file, &entry, NULL) > 0;)
        if (entry.room_us > seam_us)
            append(past, entry);
    clear_span(&feed->recent);
    feed->recent = *past;
    *past = (cs_feed_span){0};
}

static void finish_asking(cs_live_feed *feed) {
    cs_feed_span *past = &feed->past;
    feed->asking = CS_ASK_NONE;
    if (feed->reads_past || !past->bytes.size)
        return;
    past->from_us = cs_earlier(past->from_us, feed->ask.game_us);
    feed->moved = true;
    feed->reads_past = !feed->recent.bytes.size ||
                       past->last_room_us < feed->recent.first_room_us - CS_FEED_PREROLL_US / 4;
    if (!feed->reads_past)
        join_spans(feed);
}

void cs_live_feed_receive(cs_live_feed *feed, const cs_message *message, int64_t now_us) {
    bool is_past = message->type == CS_FEED_PAST;
    cs_feed_span *span = is_past ? &feed->past : &feed->recent;
    cs_reader body = cs_reader_on(message->body);
    if (is_past && (feed->asking != CS_ASK_SENT || message->seq != feed->ask.seq))
        return;
    for (cs_feed_entry entry; cs_feed_entry_read(&body, &entry);) {
        if (!is_past || entry.room_us > span->last_room_us)
            append(span, entry);
        if (is_past)
            continue;
        feed->newest_us = cs_later(feed->newest_us, entry.room_us);
        if (!feed->ack_us)
            feed->ack_us = now_us + CS_FEED_ACK_US / 2;
    }
    if (span->bytes.size > (size_t)SPAN_PAGES * CS_FEED_PAGE && drop_older_half(span))
        feed->moved |= is_past == feed->reads_past;
    if (is_past && (message->flags & CS_LAST || message->code))
        finish_asking(feed);
}

bool cs_live_feed_next(cs_live_feed *feed, int64_t now_us, cs_message *message, int *lane) {
    if (feed->asking == CS_ASK_DUE) {
        feed->asking = CS_ASK_SENT;
        *message = feed->ask;
        *lane = CS_LANE_RELIABLE;
        return true;
    }
    if (!feed->ack_us || now_us < feed->ack_us)
        return false;
    feed->ack_us = 0;
    *message = (cs_message){.type = CS_FEED_ACK, .time_us = feed->newest_us};
    *lane = CS_LANE_FAST;
    return true;
}

/* Reading ---------------------------------------------------------------------------------------*/

static void ask(cs_live_feed *feed, const cs_feed_goal *goal, int64_t from_us) {
    feed->ask = (cs_message){.type = CS_FEED_ASK,
                             .seq = feed->ask.seq + 1,
                             .flags = CS_BY_GAME_TIME,
                             .time_us = cs_later(goal->room_us, 0),
                             .game_us = from_us,
                             .length_us = goal->shown_us + ASK_AHEAD_US - from_us};
    feed->asking = CS_ASK_DUE;
}

static bool starts_by(cs_feed_span *span, const cs_feed_goal *goal, int64_t game_us) {
    uint64_t run;
    return span->bytes.size && cs_feed_run_of(file_of(span), goal, &run, NULL) > 0 &&
           (run > span->first_run || span->from_us <= game_us);
}

static void choose(cs_live_feed *feed, const cs_feed_goal *goal) {
    int64_t from_us = goal->shown_us - CS_FEED_BEHIND_US;
    feed->chosen = true;
    clear_span(&feed->past);
    feed->reads_past = false;
    feed->asking = CS_ASK_NONE;
    if (!starts_by(&feed->recent, goal, from_us))
        ask(feed, goal, from_us);
}

static void read_on_in_past(cs_live_feed *feed, const cs_feed_goal *goal) {
    int64_t end_us = feed->ask.game_us + feed->ask.length_us;
    bool runs_out = goal->shown_us + CS_FEED_AHEAD_US > feed->past.last_game_us;
    if (runs_out && starts_by(&feed->recent, goal, goal->shown_us + CS_FEED_AHEAD_US))
        feed->chosen = false;
    else if (feed->asking == CS_ASK_NONE && goal->shown_us > end_us - ASK_AGAIN_US)
        ask(feed, goal, end_us - CS_FEED_PREROLL_US);
}

cs_feed_file *cs_live_feed_file(cs_live_feed *feed, cs_feed_goal *goal) {
    if (feed->reads_past && !goal->jumped)
        read_on_in_past(feed, goal);
    if (goal->jumped || !feed->chosen)
        choose(feed, goal);
    goal->jumped |= feed->moved;
    feed->moved = false;
    return file_of(feed->reads_past ? &feed->past : &feed->recent);
}
