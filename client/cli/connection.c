#include "client/cli/connection.h"

#include "proto/message.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const double join_patience = 4, answer_patience = 10; /* seconds */
/* On a live link, the daemon holds back answers to slow a writer: this long at --max-rate 1. */
static const double slowed_patience = 3 * CS_REQUEST_WINDOW;

static int library_failure(const cs_connection *connection, int32_t code) {
    return cs_complain(code == CAMSYNC_E_INVALID ? CS_BAD_INPUT : CS_FAILED, "%s",
                       camsync_last_error(connection->client));
}

static int pass_hold(cs_connection *connection, const camsync_event *refusal) {
    if (strcmp(connection->last_hold, refusal->text) != 0)
        cs_warn("%s; going on without the changes to it", refusal->text);
    memcpy(connection->last_hold, refusal->text, sizeof connection->last_hold);
    connection->answered = connection->updated;
    connection->held++;
    return CS_DONE;
}

static int handle(cs_connection *connection, const camsync_event *event) {
    const char *server = connection->options->server;
    switch (event->type) {
    case CAMSYNC_EVENT_STORED:
        connection->last_stored = *event;
        connection->answered = connection->updated;
        connection->stored++;
        return CS_DONE;
    case CAMSYNC_EVENT_REFUSED:
        connection->refusal = event->code;
        if (connection->probing)
            return CS_DONE;
        if (connection->passes_holds && event->code == CAMSYNC_E_HELD)
            return pass_hold(connection, event);
        return cs_complain(CS_FAILED, "refused: %s", event->text);
    case CAMSYNC_EVENT_DISCONNECTED:
        if (connection->joined && !connection->cut_off &&
            connection->status.state != CAMSYNC_STATE_REFUSED)
            cs_warn("lost the daemon at %s (%s); trying again", server, event->text);
        connection->cut_off = connection->joined;
        return CS_DONE;
    case CAMSYNC_EVENT_CONNECTED:
        if (connection->cut_off)
            cs_say("reconnected to %s", server);
        connection->cut_off = false;
        return CS_DONE;
    default:
        return CS_DONE;
    }
}

int cs_connection_update(cs_connection *connection, double now) {
    return cs_connection_step(connection, now, (camsync_step){0});
}

int cs_connection_step(cs_connection *connection, double now, camsync_step step) {
    step.size = sizeof step;
    step.dt = now - connection->updated;
    int32_t code = camsync_update_step(connection->client, &step);
    if (code < 0)
        return library_failure(connection, code);
    connection->updated = now;
    camsync_get_status(connection->client, &connection->status);
    camsync_event event = {.size = sizeof event};
    while (camsync_poll(connection->client, &event) > 0)
        if (handle(connection, &event))
            return CS_FAILED;
    if (connection->status.state == CAMSYNC_STATE_REFUSED)
        return cs_complain(CS_FAILED, "the daemon at %s refused to open room \"%s\": %s",
                           connection->options->server, connection->options->room,
                           connection->status.reason);
    if (!connection->status.unsent)
        connection->answered = now;
    if (!connection->status.unsent || connection->status.state == CAMSYNC_STATE_LIVE)
        connection->alive = now;
    if (now - connection->alive > answer_patience || now - connection->answered > slowed_patience)
        return cs_complain(
            CS_FAILED, "the daemon at %s stopped answering; %" PRIu32 " change%s may not be stored",
            connection->options->server, connection->status.unsent,
            connection->status.unsent == 1 ? "" : "s");
    return CS_DONE;
}

/* Never for long, so that signals and deadlines are seen. */
int cs_connection_wait(cs_connection *connection, double seconds) {
    camsync_wait(connection->client, fmin(fmax(seconds, 0), 0.1));
    return cs_connection_update(connection, cs_seconds());
}

