#include "client/demo/daemon.h"

#include "client/cli/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const char program[] = CS_BUILD "/bin/camsyncd";

/* Settings meant for the user's own daemon, such as a key, must not reach this one. */
static void drop_settings(void) {
    char **kept = environ;
    for (char **entry = environ; *entry; entry++)
        if (strncmp(*entry, "CAMSYNC", strlen("CAMSYNC")) != 0)
            *kept++ = *entry;
    *kept = NULL;
}

/* In a process group of its own, Ctrl-C passes it by, and it stops after its clients. */
static void become_daemon(const char *data, bool console, int output) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    setsid();
    dup2(output, STDOUT_FILENO);
    drop_settings();
    execl(program, program, "--listen", "127.0.0.1:0", "--data", data, "--log-level", "warning",
          console ? "--http" : NULL, "127.0.0.1:0", (char *)NULL);
    cs_say("cannot run %s: %s", program, strerror(errno));
    _exit(CS_FAILED);
}

static int read_addresses(cs_demo_daemon *daemon, int input) {
    char line[256];
    FILE *lines = fdopen(input, "r");
    if (!lines)
        return cs_complain_memory();
    while (fgets(line, sizeof line, lines) &&
           sscanf(line, "listening on %127s", daemon->address) != 1)
        sscanf(line, "console on %127s", daemon->console);
    fclose(lines);
    return daemon->address[0] ? CS_DONE : cs_complain(CS_FAILED, "camsyncd did not start");
}

int cs_demo_daemon_start(cs_demo_daemon *daemon, const char *folder, bool console) {
    int ends[2];
    *daemon = (cs_demo_daemon){0};
    snprintf(daemon->data, sizeof daemon->data, "%s/data-XXXXXX", folder);
    if (!mkdtemp(daemon->data)) {
        daemon->data[0] = '\0';
        return cs_complain(CS_FAILED, "cannot write in %s: %s", folder, strerror(errno));
    }
    cs_flush();
    if (pipe2(ends, O_CLOEXEC) || (daemon->pid = fork()) < 0)
        return cs_complain(CS_FAILED, "cannot start camsyncd: %s", strerror(errno));
    if (!daemon->pid)
        become_daemon(daemon->data, console, ends[1]);
    close(ends[1]);
    return read_addresses(daemon, ends[0]);
}

int cs_demo_daemon_check(cs_demo_daemon *daemon) {
    if (waitpid(daemon->pid, NULL, WNOHANG) == 0)
        return CS_DONE;
    daemon->pid = 0;
    return cs_complain(CS_FAILED, "camsyncd stopped before the show did");
}

static int delete_entry(const char *path, const struct stat *about, int kind, struct FTW *place) {
    (void)about, (void)kind, (void)place;
    return remove(path);
}

int cs_demo_daemon_stop(cs_demo_daemon *daemon, const char *log) {
    char written[PATH_MAX + 32];
    int ending = 0;
    if (daemon->pid > 0 && !kill(daemon->pid, SIGTERM))
        waitpid(daemon->pid, &ending, 0);
    if (!daemon->data[0])
        return CS_DONE;
    snprintf(written, sizeof written, "%s/default.camlog", daemon->data);
    int status = rename(written, log) && errno != ENOENT
                     ? cs_complain(CS_FAILED, "cannot write %s: %s", log, strerror(errno))
                     : CS_DONE;
    nftw(daemon->data, delete_entry, 4, FTW_DEPTH | FTW_PHYS);
    return ending && daemon->address[0] ? cs_complain(CS_FAILED, "camsyncd did not stop cleanly")
                                        : status;
}
