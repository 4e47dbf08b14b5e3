/* A command's connection to a live room. */
#ifndef CS_SESSION_H
#define CS_SESSION_H

#include "client/cli/options.h"
#include "client/include/camsync.h"
#include "proto/room.h"

typedef struct cs_session {
    const cs_options *options;
    camsync_client *client;
    camsync_status status; /* as of the last update */
    double updated;        /* when that was, by cs_seconds */
    double answered;       /* when the daemon last owed no answer, or gave one */
    double alive;          /* when it last owed none, or the link was live */
    uint64_t sent, stored; /* changes */
    camsync_event last_stored;
    bool joined, cut_off;
    bool passes_holds; /* a change to a held camera is a warning, and is counted in `held` */
    uint64_t held;
    char last_hold[CAMSYNC_TEXT_SIZE];
} cs_session;

/* Returns once the room is joined. `flags` are CAMSYNC_OPEN_. Close it whatever this returns. */
int cs_session_open(cs_session *session, const cs_options *options, uint32_t flags, double delay);
void cs_session_close(cs_session *session);

/* Fails if a change was refused or has long gone unanswered, or if the daemon refuses this client.
 * A lost link is only a warning. */
int cs_session_update(cs_session *session, double now);
/* Waits until the link has work, for at most `seconds`, and updates. */
int cs_session_wait(cs_session *session, double seconds);

int cs_session_send(cs_session *session, const cs_record *request);
/* Waits until all that was sent is stored. */
int cs_session_finish(cs_session *session);

/* With CAMSYNC_OPEN_RECORDS, just after joining: the room as it is now, and that time. */
int cs_session_room(cs_session *session, cs_room *room, int64_t *time_us);
/* Keeps the records that come after that from piling up. */
void cs_session_drop_records(cs_session *session);

#endif
