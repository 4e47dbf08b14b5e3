/* A replay from files: a log, and the feed and the levels that the daemon keeps beside it. */
#ifndef CS_REPLAY_FILES_H
#define CS_REPLAY_FILES_H

#include "camsync.h"

/* Opens config->log. `config` is of this library's own size. */
int cs_replay_files_open(const camsync_config *config, camsync_client **client);

#endif
