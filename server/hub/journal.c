#include "server/hub/journal.h"

#include <assert.h>
#include <inttypes.h>

enum {
    LOOK_AHEAD_BYTES = 32 << 10,
    HEADER_BYTES_MAX = 256,
    RECEIPT_SNAPSHOTS = 8 /* how far back a receipt is looked for, so that no retry is dear */
};

static int64_t read_file(void *context, uint64_t offset, void *buffer, size_t size) {
    const cs_journal *journal = context;
    return journal->config->store.read(journal->file, offset, buffer, size);
}

static uint64_t file_size(void *context) {
    return ((const cs_journal *)context)->size;
}

static void warn(const cs_journal *journal, const cs_error *warning) {
    journal->config->report(journal->config->context, CS_WARNING, journal->log.header.room,
                            warning->text);
}

static void start_clock(cs_journal *journal, int64_t time_us) {
    journal->zero_us = journal->config->now_us(journal->config->context) - time_us;
}

static int64_t steady_us(const cs_hub_config *config) {
    return config->now_us(config->context) + config->steady_lead_us;
}

static void start_epoch(cs_journal *journal, const char *room, int64_t time_us) {
    const cs_hub_config *config = journal->config;
    cs_log_header *header = &journal->log.header;
    cs_name_copy(header->room, room);
    config->random(config->context, &header->epoch, sizeof header->epoch);
    header->epoch = header->epoch >> 11 | 1; /* never 0, and exact as a JSON number */
    start_clock(journal, time_us);
    int64_t skew_us = steady_us(config) - config->unix_us(config->context);
    header->skew_us = skew_us > -CS_SECOND && skew_us < CS_SECOND ? 0 : skew_us;
    header->created_unix_us =
        cs_later(journal->zero_us + config->steady_lead_us - header->skew_us, 0);
}

static void write_snapshot(const cs_journal *journal, cs_buffer *out) {
    cs_buffer writers = {0};
    cs_writers_encode(&journal->writers, &writers);
    cs_log_write_snapshot(out, &journal->room, cs_written(&writers));
    out->failed |= writers.failed;
    cs_buffer_free(&writers);
}

/* Makes the log of a new epoch, which opens with a snapshot if there is anything to carry over. */
static int create_log(cs_journal *journal, const char *why, cs_error *error) {
    const cs_store *store = &journal->config->store;
    cs_buffer start = {0};
    cs_log_write_header(&start, &journal->log.header);
    size_t first = start.size;
    if (journal->room.rev || journal->writers.count)
        write_snapshot(journal, &start);
    void *file = NULL;
    int result = start.failed ? cs_fail_memory(error)
                              : store->create(store->context, journal->log.header.room,
                                              cs_written(&start), why, &file, error);
    if (result >= 0) {
        if (journal->file)
            store->close(journal->file);
        cs_log_close(&journal->log);
        journal->file = file;
        journal->log.source = (cs_source){journal, read_file, file_size};
        journal->log.first = first;
        journal->size = journal->snapshot_end = start.size;
        journal->snapshot_size = start.size - first;
    }
    cs_buffer_free(&start);
    return result < 0 ? result : CS_OK;
}

static int take_frame(cs_journal *journal, const cs_frame *frame, cs_error *error) {
    cs_record record;
    int result = cs_log_apply(frame, &journal->room, &record, error);
    if (result)
        return result;
    if (cs_room_advance(&journal->room, frame->commit_us) || cs_writers_reserve(&journal->writers))
        return cs_fail_memory(error);
    if (frame->kind == CS_FRAME_RECORD) {
        cs_writers_note(&journal->writers, frame->origin, (cs_receipt){record.rev, record.time_us});
        return CS_OK;
    }
    journal->snapshot_end = journal->log.offset;
    journal->snapshot_size = journal->log.offset - frame->offset;
    return cs_writers_decode(frame->writers, &journal->writers) ? cs_fail_memory(error) : CS_OK;
}

static int replay(cs_journal *journal, cs_error *error) {
    cs_frame frame;
    int result;
    while ((result = cs_log_next(&journal->log, &frame, error)) > 0)
        if ((result = take_frame(journal, &frame, error))) {
            journal->log.offset = frame.offset;
            break;
        }
    return result;
}

