/* Players, as people type them: by id, or by their name on a room's roster.
 *
 * With `room` NULL, a name gives CS_E_NOT_READY: get the room, and ask again.
 */
#ifndef CS_JSON_ROSTER_H
#define CS_JSON_ROSTER_H

#include "proto/room.h"

int cs_roster_player(const cs_room *room, const cs_param *param, const char *text, uint64_t *id,
                     cs_error *error);
/* cs_value_from_text, for any parameter, with names allowed. */
int cs_roster_value(const cs_room *room, const cs_param *param, const char *text, cs_value *value,
                    cs_error *error);

#endif
