/* A game's part: put the players, update, solve. It keeps every frame, to be compared and drawn. */
#ifndef CS_DEMO_VIEWER_H
#define CS_DEMO_VIEWER_H

#include "client/demo/cast.h"

typedef struct cs_demo_viewer {
    const cs_cast *cast;
    double fps;
    camsync_client *client;
    camsync_status status;
    double updated;   /* on the clock of cs_seconds */
    double followed;  /* the play time at which the players were last put */
    cs_buffer frames; /* of camsync_pose: the program, in order of time */
} cs_demo_viewer;

/* `viewer` comes zeroed but for its cast and fps. Close it whether or not this succeeds. */
int cs_demo_viewer_open(cs_demo_viewer *viewer, camsync_config config);
void cs_demo_viewer_close(cs_demo_viewer *viewer);

/* A frame of a live viewer; there is none before the room has a camera. */
int cs_demo_viewer_live_frame(cs_demo_viewer *viewer);
/* A frame of a replay. The first one seeks. */
int cs_demo_viewer_replay_frame(cs_demo_viewer *viewer, double time);

static inline size_t cs_frame_count(const cs_demo_viewer *viewer) {
    return viewer->frames.size / sizeof(camsync_pose);
}

static inline const camsync_pose *cs_frames(const cs_demo_viewer *viewer) {
    return (const camsync_pose *)(void *)viewer->frames.data;
}

/* The first frame at or after `time`, or else the last. There must be one. */
const camsync_pose *cs_frame_from(const cs_demo_viewer *viewer, double time);

#endif
