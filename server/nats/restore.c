#include "server/nats/restore.h"

#include "server/diagnostics.h"

#include <inttypes.h>

/* They are made in one turn of the loop. A longer log is a show of its own, not a few first steps.
 */
enum { CARRIED_MAX = 1024 };

/* Lists the records as blobs. Returns how many there are, counting to one over the limit. */
static size_t list_records(cs_log *log, cs_buffer *records) {
    size_t count = 0;
    cs_frame frame;
    while (count <= CARRIED_MAX && cs_log_next(log, &frame, NULL) > 0)
        if (frame.kind == CS_FRAME_RECORD) {
            cs_write_blob(records, frame.body);
            count++;
        }
    return count;
}

static size_t read_own_records(const cs_store *store, const char *room, cs_buffer *records) {
    void *file;
    cs_log log;
    cs_error ignored;
    if (store->open(store->context, room, &file, &ignored) <= 0)
        return 0;
    size_t count = cs_log_open(&log, (cs_source){file, store->read, store->size}, &ignored)
                       ? 0
                       : list_records(&log, records);
    cs_log_close(&log);
    store->close(file);
    return count;
}

/* `then_us` is the old log's room time now. A scheduled change keeps the wait that it has left, and
 * a cancel names the revision that its change has been given here. */
static size_t make_again(cs_hub *hub, const char *room, cs_bytes records, int64_t then_us) {
    uint64_t revs[CARRIED_MAX + 1] = {0};
    size_t made = 0;
    cs_record record;
    for (cs_reader reader = cs_reader_on(records); cs_read_more(&reader);) {
        cs_grant grant = {.role = CS_ROLE_DIRECTOR};
        cs_receipt receipt;
        cs_error ignored;
        if (cs_record_decode(cs_read_blob(&reader), &record, NULL) || record.rev > CARRIED_MAX)
            continue;
        uint64_t old_rev = record.rev;
        cs_name_copy(grant.name, record.by);
        if (record.kind == CS_CANCEL)
            record.id = record.id <= CARRIED_MAX ? revs[record.id] : 0;
        if (record.kind == CS_CLOCK)
            record.late_us += cs_later(then_us - record.time_us, 0);
        record.flags |= CS_RELATIVE;
        record.time_us = cs_later(record.time_us - then_us, 0);
        if (cs_hub_submit(hub, &grant, room, &record, &receipt, &ignored))
            continue;
        revs[old_rev] = receipt.rev;
        made++;
    }
    return made;
}

int cs_restore_room(cs_hub *hub, const char *room, cs_bytes fetched, bool carry_over,
                    cs_error *error) {
    cs_buffer records = {0};
    int64_t then_us;
    size_t count = read_own_records(&cs_hub_configuration(hub)->store, room, &records);
    int result = cs_relay_replace_log(hub, room, fetched, &then_us, error);
    if (!result) {
        cs_say(CS_INFO, room, "restored from NATS at revision %" PRIu64,
               cs_relay_standing(hub, room).rev);
        if (count && carry_over && count <= CARRIED_MAX && !records.failed)
            cs_say(CS_WARNING, room,
                   "%zu of the %zu changes made here before that have been made again",
                   make_again(hub, room, cs_written(&records), then_us), count);
        else if (count)
            cs_say(CS_WARNING, room,
                   "another daemon has directed the room since; this one's own log is kept aside");
    }
    cs_buffer_free(&records);
    return result;
}
