/* The log format: a header, then frames of records, with a findable snapshot now and then. */
#ifndef CS_LOG_H
#define CS_LOG_H

#include "proto/room.h"

enum { CS_LOG_VERSION = 1, CS_LOG_MAGIC_SIZE = 8 };

typedef struct cs_log_header {
    uint64_t epoch;
    int64_t created_unix_us; /* wall time at room time 0 */
    char room[CS_NAME_SIZE];
    int64_t skew_us; /* how far the daemon's steady clock was then ahead of the wall clock */
} cs_log_header;

/* Where a log's bytes come from. It may grow while it is read. */
typedef struct cs_source {
    void *context;
    /* Fewer than `size` bytes only at the end; negative on failure. */
    int64_t (*read)(void *context, uint64_t offset, void *buffer, size_t size);
    uint64_t (*size)(void *context);
} cs_source;

/* Reads `*bytes`, which must outlive the source. */
cs_source cs_source_on(const cs_bytes *bytes);

/* Who asked for a record, so that a retry is applied once. All zero if nobody will retry. */
typedef struct cs_request_id {
    uint64_t writer, seq;
} cs_request_id;

typedef enum { CS_FRAME_HEADER = 1, CS_FRAME_RECORD = 2, CS_FRAME_SNAPSHOT = 3 } cs_frame_kind;

/* Its bytes last until the next call on the log. */
typedef struct cs_frame {
    cs_frame_kind kind;
    uint64_t offset;      /* where it starts */
    uint64_t rev;         /* the record's, or that of the last record in the snapshot */
    int64_t commit_us;    /* of that record */
    cs_bytes body;        /* the encoded record or snapshot */
    cs_request_id origin; /* record */
    cs_bytes writers;     /* snapshot: the daemon's table of request ids */
} cs_frame;

typedef struct cs_log {
    cs_source source;
    cs_log_header header;
    uint64_t first;  /* offset of the first frame after the header */
    uint64_t offset; /* of the next frame to read; may be set to that of any frame */
    bool torn;       /* the last read ended in an incomplete frame, at `offset` */
    cs_buffer window;
    uint64_t window_offset;
} cs_log;

bool cs_log_has_magic(cs_bytes start);

void cs_log_write_header(cs_buffer *out, const cs_log_header *header);
void cs_log_write_record(cs_buffer *out, cs_bytes record, cs_request_id origin);
/* The room must have been advanced to its last commit and no further. */
void cs_log_write_snapshot(cs_buffer *out, const cs_room *room, cs_bytes writers);
/* Whether a snapshot should follow this many bytes of records, given the size of the last one. */
bool cs_log_snapshot_due(uint64_t record_bytes, uint64_t snapshot_bytes);

/* Close it whether or not opening succeeds. Closing only frees a buffer: it can be read again. */
int cs_log_open(cs_log *log, cs_source source, cs_error *error);
void cs_log_close(cs_log *log);

/* For a log's writer: these bytes now lie at `offset`, so reading them next need not cost a read.
 */
void cs_log_note_append(cs_log *log, uint64_t offset, cs_bytes bytes);

/* 1 and the next record or snapshot, 0 at the end (see `torn`), or an error with the offset. */
int cs_log_next(cs_log *log, cs_frame *frame, cs_error *error);

/* The same for the next sound snapshot, whatever damage lies before it. */
int cs_log_next_snapshot(cs_log *log, cs_frame *frame, cs_error *error);

/* Moves to the last sound snapshot taken by `time_us` that starts before `before_offset`, or to
 * the first frame, in a number of reads that grows with the logarithm of the log's size. */
int cs_log_find(cs_log *log, int64_t time_us, uint64_t before_offset, cs_error *error);

/* Pushes a record frame, decoding it into `record`; or takes a snapshot that is ahead of the room.
 */
int cs_log_apply(const cs_frame *frame, cs_room *room, cs_record *record, cs_error *error);

/* Pushes the following records committed by `time_us`, applying those due. A snapshot that is
 * ahead of the room replaces it. On an error, the room holds all that came before. */
int cs_log_play(cs_log *log, int64_t time_us, cs_room *room, cs_error *error);

/* Replaces `room` with the state at `time_us`, and moves to the first record committed later. */
int cs_log_seek(cs_log *log, int64_t time_us, cs_room *room, cs_error *error);

#endif
