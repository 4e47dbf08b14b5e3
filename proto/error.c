#include "proto/error.h"

#include "proto/utf8.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name, *message;
} errors[CS_ERROR_COUNT] = {
    {"ok", "no error"},
#define CS_ERROR(code, NAME, name, message) [-(code)] = {#name, message},
#include "proto/errors.def"
#undef CS_ERROR
};

void cs_error_set(cs_error *error, int code, const char *format, ...) {
    if (!error)
        return;
    char text[CS_ERROR_TEXT] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    cs_text_clean(text);
    memcpy(error->text, text, sizeof text);
    error->code = code;
}

const char *cs_error_name(int code) {
    return code <= 0 && code > -CS_ERROR_COUNT ? errors[-code].name : "unknown";
}

const char *cs_error_message(int code) {
    return code <= 0 && code > -CS_ERROR_COUNT ? errors[-code].message : "unknown error";
}
