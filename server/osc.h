/* Changes that arrive as OSC over UDP. */
#ifndef CS_OSC_H
#define CS_OSC_H

#include "server/address.h"
#include "server/hub/hub.h"

#include <uv.h>

typedef struct cs_osc cs_osc;

/* Fills in a port of 0. */
int cs_osc_open(uv_loop_t *loop, cs_hub *hub, cs_address *address, cs_osc **osc, cs_error *error);
/* The loop frees it. */
void cs_osc_close(cs_osc *osc);

#endif
