/* A live client's connection to the daemon.
 *
 * The link dials, says hello, answers the challenge and joins a room; when any of that fails, or
 * the daemon falls silent, it waits and starts again. Once joined it acknowledges records, probes
 * the room clock, and sends the outbox. It keeps no room: each call is told how much of the room
 * the client has, and what arrives is handed back as events, with records in order and each only
 * once. A frame calls cs_link_poll until it gives false, and later cs_link_serve.
 */
#ifndef CS_LINK_H
#define CS_LINK_H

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

typedef struct cs_link_event {
    enum {
        CS_LINK_UP,       /* joined, and the room clock is known */
        CS_LINK_DOWN,     /* error */
        CS_LINK_SNAPSHOT, /* epoch, bytes */
        CS_LINK_RESUMED,  /* joined again, with no need of a snapshot */
        CS_LINK_RECORD,   /* bytes: the revision after the client's */
        CS_LINK_ANSWER,   /* ticket, request with its rev and time; error if it was refused */
        CS_LINK_STALE,    /* error: the daemon answers, but its records are not getting through */
        CS_LINK_MESSAGE,  /* message: one about the feed or a level */
        CS_LINK_PRESENCE  /* `presence` has changed */
    } type;
    uint64_t epoch, ticket;
    cs_bytes bytes; /* lasts until the next poll */
    const cs_error *error;
    const cs_message *message;
} cs_link_event;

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

/* `link` starts zeroed, and owns the pipe. Close it whether or not opening succeeds. */
int cs_link_open(cs_link *link, const cs_link_setup *setup, const char *token, const cs_pipe *pipe,
                 cs_error *error);
void cs_link_close(cs_link *link);
int cs_link_set_token(cs_link *link, const char *token, cs_error *error);

/* `request` is filled for CS_LINK_ANSWER. */
bool cs_link_poll(cs_link *link, const cs_progress *have, cs_link_event *event, cs_record *request);
/* Ends the connection, because the client could not take what it was given. */
void cs_link_drop(cs_link *link, const cs_error *cause);

/* Judges timeouts, and sends what is due. Returns whether there is now an event to poll. */
bool cs_link_serve(cs_link *link, const cs_progress *have);
/* For a joined link. It leaves with the next cs_link_serve or cs_link_flush. */
void cs_link_send(cs_link *link, int lane, cs_message *message);
/* Sends the outbox alone: timeouts are only judged after what has arrived has been read. */
void cs_link_flush(cs_link *link);
/* When cs_link_serve next has work, on the pipe's clock. */
int64_t cs_link_due_us(const cs_link *link);
/* Has the daemon hear from this client within that time. */
void cs_link_speak_within(cs_link *link, int64_t wait_us);

#endif
