/* The hub, and all that connects it to the world, on one loop. */
#ifndef CS_DAEMON_H
#define CS_DAEMON_H

#include "server/options.h"

/* Serves until SIGINT or SIGTERM, or fails to start. CS_E_INVALID is a fault of the options. */
int cs_daemon_run(cs_options *options, cs_error *error);

#endif
