/* Cue sheets: changes as JSON Lines.
 *
 * A sheet is first parsed and put in order of time. It is then written as the log that a daemon
 * would have made of it, so all that reads a log reads a sheet too. */
#ifndef CS_SHEET_H
#define CS_SHEET_H

#include "client/formats/lines.h"
#include "proto/room.h"

/* A sheet's cues, in the order in which they are stored. They point into its text. */
typedef struct cs_sheet {
    int32_t axes; /* of its positions; set this before parsing */
    cs_buffer requests, cues;
    cs_buffer timed; /* the text again, if it has bars and beats */
} cs_sheet;

/* Finds the faults that a sheet has in any room. `parsed` starts zeroed; free it either way. */
int cs_sheet_parse(cs_bytes text, cs_sheet *parsed, cs_fault *fault);
void cs_sheet_free(cs_sheet *parsed);

/* A cue, less any players that it gives by name, and its line. False past the last. */
bool cs_sheet_cue(const cs_sheet *parsed, size_t index, cs_record *record, size_t *line);

/* The room that a sheet is laid over. The sheet may name its cameras, rails and players. */
typedef struct cs_sheet_base {
    const cs_room *room;
    /* The log starts with the room's roster alone. One of the room's cameras or rails comes into
     * it only if a cue needs one that the sheet has not made. */
    bool afresh;
    /* The rest is set by writing. */
    uint64_t revs; /* the first records of the log, which are no part of the sheet */
    bool borrowed[CS_CAMERAS_MAX]; /* by index in `room`: the log makes it only for such a cue */
    bool borrowed_rails[CS_RAILS_MAX];
} cs_sheet_base;

/* Makes the log. `log` starts zeroed, and is so after a failure. */
int cs_sheet_write(const cs_sheet *parsed, cs_sheet_base *base, cs_buffer *log, cs_fault *fault);

/* Both steps, over an empty room. */
int cs_sheet_read(cs_bytes text, cs_buffer *log, cs_fault *fault);

#endif
