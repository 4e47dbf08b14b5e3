#include "server/steady_clock.h"

#include "server/diagnostics.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

/* One line: the boot id, and in microseconds the monotonic clock, the lead and the skew. It is
 * an extended attribute of the folder, or a file where the file system has no such attributes. */
#define ATTRIBUTE "user.camsync.clock"
#define FILE_NAME ".camclock"
#define SAVE_EVERY_US (10 * CS_SECOND)
/* The line is not synced, so after a power cut the clock may have got this much further. */
#define UNSAVED_US (60 * CS_SECOND)
#define STEP_US (CS_SECOND / 2)
enum { LINE_SIZE = 128 };

/* Empty if it cannot be read. */
static void read_line(int directory, const char *name, char *line, size_t size) {
    int fd = openat(directory, name, O_RDONLY | O_CLOEXEC);
    ssize_t got = fd < 0 ? 0 : read(fd, line, size - 1);
    line[got > 0 ? got : 0] = '\0';
    line[strcspn(line, "\n")] = '\0';
    if (fd >= 0)
        close(fd);
}

/* The line has a fixed length and is written in place, which works on a full disk. */
static void save(cs_steady_clock *self, int64_t now_us) {
    char line[LINE_SIZE];
    self->saved_us = now_us;
    int size = snprintf(line, sizeof line, "%36s %20" PRId64 " %20" PRId64 " %20" PRId64 "\n",
                        self->boot_id, now_us, self->lead_us, self->skew_us);
    if (!fsetxattr(self->directory, ATTRIBUTE, line, (size_t)size, 0) || errno != ENOTSUP)
        return;
    int fd = openat(self->directory, FILE_NAME, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0 || write(fd, line, (size_t)size) != size)
        cs_say(CS_DEBUG, NULL, "cannot write " FILE_NAME " in the data folder");
    if (fd >= 0)
        close(fd);
}

static bool load(int directory, cs_steady_clock *saved) {
    char line[LINE_SIZE] = "";
    int64_t *numbers[] = {&saved->saved_us, &saved->lead_us, &saved->skew_us};
    if (fgetxattr(directory, ATTRIBUTE, line, sizeof line - 1) < 0)
        read_line(directory, FILE_NAME, line, sizeof line);
    char *at = line + strspn(line, " ");
    size_t id_size = strcspn(at, " ");
    snprintf(saved->boot_id, sizeof saved->boot_id, "%.*s", (int)id_size, at);
    at += id_size;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        const char *start = at;
        *numbers[i] = strtoll(start, &at, 10);
        if (at == start || *numbers[i] < -INT64_MAX / 16 || *numbers[i] > INT64_MAX / 16)
            return false;
    }
    return true;
}

void cs_steady_clock_open(cs_steady_clock *self, int directory, int64_t now_us, int64_t unix_us) {
    cs_steady_clock saved;
    *self = (cs_steady_clock){.directory = directory, .lead_us = unix_us - now_us};
    read_line(AT_FDCWD, "/proc/sys/kernel/random/boot_id", self->boot_id, sizeof self->boot_id);
    bool boot_known = self->boot_id[0];
    if (!boot_known)
        memcpy(self->boot_id, "unknown", sizeof "unknown");
    if (load(directory, &saved)) {
        int64_t reached_us = saved.saved_us + saved.lead_us;
        self->skew_us = saved.skew_us;
        if (boot_known && strcmp(saved.boot_id, self->boot_id) == 0 && saved.saved_us <= now_us)
            self->lead_us = saved.lead_us;
        else if (unix_us + saved.skew_us >= reached_us)
            self->lead_us += saved.skew_us;
        else
            self->lead_us = reached_us + UNSAVED_US - now_us;
    }
    self->saved_us = now_us - SAVE_EVERY_US;
    cs_steady_clock_check(self, now_us, unix_us);
}

void cs_steady_clock_check(cs_steady_clock *self, int64_t now_us, int64_t unix_us) {
    int64_t step_us = self->skew_us - (now_us + self->lead_us - unix_us);
    bool stepped = llabs(step_us) >= STEP_US;
    if (stepped) {
        cs_say(CS_WARNING, NULL,
               "the wall clock has stepped by %+.1f s; room clocks carry on, and tokens expire by "
               "the new time",
               (double)step_us / CS_SECOND);
        self->skew_us -= step_us;
    }
    if (stepped || now_us - self->saved_us >= SAVE_EVERY_US)
        save(self, now_us);
}