/* Damage that lies before a sound snapshot costs history, but none of the room's state. */
static int replay_past_damage(cs_journal *journal, cs_error *error) {
    for (cs_error warning;;) {
        int result = replay(journal, error);
        if (result != CS_E_DAMAGED)
            return result;
        uint64_t damage = journal->log.offset;
        if ((result = cs_log_find(&journal->log, CS_TIME_MAX, UINT64_MAX, error)))
            return result;
        if (journal->log.offset <= damage)
            return CS_E_DAMAGED;
        cs_error_set(&warning, 0,
                     "%s; the file is kept, and the room is whole from a later snapshot",
                     error->text);
        warn(journal, &warning);
    }
}

/* Takes what is sound of a log whose header is not. `error` keeps the header's fault. */
static int replay_headless(cs_journal *journal, cs_error *error) {
    cs_log *log = &journal->log;
    cs_error later;
    cs_frame frame;
    int result = 0;
    for (log->first = 0; log->first < HEADER_BYTES_MAX; log->first++) {
        log->offset = log->first;
        if ((result = cs_log_next(log, &frame, &later)) && result != CS_E_DAMAGED)
            break;
    }
    if ((result >= 0 || result == CS_E_DAMAGED) &&
        !(result = cs_log_find(log, CS_TIME_MAX, UINT64_MAX, &later)))
        result = replay(journal, &later);
    if (!result || result == CS_E_DAMAGED)
        return CS_E_DAMAGED;
    *error = later;
    return result;
}

static int drop_torn_end(cs_journal *journal, cs_error *error) {
    cs_error warning;
    cs_error_set(&warning, 0,
                 "the log's last record is torn: dropped %" PRIu64 " bytes at offset %" PRIu64
                 ", and carrying on from revision %" PRIu64,
                 journal->size - journal->log.offset, journal->log.offset, journal->room.rev);
    warn(journal, &warning);
    journal->size = journal->log.offset;
    return journal->config->store.truncate(journal->file, journal->size, error);
}

/* The time that has passed since the log was made, but never less than the log itself shows. */
static int64_t resumed_time(cs_journal *journal) {
    const cs_log_header *header = &journal->log.header;
    int64_t passed_us = steady_us(journal->config) - header->skew_us - header->created_unix_us;
    int64_t least_us = cs_later(journal->room.commit_us, journal->room.time_us);
    passed_us = header->created_unix_us ? cs_earlier(passed_us, CS_TIME_MAX / 2) : 0;
    journal->ahead_of_clock = passed_us < least_us;
    return cs_later(passed_us, least_us);
}

/* Acknowledged records may be lost, so the epoch changes, and every viewer takes a snapshot. */
static int replace_damaged(cs_journal *journal, const char *room, cs_error *error) {
    cs_error warning;
    cs_error_set(&warning, 0,
                 "%s; the damaged file is kept aside, and a new epoch carries on from revision "
                 "%" PRIu64,
                 error->text, journal->room.rev);
    start_epoch(journal, room, resumed_time(journal));
    warn(journal, &warning);
    return create_log(journal, "damaged", error);
}

int cs_journal_open(cs_journal *journal, const cs_hub_config *config, const char *room,
                    uint64_t check_bytes, cs_error *error) {
    *journal = (cs_journal){.config = config};
    int result = config->store.open(config->store.context, room, &journal->file, error);
    if (result <= 0) {
        journal->file = NULL;
        start_epoch(journal, room, 0);
        return result;
    }
    journal->size = config->store.size(journal->file);
    result = cs_log_open(&journal->log, (cs_source){journal, read_file, file_size}, error);
    cs_name_copy(journal->log.header.room, room);
    uint64_t before = journal->size > check_bytes ? journal->size - check_bytes : 0;
    if (result == CS_E_DAMAGED)
        result = replay_headless(journal, error);
    else if (!result && !(result = cs_log_find(&journal->log, CS_TIME_MAX, before, error)))
        result = replay_past_damage(journal, error);
    if (result == CS_E_DAMAGED)
        return replace_damaged(journal, room, error);
    if (!result && journal->log.torn)
        result = drop_torn_end(journal, error);
    start_clock(journal, resumed_time(journal));
    cs_log_close(&journal->log);
    return result;
}

static bool copy_writers(cs_journal *journal, const cs_journal *old) {
    cs_buffer writers = {0};
    cs_writers_encode(&old->writers, &writers);
    bool failed = writers.failed || cs_writers_decode(cs_written(&writers), &journal->writers) ||
                  cs_writers_reserve(&journal->writers);
    cs_buffer_free(&writers);
    return !failed;
}

