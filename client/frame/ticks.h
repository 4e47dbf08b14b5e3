/* Running the ticks of every camera, in step with the records that a frame applies.
 *
 * A tick must have the parameters of its own room time, and the replica only goes forward. So the
 * ticks before a record are run before it is applied, and the rest at the end of the frame. All
 * cameras take each tick together, since the way round of a blend depends on both of its sides.
 */
#ifndef CS_TICKS_H
#define CS_TICKS_H

#include "client/frame/client.h"

/* Tells each follower whether its camera is on air at that room time. */
void cs_ticks_note_on_air(camsync_client *client, double time_us);

typedef enum {
    CS_TICKS_FRAME,  /* the frame ends there; ticks that lack a sample wait for a later frame */
    CS_TICKS_RECORD, /* a record follows, so a tick at that very instant is left for after it */
    CS_TICKS_CHANGE  /* the same, for a record that changes a camera: no tick before it can wait */
} cs_ticks_end;

/* Runs the ticks up to `client->timing.to`. */
void cs_ticks_run(camsync_client *client, cs_ticks_end end);
/* Lets the layers that have begun by then take their memory, before a record changes them. */
void cs_ticks_match(camsync_client *client, double time_us);

#endif
