/* A match's ties and marks, in order of time, whether play time has reached them or not.
 *
 * A room keeps only its recent ties, and the names of its last marks. The index has those of a
 * whole log, or all that a live client has been sent, up to a limit past which the oldest go. So a
 * replay can find any game time, and a game can list the marks.
 */
#ifndef CS_INDEX_H
#define CS_INDEX_H

#include "proto/room.h"

enum { CS_INDEX_MAX = 65536 /* ties, and as many marks */ };

/* Each kind of entry starts with this. */
typedef struct cs_index_stamp {
    int64_t time_us;
    uint64_t rev; /* 0 if it is only known from a snapshot */
} cs_index_stamp;

typedef struct cs_index_mark {
    cs_index_stamp stamp;
    char name[CS_NAME_SIZE];
    cs_ids players;
} cs_index_mark;

/* Zeroed, it is empty. */
typedef struct cs_index {
    cs_buffer ties, marks; /* arrays */
} cs_index;

void cs_index_free(cs_index *index);
/* These two fail only for memory. A record of another kind than clock, mark or cancel is ignored.
 */
int cs_index_add(cs_index *index, const cs_record *record);
int cs_index_replace(cs_index *index, const cs_room *snapshot);

/* NULL past the last. */
const cs_index_mark *cs_index_mark_at(const cs_index *index, size_t at);

/* As cs_ties_game_time and cs_ties_room_time, over all the ties. `rate` may be NULL. */
bool cs_index_game_time(const cs_index *index, double room_us, double *game_us, double *rate);
bool cs_index_room_time(const cs_index *index, double game_us, double hint_us, double *room_us);

#endif
