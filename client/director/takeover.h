/* Noticing that a person has taken over from the automatic director.
 *
 * The director never changes the camera that is on air, and takes only the camera that it has just
 * named here. So any other take, any change to the program's parameters, and any hold on the
 * program is somebody else's. Takes are also counted, since a take of the camera that is on air, or
 * a cut away and back between two checks, leaves the program as it was.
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
    uint64_t takes;                   /* the count at the last check */
    bool taking;                      /* the director's last take is not in that count yet */
} cs_takeover;

/* The director is putting this camera on air, as it is set now. */
void cs_takeover_expect(cs_takeover *takeover, camsync_client *client, const char *camera);
/* Expects the camera, and takes it. Returns as camsync_take does. */
int32_t cs_takeover_take(cs_takeover *takeover, camsync_client *client, const char *camera);
/* Whether a person has acted since the last call. `takes` is how many the client has played. */
bool cs_takeover_check(cs_takeover *takeover, camsync_client *client, uint64_t takes);

#endif
