/* The requests that the daemon has yet to answer.
 *
 * A request's ticket is its sequence number. Requests go out in order on the unreliable lane, up to
 * CS_REQUEST_WINDOW past the oldest, and all that are unanswered go again after a timeout. On a
 * link that loses datagrams each also goes twice more at once, which costs less time than a
 * timeout. The outbox only says what is due: the link sends it.
 */
#ifndef CS_OUTBOX_H
#define CS_OUTBOX_H

#include "proto/message.h"

typedef struct cs_outbox {
    cs_buffer queue;      /* each request as a blob */
    size_t first, unsent; /* offsets in `queue` of the oldest unanswered, and of the next to send */
    uint64_t first_ticket, unsent_ticket, next_ticket;
    uint64_t high_ticket; /* past the last one sent on this connection */
    int64_t resend_us, copy_us;
    uint32_t timeouts, copies;
    uint64_t fresh_ticket; /* the first that has never been sent */
    cs_buffer deadlines;   /* an array, for those that have one and have never been sent */
    /* The daemon is told in which match a deadline was set, so that it expires at a reset. */
    struct cs_deadline_epoch {
        uint64_t epoch, end_ticket; /* past the last request with a deadline of that epoch */
    } epochs[2];                    /* the older first */
    uint32_t expired;               /* requests in `queue` that only keep an expired one's place */
} cs_outbox;

void cs_outbox_init(cs_outbox *outbox);
void cs_outbox_free(cs_outbox *outbox);
/* `expires_us` is on the pipe's clock, or CS_NEVER. `epoch` is that of the request's deadline. */
int cs_outbox_add(cs_outbox *outbox, const cs_record *request, int64_t expires_us, uint64_t epoch,
                  cs_error *error);
uint32_t cs_outbox_waiting(const cs_outbox *outbox);
/* Takes out a request whose deadline has passed before it could be sent. One that has been sent may
 * have been stored, so only the daemon can refuse it. */
bool cs_outbox_expire(cs_outbox *outbox, int64_t now_us, uint64_t *ticket, cs_record *request);
/* On a new connection, all that is unanswered is due again. */
void cs_outbox_restart(cs_outbox *outbox);

/* A round of sending is cs_outbox_begin, cs_outbox_next until it gives false, and cs_outbox_end.
 * The first returns whether the wait for an answer has timed out. */
bool cs_outbox_begin(cs_outbox *outbox, int64_t now_us, bool lossy);
bool cs_outbox_next(cs_outbox *outbox, cs_message *requests);
void cs_outbox_end(cs_outbox *outbox, int64_t now_us, int64_t round_trip_us, bool lossy);

/* If `ticket` is the oldest that was sent and not answered, takes that request out. Returns
 * whether it did, and the request had not already expired. */
bool cs_outbox_answer(cs_outbox *outbox, uint64_t ticket, cs_record *request);

#endif
