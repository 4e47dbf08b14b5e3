/* A bare client of the simulated daemon: it has no library and no network, says just what a test
 * tells it to, and keeps what it is sent. */
#ifndef TESTS_SIM_BARE_H
#define TESTS_SIM_BARE_H

#include "proto/channel.h"
#include "proto/feed.h"
#include "proto/presence.h"
#include "tests/sim/scene.h"

enum { BARE_TYPES = CS_SNAPSHOT_PART + 1 };

typedef struct bare {
    sim_world *world;
    cs_session *session; /* NULL once dropped */
    cs_channel channel;
    bool greeted;
    bool stalled; /* all that it is sent stays in its backlog */
    size_t backlog, bytes;
    uint32_t counts[BARE_TYPES];
    cs_message last[BARE_TYPES]; /* with no bytes */
    cs_error error;              /* in the last message that had one */
    cs_buffer presence, parts;   /* parts: of snapshots and levels */
    uint32_t entries;
    int64_t oldest_us, newest_us; /* the room times of those entries */
    int64_t first_game_us, newest_game_us;
    uint64_t run;
} bare;

static inline void bare_take_entries(bare *self, cs_bytes body) {
    cs_reader reader = cs_reader_on(body);
    for (cs_feed_entry entry; cs_feed_entry_read(&reader, &entry);) {
        require(!self->entries || entry.room_us > self->newest_us);
        self->newest_us = entry.room_us;
        self->newest_game_us = cs_feed_entry_game_us(&entry);
        self->run = entry.run;
        if (self->entries++)
            continue;
        self->oldest_us = entry.room_us;
        self->first_game_us = self->newest_game_us;
    }
}

static inline void bare_receive(void *peer, int lane, cs_bytes wire) {
    bare *self = peer;
    cs_message message;
    require(self->greeted ? cs_channel_unwrap(&self->channel, lane, wire, NULL, &message)
                          : cs_message_decode(wire, &message));
    require(message.type < BARE_TYPES);
    self->greeted = true;
    self->bytes += wire.size;
    self->backlog += self->stalled && lane == CS_LANE_RELIABLE ? wire.size : 0;
    self->counts[message.type]++;
    self->last[message.type] = message;
    if (message.type == CS_RESULTS) {
        cs_reader results = cs_reader_on(message.body);
        require(cs_item_read(&results, &message));
    }
    if (message.code)
        cs_message_get_error(&message, &self->error);
    if (message.type == CS_FEED || message.type == CS_FEED_PAST)
        bare_take_entries(self, message.body);
    else if (message.type == CS_PRESENCE)
        require(cs_presence_apply(&self->presence, &message));
    else if (message.type == CS_LEVEL_PART || message.type == CS_SNAPSHOT_PART)
        cs_write_raw(&self->parts, message.body.data, message.body.size);
}

static inline size_t bare_backlog(void *peer) {
    return ((const bare *)peer)->backlog;
}

static inline void bare_drop(void *peer) {
    ((bare *)peer)->session = NULL;
}

static inline void bare_send(bare *self, int lane, cs_message message) {
    cs_buffer wire = {0};
    require(self->session && cs_channel_wrap(&self->channel, lane, &message, NULL, &wire));
    cs_session_receive(self->session, lane, cs_written(&wire));
    self->world->hub_due_us = self->world->now_us;
    cs_buffer_free(&wire);
}

static inline uint64_t bare_stream(const bare *self) {
    return self->last[CS_WELCOME].stream;
}

/* Sends HELLO and JOIN. `grant` is for a sealed world; `join` needs only its flags and delay. */
static inline void bare_join(bare *self, sim_world *world, const cs_grant *grant, cs_message join) {
    static const cs_transport transport = {
        .bearer = true, .send = bare_receive, .backlog = bare_backlog, .drop = bare_drop};
    char token[CS_TOKEN_TEXT] = "";
    cs_buffer hello = {0};
    cs_keys keys;
    if (grant) {
        ok(cs_keys_parse((cs_bytes){(const uint8_t *)world->keys, strlen(world->keys)}, &keys,
                         NULL));
        ok(cs_token_make(&keys, grant, token, NULL));
    }
    *self = (bare){.world = world, .stalled = self->stalled};
    require(self->session = cs_hub_accept(world->hub, &transport, self));
    cs_message_encode(&(cs_message){.type = CS_HELLO,
                                    .version = 1,
                                    .bearer = {(const uint8_t *)token, strlen(token)}},
                      &hello);
    cs_session_receive(self->session, CS_LANE_RELIABLE, cs_written(&hello));
    cs_buffer_free(&hello);
    join.type = CS_JOIN;
    join.seq = 1;
    join.writer = random_bits(&world->random);
    if (!join.subject[0])
        cs_name_copy(join.subject, "default");
    bare_send(self, CS_LANE_RELIABLE, join);
}

/* Names the stream, so that records and the feed flow. `rev` is that of its snapshot. */
static inline void bare_acknowledge(bare *self, uint64_t rev) {
    bare_send(self, CS_LANE_FAST,
              (cs_message){.type = CS_ACK, .stream = bare_stream(self), .rev = rev});
}

static inline void bare_request(bare *self, uint64_t seq, uint64_t epoch,
                                const cs_record *request) {
    cs_buffer body = {0};
    cs_record_encode(request, &body);
    cs_put_close(&body, 0);
    self->error.code = CS_OK;
    bare_send(
        self, CS_LANE_FAST,
        (cs_message){.type = CS_REQUESTS, .seq = seq, .epoch = epoch, .body = cs_written(&body)});
    cs_buffer_free(&body);
    sim_run(self->world, 0.001);
}

static inline void bare_leave(bare *self) {
    if (self->session)
        cs_session_lost(self->session);
    cs_buffer_free(&self->presence);
    cs_buffer_free(&self->parts);
    *self = (bare){0};
}

#endif
