/* Reading a room's chunks from the stream. These block, and are for jobs. */
#ifndef CS_NATS_FETCH_H
#define CS_NATS_FETCH_H

#include "server/nats/link.h"

/* The settings of a consumer that reads from `from_seq` on, and acknowledges nothing. */
jsSubOptions cs_fetch_options(uint64_t from_seq);

/* Puts together, in `log`, a log file of the room as far as `head`, its last chunk. That is left
 * empty if the stream no longer has a chunk from which to start. */
natsStatus cs_fetch_log(const cs_nats *nats, const char *room, const cs_chunk *head,
                        cs_buffer *log);

enum { CS_BACKLOG_MAX = 128 }; /* about 4 s of a drag */

/* A room's last messages, newest first. */
typedef struct cs_backlog {
    natsMsg *messages[CS_BACKLOG_MAX];
    size_t count;
} cs_backlog;

/* Reads a room's messages after `after_seq` with no consumer, which a cluster that has just lost a
 * server can take long to give. It takes over `last`, the room's last message, and blocks. The
 * backlog is left empty unless it has them all. */
void cs_fetch_backlog(const cs_nats *nats, natsMsg *last, uint64_t after_seq, cs_backlog *backlog);
void cs_backlog_free(cs_backlog *backlog);

#endif
