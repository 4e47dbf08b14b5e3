/* Finding out whose a room is, and where the stream has got to; origin.h has the cases. */
#ifndef CS_NATS_LOOKUP_H
#define CS_NATS_LOOKUP_H

#include "server/nats/publication.h"

/* Starts a job, after which the room goes on, stands by, or has been restored. Returns 1, or an
 * error. */
int cs_look_up_room(cs_origin *self, cs_publication *out, bool has_log, cs_error *error);

#endif