int cs_journal_follow(cs_journal *journal, const cs_journal *old, cs_request_id request,
                      cs_error *error) {
    *journal = (cs_journal){.config = old->config};
    start_epoch(journal, old->log.header.room, 0);
    if (!copy_writers(journal, old))
        return cs_fail_memory(error);
    for (uint32_t i = 0; i < journal->writers.count; i++)
        journal->writers.entries[i].last = (cs_receipt){0};
    cs_writers_note(&journal->writers, request, (cs_receipt){0});
    return create_log(journal, "reset", error);
}

int cs_journal_rescue(cs_journal *journal, const cs_journal *old, cs_error *error) {
    const cs_hub_config *config = old->config;
    *journal = (cs_journal){.config = config};
    start_epoch(journal, old->log.header.room,
                cs_journal_time(old, config->now_us(config->context)));
    if (!copy_writers(journal, old) || cs_room_copy(&journal->room, &old->room))
        return cs_fail_memory(error);
    return create_log(journal, "displaced", error);
}

int cs_journal_make_file(cs_journal *journal, cs_error *error) {
    return journal->file ? CS_OK : create_log(journal, "displaced", error);
}

bool cs_journal_is_lost(cs_journal *journal) {
    const cs_store *store = &journal->config->store;
    if (!journal->lost && journal->file && store->lost)
        journal->lost = store->lost(journal->file);
    return journal->lost;
}

void cs_journal_close(cs_journal *journal) {
    if (journal->file)
        journal->config->store.close(journal->file);
    cs_log_close(&journal->log);
    cs_room_free(&journal->room);
    cs_writers_free(&journal->writers);
}

/* A snapshot only saves time, so one that cannot be written is left for the next change. */
static void append_snapshot(cs_journal *journal) {
    cs_buffer frame = {0};
    cs_error ignored;
    write_snapshot(journal, &frame);
    if (!frame.failed &&
        !journal->config->store.append(journal->file, cs_written(&frame), &ignored)) {
        journal->snapshot_size = frame.size;
        journal->snapshot_end = journal->size += frame.size;
    }
    cs_buffer_free(&frame);
}

int cs_journal_append(cs_journal *journal, cs_record *record, cs_request_id request,
                      cs_error *error) {
    const cs_store *store = &journal->config->store;
    uint8_t record_bytes[CS_RECORD_MAX], frame_bytes[CS_RECORD_MAX + 32];
    cs_buffer encoded = cs_buffer_on(record_bytes, sizeof record_bytes);
    cs_buffer frame = cs_buffer_on(frame_bytes, sizeof frame_bytes);
    assert(record->rev == journal->room.rev + 1 && record->commit_us >= journal->room.commit_us);
    cs_record_encode(record, &encoded);
    cs_log_write_record(&frame, cs_written(&encoded), request);
    if (journal->overrun)
        return cs_fail(error, CS_E_STORAGE, "the room's log could not be cut back after a failure");
    if (journal->lost)
        return cs_fail(error, CS_E_STORAGE, "the room's log was %s, and a new one cannot be made",
                       journal->lost);
    if (encoded.failed || frame.failed || cs_writers_reserve(&journal->writers))
        return cs_fail_memory(error);
    int result = cs_journal_make_file(journal, error);
    if (result || (result = store->append(journal->file, cs_written(&frame), error)))
        return result;
    if ((result = cs_room_push(&journal->room, cs_written(&encoded), record, error))) {
        cs_error ignored;
        journal->overrun = store->truncate(journal->file, journal->size, &ignored) != CS_OK;
        return result;
    }
    cs_log_note_append(&journal->log, journal->size, cs_written(&frame));
    journal->size += frame.size;
    cs_writers_note(&journal->writers, request, (cs_receipt){record->rev, record->time_us});
    if (!cs_room_advance(&journal->room, record->commit_us) &&
        cs_log_snapshot_due(journal->size - journal->snapshot_end, journal->snapshot_size))
        append_snapshot(journal);
    return CS_OK;
}

static void report_damage(cs_journal *journal, uint64_t offset) {
    cs_error warning;
    cs_error_set(&warning, 0,
                 "the log is damaged at offset %" PRIu64 "; viewers get a later snapshot instead",
                 offset);
    if (!journal->damage_reported)
        warn(journal, &warning);
    journal->damage_reported = true;
}

/* The room in memory is whole, so damage that no snapshot follows is given one. */
static int read_past_damage(cs_journal *journal, cs_frame *frame, cs_error *error) {
    uint64_t end = journal->size;
    report_damage(journal, journal->log.offset);
    int result = cs_log_next_snapshot(&journal->log, frame, error);
    if (result)
        return result;
    if (journal->mended_rev != journal->room.rev && !journal->overrun &&
        !cs_journal_is_lost(journal))
        append_snapshot(journal);
    if (journal->size > end)
        journal->mended_rev = journal->room.rev;
    journal->log.offset = end;
    return cs_log_next_snapshot(&journal->log, frame, error);
}

