#include "client/wasm/files.h"

#include "proto/thread_error.h"
#include "proto/utf16.h"

int cs_wasm_read_text(const void *data, uint32_t size, cs_buffer *text, cs_fault *fault) {
    if (!cs_utf16_narrow((cs_bytes){data, size}, text))
        cs_write_raw(text, data, size);
    return text->failed ? cs_fail_memory(&fault->error) : CS_OK;
}

int32_t cs_wasm_report(int status, const cs_fault *fault) {
    if (status >= 0)
        return status;
    if (fault->line)
        return cs_fail(cs_thread_error(), status, "line %zu: %s", fault->line, fault->error.text);
    return cs_fail(cs_thread_error(), status, "%s", fault->error.text);
}

int32_t cs_wasm_give(int status, cs_fault *fault, cs_buffer *buffer, cs_wasm_bytes *bytes) {
    if (status >= 0 && buffer->failed)
        status = cs_fail_memory(&fault->error);
    if (status < 0)
        cs_buffer_free(buffer);
    *bytes = (cs_wasm_bytes){buffer->data, (uint32_t)buffer->size};
    return cs_wasm_report(status, fault);
}
