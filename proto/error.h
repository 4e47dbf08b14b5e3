/* Error codes, from errors.def, and an error with a message that names its cause. */
#ifndef CS_ERROR_H
#define CS_ERROR_H

enum {
    CS_OK = 0,
#define CS_ERROR(code, NAME, name, message) CS_E_##NAME = (code),
#include "proto/errors.def"
#undef CS_ERROR
};

enum { CS_ERROR_COUNT = 1 - CS_E_EXPIRED, CS_ERROR_TEXT = 256 };

typedef struct cs_error {
    int code;
    char text[CS_ERROR_TEXT]; /* one line of valid UTF-8, safe to print */
} cs_error;

/* To MinGW's gcc, "printf" means Microsoft's; _GNU_SOURCE selects its own, which is C99's. */
#if defined(__MINGW32__) && !defined(__clang__)
#define CS_PRINTF gnu_printf
#else
#define CS_PRINTF printf
#endif

/* Has the compiler check a format against its arguments, where it can. */
#if defined(__GNUC__) || defined(__clang__)
#define CS_FORMAT(format_at, arguments_at)                                                         \
    __attribute__((format(CS_PRINTF, format_at, arguments_at)))
#else
#define CS_FORMAT(format_at, arguments_at)
#endif

/* Fills `error`, which may be NULL. Arguments may hold anything, `error->text` included. */
void cs_error_set(cs_error *error, int code, const char *format, ...) CS_FORMAT(3, 4);

/* cs_error_set as an expression whose value is `code`. */
#define cs_fail(error, code, ...) (cs_error_set((error), (code), __VA_ARGS__), (code))
#define cs_fail_memory(error) cs_fail((error), CS_E_MEMORY, "out of memory")

const char *cs_error_name(int code);
const char *cs_error_message(int code);

#endif
