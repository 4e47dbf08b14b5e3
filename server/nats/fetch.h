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

#endif
