/* What a client and the daemon say to each other; docs/protocol.md says when. */
#ifndef CS_MESSAGE_H
#define CS_MESSAGE_H

#include "proto/record.h"

#define CS_MS INT64_C(1000)
#define CS_NEVER INT64_MAX

enum {
    CS_PROTOCOL_VERSION = 1,
    CS_LANE_RELIABLE = 0,   /* in order and complete */
    CS_LANE_FAST = 1,       /* may be lost, doubled or reordered */
    CS_REQUEST_MAX = 8192,  /* the most bytes in a message from a client */
    CS_BODY_GOAL = 1000,    /* a body stops growing here, so that it fits one datagram */
    CS_REQUEST_WINDOW = 64, /* requests that a client may have unanswered */
    CS_PEERS_LISTED = 256
};

/* A client on a clean link acknowledges once no record has come for this long. */
#define CS_ACK_DELAY_US (250 * CS_MS)
/* On a link that has shown loss, what is sent is sent twice more, this far apart. */
#define CS_COPY_GAP_US (12 * CS_MS)
enum { CS_SPARE_COPIES = 2 };

typedef enum {
    CS_HELLO = 1,     /* client: version, oldest, random, token or bearer */
    CS_CHALLENGE = 2, /* daemon: version, and random if it seals */
    CS_REFUSED = 3,   /* daemon: code, text */
    CS_JOIN = 4,     /* client: subject (room), name, writer, seq, delay, flags; epoch, rev, time */
    CS_WELCOME = 5,  /* daemon: stream, epoch, time, delay, role, flags, body (a snapshot) */
    CS_RECORDS = 6,  /* daemon: stream, flags, body (records) */
    CS_ACK = 7,      /* client: stream, rev, flags; probe, round_trip */
    CS_PONG = 8,     /* daemon: stream, probe, time, flags */
    CS_REQUESTS = 9, /* client: seq (of the first), flags, body (records) */
    CS_RESULTS = 10, /* daemon: stream, flags, body (RESULT items) */
    CS_PRESENCE = 11, /* daemon: count (sessions), body (HOLD, PEER and ROOM items) */
    /* Items of a body. */
    CS_RESULT = 32, /* seq, rev, time; or seq, code, text */
    CS_HOLD = 33,   /* subject (camera), name, flags */
    CS_PEER = 34,   /* name, role */
    CS_ROOM = 35    /* subject (room), count (viewers), rev, time */
} cs_message_type;

enum {
    CS_LOSSY = 1,       /* the sender has missed some of the receiver's datagrams */
    CS_MISSING = 2,     /* ACK: records came that do not follow `rev` */
    CS_URGENT = 4,      /* RECORDS: acknowledge at once */
    CS_RESUME = 8,      /* JOIN: the client has the room up to `rev`. WELCOME: so no snapshot */
    CS_WANT_PEERS = 16, /* JOIN */
    CS_WANT_ROOMS = 32, /* JOIN */
    CS_YOURS = 64       /* HOLD: the receiver is the holder */
};

/* One struct for every type: a field that is zero or empty is not sent. */
typedef struct cs_message {
    uint32_t type;
    uint64_t flags, stream, rev, probe, seq, epoch, writer, version, oldest, role, code, count;
    int64_t time_us, delay_us, round_trip_us;
    cs_bytes body, random, token, bearer, text;
    char subject[CS_NAME_SIZE], name[CS_NAME_SIZE];
} cs_message;

void cs_message_encode(const cs_message *message, cs_buffer *out);
bool cs_message_decode(cs_bytes bytes, cs_message *message);

/* Appends an item to a body, or reads the next one. */
void cs_item_write(cs_buffer *body, const cs_message *item);
bool cs_item_read(cs_reader *body, cs_message *item);

/* A refusal as the `code` and `text` of a message, which points into `error`; and back. */
void cs_message_put_error(cs_message *message, const cs_error *error);
void cs_message_get_error(const cs_message *message, cs_error *error);

static inline int64_t cs_earlier(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t cs_later(int64_t a, int64_t b) {
    return a > b ? a : b;
}

#endif
