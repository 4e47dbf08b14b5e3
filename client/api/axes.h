/* Between an engine's axes and units (a CAMSYNC_AXES_ value) and camsync's own. */
#ifndef CS_AXES_H
#define CS_AXES_H

#include "camsync.h"
#include "proto/axes.h"

/* `in` goes from the engine to camsync, `out` back. Each works in place. */
void cs_axes_player_in(int32_t axes, camsync_player_ex *extended);
void cs_axes_player_out(int32_t axes, camsync_player_ex *extended);
void cs_axes_hand_in(int32_t axes, camsync_hand_ex *hand);
/* Also sets `pose->axes`. */
void cs_axes_pose_out(int32_t axes, camsync_pose *pose);

#endif
