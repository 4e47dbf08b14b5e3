/* The tally: which cameras of a room are on air, as OSC messages to a control surface.
 *
 * It keeps a copy of the room, read again whenever the room's revision changes, and plays that copy
 * by the clock. So a scheduled take and the end of a blend are reported when they happen.
 */
#ifndef CS_OSC_TALLY_H
#define CS_OSC_TALLY_H

#include "server/address.h"
#include "server/hub/hub.h"

#include <uv.h>

typedef struct cs_on_air {
    bool rewinding;
    uint32_t camera_count; /* of the whole room, so that a new camera is reported */
    char cameras[CS_LAYERS_MAX][CS_NAME_SIZE]; /* those that show in the program; the rest empty */
} cs_on_air;

/* Fill in the first five, and zero the rest. */
typedef struct cs_tally {
    cs_hub *hub;
    const cs_grant *grant;
    const char *room_name;
    uv_udp_t *socket;
    cs_address to;

    cs_room room;
    bool has_room;
    uint64_t epoch;
    int64_t offset_us; /* from the caller's clock to the room's */
    cs_on_air reported;
    int64_t repeat_us;
} cs_tally;

/* Sends the whole tally if it has changed, and once a second in case a datagram was lost. */
int cs_tally_update(cs_tally *tally, int64_t now_us, cs_error *error);
void cs_tally_free(cs_tally *tally);

#endif
