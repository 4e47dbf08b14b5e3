#include "client/cli/session.h"

#include "proto/message.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const double join_patience = 4, answer_patience = 10; /* seconds */
/* On a live link, the daemon holds back answers to slow a writer: this long at --max-rate 1. */
static const double slowed_patience = 3 * CS_REQUEST_WINDOW;

static int library_failure(const cs_session *session, int32_t code) {
    return cs_complain(code == CAMSYNC_E_INVALID ? CS_BAD_INPUT : CS_FAILED, "%s",
                       camsync_last_error(session->client));
}

static int pass_hold(cs_session *session, const camsync_event *refusal) {
    if (strcmp(session->last_hold, refusal->text) != 0)
        cs_warn("%s; going on without the changes to it", refusal->text);
    memcpy(session->last_hold, refusal->text, sizeof session->last_hold);
    session->answered = session->updated;
    session->held++;
    return CS_DONE;
}

static int handle(cs_session *session, const camsync_event *event) {
    const char *server = session->options->server;
    switch (event->type) {
    case CAMSYNC_EVENT_STORED:
        session->last_stored = *event;
        session->answered = session->updated;
        session->stored++;
        return CS_DONE;
    case CAMSYNC_EVENT_REFUSED:
        if (session->passes_holds && event->code == CAMSYNC_E_HELD)
            return pass_hold(session, event);
        return cs_complain(CS_FAILED, "refused: %s", event->text);
    case CAMSYNC_EVENT_DISCONNECTED:
        if (session->joined && !session->cut_off && session->status.state != CAMSYNC_STATE_REFUSED)
            cs_warn("lost the daemon at %s (%s); trying again", server, event->text);
        session->cut_off = session->joined;
        return CS_DONE;
    case CAMSYNC_EVENT_CONNECTED:
        if (session->cut_off)
            cs_say("reconnected to %s", server);
        session->cut_off = false;
        return CS_DONE;
    default:
        return CS_DONE;
    }
}

int cs_session_update(cs_session *session, double now) {
    int32_t code = camsync_update(session->client, now - session->updated);
    if (code < 0)
        return library_failure(session, code);
    session->updated = now;
    camsync_get_status(session->client, &session->status);
    camsync_event event = {.size = sizeof event};
    while (camsync_poll(session->client, &event) > 0)
        if (handle(session, &event))
            return CS_FAILED;
    if (session->status.state == CAMSYNC_STATE_REFUSED)
        return cs_complain(CS_FAILED, "the daemon at %s refused to open room \"%s\": %s",
                           session->options->server, session->options->room,
                           session->status.reason);
    if (!session->status.unsent)
        session->answered = now;
    if (!session->status.unsent || session->status.state == CAMSYNC_STATE_LIVE)
        session->alive = now;
    if (now - session->alive > answer_patience || now - session->answered > slowed_patience)
        return cs_complain(
            CS_FAILED, "the daemon at %s stopped answering; %" PRIu32 " change%s may not be stored",
            session->options->server, session->status.unsent,
            session->status.unsent == 1 ? "" : "s");
    return CS_DONE;
}

/* Never for long, so that signals and deadlines are seen. */
int cs_session_wait(cs_session *session, double seconds) {
    camsync_wait(session->client, fmin(fmax(seconds, 0), 0.1));
    return cs_session_update(session, cs_seconds());
}

int cs_session_open(cs_session *session, const cs_options *options, uint32_t flags, double delay) {
    double start = cs_seconds();
    *session = (cs_session){.options = options,
                            .status.size = sizeof session->status,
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
    int32_t code = camsync_open(&config, &session->client);
    int status =
        code < 0 ? library_failure(session, code) : cs_session_update(session, cs_seconds());
    while (!status && session->status.state != CAMSYNC_STATE_LIVE) {
        if (cs_seconds() - start > join_patience)
            return cs_complain(CS_FAILED, "no answer from %s: is camsyncd running there?",
                               options->server);
        status = cs_session_wait(session, 1);
    }
    session->joined = !status;
    return status;
}

void cs_session_close(cs_session *session) {
    camsync_close(session->client);
}

int cs_session_send(cs_session *session, const cs_record *request) {
    uint8_t buffer[CS_RECORD_MAX];
    cs_buffer encoded = cs_buffer_on(buffer, sizeof buffer);
    cs_record_encode(request, &encoded);
    /* Fewer than the library keeps events for, so that no refusal goes unseen. */
    const uint64_t unanswered_max = 100;
    while (session->sent - session->stored - session->held >= unanswered_max &&
           session->status.unsent)
        if (cs_session_wait(session, 1))
            return CS_FAILED;
    int32_t code = camsync_submit(session->client, buffer, (uint32_t)encoded.size);
    if (code < 0)
        return library_failure(session, code);
    session->sent++;
    camsync_get_status(session->client, &session->status);
    return CS_DONE;
}

int cs_session_finish(cs_session *session) {
    int status = cs_session_update(session, cs_seconds());
    while (!status && session->status.unsent)
        status = cs_session_wait(session, 1);
    return status;
}

static int take_records(cs_session *session, cs_room *room) {
    const void *data;
    uint32_t size;
    cs_record record;
    cs_error error;
    for (int32_t kind; (kind = camsync_next_record(session->client, &data, &size)) > 0;) {
        cs_bytes bytes = {data, size};
        if (kind == CAMSYNC_RECORD_SNAPSHOT ? cs_snapshot_decode(bytes, room, &error)
                                            : cs_room_push(room, bytes, &record, &error))
            return cs_complain(CS_FAILED, "%s", error.text);
    }
    return CS_DONE;
}

int cs_session_room(cs_session *session, cs_room *room, int64_t *time_us) {
    int status = take_records(session, room);
    *time_us = llround((session->status.room_time - session->status.delay) * CS_SECOND);
    *time_us = *time_us > room->commit_us ? *time_us : room->commit_us;
    *time_us = *time_us > room->time_us ? *time_us : room->time_us;
    return !status && cs_room_advance(room, *time_us) ? cs_complain_memory() : status;
}

void cs_session_drop_records(cs_session *session) {
    const void *data;
    uint32_t size;
    while (camsync_next_record(session->client, &data, &size) > 0)
        continue;
}
