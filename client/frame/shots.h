/* Following and solving: the cameras' shots against the players, and their mix into the program.
 *
 * A frame calls cs_shots_begin when play time has moved, cs_shots_before_record for each record
 * that it then applies, and cs_shots_end. Everything here is in camsync's own axes.
 */
#ifndef CS_SHOTS_H
#define CS_SHOTS_H

#include "client/frame/on_air.h"

typedef struct cs_shots_frame {
    double dt;               /* room seconds */
    double follow_dt;        /* game seconds */
    const double *game_time; /* the instant that timed samples are shown at, or NULL */
} cs_shots_frame;

/* The game's walls. */
cs_walls cs_shots_walls(const camsync_client *client);
int cs_shots_put(camsync_client *client, const camsync_player_ex *player);
/* Drops every player, with its samples. */
void cs_shots_forget_players(camsync_client *client);

void cs_shots_begin(camsync_client *client, const cs_shots_frame *frame);
/* The replica is about to apply a record that takes effect at `time_us`. It is also called outside
 * a frame: for a record that came late, in a seek, and for a request in a local room. */
void cs_shots_before_record(camsync_client *client, int64_t time_us);
void cs_shots_end(camsync_client *client, const cs_shots_frame *frame);
/* Play time has jumped, in a seek. */
void cs_shots_skip(camsync_client *client);

/* `camera` is NULL for the program. With no such camera: the default pose, and CS_E_NOT_READY. */
int cs_shots_solve(camsync_client *client, const char *camera, double aspect,
                   camsync_pose_ex *pose);
/* Finds the numbers with which the camera solves to the hand, and returns the mask of those that it
 * baked. It first brings `state->shot` up to date, and `baked` is a copy of that. */
uint64_t cs_shots_bake(camsync_client *client, cs_camera_state *state, const camsync_hand_ex *hand,
                       cs_shot *baked);

#endif
