/* A command that changes a live room, and may first read it.
 *
 * It joins only when it must: to look up a player's name, to read the room, or to send. So input
 * that is wrong in any room is refused with no daemon. */
#ifndef CS_EDIT_H
#define CS_EDIT_H

#include "client/cli/connection.h"
#include "proto/json/roster.h"

typedef struct cs_edit {
    const cs_options *options;
    cs_connection connection;
    cs_cue_context context; /* for reading what was typed; `loaded` is the room as it was joined */
    bool tried;
    int join_status;
} cs_edit;

/* It must not move until it ends. */
void cs_edit_begin(cs_edit *edit, const cs_options *options);
/* Unless `status` is a failure, waits until all that was sent is stored, and prints what --in
 * scheduled. Returns the command's status. */
int cs_edit_end(cs_edit *edit, int status);

/* Joins, and fills `context.loaded`. */
int cs_edit_read_room(cs_edit *edit);
int cs_edit_send(cs_edit *edit, const cs_record *request);
/* Says why something typed could not be read, unless the cause was a failure to join. */
int cs_edit_refuse(const cs_edit *edit, const cs_error *error);

/* Gives a request the times of --blend, --ease, --turns and --in. */
int cs_edit_time(const cs_options *options, cs_record *request);

/* Copies what is before the '=' in `argument`, and returns what is after; NULL if there is none. */
const char *cs_split_pair(const char *argument, char left[CS_NAME_SIZE]);

#endif
