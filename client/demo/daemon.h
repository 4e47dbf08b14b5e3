/* A camsyncd of the demo's own, on free loopback ports. It does not outlive the demo. */
#ifndef CS_DEMO_DAEMON_H
#define CS_DEMO_DAEMON_H

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct cs_demo_daemon {
    pid_t pid;
    char data[PATH_MAX]; /* a folder made for this run */
    char address[128], console[128];
} cs_demo_daemon;

/* Its data goes under `folder`. Stop it whether or not this succeeds. */
int cs_demo_daemon_start(cs_demo_daemon *daemon, const char *folder, bool console);
/* Fails if it has stopped by itself. */
int cs_demo_daemon_check(cs_demo_daemon *daemon);
/* Moves the default room's log, if it has one, to `log`, and deletes the rest of its data. */
int cs_demo_daemon_stop(cs_demo_daemon *daemon, const char *log);

#endif
