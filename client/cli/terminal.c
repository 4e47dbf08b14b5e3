#include "client/cli/terminal.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static volatile sig_atomic_t interrupted;
static int output_error; /* the errno of the first write that failed */
static bool shows_progress, progress_shown;
static double next_progress;

double cs_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void cs_terminal_open(void) {
    static char buffer[1 << 16];
    signal(SIGPIPE, SIG_IGN);
    if (!isatty(STDOUT_FILENO))
        setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    shows_progress = isatty(STDERR_FILENO);
    next_progress = cs_seconds() + 0.5;
}

static void erase_progress(void) {
    if (progress_shown)
        fputs("\r\033[K", stderr);
    progress_shown = false;
}

void cs_progress(const char *doing, double done, double total) {
    if (!shows_progress || cs_seconds() < next_progress || !(total > 0))
        return;
    next_progress = cs_seconds() + 0.1;
    progress_shown = true;
    done = done < 0 ? 0 : done > total ? total : done;
    fprintf(stderr, "\r%s: %3.0f%%, %.1f of %.1f s\033[K", doing, 100 * done / total, done, total);
}

void cs_say(const char *format, ...) {
    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    cs_text_clean(text);
    erase_progress();
    cs_flush();
    fprintf(stderr, "camsync: %s\n", text);
}

void cs_warn_of_lines(cs_buffer *lines) {
    for (size_t at = 0, end = 0; end < lines->size; end++)
        if (lines->data[end] == '\n') {
            cs_warn("%.*s", (int)(end - at), (const char *)lines->data + at);
            at = end + 1;
        }
    cs_buffer_free(lines);
}

int cs_print(cs_buffer *text) {
    if (text->failed)
        return cs_complain_memory();
    if (progress_shown && isatty(STDOUT_FILENO))
        erase_progress();
    if (text->size && !output_error && fwrite(text->data, 1, text->size, stdout) != text->size)
        output_error = errno;
    cs_buffer_clear(text);
    return CS_DONE;
}

void cs_flush(void) {
    struct pollfd output = {.fd = STDOUT_FILENO};
    if (!output_error && (fflush(stdout) || ferror(stdout)))
        output_error = errno ? errno : EIO;
    if (!output_error && poll(&output, 1, 0) > 0 && output.revents & (POLLERR | POLLHUP))
        output_error = EPIPE;
}

/* A reader that leaves early, as `head` does, has had what it wanted. */
int cs_terminal_close(int status) {
    erase_progress();
    cs_flush();
    if (output_error && output_error != EPIPE)
        return cs_complain(CS_FAILED, "cannot write the output: %s", strerror(output_error));
    return status;
}

static void on_signal(int number) {
    interrupted = number;
}

void cs_catch_signals(void) {
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

bool cs_interrupted(void) {
    return interrupted;
}

bool cs_stopping(void) {
    return interrupted || output_error;
}
