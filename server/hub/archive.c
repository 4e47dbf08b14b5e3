#include "server/hub/archive.h"

#include "server/hub/parts.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

struct cs_archive {
    cs_store store;
    void *file;
    uint64_t size;
    uint64_t rev; /* of the last frame given */
    cs_log log;
};

static int64_t read_file(void *context, uint64_t offset, void *buffer, size_t size) {
    const cs_archive *archive = context;
    return archive->store.read(archive->file, offset, buffer, size);
}

static uint64_t visible_size(void *context) {
    return cs_archive_size(context);
}

static int cut_after(cs_archive *archive, int64_t limit_us, cs_error *error) {
    cs_log *log = &archive->log;
    cs_frame frame;
    int result = cs_log_find(log, limit_us, UINT64_MAX, error);
    if (result)
        return result;
    do
        result = cs_log_next(log, &frame, error);
    while (result > 0 && frame.commit_us <= limit_us);
    archive->size = result > 0 ? frame.offset : log->offset;
    cs_log_close(log); /* it has read ahead, past the cut */
    log->offset = log->first;
    return result < 0 ? result : CS_OK;
}

static int open_log(cs_archive *archive, const char *room, int64_t limit_us, cs_error *error) {
    if (!archive->file)
        return cs_fail(error, CS_E_NOT_FOUND,
                       "room \"%s\" has no log: nothing has been stored in it", room);
    assert(archive->store.share);
    archive->store.share(archive->file);
    int result = cs_log_open(&archive->log, (cs_source){archive, read_file, visible_size}, error);
    cs_name_copy(archive->log.header.room, room);
    return result ? result : cut_after(archive, limit_us, error);
}

int cs_archive_open(cs_hub *hub, const cs_grant *grant, const char *room, cs_archive **archive,
                    cs_error *error) {
    cs_hosted_room *hosted = NULL;
    int result = cs_rooms_enter(&hub->rooms, grant, room, &hosted, error);
    if (result)
        return result;
    cs_archive *made = malloc(sizeof *made);
    if (!made)
        return cs_fail_memory(error);
    *made = (cs_archive){.store = hub->context.config.store,
                         .file = hosted->journal.file,
                         .size = hosted->journal.size};
    int64_t limit_us = cs_journal_time(&hosted->journal, hub->context.now_us) - grant->min_delay_us;
    if ((result = open_log(made, room, limit_us, error))) {
        cs_context_report_fault(&hub->context, room, error);
        cs_archive_close(made);
        return result;
    }
    *archive = made;
    return CS_OK;
}

void cs_archive_close(cs_archive *archive) {
    if (!archive)
        return;
    if (archive->file)
        archive->store.close(archive->file);
    cs_log_close(&archive->log);
    free(archive);
}

const char *cs_archive_room(const cs_archive *archive) {
    return archive->log.header.room;
}

uint64_t cs_archive_size(const cs_archive *archive) {
    return archive->size;
}

int cs_archive_read(cs_archive *archive, uint64_t offset, void *buffer, size_t size,
                    cs_error *error) {
    if (offset + size > archive->size || read_file(archive, offset, buffer, size) != (int64_t)size)
        return cs_fail(error, CS_E_STORAGE, "the log cannot be read at offset %" PRIu64, offset);
    return CS_OK;
}

int cs_archive_next(cs_archive *archive, cs_frame *frame, cs_error *error) {
    int result;
    do
        result = cs_log_next(&archive->log, frame, error);
    while (result > 0 && frame->rev <= archive->rev);
    if (result > 0)
        archive->rev = frame->rev;
    if (result == 0 && archive->log.offset < archive->size)
        return cs_fail(error, CS_E_DAMAGED, "the log is cut short at offset %" PRIu64,
                       archive->log.offset);
    return result;
}
