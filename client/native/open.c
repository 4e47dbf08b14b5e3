/* Gives the portable client a socket or a file. */
#include "client/api/client.h"
#include "client/native/enet_pipe.h"
#include "client/native/platform.h"

#include <errno.h>
#include <math.h>
#include <string.h>

static int64_t read_file(void *file, uint64_t offset, void *buffer, size_t size) {
    clearerr(file);
    if (cs_file_seek(file, (int64_t)offset, SEEK_SET) != 0)
        return -1;
    size_t got = fread(buffer, 1, size, file);
    return ferror(file) ? -1 : (int64_t)got;
}

static uint64_t file_size(void *file) {
    int64_t size = cs_file_seek(file, 0, SEEK_END) == 0 ? cs_file_tell(file) : 0;
    return size > 0 ? (uint64_t)size : 0;
}

static void close_file(void *file) {
    fclose(file);
}

static int open_log(const camsync_config *config, camsync_client **client, cs_error *error) {
    FILE *file = cs_file_open(config->log, "rb");
    if (!file)
        return cs_fail(error, CS_E_STORAGE, "%.150s: %s", config->log, strerror(errno));
    setvbuf(file, NULL, _IONBF, 0);
    int result =
        cs_client_open(config, NULL, &(cs_source){file, read_file, file_size}, close_file, client);
    return result ? cs_fail(error, result, "%.150s: %s", config->log, error->text) : CS_OK;
}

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
        return open_log(config, client, error);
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
        wait_us = cs_earlier(wait_us, cs_link_due_us(link) - cs_monotonic_us());
    if (wait_us <= 0)
        return CS_OK;
    if (link && link->phase != CS_LINK_WAITING)
        cs_enet_pipe_wait(&link->pipe, wait_us);
    else
        cs_sleep_us(wait_us);
    return CS_OK;
}
