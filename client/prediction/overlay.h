/* Prediction: a writer sees its own changes to a camera at once.
 *
 * A change takes a round trip to be stored, and then the viewer's delay to be played. Meanwhile the
 * overlay has it applied to a copy of the camera, and `shown` is the room's camera with the copy's
 * curves for just the parameters in `mask`. The overlay remembers the last write to each parameter.
 * A parameter leaves the mask when play time has passed the end of the stored blend, when somebody
 * else's later write is played, or when the write is refused. The same memory tells which values
 * would only repeat the last write, and need not be sent.
 *
 * `camera` is the room's camera, or NULL if the room has none by that name. `unsent` is the
 * parameters that a drag has shown and not yet sent: they stay on show whatever the room says.
 */
#ifndef CS_OVERLAY_H
#define CS_OVERLAY_H

#include "proto/room.h"

typedef struct cs_last_write {
    cs_value value;
    uint64_t ticket;
    int64_t blend_us;
    bool answered; /* so `rev` and `time_us` are known */
    uint64_t rev;
    int64_t time_us;
    uint64_t newest_rev;  /* of the records received that set the parameter */
    uint64_t applied_rev; /* of the last such record applied */
    int64_t applied_us;
    bool applied_as_cut;
} cs_last_write;

typedef struct cs_overlay {
    cs_camera own;   /* the camera with this client's writes, from when it made them */
    cs_camera shown; /* means nothing while `mask` is 0 */
    uint64_t mask;
    uint64_t written; /* parameters whose last write no other write has followed */
    cs_last_write writes[CS_PARAM_END];
} cs_overlay;

/* `overlay` starts zeroed. */
void cs_overlay_init(cs_overlay *overlay, const char *name);
/* The parameters that a set or a removal bears on. */
uint64_t cs_params_touched(const cs_record *record);

/* Works `shown` out again, after a change to the room's camera or to the mask. */
void cs_overlay_compose(cs_overlay *overlay, const cs_camera *camera);
/* Shows a set from `play_us` on. */
void cs_overlay_show(cs_overlay *overlay, const cs_camera *camera, const cs_room *room,
                     const cs_record *set, int64_t play_us);
/* Takes those parameters off show, and forgets what was written to them. */
void cs_overlay_withdraw(cs_overlay *overlay, const cs_camera *camera, uint64_t mask);
/* Takes from `set` the values that this client was the last to write. `seen` is what is on show. */
void cs_overlay_drop_repeats(const cs_overlay *overlay, const cs_camera *seen, cs_record *set);

/* A write's life. `queued` is for every request that bears on the camera, predicted or not.
 * `answered` returns the parameters whose last write the request was. */
void cs_overlay_sending(cs_overlay *overlay, const cs_record *set, uint64_t ticket);
void cs_overlay_queued(cs_overlay *overlay, const cs_record *request, uint64_t ticket);
uint64_t cs_overlay_answered(cs_overlay *overlay, const cs_record *request, uint64_t ticket);

/* Anybody's set or removal of this camera has been received; has been applied to `room`. */
void cs_overlay_received(cs_overlay *overlay, const cs_record *record);
void cs_overlay_applied(cs_overlay *overlay, const cs_room *room, const cs_record *record,
                        uint64_t unsent);
/* A rail has been laid again. */
void cs_overlay_rail_laid(cs_overlay *overlay, const cs_record *points, uint64_t unsent);

/* The parameters for which the room has caught up. `cuts` receives those lost to another's cut. */
uint64_t cs_overlay_finished(const cs_overlay *overlay, const cs_room *room, int64_t play_us,
                             uint64_t unsent, uint64_t *cuts);
/* A snapshot of the same match says nothing of which writes came between, nor of what became of
 * those that play time has reached. The rest stay on show. */
void cs_overlay_forget_stored(cs_overlay *overlay, int64_t play_us, uint64_t unsent);
void cs_overlay_forget_all(cs_overlay *overlay);

#endif
