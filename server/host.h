/* The hub's transport over UDP: ENet's peer slots, on the event loop.
 *
 * It gives each peer a session, and keeps two lists, so that a turn's work does not grow with the
 * number of quiet viewers: slots that have something to send, and slots that await an answer.
 */
#ifndef CS_HOST_H
#define CS_HOST_H

#include "server/address.h"
#include "server/metrics.h"

#include <uv.h>

typedef struct cs_host cs_host;

/* Fills in a port of 0. */
int cs_host_open(uv_loop_t *loop, cs_hub *hub, cs_address *address, uint32_t viewers,
                 cs_metrics *metrics, cs_host **host, cs_error *error);
/* Sends what this loop turn queued. True if a peer left, so that the hub may have more to send. */
bool cs_host_flush(cs_host *self);
/* Waking for each of a crowd's acknowledgements costs more than reading it. So while thousands come
 * each second, this sleeps a millisecond after a turn that read any, if it can spare it. */
void cs_host_gather(const cs_host *self, int64_t spare_us);
/* After the hub has dropped its sessions. Tells each peer; the loop frees the host. */
void cs_host_close(cs_host *self);

#endif
