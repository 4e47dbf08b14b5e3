/* A drag: a camera that a hand, a slider or a mouse moves in every frame.
 *
 * The holder sees each frame's values, through the overlay. They gather in `unsent`, and go to the
 * room at most 30 times a second, as linear blends that each last over twice as long as the gap to
 * the next, so that jitter never leaves a viewer's camera still. Each also takes or keeps the hold
 * on the camera. Once one is refused the drag is denied, until it is let go.
 */
#ifndef CS_DRAG_H
#define CS_DRAG_H

#include "camsync.h"
#include "proto/record.h"

typedef struct cs_drag {
    enum { CS_DRAG_NONE, CS_DRAG_HOLDING, CS_DRAG_DENIED } state;
    cs_record unsent;
    uint64_t first_ticket; /* of its first request, or 0 */
    bool cuts;             /* `unsent` ends a blend between rigs, so it must not be blended */
    bool renew;            /* the daemon may have ended the hold: ask for it even with no values */
    double idle, until_send, frame_dt; /* real seconds */
    camsync_hand_ex hand;              /* in camsync's axes */
    bool hand_fresh;                   /* given since the last update */
    cs_error denial;
} cs_drag;

/* `drag` starts zeroed. */
void cs_drag_init(cs_drag *drag, const char *camera);
/* The game is moving the camera in this frame. Gives the daemon's refusal if the drag is denied. */
int cs_drag_hold(cs_drag *drag, cs_error *error);
void cs_drag_add(cs_drag *drag, const cs_record *set);
/* Counts a frame. Returns whether the game has left the camera alone for long enough to let go. */
bool cs_drag_step(cs_drag *drag, double dt);

/* Makes `unsent` the request with that ticket, or returns false if there is no need of one. Clear
 * its mask when it has been sent. */
bool cs_drag_prepare(cs_drag *drag, uint64_t ticket);

/* Whether the request with that ticket, which asked for the hold, belongs to the present drag. */
bool cs_drag_sent(const cs_drag *drag, uint64_t ticket);
void cs_drag_deny(cs_drag *drag, const cs_error *refusal);

#endif
