/* One writer's requests: puts them in order, gives each out once, and keeps and sends the answers.
 *
 * A writer over its rate has its answers held back, and its window then slows it. Only a writer
 * that does not wait for answers gets so far ahead that requests are passed over, to be sent again.
 */
#ifndef CS_HUB_REQUESTS_H
#define CS_HUB_REQUESTS_H

#include "server/hub/connection.h"

typedef struct cs_requests cs_requests;

/* A request that is next in order. Its bytes last until the next call to cs_requests_next. */
typedef struct cs_request {
    uint64_t seq;
    uint64_t epoch; /* in which its deadline was set, or 0 if the client does not say */
    cs_bytes bytes;
} cs_request;

/* NULL when out of memory. */
cs_requests *cs_requests_create(cs_connection *connection, uint64_t first_seq);
/* Takes NULL. */
void cs_requests_destroy(cs_requests *self);

/* Takes a REQUESTS message, which must last until cs_requests_next has returned false. */
void cs_requests_receive(cs_requests *self, const cs_message *message);
bool cs_requests_next(cs_requests *self, cs_request *request);
/* Answers the request last given. `refusal` is NULL if it was carried out. */
void cs_requests_answer(cs_requests *self, cs_receipt receipt, const cs_error *refusal);
/* Sends the answers that are due, and returns when to be called again. */
int64_t cs_requests_serve(cs_requests *self, uint64_t stream);

#endif
