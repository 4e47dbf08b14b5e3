/* What this client keeps for each camera, beside the replica's parameters.
 *
 * The table has a state for each of the replica's cameras, in the same order, and after them for
 * cameras that this client is making. A state has the camera's shot at play time, which is the
 * replica's camera, under this client's prediction, plus the correction of late changes; and the
 * follower, which is the only part with a memory of the players.
 */
#ifndef CS_CAMERAS_H
#define CS_CAMERAS_H

#include "client/following/program.h"
#include "client/prediction/drag.h"
#include "client/prediction/overlay.h"
#include "client/replica/correction.h"
#include "client/source/source.h"

/* For a camera that this client writes to. */
typedef struct cs_prediction {
    cs_record staged; /* values that are set and not yet committed */
    cs_overlay overlay;
    cs_drag drag;
} cs_prediction;

typedef struct cs_camera_state {
    char name[CS_NAME_SIZE];
    uint64_t serial;           /* states are numbered as they are made */
    const cs_camera *camera;   /* the replica's, or NULL */
    cs_prediction *prediction; /* NULL until this client writes to the camera */
    cs_correction correction;
    cs_follower *follower;
    cs_shot shot;
    double refreshed_us; /* the play time at which the shot was worked out */
    bool stale;          /* the shot must be worked out again before it is used */
    bool changing;       /* the shot must be worked out again at the next frame */
    bool unfollowed;     /* the follower has not seen the shot as it is now */
} cs_camera_state;

typedef struct cs_cameras {
    const cs_room *room; /* the replica's */
    const cs_playhead *playhead;
    cs_camera_state **at;
    uint32_t count;
    uint64_t made;
    bool broken;                           /* a camera has no state, for want of memory */
    cs_camera_state *takes[CS_LAYERS_MAX]; /* for each of the room's takes */
    cs_fade take_fade;                     /* of the newest take, if it came late */
} cs_cameras;

void cs_cameras_free(cs_cameras *cameras);
cs_camera_state *cs_cameras_find(const cs_cameras *cameras, const char *name);
/* The state, made if need be, with a prediction. NULL when out of memory. */
cs_camera_state *cs_cameras_edit(cs_cameras *cameras, const char *name);
/* Call whenever the room's cameras, rails or takes may have changed. */
int cs_cameras_sync(cs_cameras *cameras);
/* Frees the states of cameras that the room lacks, and that this client is no longer making. */
void cs_cameras_sweep(cs_cameras *cameras);
/* Following and corrections start afresh. */
void cs_cameras_restart(cs_cameras *cameras);

/* The camera with this client's prediction; NULL if there is none to see. */
const cs_camera *cs_camera_seen(const cs_camera_state *state);
/* A camera's shot at any room time, with no correction. Returns whether it is still changing. */
bool cs_camera_shot_at(const cs_cameras *cameras, const cs_camera *camera, double time_us,
                       cs_shot *shot);
/* Works the shot out again, at play time. */
void cs_camera_refresh(const cs_cameras *cameras, cs_camera_state *state);
/* The same after a jump in the timeline, which is eased in but for the parameters in `cuts`. */
void cs_camera_catch_up(const cs_cameras *cameras, cs_camera_state *state, uint64_t cuts);

/* These three are for a state with a prediction. Shows a set until the room has caught up. */
void cs_camera_predict(const cs_cameras *cameras, cs_camera_state *state, const cs_record *set);
/* Rolls those parameters back to the room's. */
void cs_camera_roll_back(const cs_cameras *cameras, cs_camera_state *state, uint64_t mask);
/* Hands the parameters for which the room has caught up back to it. Call once a frame. */
void cs_camera_reconcile(const cs_cameras *cameras, cs_camera_state *state);

#endif
