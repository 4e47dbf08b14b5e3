#include "server/hub/feed_store.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MEMORY_SPAN_US (10 * CS_SECOND) /* a joiner's history, with no file */
#define TAKEOVER_US CS_SECOND
#define PAUSE_US (10 * CS_SECOND) /* after a failed write */
enum {
    BYTES_PER_SECOND = 2 << 20, /* five times what 256 players take at 60 Hz */
    PACKET_COST = 128,          /* added to each packet's size, so that their number is bounded */
    ROOM_MEMORY_MAX = 8 << 20,
    ROOM_MEMORY_MIN = 16 * CS_FEED_PAGE,
    HUB_MEMORY_MAX = 256 << 20,
    FREED_BYTES = 1 << 20
};

struct cs_feed_store {
    cs_context *context;
    cs_journal *journal;

    uint64_t writer;           /* of the present publisher */
    int64_t heard_us, paid_us; /* when it last published; when that is within its rate */
    uint32_t clock;            /* as its packets count */
    bool has_entries;
    uint64_t run;
    int64_t room_us, game_us; /* of the newest entry */

    cs_buffer memory;
    uint64_t forgotten;     /* bytes of whole pages dropped from the start of `memory` */
    int64_t memory_from_us; /* it has every entry from this room time on */
    cs_feed_file memory_reader;

    bool on_disk;
    void *file;
    uint64_t file_size;
    cs_buffer unwritten; /* follows the file's end */
    int64_t paused_until_us;
    bool trouble_reported;
    cs_feed_file file_reader;
};

static int64_t read_memory(void *context, uint64_t offset, void *buffer, size_t size) {
    cs_bytes bytes = cs_written(&((cs_feed_store *)context)->memory);
    return cs_source_on(&bytes).read(&bytes, offset, buffer, size);
}

static uint64_t size_of_memory(void *context) {
    return ((const cs_feed_store *)context)->memory.size;
}

static int64_t read_file(void *context, uint64_t offset, void *buffer, size_t size) {
    const cs_feed_store *self = context;
    return self->file ? self->context->config.store.read(self->file, offset, buffer, size) : 0;
}

static uint64_t size_of_file(void *context) {
    return ((const cs_feed_store *)context)->file_size;
}

static uint64_t epoch(const cs_feed_store *self) {
    return self->journal->log.header.epoch;
}

static void warn(const cs_feed_store *self, const cs_error *warning) {
    cs_context_report(self->context, CS_WARNING, self->journal->log.header.room, warning->text);
}

/* The file -------------------------------------------------------------------------------------*/

static void stop_keeping(cs_feed_store *self, int64_t until_us, const char *why) {
    cs_error warning;
    cs_error_set(&warning, 0, "the feed goes on live, but is not being kept: %s", why);
    if (!self->trouble_reported)
        warn(self, &warning);
    self->trouble_reported = true;
    self->paused_until_us = until_us;
    cs_buffer_clear(&self->unwritten);
}

static int cut_file(cs_feed_store *self, uint64_t size, cs_error *error) {
    int result = self->context->config.store.truncate(self->file, size, error);
    if (!result)
        self->file_size = size;
    cs_feed_file_close(&self->file_reader);
    return result;
}

/* Carries on from the file's last whole entry. A file of another epoch has none. */
static int recover_file(cs_feed_store *self, cs_error *error) {
    cs_feed_entry last;
    self->file_size = self->context->config.store.size(self->file);
    int found = cs_feed_file_last(&self->file_reader, CS_TIME_MAX, &last, error);
    if (found < 0)
        return found;
    if (found) {
        self->has_entries = true;
        self->run = last.run;
        self->room_us = last.room_us;
        self->game_us = cs_feed_entry_game_us(&last);
        self->memory_from_us = last.room_us + 1;
    }
    uint64_t end = found ? self->file_reader.offset : 0;
    if (end == self->file_size)
        return CS_OK;
    cs_error_set(error, 0, "the feed's end is torn: dropped %" PRIu64 " bytes at offset %" PRIu64,
                 self->file_size - end, end);
    warn(self, error);
    return cut_file(self, end, error);
}

