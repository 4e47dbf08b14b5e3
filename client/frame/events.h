/* What a game polls for: a ring of events, which drops the oldest when it is full, and for tools
 * that ask, the encoded records that have arrived. */
#ifndef CS_EVENTS_H
#define CS_EVENTS_H

#include "camsync.h"
#include "proto/bytes.h"

enum { CS_EVENTS_MAX = 256 };

typedef struct cs_events {
    camsync_event *ring;
    uint32_t first, count, dropped;
    bool keeps_records;
    cs_buffer records; /* each as its CAMSYNC_RECORD_ kind and a blob */
    size_t records_taken;
} cs_events;

int cs_events_init(cs_events *events, bool keeps_records, cs_error *error);
void cs_events_free(cs_events *events);

/* The rest of the event is the caller's to fill in. `cause` may be NULL. */
camsync_event *cs_events_add(cs_events *events, int32_t type, const char *name, double time_us,
                             const cs_error *cause);
/* NULL if there is none. It lasts until the next is added. */
const camsync_event *cs_events_next(cs_events *events);

void cs_events_keep_record(cs_events *events, unsigned kind, cs_bytes bytes);
bool cs_events_records_full(const cs_events *events);
/* The CAMSYNC_RECORD_ kind of the oldest, or 0. */
int32_t cs_events_next_record(cs_events *events, cs_bytes *bytes);

#endif
