/* The files that commands read. The path "-" is standard input. */
#ifndef CS_INPUT_H
#define CS_INPUT_H

#include "client/cli/terminal.h"
#include "client/formats/sheet.h"
#include "proto/log.h"

/* A whole text file, as UTF-8. `text` starts zeroed; free it whether or not this succeeds. */
int cs_input_text(const char *path, size_t limit, cs_buffer *text);

/* Says why a reader failed. */
int cs_input_fault(const char *path, const cs_fault *fault);

/* A log, or the log that a cue sheet makes. It must not move while it is open. */
typedef struct cs_recording {
    const char *path;
    int file;         /* of a log that is read in place, or -1 */
    cs_buffer memory; /* otherwise the log */
    cs_buffer sheet;  /* the text of a cue sheet that is yet to be compiled */
    cs_sheet cues;    /* of that text */
    cs_bytes bytes;
    cs_log log;
} cs_recording;

/* Close it whether or not opening succeeds. */
int cs_recording_open(cs_recording *recording, const char *path, int32_t axes);
/* Opening in two steps. The second is for a sheet, whose positions are in `axes` and whose cues are
 * laid over `base`. */
int cs_recording_read(cs_recording *recording, const char *path, int32_t axes);
int cs_recording_compile(cs_recording *recording, cs_sheet_base *base);
void cs_recording_close(cs_recording *recording);

/* Says what is wrong with the log. */
int cs_recording_fault(const cs_recording *recording, const cs_error *error);
/* Warns if the last read met a torn end. */
void cs_recording_warn_if_torn(const cs_recording *recording);
/* A name that may be mistyped, or that of a rail still to be laid. */
void cs_warn_of_missing_rail(const cs_room *room, const char *rail);

#endif