static int open_file(cs_feed_store *self, bool create, cs_error *error) {
    const cs_store *store = &self->context->config.store;
    void *file = NULL;
    int result = create ? cs_journal_make_file(self->journal, error) : CS_OK;
    if (!result && self->journal->file)
        result =
            store->open_feed(store->context, self->journal->log.header.room, create, &file, error);
    if (result <= 0)
        return result;
    self->file = file;
    result = create ? cut_file(self, 0, error) : recover_file(self, error);
    if (result) {
        store->close(file);
        self->file = NULL;
        self->file_size = 0;
    }
    return result;
}

void cs_feed_store_flush(cs_feed_store *self) {
    cs_error error;
    if (!self || !self->unwritten.size)
        return;
    const cs_hub_config *config = &self->context->config;
    if (self->file_size + self->unwritten.size > config->feed_bytes) {
        cs_error_set(&error, 0, "its file has reached the limit of %" PRIu64 " bytes",
                     config->feed_bytes);
        stop_keeping(self, CS_NEVER, error.text);
        return;
    }
    int result = self->unwritten.failed ? cs_fail_memory(&error) : CS_OK;
    if (!result && !self->file)
        result = open_file(self, true, &error);
    if (result || config->store.append(self->file, cs_written(&self->unwritten), &error)) {
        stop_keeping(self, self->context->now_us + PAUSE_US, error.text);
        return;
    }
    self->file_size += self->unwritten.size;
    self->trouble_reported = false;
    cs_buffer_clear(&self->unwritten);
}

bool cs_feed_store_free_space(cs_feed_store *self) {
    if (!self || !self->file_size)
        return false;
    uint64_t size = self->file_size > FREED_BYTES ? self->file_size - FREED_BYTES : 0;
    self->trouble_reported = false;
    stop_keeping(self, cs_later(self->paused_until_us, self->context->now_us + PAUSE_US),
                 "the disk is full, so the end of its file has made way for changes");
    return cut_file(self, size - size % CS_FEED_PAGE, NULL) == CS_OK;
}

void *cs_feed_store_file(cs_feed_store *self) {
    cs_feed_store_flush(self);
    return self->file;
}

cs_feed_store *cs_feed_store_open(cs_context *context, cs_journal *journal, bool on_disk) {
    cs_feed_store *self = malloc(sizeof *self);
    cs_error error;
    if (!self)
        return NULL;
    *self = (cs_feed_store){.context = context,
                            .journal = journal,
                            .room_us = -1,
                            .heard_us = context->now_us - TAKEOVER_US,
                            .paid_us = INT64_MIN,
                            .paused_until_us = INT64_MIN,
                            .on_disk = on_disk && context->config.store.open_feed};
    self->memory_reader =
        (cs_feed_file){.source = {self, read_memory, size_of_memory}, .epoch = epoch(self)};
    self->file_reader =
        (cs_feed_file){.source = {self, read_file, size_of_file}, .epoch = epoch(self)};
    context->feed_count++;
    if (self->on_disk && open_file(self, false, &error))
        stop_keeping(self, CS_NEVER, error.text);
    return self;
}

void cs_feed_store_close(cs_feed_store *self) {
    if (!self)
        return;
    cs_feed_store_flush(self);
    if (self->file)
        self->context->config.store.close(self->file);
    self->context->feed_count--;
    cs_feed_file_close(&self->memory_reader);
    cs_feed_file_close(&self->file_reader);
    cs_buffer_free(&self->memory);
    cs_buffer_free(&self->unwritten);
    free(self);
}

/* Memory ---------------------------------------------------------------------------------------*/

/* Drops the pages before `offset`. The last page always stays. */
static void forget_before(cs_feed_store *self, size_t offset) {
    cs_feed_entry first;
    offset = offset < self->memory.size ? offset : self->memory.size - 1;
    offset -= offset % CS_FEED_PAGE;
    self->memory_reader.offset = offset;
    if (!offset || cs_feed_file_next(&self->memory_reader, &first, NULL) <= 0)
        return;
    self->memory_from_us = first.room_us;
    self->forgotten += offset;
    self->memory.size -= offset;
    memmove(self->memory.data, self->memory.data + offset, self->memory.size);
    cs_feed_file_close(&self->memory_reader);
}

