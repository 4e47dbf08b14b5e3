/* What a live client holds of the feed, in memory but laid out as a feed file is.
 *
 * Entries that arrive go into `recent`, which drops its older half when it is full. When a frame
 * wants an instant, or the seconds before it, that `recent` lacks, that span is asked of the daemon
 * and goes into `past`. If it reaches up to `recent`, as a joiner's does, the two are joined;
 * otherwise `past` is read in its place, and more is asked for before it runs out.
 */
#ifndef CS_LIVE_FEED_H
#define CS_LIVE_FEED_H

#include "client/source/feed_cursor.h"
#include "proto/message.h"

typedef struct cs_feed_span {
    cs_buffer bytes;
    cs_feed_file file;
    uint64_t first_run;
    int64_t first_room_us, last_room_us;
    int64_t from_us, last_game_us; /* it has all that there is from game time `from_us` on */
} cs_feed_span;

/* Zeroed, it is empty. It must not be moved. */
typedef struct cs_live_feed {
    cs_feed_span recent, past;
    bool chosen, reads_past; /* which span is read has been decided; it is `past` */
    bool moved;              /* the bytes being read have moved, or there are better ones */
    cs_message ask;          /* the last one; its `seq` goes up */
    enum { CS_ASK_NONE, CS_ASK_DUE, CS_ASK_SENT } asking;
    int64_t ack_us; /* when an acknowledgement is due, or 0 */
    int64_t newest_us;
} cs_live_feed;

/* Also for a new connection, which would leave a gap. */
void cs_live_feed_clear(cs_live_feed *feed);
/* Takes a CS_FEED or a CS_FEED_PAST. */
void cs_live_feed_receive(cs_live_feed *feed, const cs_message *message, int64_t now_us);
/* The next message that is due, and its lane. */
bool cs_live_feed_next(cs_live_feed *feed, int64_t now_us, cs_message *message, int *lane);
/* The file to read for the goal. Sets `goal->jumped` if the reader must start again. */
cs_feed_file *cs_live_feed_file(cs_live_feed *feed, cs_feed_goal *goal);

#endif
