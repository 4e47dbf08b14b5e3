/* Noticing that a person has taken over from the automatic director.
 *
 * The director never changes the camera that is on air, and takes only the camera that it has just
 * named here. So any other take, any change to the program's parameters, and any hold on the
 * program is somebody else's.
 */
#ifndef CS_DIRECTOR_TAKEOVER_H
#define CS_DIRECTOR_TAKEOVER_H

#include "camsync.h"

#include <stdbool.h>

/* Zeroed, it takes whatever it first finds as nobody's doing. */
typedef struct cs_takeover {
    char program[CAMSYNC_NAME_SIZE];  /* as last seen; empty for none */
    uint32_t settings;                /* a checksum of its parameters */
    char expected[CAMSYNC_NAME_SIZE]; /* the camera that the director last took */
    uint32_t expected_settings;       /* a checksum of its parameters at that take */
} cs_takeover;

/* The director is putting this camera on air, as it is set now. */
void cs_takeover_expect(cs_takeover *takeover, camsync_client *client, const char *camera);
/* Whether a person has acted since the last call. */
bool cs_takeover_check(cs_takeover *takeover, camsync_client *client);

#endif
