/* One epoch's feed, as the daemon keeps it: the newest entries in memory, and all of them in the
 * file beside the log, until that reaches its cap or the disk runs short. Both have the layout of
 * proto/feed_file.h, and a cursor reads across the two as one sequence.
 *
 * One client publishes at a time. Another takes over when the first has been silent for a second.
 */
#ifndef CS_HUB_FEED_STORE_H
#define CS_HUB_FEED_STORE_H

#include "proto/feed_file.h"
#include "server/hub/context.h"
#include "server/hub/journal.h"

typedef struct cs_feed_store cs_feed_store;

/* A reader's place. With only `next_us` set, it is before the first entry from that time on. */
typedef struct cs_feed_cursor {
    int64_t next_us;
    enum { CS_CURSOR_UNPLACED, CS_CURSOR_IN_MEMORY, CS_CURSOR_IN_FILE } place;
    uint64_t offset;
} cs_feed_cursor;

/* Opens the feed that lies beside the journal's log, if `on_disk` and there is one, and cuts off
 * what a crash left. A file that cannot be used is reported. NULL when out of memory. */
cs_feed_store *cs_feed_store_open(cs_context *context, cs_journal *journal, bool on_disk);
/* Takes NULL, as do the next three. */
void cs_feed_store_close(cs_feed_store *self);
/* Writes what waits for the file, and forgets entries that no reader with that delay needs. */
void cs_feed_store_sweep(cs_feed_store *self, int64_t longest_delay_us);
/* Writes what waits for the file. */
void cs_feed_store_flush(cs_feed_store *self);
/* Gives up the end of the file, and keeps no more for a while. False if it had nothing to give. */
bool cs_feed_store_free_space(cs_feed_store *self);

/* Stamps and keeps a packet from that writer, or says why not. */
int cs_feed_store_add(cs_feed_store *self, uint64_t writer, cs_bytes packet, cs_error *error);

/* 1 and the next entry, which lasts until the next call on the store; 0 at the end; or an error. */
int cs_feed_store_next(cs_feed_store *self, cs_feed_cursor *cursor, cs_feed_entry *entry,
                       cs_error *error);
/* Places the cursor at a game time, in the run of the game's clock that was being published at
 * `room_us`, or in the run before if that one has yet to reach the time. Gives the run. */
int cs_feed_store_seek_game(cs_feed_store *self, int64_t room_us, int64_t game_us,
                            cs_feed_cursor *cursor, uint64_t *run, cs_error *error);
/* The file, with all that it will hold so far, or NULL. */
void *cs_feed_store_file(cs_feed_store *self);

#endif
