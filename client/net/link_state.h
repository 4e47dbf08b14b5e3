/* What a link keeps, which link.c and handshake.c both work on. link.h says how. */
#ifndef CS_LINK_STATE_H
#define CS_LINK_STATE_H

#include "client/net/outbox.h"
#include "client/net/pipe.h"
#include "proto/channel.h"
#include "proto/clock.h"

enum { CS_PROBES_KEPT = 64 };

typedef enum {
    CS_LINK_WAITING, /* until the next attempt */
    CS_LINK_DIALLING,
    CS_LINK_HELLO_SENT,
    CS_LINK_JOINING,
    CS_LINK_JOINED
} cs_link_phase;

typedef struct cs_link_setup {
    char address[CS_ERROR_TEXT / 2]; /* for messages */
    char room[CS_NAME_SIZE], name[CS_NAME_SIZE];
    uint64_t wants; /* CS_WANT_ flags of the JOIN */
    uint64_t
        optional; /* those of `wants` that it goes on without, if the daemon will not give them */
    int64_t delay_us;
} cs_link_setup;

/* How much of the room the client has. */
typedef struct cs_progress {
    uint64_t epoch, rev;
    int64_t commit_us;
    bool full; /* it can take no record now: they go unacknowledged, and wait in the daemon's log */
} cs_progress;

typedef struct cs_link {
    cs_pipe pipe;
    cs_link_setup setup;
    char token[CS_TOKEN_TEXT];
    uint64_t writer;
    int64_t delay_us; /* in force */
    bool delayed;     /* the daemon says that the token enforces a delay */
    cs_role role;
    uint64_t peer;
    uint64_t denied; /* the optional wants that it does without */

    cs_link_phase phase;
    int64_t now_us, phase_us, deadline_us;
    uint32_t attempts; /* since the last connection that lasted */
    bool live, was_live, refused, daemon_lossy;
    bool welcomed;    /* it is joined at the next poll, unless the client refuses the snapshot */
    bool down_untold; /* CS_LINK_DOWN is the next event */
    cs_error reason;  /* why the link is not live */

    cs_channel channel;
    cs_buffer hello, plain, wire, incoming;
    uint8_t secret[CS_KEY_SIZE];
    cs_buffer presence; /* the daemon's last list of holds, peers and rooms */
    uint32_t peer_count;

    /* A message with many items becomes as many events. */
    enum { CS_READING_NOTHING, CS_READING_RECORDS, CS_READING_EARLY, CS_READING_RESULTS } reading;
    cs_bytes body;
    cs_reader reader;
    bool urgent;        /* the records being read are to be acknowledged at once */
    uint32_t polled;    /* messages since the last cs_link_serve */
    cs_buffer snapshot; /* a large one, which comes in parts before its WELCOME */
    bool snapshot_taken;
    cs_error refusal;
    cs_message passed; /* for CS_LINK_MESSAGE */

    uint64_t stream;
    int64_t ack_us;
    size_t unacked_bytes;
    bool missing;    /* records have come that do not follow the client's */
    cs_buffer early; /* the last such, kept so that jitter alone costs no round trip */

    uint64_t owed_rev; /* a revision that the daemon has said it has for this client */
    uint64_t rev_at_pong;
    int64_t owed_since_us; /* with no record since */
    bool stale;

    cs_clock clock;
    uint64_t probe; /* the last one sent */
    int64_t probe_us, probes_sent_us[CS_PROBES_KEPT];
    int64_t round_trip_us, unanswered_since_us;
    uint32_t unanswered;
    bool idling; /* the clock is well known, and nothing needs the next probe soon */

    cs_outbox outbox;
} cs_link;

#endif
