/* Values as people type them: players by id or by their name on a room's roster, and positions in
 * an engine's axes. */
#ifndef CS_JSON_ROSTER_H
#define CS_JSON_ROSTER_H

#include "proto/room.h"

/* What typed values are read against. Zeroed, it has camsync's own axes and no roster.
 *
 * Names are looked up in `room`. If that is NULL, the first name calls `load_room`, so a room is
 * fetched only when it is needed. With neither, a name gives CS_E_NOT_READY. */
typedef struct cs_cue_context {
    int32_t axes;
    const cs_room *room;
    int (*load_room)(void *user, cs_room *room, cs_error *error);
    void *user;
    cs_room loaded; /* what `load_room` gave: release it with cs_room_free */
} cs_cue_context;

/* Makes sure that `context->room` is set. */
int cs_context_need_room(cs_cue_context *context, cs_error *error);
/* `what` names the value in an error. */
int cs_roster_player(cs_cue_context *context, const char *what, const char *text, uint64_t *id,
                     cs_error *error);
/* cs_value_from_text, for any parameter, with names allowed. */
int cs_roster_value(cs_cue_context *context, const cs_param *param, const char *text,
                    cs_value *value, cs_error *error);

#endif
