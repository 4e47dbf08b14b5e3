/* A request as the routes see it, and their answer. Nothing here knows libwebsockets. */
#ifndef CS_RESPONSE_H
#define CS_RESPONSE_H

#include "server/http/body.h"

enum { CS_HEADER_SIZE = 512, CS_BODY_MAX = 64 << 10 };

typedef enum { CS_GET, CS_HEAD, CS_POST, CS_OTHER_METHOD } cs_method;

/* A header that is absent is empty. */
typedef struct cs_http_request {
    cs_method method;
    bool takes_chunks;          /* HTTP/1.0 does not */
    char path[CS_HEADER_SIZE];  /* as it was sent: not decoded */
    char query[CS_HEADER_SIZE]; /* after the ?, likewise */
    uint32_t address;           /* the client's */
    bool rate_booked;           /* it has been counted against --max-rate */
    unsigned room_waits;        /* how often it has waited for its room */
    char host[CS_HEADER_SIZE], origin[CS_HEADER_SIZE];
    char authorization[CS_HEADER_SIZE], content_type[CS_HEADER_SIZE];
    cs_buffer body;
} cs_http_request;

static inline bool cs_only_reads(const cs_http_request *request) {
    return request->method == CS_GET || request->method == CS_HEAD;
}

/* Its body is one of `fixed`, `text` and `body`. */
typedef struct cs_response {
    unsigned status;
    const char *type;
    const char *header;         /* one more, with its colon; or NULL */
    char value[CS_HEADER_SIZE]; /* of that header */
    cs_bytes fixed;             /* outlives the response */
    cs_buffer text;
    cs_body *body;
    bool asked;              /* `body` has been asked for its first piece */
    char room[CS_NAME_SIZE]; /* that it is about, if any */
    bool chunked;            /* so that a body of unknown size can be seen to be whole */
    size_t sent;             /* of `fixed`, `text`, or the body's present piece */
    int64_t wait_us; /* if not 0, this is no answer yet: route the request again after so long */
} cs_response;

void cs_response_free(cs_response *response);
void cs_response_print(cs_response *response, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
/* Replaces the response with the error as JSON. A `status` of 0 is the one that suits its code. */
void cs_response_fail(cs_response *response, unsigned status, const cs_error *error);

/* False if nothing can be sent until a piece has been made, and `made` has been called. A body that
 * fails before it has begun turns the response into that error. */
bool cs_response_ready(cs_response *response, void (*made)(void *context), void *context);
/* The rest need the response to be ready. The size is negative if it is not known before the end.
 */
int64_t cs_response_size(const cs_response *response);
/* Appends the next part of the body. Returns 1, 0 at the end, or an error. After an error, what
 * was appended is still to be sent: a body of unknown size ends with the cause. */
int cs_response_next(cs_response *response, cs_buffer *part, cs_error *error);

#endif
