/* Brings one reader the feed: each entry once, on the fast lane, with no resend.
 *
 * The reader acknowledges the newest entry that it has. If it falls a quarter of a second further
 * behind than its round trip explains, entries are skipped until it has caught up. So a slow reader
 * loses samples, has no queue in the daemon, and keeps its link clear for changes. A reader that is
 * delayed, or in a browser, whose tab often stalls, has the entries held for up to two seconds
 * first.
 *
 * It may also ask for a past span, which goes on the reliable lane as fast as the transport takes
 * it. A minimum delay holds for both.
 */
#ifndef CS_HUB_FEED_DELIVERY_H
#define CS_HUB_FEED_DELIVERY_H

#include "server/hub/connection.h"
#include "server/hub/feed_store.h"

typedef struct cs_feed_span {
    bool active, by_game_time;
    uint64_t seq, run;
    int64_t end_us; /* on the game's clock, or the room's */
    cs_feed_cursor cursor;
} cs_feed_span;

typedef struct cs_feed_delivery {
    cs_connection *connection;
    cs_feed_store *store;
    const cs_journal *journal;
    int64_t lag_us, min_delay_us; /* behind the room clock: of live entries, and of any */
    cs_feed_cursor cursor;
    int64_t sent_us, acked_us; /* the stamps of the newest entries sent and acknowledged */
    int64_t awaited_us;        /* the stamp of the oldest that is not acknowledged, at the latest */
    int64_t probe_us;          /* when a reader that has fallen behind is next sent one entry */
    bool waiting;              /* entries are being held for it */
    cs_feed_span span;
} cs_feed_delivery;

/* For a reader that plays `delay_us` behind the room clock. */
void cs_feed_delivery_start(cs_feed_delivery *self, cs_connection *connection, cs_feed_store *store,
                            const cs_journal *journal, int64_t delay_us, int64_t min_delay_us);
void cs_feed_delivery_acknowledge(cs_feed_delivery *self, const cs_message *ack);
/* Takes a FEED_ASK, in place of any span under way. */
void cs_feed_delivery_ask(cs_feed_delivery *self, const cs_message *ask);
/* Sends what is due, and returns when to be called again if no new entry comes first. */
int64_t cs_feed_delivery_serve(cs_feed_delivery *self, uint64_t stream);

#endif
