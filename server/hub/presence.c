#include "server/hub/presence.h"

#define RETRY_US (100 * CS_MS)

static void write_holds(cs_buffer *body, const cs_presence *self, const cs_holds *holds) {
    for (uint32_t i = 0; i < holds->count; i++) {
        const cs_hold *hold = &holds->at[i];
        cs_message item = {.type = CS_HOLD,
                           .flags = hold->holder.writer == self->writer ? CS_YOURS : 0,
                           .peer = self->wants & CS_WANT_PEERS ? hold->holder.peer : 0};
        cs_name_copy(item.subject, hold->camera);
        cs_name_copy(item.name, hold->holder.name);
        if (!hold->broken)
            cs_item_write(body, &item);
    }
}

/* The asker is not counted, and a room that only it has called into being is left out. */
static void write_rooms(cs_buffer *body, const cs_presence *self, const cs_rooms *rooms,
                        const cs_hosted_room *own) {
    for (uint32_t i = 0; i < rooms->count; i++) {
        const cs_hosted_room *room = rooms->all[i];
        cs_message item = {.type = CS_ROOM,
                           .count = room->sessions[CS_ALL_SESSIONS].count - (room == own),
                           .rev = room->journal.room.rev,
                           .time_us = cs_journal_time(&room->journal, rooms->context->now_us)};
        cs_name_copy(item.subject, cs_hosted_room_name(room));
        if ((item.count || item.rev) && !cs_hosted_room_ended(room) &&
            !cs_grant_check_room(self->grant, item.subject, NULL))
            cs_item_write(body, &item);
    }
}

/* `peers` is a list or a difference, as `presence` says, or NULL. */
static void send_presence(cs_presence *self, const cs_rooms *rooms, const cs_hosted_room *room,
                          const cs_buffer *peers, cs_message *presence) {
    cs_buffer *body = &rooms->context->body;
    cs_buffer_clear(body);
    write_holds(body, self, &room->holds);
    if (peers)
        cs_write_raw(body, peers->data, peers->size);
    if (self->wants & CS_WANT_ROOMS)
        write_rooms(body, self, rooms, room);
    self->owed = body->failed || (peers && peers->failed);
    self->has_peers &= !self->owed;
    self->holds_version = room->holds.version;
    self->peers_version = room->peers.version;
    presence->type = CS_PRESENCE;
    presence->body = cs_written(body);
    if (!self->owed)
        cs_connection_send(self->connection, CS_LANE_RELIABLE, presence);
}

void cs_presence_start(cs_presence *self, const cs_rooms *rooms, const cs_hosted_room *room,
                       const cs_buffer *peers, bool always) {
    bool wants_lists = self->wants & (CS_WANT_PEERS | CS_WANT_ROOMS);
    self->holds_version = room->holds.version;
    self->has_peers = false;
    if (!self->grant->min_delay_us && (always || wants_lists || room->holds.count))
        send_presence(self, rooms, room, peers,
                      &(cs_message){.count = peers ? room->sessions[CS_ALL_SESSIONS].count : 0});
}

int64_t cs_presence_serve(cs_presence *self, const cs_rooms *rooms, const cs_hosted_room *room) {
    static const cs_buffer no_difference;
    const cs_peers *peers = &room->peers;
    bool wants_peers = self->wants & CS_WANT_PEERS;
    uint32_t missed = wants_peers ? peers->version - self->peers_version : 0;
    if ((!missed && !self->owed && self->holds_version == room->holds.version) ||
        self->grant->min_delay_us)
        return CS_NEVER;
    /* The room's list may be older than the one that a joiner was given: it waits for the next. */
    if (cs_connection_backlog(self->connection) ||
        (wants_peers && !missed && !self->has_peers && peers->out_of_date))
        return rooms->context->now_us + RETRY_US;
    bool differs = self->has_peers && missed <= 1 && self->wants & CS_TAKES_PARTS;
    const cs_buffer *list = !differs ? &peers->list : missed ? &peers->difference : &no_difference;
    self->has_peers = wants_peers;
    send_presence(self, rooms, room, wants_peers ? list : NULL,
                  &(cs_message){.flags = differs ? CS_PEERS_DIFFER : 0,
                                .count = wants_peers ? peers->count : 0});
    return self->owed ? rooms->context->now_us + RETRY_US : CS_NEVER;
}
