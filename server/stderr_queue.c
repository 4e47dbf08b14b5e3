/* Standard error may be shared with a shell, so it cannot be made non-blocking. A pipe of the
 * daemon's own can, and a thread copies from that. */
#include "server/stderr_queue.h"

#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { SPOOL_BYTES = 256 << 10 };

static int write_end = STDERR_FILENO;
static pthread_t copier;

static bool write_line(int fd, const char *line) {
    return write(fd, line, strlen(line)) > 0;
}

static void *copy_lines(void *read_end) {
    for (char line[PIPE_BUF]; fgets(line, sizeof line, read_end);)
        write_line(STDERR_FILENO, line);
    fclose(read_end);
    return NULL;
}

void cs_stderr_queue_open(void) {
    struct stat status;
    int ends[2];
    if (fstat(STDERR_FILENO, &status) || S_ISREG(status.st_mode) || pipe2(ends, O_CLOEXEC))
        return;
    fcntl(ends[1], F_SETFL, O_NONBLOCK);
    fcntl(ends[1], F_SETPIPE_SZ, SPOOL_BYTES);
    FILE *read_end = fdopen(ends[0], "r");
    if (read_end && pthread_create(&copier, NULL, copy_lines, read_end) == 0) {
        write_end = ends[1];
        return;
    }
    if (read_end)
        fclose(read_end);
    else
        close(ends[0]);
    close(ends[1]);
}

bool cs_stderr_queue_put(const char *line) {
    return write_line(write_end, line);
}

void cs_stderr_queue_close(void) {
    struct timespec deadline;
    if (write_end == STDERR_FILENO)
        return;
    close(write_end);
    write_end = STDERR_FILENO;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    pthread_timedjoin_np(copier, NULL, &deadline);
}
