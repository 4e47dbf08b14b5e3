/* Standard output, standard error and signals.
 *
 * Across the CLI, a function that returns int gives an exit status, and has already said why if it
 * is not CS_DONE. */
#ifndef CS_TERMINAL_H
#define CS_TERMINAL_H

#include "proto/bytes.h"

enum { CS_DONE = 0, CS_FAILED = 1, CS_BAD_INPUT = 2 };

void cs_terminal_open(void);
/* Flushes standard output, and returns `status` unless that failed. */
int cs_terminal_close(int status);

/* One line on standard error. The arguments may hold anything. */
void cs_say(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define cs_complain(status, ...) (cs_say(__VA_ARGS__), (status))
#define cs_complain_memory() cs_complain(CS_FAILED, "out of memory")
#define cs_warn(...) cs_say("warning: " __VA_ARGS__)
/* A warning for each line of `lines`, which it frees. */
void cs_warn_of_lines(cs_buffer *lines);

/* Writes to standard output, and empties `text`. */
int cs_print(cs_buffer *text);
/* For live output: writes what is buffered, and notices a reader that has left. */
void cs_flush(void);

/* From here on, SIGINT and SIGTERM do not end the program, unless they come twice. */
void cs_catch_signals(void);
bool cs_interrupted(void);
/* Interrupted, or standard output takes no more. */
bool cs_stopping(void);

/* On a terminal, and only once the work has proved long. */
void cs_progress(const char *doing, double done, double total);

/* On a clock that never goes back. */
double cs_seconds(void);

#endif
