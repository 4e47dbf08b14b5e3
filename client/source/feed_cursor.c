#include "client/source/feed_cursor.h"

#include <stdlib.h>

enum { MOVES_PER_CHECK = 30 };

void cs_feed_cursor_free(cs_feed_cursor *cursor) {
    cs_feed_reader_free(&cursor->reader);
    *cursor = (cs_feed_cursor){0};
}

static int first_entry(cs_feed_file *file, uint64_t run, cs_feed_entry *entry, cs_error *error) {
    int result = cs_feed_file_seek_game(file, run, INT64_MIN, error);
    return result ? result : cs_feed_file_next(file, entry, error);
}

/* How far an entry's game time is from the tie's. One that came after play time is counted back. */
static int64_t misfit_us(const cs_feed_entry *entry, const cs_feed_goal *goal) {
    int64_t early_us = entry->room_us > goal->room_us ? entry->room_us - goal->room_us : 0;
    return llabs(cs_feed_entry_game_us(entry) - early_us - goal->tied_us);
}

/* Entries are stamped when they arrive, which is a little after the tie says, or with look-ahead
 * seconds before. So around a change of map, the run on either side may be the one that is played.
 */
static int find_run(cs_feed_file *file, const cs_feed_goal *goal, uint64_t *run, cs_error *error) {
    cs_feed_entry entry;
    int found = cs_feed_file_last(file, goal->room_us, &entry, error);
    if (!found)
        found = first_entry(file, 0, &entry, error);
    if (found <= 0)
        return found;
    const uint64_t current = *run = entry.run;
    int64_t least_us = misfit_us(&entry, goal);
    if ((found = first_entry(file, current + 1, &entry, error)) > 0 &&
        misfit_us(&entry, goal) < least_us) {
        least_us = misfit_us(&entry, goal);
        *run = entry.run;
    }
    if (found >= 0 && (found = first_entry(file, current, &entry, error)) > 0 &&
        (found = cs_feed_file_last(file, entry.room_us - 1, &entry, error)) > 0 &&
        cs_feed_entry_game_us(&entry) > goal->tied_us - CS_FEED_AHEAD_US &&
        misfit_us(&entry, goal) < least_us)
        *run = entry.run;
    return found < 0 ? found : 1;
}

int cs_feed_run_of(cs_feed_file *file, const cs_feed_goal *goal, uint64_t *run, cs_error *error) {
    uint64_t offset = file->offset;
    int found = find_run(file, goal, run, error);
    file->offset = offset;
    return found;
}

int cs_feed_cursor_move(cs_feed_cursor *cursor, cs_feed_file *file, const cs_feed_goal *goal,
                        cs_error *error) {
    bool lost = goal->jumped || file != cursor->file, placed = cursor->file;
    uint64_t run;
    cursor->in_entry = false;
    if (!lost && ++cursor->moves % MOVES_PER_CHECK)
        return 0;
    int found = cs_feed_run_of(file, goal, &run, error);
    if (found > 0 && !lost && run == cursor->run)
        return 0;
    cs_feed_cursor_free(cursor);
    if (found <= 0)
        return found < 0 ? found : placed;
    int result = cs_feed_file_seek_game(file, run, goal->shown_us - CS_FEED_BEHIND_US, error);
    cursor->file = result ? NULL : file;
    cursor->run = run;
    return result ? result : 1;
}

int cs_feed_cursor_next(cs_feed_cursor *cursor, const cs_feed_goal *goal, cs_feed_sample *sample,
                        cs_error *error) {
    while (cursor->file && !(cursor->in_entry && cs_feed_reader_next(&cursor->reader, sample))) {
        uint64_t offset = cursor->file->offset;
        cs_feed_entry entry;
        int found = cs_feed_file_next(cursor->file, &entry, error);
        cursor->in_entry = found > 0 && entry.run <= cursor->run &&
                           cs_feed_entry_game_us(&entry) <= goal->shown_us + CS_FEED_AHEAD_US;
        if (!cursor->in_entry) {
            cursor->file->offset = offset;
            return found < 0 ? found : 0;
        }
        cs_feed_reader_begin(&cursor->reader, &entry);
    }
    return cursor->file != NULL;
}