int cs_journal_read(cs_journal *journal, uint64_t *offset, cs_frame *frame, cs_error *error) {
    if (*offset >= journal->size)
        return 0;
    journal->log.offset = *offset > journal->log.first ? *offset : journal->log.first;
    int result = cs_log_next(&journal->log, frame, error);
    if (result == CS_E_DAMAGED || journal->log.torn)
        result = read_past_damage(journal, frame, error);
    *offset = journal->log.offset;
    return result;
}

int cs_journal_state(cs_journal *journal, int64_t play_us, int64_t limit_us, cs_room *room,
                     uint64_t *offset, cs_error *error) {
    *offset = journal->size;
    if (!journal->file || (journal->room.time_us <= play_us && journal->room.commit_us <= limit_us))
        return cs_room_copy(room, &journal->room) || cs_room_advance(room, play_us)
                   ? cs_fail_memory(error)
                   : CS_OK;
    int result = cs_log_seek(&journal->log, play_us, room, error);
    if (result == CS_E_DAMAGED)
        result = CS_OK;
    *offset = journal->log.offset;
    cs_record record;
    cs_frame frame;
    for (uint64_t next = *offset, end = next + LOOK_AHEAD_BYTES; !result && next < end;
         *offset = next) {
        if ((result = cs_journal_read(journal, &next, &frame, error)) <= 0 ||
            frame.commit_us > limit_us)
            break;
        /* A snapshot takes effect at once, so it is shown early only in place of an empty room. */
        bool replaces = frame.kind == CS_FRAME_SNAPSHOT && room->rev && frame.rev > room->rev;
        if (replaces && frame.commit_us > play_us)
            break;
        result = cs_log_apply(&frame, room, &record, error);
    }
    return result < 0 ? result : CS_OK;
}

bool cs_journal_locate(cs_journal *journal, int64_t commit_us, cs_place *place) {
    place->offset = journal->size;
    if (place->rev >= journal->room.rev)
        return place->rev == journal->room.rev && commit_us == journal->room.commit_us;
    if (cs_log_find(&journal->log, commit_us - 1, UINT64_MAX, NULL))
        return false;
    cs_frame frame;
    for (place->offset = journal->log.offset;
         cs_journal_read(journal, &place->offset, &frame, NULL) > 0;)
        if (frame.rev >= place->rev || frame.commit_us > commit_us)
            return frame.rev == place->rev && frame.commit_us == commit_us;
    return false;
}

/* Reads from `offset` to `end` for that request. Returns whether an earlier part may have it. */
static bool scan_for_receipt(cs_journal *journal, uint64_t offset, uint64_t end,
                             const cs_writer_entry *known, uint64_t seq, cs_receipt *receipt) {
    bool earlier = offset > journal->log.first;
    cs_record record;
    for (cs_frame frame; offset < end && cs_journal_read(journal, &offset, &frame, NULL) > 0;) {
        if (frame.rev > known->last.rev)
            break;
        if (frame.origin.writer != known->writer)
            continue;
        earlier &= frame.origin.seq > seq;
        if (frame.origin.seq == seq && !cs_record_decode(frame.body, &record, NULL))
            *receipt = (cs_receipt){record.rev, record.time_us};
        if (frame.origin.seq >= seq)
            break;
    }
    return earlier;
}

static cs_receipt find_receipt(cs_journal *journal, const cs_writer_entry *known, uint64_t seq) {
    cs_receipt receipt = {0};
    if (seq == known->seq || !known->last.rev)
        return known->last;
    uint64_t before = journal->size;
    for (int i = 0; i < RECEIPT_SNAPSHOTS; i++) {
        if (cs_log_find(&journal->log, known->last.time_us, before, NULL))
            break;
        uint64_t start = journal->log.offset;
        if (!scan_for_receipt(journal, start, before, known, seq, &receipt))
            break;
        before = start;
    }
    return receipt;
}

int cs_journal_answer_again(cs_journal *journal, const cs_writer_entry *known, uint64_t seq,
                            cs_receipt *receipt, cs_error *error) {
    uint64_t age = known->seq - seq;
    if (age >= 64 || !(known->applied >> age & 1))
        return cs_fail(error, CS_E_CONFLICT,
                       "the change was refused before the connection was lost");
    *receipt = find_receipt(journal, known, seq);
    return CS_OK;
}
