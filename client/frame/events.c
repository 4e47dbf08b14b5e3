#include "client/frame/events.h"

#include "proto/record.h"

#include <stdlib.h>
#include <string.h>

enum { RECORDS_KEPT_BYTES = 64 << 20 };

int cs_events_init(cs_events *events, bool keeps_records, cs_error *error) {
    *events = (cs_events){.ring = malloc(CS_EVENTS_MAX * sizeof *events->ring),
                          .keeps_records = keeps_records};
    return events->ring ? CS_OK : cs_fail_memory(error);
}

void cs_events_free(cs_events *events) {
    free(events->ring);
    cs_buffer_free(&events->records);
}

camsync_event *cs_events_add(cs_events *events, int32_t type, const char *name, double time_us,
                             const cs_error *cause) {
    if (events->count == CS_EVENTS_MAX) {
        cs_events_next(events);
        events->dropped++;
    }
    camsync_event *event = &events->ring[(events->first + events->count++) % CS_EVENTS_MAX];
    *event = (camsync_event){.type = type, .time = time_us / CS_SECOND};
    cs_name_copy(event->name, name);
    if (cause) {
        event->code = cause->code;
        memcpy(event->text, cause->text, sizeof event->text);
    }
    return event;
}

const camsync_event *cs_events_next(cs_events *events) {
    if (!events->count)
        return NULL;
    events->count--;
    return &events->ring[events->first++ % CS_EVENTS_MAX];
}

void cs_events_keep_record(cs_events *events, unsigned kind, cs_bytes bytes) {
    if (!events->keeps_records)
        return;
    if (events->records_taken == events->records.size)
        events->records.size = events->records_taken = 0;
    cs_write_varint(&events->records, kind);
    cs_write_blob(&events->records, bytes);
}

bool cs_events_records_full(const cs_events *events) {
    return events->records.size >= RECORDS_KEPT_BYTES;
}

int32_t cs_events_next_record(cs_events *events, cs_bytes *bytes) {
    cs_reader reader = cs_reader_on(cs_written(&events->records));
    cs_read_raw(&reader, events->records_taken);
    if (!cs_read_more(&reader)) {
        events->records.size = events->records_taken = 0;
        return 0;
    }
    int32_t kind = (int32_t)cs_read_varint(&reader);
    *bytes = cs_read_blob(&reader);
    events->records_taken = (size_t)(reader.at - events->records.data);
    return kind;
}
