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
    CS_PEERS_LISTED = 256,
    CS_LEVEL_PART_MAX = 8000,  /* bytes of a level in one message */
    CS_LEVEL_WINDOW = 64 << 10 /* bytes of a level that a client may have sent unanswered */
};

/* A client on a clean link acknowledges once no record has come for this long. */
#define CS_ACK_DELAY_US (250 * CS_MS)
/* A reader of the feed acknowledges within this long of an entry's arrival. */
#define CS_FEED_ACK_US (50 * CS_MS)
/* On a link that has shown loss, what is sent is sent twice more, this far apart. */
#define CS_COPY_GAP_US (12 * CS_MS)
enum { CS_SPARE_COPIES = 2 };

typedef enum {
    CS_HELLO = 1,     /* client: version, oldest, random, token or bearer */
    CS_CHALLENGE = 2, /* daemon: version, and random if it seals */
    CS_REFUSED = 3,   /* daemon: code, text */
    CS_JOIN = 4,    /* client: subject (room), name, writer, seq, delay, flags; epoch, rev, time */
    CS_WELCOME = 5, /* daemon: stream, epoch, time, delay, role, flags, peer, body (a snapshot) */
    CS_RECORDS = 6, /* daemon: stream, flags, body (records) */
    CS_ACK = 7,     /* client: stream, rev, flags; probe, round_trip */
    CS_PONG = 8,    /* daemon: stream, probe, time, flags; rev, if the client lacks it */
    CS_REQUESTS =
        9, /* client: seq (of the first), flags, body (records); epoch (of their deadlines) */
    CS_RESULTS = 10,       /* daemon: stream, flags, body (RESULT items) */
    CS_PRESENCE = 11,      /* daemon: count (sessions), body (HOLD, PEER and ROOM items) */
    CS_FEED = 12,          /* client: body (a packet). daemon: stream, body (an entry) */
    CS_FEED_ACK = 13,      /* client: stream, time (of the newest entry received) */
    CS_FEED_ASK = 14,      /* client: seq, flags, time, game, length */
    CS_FEED_PAST = 15,     /* daemon: seq, body (entries), flags; or seq, code, text */
    CS_NOTICE = 16,        /* daemon: code, text: why the client's packets are not published */
    CS_LEVEL_PUT = 17,     /* client: seq, count (bytes in all), offset, body; subject, if known */
    CS_LEVEL_STORED = 18,  /* daemon: seq, offset, at the end subject; or seq, code, text */
    CS_LEVEL_GET = 19,     /* client: subject (the level's hash) */
    CS_LEVEL_PART = 20,    /* daemon: subject, count, offset, body; or subject, code, text */
    CS_SNAPSHOT_PART = 21, /* daemon: offset, body; then a WELCOME whose offset is their size */
    /* Items of a body. */
    CS_RESULT = 32, /* seq, rev, time; or seq, code, text */
    CS_HOLD = 33,   /* subject (camera), name, flags, peer */
    CS_PEER = 34,   /* name, role, peer */
    CS_ROOM = 35    /* subject (room), count (viewers), rev, time */
} cs_message_type;

enum {
    CS_LOSSY = 1,          /* the sender has missed some of the receiver's datagrams */
    CS_MISSING = 2,        /* ACK: records came that do not follow `rev` */
    CS_URGENT = 4,         /* RECORDS: acknowledge at once */
    CS_RESUME = 8,         /* JOIN: the client has the room up to `rev`. WELCOME: so no snapshot */
    CS_WANT_PEERS = 16,    /* JOIN */
    CS_WANT_ROOMS = 32,    /* JOIN */
    CS_YOURS = 64,         /* HOLD: the receiver is the holder */
    CS_WANT_FEED = 128,    /* JOIN: send the feed. WELCOME: it will be sent */
    CS_WANT_PUBLISH = 256, /* JOIN: the client will publish the feed. WELCOME: it may */
    CS_BY_GAME_TIME = 512, /* FEED_ASK: the span starts at `game`, in the run current at `time` */
    CS_LAST = 1024,        /* FEED_PAST: the span is complete */
    CS_DELAYED = 2048,     /* WELCOME, if peers are wanted: a minimum delay hides them */
    CS_STALE = 4096,       /* PONG: this edge cannot keep up with the room's origin */
    CS_TAKES_PARTS = 8192, /* JOIN: the client reads SNAPSHOT_PART and CS_PEERS_DIFFER */
    CS_PEERS_DIFFER = 16384, /* PRESENCE: its PEER items are a difference; see presence.h */
    CS_LEFT = 32768          /* PEER, in a difference: it is no longer listed */
};

/* One struct for every type: a field that is zero or empty is not sent. */
typedef struct cs_message {
    uint32_t type;
    uint64_t flags, stream, rev, probe, seq, epoch, writer, version, oldest, role, code, count;
    uint64_t offset;
    uint64_t peer; /* numbers the sessions of a room, for a client that wants peers */
    int64_t time_us, delay_us, round_trip_us, length_us;
    int64_t game_us; /* may be negative */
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
