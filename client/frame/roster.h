/* A roster that the game gives whole, turned into the changes that take the room's roster there. */
#ifndef CS_FRAME_ROSTER_H
#define CS_FRAME_ROSTER_H

#include "proto/room.h"

/* Zeroed, it has been given no roster, and wants no change. */
typedef struct cs_roster_goal {
    cs_roster_entry *wanted;
    uint32_t count;
    bool given, based, differs;
    uint32_t kept, named; /* how far the comparison has got in `asked`, and in `wanted` */
    cs_room asked; /* only its roster: the room's, with every change that has been given out */
} cs_roster_goal;

void cs_roster_goal_free(cs_roster_goal *goal);
/* Checks the names, and changes nothing if one is bad. */
int cs_roster_goal_set(cs_roster_goal *goal, const uint64_t *ids, const char *const *names,
                       uint32_t count, cs_error *error);
/* Starts again from a room's roster, with the changes that wait in its queue. */
int cs_roster_goal_rebase(cs_roster_goal *goal, const cs_room *room);
/* Call it when a change has been sent. */
int cs_roster_goal_note(cs_roster_goal *goal, const cs_record *request);
/* The next change that is needed, if any. */
bool cs_roster_goal_next(cs_roster_goal *goal, cs_record *request);

#endif
