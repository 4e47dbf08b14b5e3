/* Tracks: what the players did, as JSON Lines. Each line is one sample of one player, and
 * they are gathered into a motion for each. The command and the console share this reader. */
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
/* The same for a track in an engine's axes and units, a CAMSYNC_AXES_ value. Its motions are in
 * camsync's own. */
int cs_track_read_axes(cs_bytes text, int32_t axes, cs_track *track, cs_fault *fault);
void cs_track_free(cs_track *track);

#endif
