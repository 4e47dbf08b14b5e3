/* Changing the room: requests to the source, and the sets that this client sees before they are
 * stored. Each request takes the ticket after `last_ticket`. A local room answers at once, and its
 * refusal is also the function's error. */
#ifndef CS_CHANGES_H
#define CS_CHANGES_H

#include "client/frame/client.h"

int cs_check_writable(camsync_client *client);
/* The state of a camera to write to, with a prediction; or NULL and an error. */
cs_camera_state *cs_camera_edit(camsync_client *client, const char *name);

/* The room time that is this long from now. */
int64_t cs_changes_deadline(const camsync_client *client, int64_t wait_us);
/* Schedules a request that tells of the game's present for when the room, which may be running
 * behind the game, will show that. Returns `request`. */
cs_record *cs_changes_of_game(const camsync_client *client, cs_record *request);

/* Queues a request, with the client's deadline unless it has its own. cs_changes_flush sends what
 * is queued, and cs_changes_send does both. A request may make or remove a camera, and so reorder
 * the table. */
int cs_changes_queue(camsync_client *client, const cs_record *request);
void cs_changes_flush(camsync_client *client);
int cs_changes_send(camsync_client *client, const cs_record *request);

/* Queues a set that is already on show, or rolls it back. */
int cs_changes_queue_shown(camsync_client *client, cs_camera_state *state, const cs_record *set);
/* Shows a set of the camera that it names, and sends it. */
int cs_changes_set(camsync_client *client, const cs_record *set);

/* Sends what is staged, with the blend, turns, time and deadline of `how`. */
int cs_changes_commit(camsync_client *client, const cs_record *how);
void cs_changes_discard(camsync_client *client);

#endif
