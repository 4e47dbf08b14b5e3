/* OSC's requests on their way to the hub, in order and no faster than --max-rate.
 *
 * OSC has no replies, so a sender cannot be told to slow down. A request over the rate waits here
 * instead, and a set that would wait is merged into the waiting set of the same camera: a fader
 * then makes fewer steps, and still ends where it was left.
 */
#ifndef CS_OSC_QUEUE_H
#define CS_OSC_QUEUE_H

#include "server/hub/hub.h"
#include "server/rate.h"

#include <sys/queue.h>

typedef struct cs_osc_queue {
    cs_hub *hub;
    const cs_grant *grant;
    cs_rate rate;
    TAILQ_HEAD(cs_osc_requests, cs_osc_request) waiting;
    size_t count;
} cs_osc_queue;

typedef void cs_osc_refusal(void *context, const char *room, const cs_error *error);

void cs_osc_queue_init(cs_osc_queue *queue, cs_hub *hub, const cs_grant *grant, uint32_t rate);
void cs_osc_queue_free(cs_osc_queue *queue);

/* With `joins`, a set is part of the same change as the set before it, if that is on its camera. */
int cs_osc_queue_add(cs_osc_queue *queue, const char *room, const cs_record *request, bool joins,
                     int64_t now_us, cs_error *error);
/* Applies the waiting sets of the room `name` to a copy of it. It fails only for memory. */
int cs_osc_queue_preview(const cs_osc_queue *queue, const char *name, cs_room *room);
/* Submits what may go now. Returns how long until it should be called again, or CS_NEVER. */
int64_t cs_osc_queue_flush(cs_osc_queue *queue, int64_t now_us, cs_osc_refusal *refused,
                           void *context);

#endif
