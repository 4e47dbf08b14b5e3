/* Gives the portable client a WebSocket, as client/native/open.c gives it ENet or a file. */
#include "client/api/client.h"
#include "client/wasm/socket.h"

int32_t camsync_open(const camsync_config *config, camsync_client **client) {
    cs_error *error = cs_thread_error();
    cs_pipe pipe;
    *client = NULL;
    if (config->server && config->log_data)
        return cs_fail(error, CS_E_INVALID, "give only one of server and log");
    int result = config->server ? cs_socket_pipe_open(config->server, &pipe, error) : CS_OK;
    return result ? result
                  : cs_client_open(config, config->server ? &pipe : NULL, NULL, NULL, client);
}
