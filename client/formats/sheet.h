/* Cue sheets: changes as JSON Lines. */
#ifndef CS_SHEET_H
#define CS_SHEET_H

#include "client/formats/lines.h"
#include "proto/room.h"

/* Makes the log that a daemon would have written. `log` starts zeroed, and is so after a failure.
 */
int cs_sheet_read(cs_bytes text, cs_writer *log, cs_fault *fault);

/* The same for cues that are laid over a room, and may name its cameras, rails and players. The
 * first cs_sheet_base_revs records of the log make those names, and are no part of the sheet. */
int cs_sheet_read_over(cs_bytes text, const cs_room *base, cs_writer *log, cs_fault *fault);
uint64_t cs_sheet_base_revs(const cs_room *base);

/* Finds the faults that a sheet has in any room. */
int cs_sheet_check(cs_bytes text, cs_fault *fault);

#endif
