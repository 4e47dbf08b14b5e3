/* --nats: publishes this daemon's rooms to NATS JetStream, or with --edge serves other daemons'. */
#ifndef CS_NATS_H
#define CS_NATS_H

#include "server/options.h"
#include "server/store.h"

typedef struct cs_nats cs_nats;

/* It does not wait for NATS, and connects whenever that comes into reach. */
int cs_nats_open(uv_loop_t *loop, cs_hub *hub, cs_folder *folder, const cs_options *options,
                 cs_metrics *metrics, cs_nats **nats, cs_error *error);
/* Before the hub is destroyed. An origin first publishes what it can. The loop then frees it. */
void cs_nats_close(cs_nats *nats);

#endif
