/* Carries out the messages of one datagram: for every room, camera and command that an address
 * matches, it reads the request and adds it to the queue. */
#ifndef CS_OSC_DISPATCH_H
#define CS_OSC_DISPATCH_H

#include "server/osc/commands.h"
#include "server/osc/queue.h"
#include "server/osc/tally.h"

/* Fill in the first four, and zero the rest. */
typedef struct cs_osc_dispatch {
    cs_osc_queue *queue;
    uv_udp_t *socket;
    cs_address sender;
    int64_t now_us;

    char room[CS_NAME_SIZE]; /* which `context` is for */
    cs_cue_context context;
    size_t requests; /* made so far */
    size_t effort;   /* spent so far; see EFFORT_MAX */
} cs_osc_dispatch;

/* A pattern's other matches still take effect when one fails; the error is the first one. */
int cs_osc_dispatch_message(cs_osc_dispatch *dispatch, const cs_osc_message *message,
                            cs_error *error);
void cs_osc_dispatch_end(cs_osc_dispatch *dispatch);

#endif
