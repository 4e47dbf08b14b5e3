/* What the readers of files share: a file's bytes in, and bytes or an error out to JavaScript. */
#ifndef CS_WASM_FILES_H
#define CS_WASM_FILES_H

#include "client/formats/lines.h"
#include "client/wasm/glue.h"

/* Copies a text file into `text`, which starts zeroed, as UTF-8. */
int cs_wasm_read_text(const void *data, uint32_t size, cs_buffer *text, cs_fault *fault);

/* Makes the fault the thread's last error if `status` is one. Returns `status`. */
int32_t cs_wasm_report(int status, const cs_fault *fault);

/* Hands the buffer over, or if `status` is an error, frees it. Returns as cs_wasm_report. */
int32_t cs_wasm_give(int status, cs_fault *fault, cs_buffer *buffer, cs_wasm_bytes *bytes);

#endif