static size_t memory_limit(const cs_feed_store *self) {
    return (size_t)cs_later(cs_earlier(HUB_MEMORY_MAX / self->context->feed_count, ROOM_MEMORY_MAX),
                            ROOM_MEMORY_MIN);
}

void cs_feed_store_sweep(cs_feed_store *self, int64_t longest_delay_us) {
    if (!self)
        return;
    cs_feed_store_flush(self);
    cs_feed_file_close(&self->file_reader);
    /* Moving the rest down is the cost, so half of it goes at a time. */
    int64_t span_us = MEMORY_SPAN_US + longest_delay_us;
    if (self->memory.size > CS_FEED_PAGE && self->room_us - self->memory_from_us > 2 * span_us &&
        !cs_feed_file_seek(&self->memory_reader, self->room_us - span_us, NULL))
        forget_before(self, (size_t)self->memory_reader.offset);
}

/* Publishing -----------------------------------------------------------------------------------*/

static int check_publisher(cs_feed_store *self, uint64_t writer, size_t size, cs_error *error) {
    int64_t now_us = self->context->now_us;
    if (writer != self->writer && now_us - self->heard_us < TAKEOVER_US)
        return cs_fail(error, CS_E_CONFLICT, "another client is publishing this room's feed");
    if (self->paid_us > now_us)
        return cs_fail(error, CS_E_LIMIT,
                       "the feed is over its limit of %d MiB a second, and loses samples",
                       BYTES_PER_SECOND >> 20);
    self->paid_us = cs_later(self->paid_us, now_us - CS_SECOND) +
                    (int64_t)(size + PACKET_COST) * CS_SECOND / BYTES_PER_SECOND;
    return CS_OK;
}

/* Returns false for a packet that was sent before the game's clock last started again. */
static bool follow_clock(cs_feed_store *self, uint64_t writer, const cs_feed_codec *head) {
    uint32_t restarts = (head->clock - self->clock) % CS_FEED_CLOCKS;
    bool same_publisher = writer == self->writer;
    if (same_publisher && restarts > CS_FEED_CLOCKS / 2)
        return false;
    if (self->has_entries && (same_publisher ? restarts > 0 : head->newest_us < self->game_us))
        self->run++;
    self->writer = writer;
    self->clock = head->clock;
    self->game_us = head->newest_us;
    return true;
}

int cs_feed_store_add(cs_feed_store *self, uint64_t writer, cs_bytes packet, cs_error *error) {
    cs_context *context = self->context;
    cs_feed_codec head;
    int result = check_publisher(self, writer, packet.size, error);
    if (result)
        return result;
    if (!cs_feed_packet_check(packet, &head))
        return cs_fail(error, CS_E_INVALID, "a packet of the feed is malformed");
    if (!follow_clock(self, writer, &head))
        return CS_OK;
    self->heard_us = context->now_us;
    self->has_entries = true;
    self->room_us = cs_later(cs_journal_time(self->journal, context->now_us), self->room_us + 1);
    cs_feed_entry entry = {self->room_us, self->run, packet};
    if (self->memory.size + 2 * (size_t)CS_FEED_PAGE > memory_limit(self))
        forget_before(self, self->memory.size - memory_limit(self) / 2);
    size_t size = self->memory.size;
    cs_feed_file_write(&self->memory, 0, epoch(self), &entry);
    if (self->memory.failed) {
        self->memory.size = size;
        self->memory.failed = false;
        return cs_fail_memory(error);
    }
    context->stats.feed_packets++;
    if (self->on_disk && context->config.feed_bytes && context->now_us >= self->paused_until_us)
        cs_feed_file_write(&self->unwritten, self->file_size, epoch(self), &entry);
    if (self->unwritten.size >= CS_FEED_PAGE || self->unwritten.failed)
        cs_feed_store_flush(self);
    return CS_OK;
}

