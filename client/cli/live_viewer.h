/* A viewer of a live room, stepped in real time, for `follow` and `key`. */
#ifndef CS_LIVE_VIEWER_H
#define CS_LIVE_VIEWER_H

#include "client/cli/connection.h"
#include "client/cli/viewer.h"

/* It starts zeroed. */
typedef struct cs_live_viewer {
    cs_connection connection;
    cs_room room; /* kept beside the client, to know the game time before each update */
    cs_world world;
    cs_viewer viewer;
} cs_live_viewer;

/* Reads the players and joins. Close it whether or not this succeeds; it must not move until then.
 */
int cs_live_viewer_open(cs_live_viewer *live, const cs_options *options, double delay);
void cs_live_viewer_close(cs_live_viewer *live);

/* Waits until `due`, on the clock of cs_seconds, and solves that frame. If the command is stopped
 * meanwhile, the frame comes at once. */
int cs_live_viewer_frame(cs_live_viewer *live, double due, cs_pose_frame *frame);

#endif
