/* What solve and follow share: the players, the picture, and where its poses go. */
#ifndef CS_VIEW_H
#define CS_VIEW_H

#include "client/cli/sink.h"

typedef struct cs_view {
    const cs_options *options;
    double aspect;
    cs_buffer players; /* of cs_motion */
    double placed;     /* the time at which they were last put */
    cs_sink *sinks;
    uint64_t frames, ready, lost, visible; /* shown so far */
    cs_view_frame unready;                 /* the last frame, while none has had a camera */
} cs_view;

/* Close it whether or not opening succeeds. Closing returns `status`, unless it fails itself. */
int cs_view_open(cs_view *view, const cs_options *options);
int cs_view_close(cs_view *view, int status);

/* When the last track or clip ends. */
double cs_view_end(const cs_view *view);

/* A frame is these two, with the client's update between them. */
int cs_view_put_players(cs_view *view, camsync_client *client, double time);
int cs_view_show(cs_view *view, camsync_client *client, double time);

#endif