/* Reading --------------------------------------------------------------------------------------*/

static int next_in_file(cs_feed_store *self, cs_feed_cursor *cursor, cs_feed_entry *entry,
                        cs_error *error) {
    cs_feed_file *reader = &self->file_reader;
    reader->offset = cursor->offset;
    if (cursor->place != CS_CURSOR_IN_FILE || cursor->offset > self->file_size) {
        int result = cs_feed_file_seek(reader, cursor->next_us, error);
        if (result)
            return result;
    }
    int found = cs_feed_file_next(reader, entry, error);
    if (found <= 0 || entry->room_us >= self->memory_from_us)
        return found < 0 ? found : 0;
    *cursor = (cs_feed_cursor){entry->room_us + 1, CS_CURSOR_IN_FILE, reader->offset};
    return 1;
}

static int next_in_memory(cs_feed_store *self, cs_feed_cursor *cursor, cs_feed_entry *entry,
                          cs_error *error) {
    cs_feed_file *reader = &self->memory_reader;
    reader->offset = cursor->offset - self->forgotten;
    if (cursor->place != CS_CURSOR_IN_MEMORY || cursor->offset < self->forgotten) {
        int result = cs_feed_file_seek(reader, cursor->next_us, error);
        if (result)
            return result;
    }
    int found = cs_feed_file_next(reader, entry, error);
    if (found > 0) {
        assert(entry->room_us >= cursor->next_us);
        *cursor = (cs_feed_cursor){entry->room_us + 1, CS_CURSOR_IN_MEMORY,
                                   reader->offset + self->forgotten};
    }
    return found;
}

int cs_feed_store_next(cs_feed_store *self, cs_feed_cursor *cursor, cs_feed_entry *entry,
                       cs_error *error) {
    if (!self->has_entries || cursor->next_us > self->room_us)
        return 0;
    int found =
        cursor->next_us < self->memory_from_us ? next_in_file(self, cursor, entry, error) : 0;
    return found ? found : next_in_memory(self, cursor, entry, error);
}

/* The run of the last entry by that time, or else of the first. */
static int run_at(cs_feed_store *self, int64_t room_us, uint64_t *run, cs_error *error) {
    cs_feed_entry entry;
    int found = cs_feed_file_last(&self->memory_reader, room_us, &entry, error);
    if (!found)
        found = cs_feed_file_last(&self->file_reader, room_us, &entry, error);
    if (!found)
        found = cs_feed_store_next(self, &(cs_feed_cursor){0}, &entry, error);
    *run = found > 0 ? entry.run : self->run;
    return found < 0 ? found : CS_OK;
}

/* 1 and the cursor if that run reaches the game time, or 0. */
static int seek_in_run(cs_feed_store *self, uint64_t run, int64_t game_us, cs_feed_cursor *cursor,
                       cs_error *error) {
    cs_feed_file *readers[] = {&self->file_reader, &self->memory_reader};
    cs_feed_entry entry;
    int found = 0;
    for (size_t i = 0; i < 2; i++) {
        int result = cs_feed_file_seek_game(readers[i], run, game_us, error);
        if (result || (result = cs_feed_file_next(readers[i], &entry, error)) < 0)
            return result;
        if (result && entry.run == run && (!found || entry.room_us < cursor->next_us)) {
            *cursor = (cs_feed_cursor){.next_us = entry.room_us};
            found = 1;
        }
    }
    return found;
}

int cs_feed_store_seek_game(cs_feed_store *self, int64_t room_us, int64_t game_us,
                            cs_feed_cursor *cursor, uint64_t *run, cs_error *error) {
    *cursor = (cs_feed_cursor){.next_us = self->room_us + 1};
    int result = run_at(self, room_us, run, error);
    if (!result)
        result = seek_in_run(self, *run, game_us, cursor, error);
    if (!result && *run > 0 && (result = seek_in_run(self, *run - 1, game_us, cursor, error)) > 0)
        --*run;
    return result < 0 ? result : CS_OK;
}
