/* A client driven as a game drives it, with a world's players and walls in place of the game's.
 *
 * Before each update it puts the samples that the frame needs. Tracks are on the game's clock,
 * which is the room's until the room ties it to something else. live_viewer.h drives a live client
 * with this, and playhead.h a replay. */
#ifndef CS_VIEWER_H
#define CS_VIEWER_H

#include "client/cli/world.h"
#include "proto/room.h"

typedef struct cs_viewer {
    const cs_options *options;
    const cs_world *world;
    camsync_client *client; /* the caller's */
    cs_world_cursors cursors;
    double shown, shown_before; /* the game times of the last two frames */
    double step_shown;          /* and of the last step, which may be toward a frame */
    uint64_t casts;             /* that the library has asked for */
} cs_viewer;

typedef struct cs_pose_frame {
    uint64_t index;                 /* from 0 */
    double time;                    /* room seconds */
    char camera[CAMSYNC_NAME_SIZE]; /* empty while there is none, and the pose is the default one */
    camsync_pose_ex solved;
    bool has_lens;           /* the camera sets a focus or an aperture */
    const cs_viewer *viewer; /* for the frame's players and walls */
} cs_pose_frame;

/* `viewer` must not move until it is closed. */
void cs_viewer_open(cs_viewer *viewer, const cs_options *options, const cs_world *world,
                    camsync_client *client);
void cs_viewer_close(cs_viewer *viewer);

/* Puts the players that are shown at room time `time`, to which `room` has been advanced. The
 * caller then updates the client with CAMSYNC_STEP_ROOM_CLOCK. */
int cs_viewer_put_players(cs_viewer *viewer, const cs_room *room, double time);

/* Solves --camera, or the program. It leaves the frame's index and time alone. */
int cs_viewer_solve(cs_viewer *viewer, cs_pose_frame *frame);

/* The players of the last frame solved, flagged if they warped since the frame before. Returns 1,
 * 0 for a player who is absent just now, or -1 past the last. */
int cs_viewer_player(const cs_viewer *viewer, size_t index, camsync_player *player);

/* The walls of that frame, or NULL. */
camsync_level *cs_viewer_level(const cs_viewer *viewer);

#endif
