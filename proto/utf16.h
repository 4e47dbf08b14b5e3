/* Text files in UTF-16, which is what PowerShell's > and Notepad's "Unicode" write. */
#ifndef CS_UTF16_H
#define CS_UTF16_H

#include "proto/bytes.h"

/* If `text` is UTF-16, with a byte order mark or starting with two ASCII characters, appends it to
 * `out` as UTF-8 with no mark. That takes at most 3 bytes for each 2. Returns false, and appends
 * nothing, for anything else: the file's reader then takes it as it is, or refuses it. */
bool cs_utf16_narrow(cs_bytes text, cs_buffer *out);

#endif
