/* The console, the API and the WebSocket, from libwebsockets on the daemon's loop. */
#ifndef CS_HTTP_H
#define CS_HTTP_H

#include "server/metrics.h"
#include "server/options.h"

#include <uv.h>

typedef struct cs_http cs_http;

/* Fills in a port of 0 in `options`. Close and free `*http`, if set, even when this fails. */
int cs_http_open(uv_loop_t *loop, cs_hub *hub, cs_options *options, cs_metrics *metrics,
                 cs_http **http, cs_error *error);
/* After the hub has dropped its sessions. Starts to close every connection. */
void cs_http_close(cs_http *self);
/* Once the loop has ended. */
void cs_http_free(cs_http *self);

#endif
