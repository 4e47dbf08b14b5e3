/* OSC over UDP, for lighting desks, show controllers and control surfaces.
 *
 * A datagram is split into messages (packet.c). Each message's address, which may be a pattern, is
 * matched to rooms, cameras and commands (address.c), and each match becomes a request
 * (commands.c). Requests go to the hub in order, no faster than --max-rate (queue.c). The tally
 * goes the other way (tally.c).
 */
#ifndef CS_OSC_H
#define CS_OSC_H

#include "server/options.h"

#include <uv.h>

typedef struct cs_osc cs_osc;

/* Fills in a port of 0 in `options`. */
int cs_osc_open(uv_loop_t *loop, cs_hub *hub, cs_options *options, cs_osc **osc, cs_error *error);
/* The loop frees it. */
void cs_osc_close(cs_osc *osc);

#endif
