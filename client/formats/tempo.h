/* Musical time in a cue sheet.
 *
 *     {"t":2,"tempo":120,"beats_per_bar":4}          bar 1 starts at 2 s
 *     {"bar":9,"tempo":90}                           slower from bar 9 on
 *     {"bar":5,"beat":3,"take":"wide","blend_beats":2}
 *
 * The tempo lines make a map from bars and beats to seconds. Each cue that uses them is then
 * written again with "t" and "blend", so nothing past the sheet's reader knows of music. */
#ifndef CS_TEMPO_H
#define CS_TEMPO_H

#include "client/formats/lines.h"

/* Appends the sheet to `timed` with its times in seconds, and each line at its old number. It
 * leaves `timed` empty if no line has a musical key. */
int cs_tempo_expand(cs_bytes text, cs_buffer *timed, cs_fault *fault);

#endif
