/* All that a live client needs of the outside: ENet natively, a WebSocket in a browser. */
#ifndef CS_PIPE_H
#define CS_PIPE_H

#include "proto/message.h"

typedef struct cs_pipe_event {
    enum { CS_PIPE_CONNECTED, CS_PIPE_MESSAGE, CS_PIPE_CLOSED } type;
    int lane;
    cs_bytes message; /* lasts until the next poll */
} cs_pipe_event;

/* No function blocks but `wait`. */
typedef struct cs_pipe {
    void *context;
    bool bearer;                      /* the token is sent whole, and nothing is sealed */
    int64_t (*now_us)(void *context); /* monotonic */
    void (*random)(void *context, void *bytes, size_t size);
    void (*connect)(void *context);
    /* No event of that connection follows. */
    void (*disconnect)(void *context);
    bool (*poll)(void *context, cs_pipe_event *event);
    /* When the message just polled had arrived, at the latest: frames only poll now and then. */
    int64_t (*arrived_us)(void *context);
    void (*send)(void *context, int lane, cs_bytes message);
    void (*flush)(void *context);
    void (*count_bytes)(void *context, uint64_t *sent, uint64_t *received);
    void (*destroy)(void *context);
    /* These two may be NULL. The path may be dropping large datagrams: send only small ones. */
    void (*narrow)(void *context);
    /* Blocks until something has arrived, or the time has passed. */
    void (*wait)(void *context, int64_t duration_us);
} cs_pipe;

#endif
