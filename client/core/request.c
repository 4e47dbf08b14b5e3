/* Requests other than sets, and the way out for all: to the daemon, or into a local room. */
#include "client/core/client.h"

#include <string.h>

int cs_check_writable(camsync_client *client) {
    if (client->replay)
        return cs_fail(&client->error, CS_E_READ_ONLY, "a replay cannot be changed");
    return CS_OK;
}

void cs_request_answered(camsync_client *client, uint64_t ticket, const cs_record *request,
                         const cs_error *refusal) {
    cs_pen_answered(client, ticket, request, !refusal);
    if (refusal && !cs_drag_refused(client, ticket, request, refusal))
        return;
    camsync_event *event = refusal ? cs_event_error(client, CAMSYNC_EVENT_REFUSED, refusal)
                                   : cs_event_add(client, CAMSYNC_EVENT_STORED, "");
    cs_name_copy(event->name, request->name);
    event->ticket = ticket;
    if (!refusal) {
        event->rev = request->rev;
        event->time = (double)request->time_us / CS_SECOND;
    }
}

static int reset_local(camsync_client *client) {
    client->play_us = 0;
    return cs_mirror_replace(client, (cs_bytes){0}, client->epoch + 1, &client->error);
}

static int commit_local(camsync_client *client, cs_record *request) {
    uint8_t bytes[CS_RECORD_MAX];
    cs_buffer encoded = cs_buffer_on(bytes, sizeof bytes);
    if (request->kind == CS_RESET)
        return reset_local(client);
    if (request->kind == CS_BREAK)
        return cs_fail(&client->error, CS_E_NOT_FOUND, "nobody else is in a local room");
    if (request->kind == CS_RELEASE || (request->flags & CS_HOLDING && !request->mask))
        return CS_OK;
    int result = cs_mirror_advance(client);
    if (result ||
        (result = cs_room_admit(&client->view, request, cs_play_us(client), &client->error)))
        return result;
    cs_record_encode(request, &encoded);
    return cs_mirror_push(client, cs_written(&encoded), &client->error);
}

static int queue_local(camsync_client *client, const cs_record *request) {
    cs_record record = *request;
    client->last_ticket++;
    cs_pen_queued(client, &record);
    int result = commit_local(client, &record);
    cs_error refusal = client->error;
    cs_request_answered(client, client->last_ticket, &record, result ? &refusal : NULL);
    return result ? result : cs_mirror_advance(client);
}

int cs_request_queue(camsync_client *client, const cs_record *request) {
    uint8_t bytes[CS_RECORD_MAX];
    cs_buffer encoded = cs_buffer_on(bytes, sizeof bytes);
    if (cs_check_writable(client))
        return CS_E_READ_ONLY;
    if (!client->link)
        return queue_local(client, request);
    cs_record_encode(request, &encoded);
    if (encoded.failed)
        return cs_fail(&client->error, CS_E_LIMIT, "the request is over %d bytes", CS_RECORD_MAX);
    int result = cs_outbox_add(&client->link->outbox, cs_written(&encoded), &client->error);
    if (result)
        return result;
    client->last_ticket++;
    cs_pen_queued(client, request);
    return CS_OK;
}

/* Only the outbox is served: timeouts are judged in an update, after what has arrived is read. */
void cs_request_flush(camsync_client *client) {
    cs_link *link = client->link;
    if (!link || link->phase != CS_LINK_JOINED)
        return;
    link->now_us = link->pipe.now_us(link->pipe.context);
    cs_outbox_serve(link);
    link->pipe.flush(link->pipe.context);
}

int cs_request_send(camsync_client *client, const cs_record *request) {
    int result = cs_request_queue(client, request);
    cs_request_flush(client);
    return result;
}

int cs_request_set_blend(camsync_client *client, cs_record *request, const camsync_blend *blend) {
    camsync_blend own = {0};
    cs_error *error = &client->error;
    if ((blend && CS_SIZED_READ(camsync_blend, &own, blend, error)) ||
        cs_record_set_blend(request, own.seconds, own.ease, own.turns, error) ||
        cs_time_from_seconds(own.after, CS_TIME_MAX, "after", &request->time_us, error))
        return CS_E_INVALID;
    request->flags = request->time_us ? CS_RELATIVE : 0;
    return CS_OK;
}

static int send_named(camsync_client *client, cs_kind kind, const char *name, const char *what,
                      const camsync_blend *blend) {
    cs_record request;
    cs_record_init(&request, kind);
    if (!client || cs_name_set(request.name, name, what, &client->error) ||
        cs_request_set_blend(client, &request, blend))
        return CS_E_INVALID;
    return cs_request_send(client, &request);
}

int32_t camsync_take(camsync_client *client, const char *camera, const camsync_blend *blend) {
    return send_named(client, CS_TAKE, camera, "camera", blend);
}

int32_t camsync_remove(camsync_client *client, const char *camera) {
    return send_named(client, CS_REMOVE, camera, "camera", NULL);
}

int32_t camsync_mark(camsync_client *client, const char *name) {
    return send_named(client, CS_MARK, name, "mark", NULL);
}

int32_t camsync_break_hold(camsync_client *client, const char *camera) {
    return send_named(client, CS_BREAK, camera, "camera", NULL);
}

int32_t camsync_cancel(camsync_client *client, uint64_t rev) {
    cs_record request;
    cs_record_init(&request, CS_CANCEL);
    request.id = rev;
    return client ? cs_request_send(client, &request) : CS_E_INVALID;
}

int32_t camsync_reset(camsync_client *client) {
    cs_record request;
    cs_record_init(&request, CS_RESET);
    return client ? cs_request_send(client, &request) : CS_E_INVALID;
}

int32_t camsync_set_rail(camsync_client *client, const char *rail, const double *points,
                         uint32_t count, int32_t loop) {
    double converted[CS_RAIL_POINTS_MAX * 3] = {0};
    cs_record request;
    cs_record_init(&request, CS_POINTS);
    if (!client || cs_name_set(request.name, rail, "rail", &client->error))
        return CS_E_INVALID;
    if (count && !points)
        return cs_fail(&client->error, CS_E_INVALID, "the rail's points are NULL");
    for (size_t i = 0; i < count && i < CS_RAIL_POINTS_MAX; i++) {
        memcpy(&converted[3 * i], &points[3 * i], 3 * sizeof(double));
        cs_axes_point_in(client->axes, &converted[3 * i]);
    }
    if (cs_record_set_points(&request, converted, count, loop, &client->error))
        return CS_E_INVALID;
    return cs_request_send(client, &request);
}

int32_t camsync_name_player(camsync_client *client, uint64_t id, const char *name) {
    cs_record request;
    cs_record_init(&request, CS_ROSTER);
    request.id = id;
    if (!client || (name && cs_name_set(request.name, name, "player", &client->error)))
        return CS_E_INVALID;
    return cs_request_send(client, &request);
}

int32_t camsync_submit(camsync_client *client, const void *record, uint32_t size) {
    cs_record request;
    if (!client)
        return CS_E_INVALID;
    if (cs_record_decode((cs_bytes){record, record ? size : 0}, &request, NULL) || request.skipped)
        return cs_fail(&client->error, CS_E_INVALID,
                       "the record is malformed, or has a value that this version does not know");
    request.rev = 0;
    request.commit_us = 0;
    return cs_request_send(client, &request);
}

uint64_t camsync_last_ticket(const camsync_client *client) {
    return client ? client->last_ticket : 0;
}
