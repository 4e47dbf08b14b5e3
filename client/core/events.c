/* What a game polls for: events, and the state of the link. */
#include "client/core/client.h"

#include <string.h>

camsync_event *cs_event_add(camsync_client *client, int32_t type, const char *name) {
    if (client->event_count == CS_EVENTS_MAX) {
        client->event_first++;
        client->event_count--;
        client->events_dropped++;
    }
    camsync_event *event =
        &client->events[(client->event_first + client->event_count++) % CS_EVENTS_MAX];
    *event = (camsync_event){.type = type, .time = client->play_us / CS_SECOND};
    cs_name_copy(event->name, name);
    return event;
}

camsync_event *cs_event_error(camsync_client *client, int32_t type, const cs_error *error) {
    camsync_event *event = cs_event_add(client, type, "");
    event->code = error->code;
    memcpy(event->text, error->text, sizeof event->text);
    return event;
}

int32_t camsync_poll(camsync_client *client, camsync_event *event) {
    if (!client || CS_SIZED_CHECK(camsync_event, event, &client->error))
        return CS_E_INVALID;
    if (!client->event_count)
        return 0;
    CS_SIZED_WRITE(event, &client->events[client->event_first++ % CS_EVENTS_MAX]);
    client->event_count--;
    return 1;
}

static void describe_link(const cs_link *link, camsync_status *status) {
    status->state = link->live       ? CAMSYNC_STATE_LIVE
                    : link->refused  ? CAMSYNC_STATE_REFUSED
                    : link->was_live ? CAMSYNC_STATE_RECONNECTING
                                     : CAMSYNC_STATE_CONNECTING;
    status->delay = (double)link->delay_us / CS_SECOND;
    status->round_trip = (double)link->round_trip_us / CS_SECOND;
    status->loss = cs_channel_loss(&link->channel);
    status->unsent = (uint32_t)(link->outbox.next_ticket - link->outbox.first_ticket);
    status->role = (int32_t)link->role;
    status->peers = link->peer_count;
    link->pipe.count_bytes(link->pipe.context, &status->bytes_sent, &status->bytes_received);
    memcpy(status->reason, link->reason.text, sizeof status->reason);
}

int32_t camsync_get_status(camsync_client *client, camsync_status *theirs) {
    camsync_status own, *status = &own;
    if (!client || CS_SIZED_CHECK(camsync_status, theirs, &client->error))
        return CS_E_INVALID;
    *status = (camsync_status){.state = client->replay ? CAMSYNC_STATE_REPLAY : CAMSYNC_STATE_LOCAL,
                               .epoch = client->epoch,
                               .rev = client->view.rev,
                               .room_time = cs_room_time_us(client) / CS_SECOND,
                               .play_time = client->play_us / CS_SECOND,
                               .role = client->replay ? CAMSYNC_ROLE_VIEWER : CAMSYNC_ROLE_DIRECTOR,
                               .events_dropped = client->events_dropped};
    if (client->replay)
        status->end_time = (double)cs_replay_end_us(client) / CS_SECOND;
    if (client->link)
        describe_link(client->link, status);
    return CS_SIZED_WRITE(theirs, status);
}
