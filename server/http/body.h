/* A response's body that is costly to make, made piece by piece without holding up the rooms.
 *
 * Each piece takes two steps. `read` runs on the daemon's loop, and copies a little out of the hub.
 * `write` then runs on a thread, and turns that into text. A worker takes its bodies in turn, one
 * piece at a time, so however many downloads there are, the loop does one `read` in a turn.
 */
#ifndef CS_BODY_H
#define CS_BODY_H

#include "proto/bytes.h"

#include <sys/queue.h>
#include <uv.h>

typedef struct cs_body cs_body;

typedef struct cs_body_steps {
    /* Returns 1 if more pieces follow, 0 for the last, or an error. It may append to `piece`. */
    int (*read)(cs_body *body, cs_error *error);
    /* Appends to `piece` what was read, even if `read` then failed. May be NULL. */
    int (*write)(cs_body *body, cs_error *error);
    /* Frees the struct that starts with `body`. It may be called after the hub has gone. */
    void (*free)(cs_body *body);
} cs_body_steps;

typedef struct cs_worker {
    uv_loop_t *loop;
    TAILQ_HEAD(, cs_body) waiting;
    bool busy, stopped;
} cs_worker;

#define CS_SIZE_UNKNOWN INT64_C(-1)

/* The first member of each kind of body. Its maker sets the first three, and zeroes the rest. */
struct cs_body {
    const cs_body_steps *steps;
    cs_worker *worker;
    int64_t size; /* of the whole, which a step may set in the first piece; or CS_SIZE_UNKNOWN */
    bool begun;   /* a step sets it once a failure should end the body, not replace the response */

    /* The outcome of the last piece, which must not be touched while `phase` is not idle. */
    cs_buffer piece;
    int status; /* as from `read` */
    cs_error error;

    enum { CS_BODY_IDLE, CS_BODY_WAITING, CS_BODY_WRITING } phase;
    void (*made)(void *context); /* NULL once the body is closed */
    void *context;
    uv_work_t work;
    TAILQ_ENTRY(cs_body) link;
};

void cs_worker_init(cs_worker *worker, uv_loop_t *loop);
/* Starts no more pieces, for when the hub has gone. */
void cs_worker_stop(cs_worker *worker);

/* Makes the next piece, and calls `made` in a later turn of the loop. */
void cs_body_make_piece(cs_body *body, void (*made)(void *context), void *context);
/* Takes NULL. `made` is not called after this. */
void cs_body_close(cs_body *body);

#endif
