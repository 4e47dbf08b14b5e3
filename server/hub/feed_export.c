#include "server/hub/feed_export.h"

#include "server/hub/parts.h"

#include <assert.h>
#include <stdlib.h>

struct cs_feed_export {
    cs_store store;
    void *handle;
    int64_t to_us;
    bool by_game_time;
    uint64_t run;
    int64_t game_to_us;
    cs_feed_file file;
    cs_feed_reader reader;
};

static int64_t read_file(void *context, uint64_t offset, void *buffer, size_t size) {
    const cs_feed_export *self = context;
    return self->store.read(self->handle, offset, buffer, size);
}

static uint64_t size_of_file(void *context) {
    const cs_feed_export *self = context;
    return self->store.size(self->handle);
}

static int find_file(cs_hub *hub, cs_hosted_room *room, void **handle, cs_error *error) {
    cs_feed_store *feed = cs_rooms_feed(&hub->rooms, room);
    if (!feed)
        return cs_fail_memory(error);
    if ((*handle = cs_feed_store_file(feed)))
        return CS_OK;
    if (!hub->context.config.feed_bytes)
        return cs_fail(error, CS_E_NOT_FOUND, "this daemon keeps no feed: see --keep-feed");
    return cs_fail(error, CS_E_NOT_FOUND, "room \"%s\" has no feed: none has been published in it",
                   cs_hosted_room_name(room));
}

int cs_feed_export_open(cs_hub *hub, const cs_grant *grant, const char *room, int64_t from_us,
                        int64_t to_us, cs_feed_export **feed, cs_error *error) {
    cs_context *context = &hub->context;
    cs_hosted_room *hosted = NULL;
    void *handle = NULL;
    int result = cs_context_count_refusal(
        context, cs_context_check_reads_feed(context, grant, "feed", error));
    if (result || (result = cs_rooms_enter(&hub->rooms, grant, room, &hosted, error)) ||
        (result = find_file(hub, hosted, &handle, error)))
        return result;
    cs_feed_export *self = malloc(sizeof *self);
    if (!self)
        return cs_fail_memory(error);
    int64_t limit_us = cs_journal_time(&hosted->journal, context->now_us) - grant->min_delay_us;
    *self = (cs_feed_export){.store = context->config.store,
                             .handle = handle,
                             .to_us = cs_earlier(to_us, limit_us),
                             .file = {.source = {self, read_file, size_of_file},
                                      .epoch = hosted->journal.log.header.epoch}};
    assert(self->store.share);
    self->store.share(handle);
    if ((result = cs_feed_file_seek(&self->file, from_us, error))) {
        cs_feed_export_close(self);
        return result;
    }
    *feed = self;
    return CS_OK;
}

int cs_feed_export_by_game_time(cs_feed_export *self, int64_t room_us, int64_t from_us,
                                int64_t to_us, cs_error *error) {
    cs_feed_entry entry = {0};
    int result = cs_feed_file_last(&self->file, cs_earlier(room_us, self->to_us), &entry, error);
    self->by_game_time = true;
    self->run = entry.run;
    self->game_to_us = to_us;
    if (result < 0 || (result = cs_feed_file_seek_game(&self->file, self->run, from_us, error)))
        return result;
    uint64_t offset = self->file.offset;
    result = cs_feed_file_next(&self->file, &entry, error);
    self->file.offset = offset;
    if (result < 0 || (result && entry.run == self->run) || !self->run)
        return result < 0 ? result : CS_OK;
    return cs_feed_file_seek_game(&self->file, --self->run, from_us, error);
}

static bool is_wanted(const cs_feed_export *self, const cs_feed_entry *entry) {
    return entry->room_us <= self->to_us &&
           (!self->by_game_time ||
            (entry->run == self->run && cs_feed_entry_game_us(entry) <= self->game_to_us));
}

int cs_feed_export_next(cs_feed_export *self, cs_feed_sample *sample, cs_error *error) {
    while (!cs_feed_reader_next(&self->reader, sample)) {
        cs_feed_entry entry;
        int found = cs_feed_file_next(&self->file, &entry, error);
        if (found <= 0 || !is_wanted(self, &entry))
            return found < 0 ? found : 0;
        cs_feed_reader_begin(&self->reader, &entry);
    }
    return 1;
}

uint64_t cs_feed_export_run(const cs_feed_export *self) {
    return self->reader.run;
}

void cs_feed_export_close(cs_feed_export *self) {
    if (!self)
        return;
    self->store.close(self->handle);
    cs_feed_file_close(&self->file);
    cs_feed_reader_free(&self->reader);
    free(self);
}
