/* Gives the portable client a socket or a file. */
#include "client/api/client.h"
#include "client/native/enet_pipe.h"
#include "client/native/platform.h"
#include "client/native/replay_files.h"

#include <math.h>

int32_t camsync_open(const camsync_config *given, camsync_client **client) {
    camsync_config own, *config = &own;
    cs_error *error = cs_thread_error();
    if (!client)
        return cs_fail(error, CS_E_INVALID, "there is nowhere to put the client");
    *client = NULL;
    if (CS_SIZED_READ(camsync_config, config, given, error))
        return CS_E_INVALID;
    if (!!config->server + !!config->log + !!config->log_data > 1)
        return cs_fail(error, CS_E_INVALID, "give only one of server, log and log_data");
    if (config->log)
        return cs_replay_files_open(config, client);
    cs_pipe pipe;
    int result = config->server ? cs_enet_pipe_open(config->server, &pipe, error) : CS_OK;
    return result ? result
                  : cs_client_open(config, config->server ? &pipe : NULL, NULL, NULL, client);
}

int32_t camsync_wait(camsync_client *client, double seconds) {
    if (!client)
        return CS_E_INVALID;
    if (isnan(seconds))
        return cs_fail(&client->error, CS_E_INVALID, "the time to wait is NaN");
    int64_t wait_us = (int64_t)(fmax(0, fmin(seconds, 3600)) * CS_SECOND);
    const cs_link *link = cs_live_link(client->source);
    if (link)
        wait_us = cs_earlier(wait_us, cs_live_due_us(client->source) - cs_monotonic_us());
    if (wait_us <= 0)
        return CS_OK;
    if (link && link->pipe.wait && link->phase != CS_LINK_WAITING)
        link->pipe.wait(link->pipe.context, wait_us);
    else
        cs_sleep_us(wait_us);
    return CS_OK;
}
