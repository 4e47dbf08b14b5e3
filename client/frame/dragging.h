/* The cameras that this client holds: turning a hand or staged values into a drag, and sending it.
 * `camera` is NULL for the program. */
#ifndef CS_DRAGGING_H
#define CS_DRAGGING_H

#include "client/frame/client.h"

/* The hand is in camsync's axes, and has an aspect. */
int cs_dragging_grab(camsync_client *client, const char *camera, const camsync_hand_ex *hand);
int cs_dragging_drag(camsync_client *client, const char *camera);
int cs_dragging_release(camsync_client *client, const char *camera);
/* Once a frame, after following. Returns whether any camera is held. */
bool cs_dragging_step(camsync_client *client, double dt);

#endif
