/* Checks of the arguments that several public calls take. Each leaves its error in the client. */
#ifndef CS_ARGUMENTS_H
#define CS_ARGUMENTS_H

#include "client/api/sized.h"
#include "client/frame/client.h"

/* NULL for a NULL client, or an id that is no parameter's. */
const cs_param *cs_argument_param(camsync_client *client, int32_t id);
/* Gives the request the blend, turns and time of `blend`, which may be NULL for a cut now. */
int cs_argument_blend(camsync_client *client, const camsync_blend *blend, cs_record *request);
/* CS_E_INVALID, also for a NULL client. */
int cs_argument_null(camsync_client *client);
/* CS_E_NOT_FOUND, for an index past the last `what`. */
int cs_argument_past_end(camsync_client *client, const char *what, uint32_t index);

#endif
