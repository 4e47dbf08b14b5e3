/* The file that keeps a room's feed. Its name is that of its log, with CS_FEED_SUFFIX added.
 *
 * It is a row of pages of one size, the last of which may be short. Each page starts with a
 * signature and the log's epoch, and holds whole entries, each with a checksum. So a time is found
 * by bisecting the pages, damage costs at most the rest of one page, and the file can be read while
 * it is written.
 */
#ifndef CS_FEED_FILE_H
#define CS_FEED_FILE_H

#include "proto/feed.h"
#include "proto/log.h"

#define CS_FEED_SUFFIX ".feed"
enum { CS_FEED_PAGE = 16 << 10 };

typedef struct cs_feed_file {
    cs_source source;
    uint64_t epoch;         /* of its log; 0 while the file is empty */
    uint64_t offset;        /* of the next entry to read; may be set to any value that it has had */
    uint64_t damaged_pages; /* that were passed over, whole or in part */
    cs_buffer page;
    uint64_t page_offset;
} cs_feed_file;

/* Appends an entry to `out`, whose first byte is, or will be, at `offset` in the file. */
void cs_feed_file_write(cs_buffer *out, uint64_t offset, uint64_t epoch,
                        const cs_feed_entry *entry);

/* Close it whether or not opening succeeds. Closing only frees a buffer: it can be read again. */
int cs_feed_file_open(cs_feed_file *file, cs_source source, cs_error *error);
void cs_feed_file_close(cs_feed_file *file);

/* 1 and the next entry, which lasts until the next call; 0 at the end; or an error of the source.
 */
int cs_feed_file_next(cs_feed_file *file, cs_feed_entry *entry, cs_error *error);

/* Moves to the first entry that the daemon received at or after `room_us`. */
int cs_feed_file_seek(cs_feed_file *file, int64_t room_us, cs_error *error);
/* Moves to the first entry of that run whose game time is at least `game_us`, or past the run. */
int cs_feed_file_seek_game(cs_feed_file *file, uint64_t run, int64_t game_us, cs_error *error);
/* 1 and the last entry received by `room_us`, leaving `offset` just past it; 0 if there is none.
 * With CS_TIME_MAX, `offset` is where a crash's remains start. */
int cs_feed_file_last(cs_feed_file *file, int64_t room_us, cs_feed_entry *entry, cs_error *error);

#endif
