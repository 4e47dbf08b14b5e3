#include "client/frame/upkeep.h"

#include "client/frame/changes.h"
#include "proto/seal.h"

/* A reset of this client's own is about to give the room another clock, and an empty roster. */
static bool can_send(const camsync_client *client) {
    return client->source->ready && client->source->reachable && !client->reset_ticket;
}

static bool tie_was_replaced(const camsync_client *client) {
    const cs_ties *ties = &client->replica.room.ties;
    return client->tying_epoch != client->source->epoch ||
           (ties->count && ties->at[ties->count - 1].room_us > client->tying.tie.room_us);
}

int cs_upkeep_tie(camsync_client *client, const cs_record *tick) {
    cs_tying *tying = &client->tying;
    int result = cs_check_writable(client);
    client->ticks = true;
    client->ticked_us = (double)tick->game_us;
    if (result || !can_send(client))
        return result;
    if (tie_was_replaced(client))
        tying->tied = false;
    client->tying_epoch = client->source->epoch;
    if (!cs_tying_tick(tying, cs_source_now_us(client->source) + (double)client->look_ahead_us,
                       (double)tick->game_us, (double)tick->rate / CS_RATE_ONE))
        return CS_OK;
    cs_record request;
    cs_record_init(&request, CS_CLOCK);
    request.time_us = tying->tie.room_us;
    /* With any deadline it expires at a reset, and is not applied to the next match's clock. */
    request.deadline_us = cs_changes_deadline(client, CS_BLEND_MAX);
    request.game_us = tying->tie.game_us;
    request.rate = tying->tie.rate;
    if ((result = cs_changes_send(client, &request)))
        tying->tied = false;
    return result;
}

int cs_upkeep_roster(camsync_client *client) {
    cs_roster_goal *goal = &client->roster;
    const cs_room_source *source = client->source;
    if (!goal->given || !can_send(client))
        return CS_OK;
    if (!goal->based || client->roster_epoch != source->epoch) {
        if (cs_roster_goal_rebase(goal, &source->received))
            return cs_fail_memory(&client->error);
        client->roster_epoch = source->epoch;
    }
    int result = CS_OK;
    uint64_t before = client->last_ticket;
    for (cs_record request; !result && cs_roster_goal_next(goal, &request);) {
        result = cs_changes_queue(client, cs_changes_of_game(client, &request));
        if (!result && cs_roster_goal_note(goal, &request))
            result = cs_fail_memory(&client->error);
    }
    if (client->last_ticket != before)
        cs_changes_flush(client);
    return result;
}

int cs_upkeep_set_level(camsync_client *client, cs_buffer *mesh) {
    client->level_hash[0] = '\0';
    client->level_state = mesh->size ? CS_LEVEL_SENDING : CS_LEVEL_UNNAMED;
    if (mesh->size) {
        cs_seal_hash(cs_written(mesh), client->level_hash);
        client->source->ops->store_level(client->source, mesh, client->level_hash, &client->error);
    }
    return cs_upkeep_level(client);
}

int cs_upkeep_level(camsync_client *client) {
    cs_room_source *source = client->source;
    if (client->level_state == CS_LEVEL_SENDING) {
        cs_error refusal;
        int stored = source->ops->store_level(source, NULL, NULL, &refusal);
        if (stored < 0)
            cs_client_event(client, CAMSYNC_EVENT_REFUSED, client->level_hash, &refusal);
        if (stored)
            client->level_state = stored < 0 ? CS_LEVEL_UNSET : CS_LEVEL_UNNAMED;
    }
    if (client->level_state == CS_LEVEL_NAMED && client->level_epoch != source->epoch &&
        client->ticks && client->level_hash[0])
        client->level_state = CS_LEVEL_UNNAMED;
    if (client->level_state != CS_LEVEL_UNNAMED || !can_send(client))
        return CS_OK;
    cs_record request;
    cs_record_begin(&request, CS_LEVEL, client->level_hash);
    client->level_state = CS_LEVEL_NAMED;
    client->level_epoch = source->epoch;
    return cs_changes_send(client, cs_changes_of_game(client, &request));
}
