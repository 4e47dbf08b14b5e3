/* Who holds what and who is there. Each message has the whole of it, so only the newest matters. */
#include "server/hub/state.h"

#include <string.h>

void cs_presence_changed(cs_hub *hub, cs_venue *venue, uint64_t only_wanting) {
    for (cs_session *session = venue->sessions; session; session = session->next)
        if (!session->grant.min_delay_us && (session->wants & only_wanting) == only_wanting) {
            session->presence_stale = true;
            cs_venue_wake(hub, venue, hub->now_us);
        }
}

static void write_holds(cs_buffer *body, const cs_session *session) {
    for (uint32_t i = 0; i < session->venue->hold_count; i++) {
        const cs_hold *hold = &session->venue->holds[i];
        cs_message item = {.type = CS_HOLD,
                           .flags = hold->writer == session->writer ? CS_YOURS : 0};
        cs_name_copy(item.subject, hold->camera);
        cs_name_copy(item.name, hold->name);
        if (!hold->broken)
            cs_item_write(body, &item);
    }
}

static void write_peers(cs_buffer *body, const cs_venue *venue) {
    uint32_t listed = 0;
    for (uint64_t role = CS_ROLE_COUNT; role-- > 0;)
        for (const cs_session *peer = venue->sessions; peer && listed < CS_PEERS_LISTED;
             peer = peer->next) {
            if (peer->grant.role != role)
                continue;
            cs_message item = {.type = CS_PEER, .role = role};
            cs_name_copy(item.name, peer->grant.name);
            cs_item_write(body, &item);
            listed++;
        }
}

/* The asker is not counted, and a room that only it has called into being is left out. */
static void write_room(void *context, const cs_room_info *room) {
    const cs_session *session = context;
    bool here = strcmp(room->name, cs_venue_name(session->venue)) == 0;
    cs_message item = {
        .type = CS_ROOM, .count = room->viewers - here, .rev = room->rev, .time_us = room->time_us};
    cs_name_copy(item.subject, room->name);
    if ((item.count || item.rev) && !cs_grant_check_room(&session->grant, room->name, NULL))
        cs_item_write(&session->hub->body, &item);
}

void cs_presence_send(cs_session *session) {
    cs_buffer *body = &session->hub->body;
    /* It is all about the present, which a viewer under a minimum delay may not see. */
    if (session->grant.min_delay_us)
        return;
    cs_buffer_clear(body);
    write_holds(body, session);
    if (session->wants & CS_WANT_PEERS)
        write_peers(body, session->venue);
    if (session->wants & CS_WANT_ROOMS)
        cs_hub_each_room(session->hub, write_room, session);
    session->presence_stale = body->failed;
    cs_message presence = {.type = CS_PRESENCE,
                           .count =
                               session->wants & CS_WANT_PEERS ? session->venue->session_count : 0,
                           .body = cs_written(body)};
    if (!body->failed)
        cs_session_send(session, CS_LANE_RELIABLE, &presence);
}
