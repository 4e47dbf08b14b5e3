#include "client/core/client.h"

#include <stdlib.h>

_Static_assert((int)CAMSYNC_NAME_SIZE == CS_NAME_SIZE && (int)CAMSYNC_TEXT_SIZE == CS_ERROR_TEXT &&
                   (int)CAMSYNC_TOKEN_SIZE == CS_TOKEN_TEXT &&
                   (int)CAMSYNC_RECORD_SIZE == CS_RECORD_MAX,
               "the public sizes are the protocol's");

cs_error *cs_thread_error(void) {
    static _Thread_local cs_error error;
    return &error;
}

const char *camsync_version(void) {
    return CAMSYNC_VERSION;
}

const char *camsync_error_message(int32_t code) {
    return cs_error_message(code);
}

const char *camsync_last_error(const camsync_client *client) {
    return client ? client->error.text : cs_thread_error()->text;
}

static int set_up(camsync_client *client, const camsync_config *config) {
    if (!cs_axes_valid(config->axes))
        return cs_fail(&client->error, CS_E_INVALID, "there are no axes number %d",
                       (int)config->axes);
    client->axes = config->axes;
    client->playing = !client->link;
    client->stage = cs_stage_create();
    client->events = malloc(CS_EVENTS_MAX * sizeof *client->events);
    if (!client->stage || !client->events)
        return cs_fail_memory(&client->error);
    return client->replay ? cs_replay_start(client) : CS_OK;
}

int cs_client_open(const camsync_config *config, const cs_pipe *pipe, const cs_source *source,
                   void (*close_source)(void *context), camsync_client **client) {
    camsync_client *made = calloc(1, sizeof *made);
    *client = NULL;
    if (!made) {
        if (pipe)
            pipe->destroy(pipe->context);
        if (source && close_source)
            close_source(source->context);
        return cs_fail_memory(cs_thread_error());
    }
    int result = CS_OK;
    made->keeps_records = config->flags & CAMSYNC_OPEN_RECORDS;
    if (pipe)
        result = cs_link_create(made, config, pipe);
    else if (source || config->log_data)
        result = cs_replay_create(made, config, source, close_source);
    if (result || (result = set_up(made, config))) {
        *cs_thread_error() = made->error;
        camsync_close(made);
        return result;
    }
    *client = made;
    return CS_OK;
}

void camsync_close(camsync_client *client) {
    if (!client)
        return;
    cs_link_destroy(client->link);
    cs_replay_destroy(client->replay);
    for (uint32_t i = 0; i < client->seat_count; i++)
        cs_seat_destroy(client->seats[i]);
    if (client->stage)
        cs_stage_destroy(client->stage);
    cs_room_free(&client->view);
    cs_room_free(&client->settled);
    cs_buffer_free(&client->records);
    free(client->seats);
    free(client->events);
    free(client);
}

int32_t camsync_set_token(camsync_client *client, const char *token) {
    if (!client)
        return CS_E_INVALID;
    if (!client->link)
        return cs_fail(&client->error, CS_E_INVALID, "only a live client has a token");
    return cs_link_set_token(client->link, token, &client->error);
}
