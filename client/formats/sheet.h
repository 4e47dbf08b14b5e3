/* Cue sheets: changes as JSON Lines. */
#ifndef CS_SHEET_H
#define CS_SHEET_H

#include "client/formats/lines.h"

/* Makes the log that a daemon would have written. `log` starts zeroed, and is so after a failure.
 */
int cs_sheet_read(cs_bytes text, cs_writer *log, cs_fault *fault);

#endif
