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

#include "client/net/link_state.h"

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
