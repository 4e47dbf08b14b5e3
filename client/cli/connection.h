/* A command's connection to a live room. */
#ifndef CS_CONNECTION_H
#define CS_CONNECTION_H

#include "client/cli/options.h"
#include "client/include/camsync.h"
#include "proto/room.h"

typedef struct cs_connection {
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
    bool probing; /* a refusal is expected, and its code goes to `refusal` */
    int32_t refusal;
    char last_hold[CAMSYNC_TEXT_SIZE];
} cs_connection;

/* Returns once the room is joined. `flags` are CAMSYNC_OPEN_. Close it whatever this returns. */
int cs_connection_open(cs_connection *connection, const cs_options *options, uint32_t flags,
                       double delay);
void cs_connection_close(cs_connection *connection);

/* Fails if a change was refused or has long gone unanswered, or if the daemon refuses this client.
 * A lost link is only a warning. */
int cs_connection_update(cs_connection *connection, double now);
/* The same with a step that gives a game time. Its `size` and `dt` are filled in. */
int cs_connection_step(cs_connection *connection, double now, camsync_step step);
/* Waits until the link has work, for at most `seconds`, and updates. */
int cs_connection_wait(cs_connection *connection, double seconds);

int cs_connection_send(cs_connection *connection, const cs_record *request);
/* Finds whether the daemon is recent enough to have a parameter. It changes nothing. */
int cs_connection_knows(cs_connection *connection, cs_param_id param, bool *knows);
/* Waits until all that was sent is stored. */
int cs_connection_finish(cs_connection *connection);

/* With CAMSYNC_OPEN_RECORDS, takes what has arrived into `room`, and advances it to now. */
int cs_connection_room(cs_connection *connection, cs_room *room, int64_t *time_us);
/* The same, but only as far as `time_us`. */
int cs_connection_room_at(cs_connection *connection, cs_room *room, int64_t time_us);
/* Keeps the records that come after that from piling up. */
void cs_connection_drop_records(cs_connection *connection);

#endif
