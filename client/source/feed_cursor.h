/* Reading the feed at the instant that a frame shows.
 *
 * The cursor gives every sample from some seconds before that instant, so that the cameras are in
 * step from the first frame, to a little after it, so that the instant lies between two samples. A
 * game time can occur once on each map, so the cursor stays within one run of the game's clock: the
 * one whose time best matches the tie's at play time.
 */
#ifndef CS_FEED_CURSOR_H
#define CS_FEED_CURSOR_H

#include "proto/feed_file.h"

#define CS_FEED_BEHIND_US (8 * CS_SECOND + CS_FEED_PREROLL_US)
#define CS_FEED_AHEAD_US CS_SECOND

typedef struct cs_feed_goal {
    int64_t room_us;  /* play time */
    int64_t tied_us;  /* the game time that the tie gives for it */
    int64_t shown_us; /* the game time whose players are wanted */
    bool jumped;      /* `shown_us` does not follow from the last goal's */
} cs_feed_goal;

/* Zeroed, it is nowhere yet. */
typedef struct cs_feed_cursor {
    cs_feed_file *file; /* NULL until it has been placed */
    uint64_t run;
    uint32_t moves; /* counted, so as to check the run now and then */
    bool in_entry;
    cs_feed_reader reader;
} cs_feed_cursor;

void cs_feed_cursor_free(cs_feed_cursor *cursor);
/* 1 and the run that the goal is in, 0 for an empty file, or an error. It keeps the file's place.
 */
int cs_feed_run_of(cs_feed_file *file, const cs_feed_goal *goal, uint64_t *run, cs_error *error);
/* Call once a frame. Returns 1 if the cursor has started again, so that the players which it gave
 * before are to be forgotten; 0; or an error. */
int cs_feed_cursor_move(cs_feed_cursor *cursor, cs_feed_file *file, const cs_feed_goal *goal,
                        cs_error *error);
/* 1 and the next sample that the goal needs, 0, or an error. */
int cs_feed_cursor_next(cs_feed_cursor *cursor, const cs_feed_goal *goal, cs_feed_sample *sample,
                        cs_error *error);

#endif
