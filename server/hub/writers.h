/* Which of each writer's requests a room has applied, so that a retry is applied once. */
#ifndef CS_WRITERS_H
#define CS_WRITERS_H

#include "proto/log.h"
#include "server/hub/config.h"

enum { CS_WRITERS_MAX = 1024 };

typedef struct cs_writer_entry {
    uint64_t writer, seq;
    uint64_t applied; /* bit n: seq - n */
    cs_receipt last;
} cs_writer_entry;

/* The most recent last; the least recent is forgotten when it is full. */
typedef struct cs_writers {
    cs_writer_entry *entries;
    uint32_t count, capacity;
} cs_writers;

void cs_writers_free(cs_writers *writers);
const cs_writer_entry *cs_writers_find(const cs_writers *writers, uint64_t writer);
/* After this succeeds, the next cs_writers_note cannot fail. */
int cs_writers_reserve(cs_writers *writers);
void cs_writers_note(cs_writers *writers, cs_request_id request, cs_receipt receipt);

void cs_writers_encode(const cs_writers *writers, cs_buffer *out);
int cs_writers_decode(cs_bytes bytes, cs_writers *writers);

#endif
