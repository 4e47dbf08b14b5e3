/* Making a client, for the layer that gives it a socket or a file: client/native or client/wasm. */
#ifndef CS_API_CLIENT_H
#define CS_API_CLIENT_H

#include "client/api/sized.h"
#include "client/frame/client.h"
#include "client/source/live.h"
#include "proto/log.h"
#include "proto/thread_error.h"

/* Live with a pipe, a replay with a file or config->log_data, otherwise local. `config` is the
 * game's, of any release. The client owns pipe and file, also if it cannot be made. `close_file`
 * may be NULL. */
int cs_client_open(const camsync_config *config, const cs_pipe *pipe, const cs_source *file,
                   void (*close_file)(void *context), camsync_client **client);

#endif
