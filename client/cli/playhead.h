/* A viewer of a recording, moved forward to one room time after another.
 *
 * Following remembers: where a lost target was last seen, or which way a chased player was going.
 * So that any part of a solve equals that part of the whole, a playhead reaches a time by following
 * all that lies before it, in steps that are not shown. */
#ifndef CS_PLAYHEAD_H
#define CS_PLAYHEAD_H

#include "client/cli/input.h"
#include "client/cli/viewer.h"

typedef struct cs_playhead {
    const cs_recording *recording;
    cs_viewer viewer;
    cs_log log;   /* read beside the client, to know the game time before each update */
    cs_room room; /* as of `time` */
    double time;  /* of the last step, or where the first will be */
    bool started;
} cs_playhead;

/* Following begins at `start`. Close it whether or not this succeeds; it must not move until then.
 */
int cs_playhead_open(cs_playhead *playhead, const cs_options *options, const cs_world *world,
                     const cs_recording *recording, double start);
void cs_playhead_close(cs_playhead *playhead);

/* Where following must begin for the frame at `time` to be that of a solve from 0. */
double cs_playhead_start_for(const cs_options *options, const cs_world *world, double time);

/* Moves on to `time`, and solves that frame. */
int cs_playhead_frame(cs_playhead *playhead, double time, cs_pose_frame *frame);

#endif
