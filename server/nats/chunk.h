/* What travels over NATS; docs/deployment.md has the format. */
#ifndef CS_CHUNK_H
#define CS_CHUNK_H

#include "server/hub/relay.h"

#define CS_STREAM "CAMSYNC"
#define CS_LOG_SUBJECTS "camsync.log."
#define CS_PROBE_SUBJECTS "camsync.probe."
/* A probe with this body asks the origin to publish the room afresh. */
#define CS_PROBE_MISSING "missing"

enum { CS_CHUNK_BODY_MAX = 128 << 10 };

typedef struct cs_subject_name {
    char text[sizeof CS_PROBE_SUBJECTS + 3 * CS_NAME_SIZE];
} cs_subject_name;

/* A message in the stream: some bytes of a room's log. It may end in the middle of a frame. */
typedef struct cs_chunk {
    uint64_t seq; /* the stream's number for it; not encoded */
    uint64_t run; /* chunks of one run are parts of one log, in which an offset never changes */
    uint64_t publisher; /* tells one data folder from another; 0 from release 1 */
    uint64_t epoch;
    int64_t created_unix_us;
    uint64_t offset, end; /* in the log; `end` is not encoded */
    uint64_t frame_end;   /* of the last frame that it reaches into */
    bool opens;           /* it starts with a snapshot, or with the log's first frame */
    int64_t commit_us;    /* of its first frame */
    uint64_t start;       /* the chunk from which a new edge reads; 0 for this one */
    uint64_t next_start;  /* the one that will be so, once it is old enough; or 0 */
    int64_t next_start_us;
    cs_bytes body;
} cs_chunk;

cs_subject_name cs_subject_of_room(const char *prefix, const char *room);
bool cs_room_of_subject(const char *subject, char room[CS_NAME_SIZE]);

void cs_chunk_encode(const cs_chunk *chunk, cs_buffer *out);
/* The body points into `bytes`. On failure the chunk has only `seq`. */
bool cs_chunk_decode(cs_bytes bytes, uint64_t seq, cs_chunk *chunk);

static inline uint64_t cs_chunk_start(const cs_chunk *chunk) {
    return chunk->start ? chunk->start : chunk->seq;
}

/* The answer to a probe. */
void cs_standing_encode(const cs_standing *standing, cs_buffer *out);
bool cs_standing_decode(cs_bytes bytes, cs_standing *standing);

#endif