int cs_connection_open(cs_connection *connection, const cs_options *options, uint32_t flags,
                       double delay) {
    double start = cs_seconds();
    *connection = (cs_connection){.options = options,
                                  .status.size = sizeof connection->status,
                                  .updated = start,
                                  .answered = start,
                                  .alive = start};
    camsync_config config = {.size = sizeof config,
                             .flags = flags | CAMSYNC_OPEN_NO_DELAY,
                             .server = options->server,
                             .room = options->room,
                             .token = options->token,
                             .name = options->name,
                             .delay = delay};
    char room[CS_NAME_SIZE];
    cs_error error;
    if (cs_name_set(room, options->room, "room", &error))
        return cs_complain(CS_BAD_INPUT, "%s", error.text);
    if (!*options->server)
        return cs_complain(CS_BAD_INPUT, "--server is empty; it takes HOST:PORT");
    int32_t code = camsync_open(&config, &connection->client);
    int status = code < 0 ? library_failure(connection, code)
                          : cs_connection_update(connection, cs_seconds());
    while (!status && connection->status.state != CAMSYNC_STATE_LIVE) {
        if (cs_seconds() - start > join_patience)
            return cs_complain(CS_FAILED, "no answer from %s: is camsyncd running there?",
                               options->server);
        status = cs_connection_wait(connection, 1);
    }
    connection->joined = !status;
    return status;
}

void cs_connection_close(cs_connection *connection) {
    camsync_close(connection->client);
}

int cs_connection_send(cs_connection *connection, const cs_record *request) {
    uint8_t buffer[CS_RECORD_MAX];
    cs_buffer encoded = cs_buffer_on(buffer, sizeof buffer);
    cs_record_encode(request, &encoded);
    /* Fewer than the library keeps events for, so that no refusal goes unseen. */
    const uint64_t unanswered_max = 100;
    while (connection->sent - connection->stored - connection->held >= unanswered_max &&
           connection->status.unsent)
        if (cs_connection_wait(connection, 1))
            return CS_FAILED;
    int32_t code = camsync_submit(connection->client, buffer, (uint32_t)encoded.size);
    if (code < 0)
        return library_failure(connection, code);
    connection->sent++;
    camsync_get_status(connection->client, &connection->status);
    return CS_DONE;
}

int cs_connection_finish(cs_connection *connection) {
    int status = cs_connection_update(connection, cs_seconds());
    while (!status && connection->status.unsent)
        status = cs_connection_wait(connection, 1);
    return status;
}

/* The request's deadline is long past, so a daemon that does know the parameter refuses it too. */
int cs_connection_knows(cs_connection *connection, cs_param_id param, bool *knows) {
    cs_record request;
    cs_value value;
    cs_value_initial(cs_param_by_id(param), &value);
    cs_record_set(cs_record_begin(&request, CS_SET, "probe"), param, &value);
    request.deadline_us = 1;
    connection->probing = true;
    int status = cs_connection_send(connection, &request);
    if (!status && !(status = cs_connection_finish(connection)))
        connection->sent--;
    connection->probing = false;
    *knows = connection->refusal != CAMSYNC_E_VERSION;
    return status;
}

static int take_records(cs_connection *connection, cs_room *room) {
    const void *data;
    uint32_t size;
    cs_record record;
    cs_error error;
    for (int32_t kind; (kind = camsync_next_record(connection->client, &data, &size)) > 0;) {
        cs_bytes bytes = {data, size};
        if (kind == CAMSYNC_RECORD_SNAPSHOT ? cs_snapshot_decode(bytes, room, &error)
                                            : cs_room_push(room, bytes, &record, &error))
            return cs_complain(CS_FAILED, "%s", error.text);
    }
    return CS_DONE;
}

int cs_connection_room(cs_connection *connection, cs_room *room, int64_t *time_us) {
    int status = take_records(connection, room);
    *time_us = llround((connection->status.room_time - connection->status.delay) * CS_SECOND);
    *time_us = *time_us > room->commit_us ? *time_us : room->commit_us;
    *time_us = *time_us > room->time_us ? *time_us : room->time_us;
    return !status && cs_room_advance(room, *time_us) ? cs_complain_memory() : status;
}

int cs_connection_room_at(cs_connection *connection, cs_room *room, int64_t time_us) {
    int status = take_records(connection, room);
    return !status && cs_room_advance(room, time_us) ? cs_complain_memory() : status;
}

void cs_connection_drop_records(cs_connection *connection) {
    const void *data;
    uint32_t size;
    while (camsync_next_record(connection->client, &data, &size) > 0)
        continue;
}
