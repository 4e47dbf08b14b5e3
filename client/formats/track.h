/* Tracks: what the players did, as JSON Lines. */
#ifndef CS_TRACK_H
#define CS_TRACK_H

#include "client/formats/lines.h"
#include "client/formats/motion.h"

enum { CS_TRACK_PLAYERS_MAX = 4096 };

typedef struct cs_track {
    size_t count;
    cs_motion *players; /* in order of id */
} cs_track;

/* On failure the track is empty. */
int cs_track_read(cs_bytes text, cs_track *track, cs_fault *fault);
void cs_track_free(cs_track *track);

#endif
