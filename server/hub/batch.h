/* The records that follow a place in a log, as the body of one message. Viewers in step all want
 * the same batch, so a room keeps the last one read. */
#ifndef CS_HUB_BATCH_H
#define CS_HUB_BATCH_H

#include "server/hub/journal.h"

/* Zeroed, it is empty. */
typedef struct cs_batch {
    cs_place from, to;
    uint64_t log_size;
    int64_t first_commit_us, last_commit_us;
    int64_t next_commit_us; /* of what comes after `to`, or CS_NEVER */
    bool full;              /* the next record did not fit */
    bool gap;               /* next comes a snapshot, not the next revision */
    cs_buffer body;
} cs_batch;

/* Makes `batch` the records after `from` that were committed by `limit_us`. */
int cs_batch_read(cs_batch *batch, cs_journal *journal, cs_place from, int64_t limit_us,
                  cs_error *error);

#endif
