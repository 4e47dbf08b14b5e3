/* Cue sheets: changes as JSON Lines. */
#ifndef CS_SHEET_H
#define CS_SHEET_H

#include "client/formats/lines.h"
#include "proto/room.h"

/* A sheet's cues, in the order in which they are stored. They point into its text. */
typedef struct cs_sheet {
    cs_buffer requests, cues;
} cs_sheet;

/* Finds the faults that a sheet has in any room. `parsed` starts zeroed; free it either way. */
int cs_sheet_parse(cs_bytes text, cs_sheet *parsed, cs_fault *fault);
void cs_sheet_free(cs_sheet *parsed);

/* Makes the log that a daemon would have written. `log` starts zeroed, and is so after a failure.
 * The cues are laid over `base`, and may name its cameras, rails and players. The first
 * cs_sheet_base_revs records of the log make those names, and are no part of the sheet. */
int cs_sheet_write(const cs_sheet *parsed, const cs_room *base, cs_buffer *log, cs_fault *fault);
uint64_t cs_sheet_base_revs(const cs_room *base);

/* Both steps, over an empty room. */
int cs_sheet_read(cs_bytes text, cs_buffer *log, cs_fault *fault);

#endif
