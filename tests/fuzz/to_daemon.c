/* Messages from four clients to the hub. In `how`: bit 0 is the lane, bits 1 and 2 the client, bit
 * 3 hangs up afterwards, and the rest lets time pass. */
#include "proto/feed.h"
#include "proto/seal.h"
#include "tests/fuzz/targets.h"
#include "tests/support/script.h"

typedef struct {
    cs_session *session;
    uint16_t counter;
} peer;

static void send_message(void *to, int lane, cs_bytes message) {
    size_t skip = lane == CS_LANE_FAST ? 2 : 0;
    cs_message decoded;
    promise(((peer *)to)->session && message.size > skip);
    promise(cs_message_decode((cs_bytes){message.data + skip, message.size - skip}, &decoded));
}

static size_t backlog(void *to) {
    (void)to;
    return 0;
}

static void drop(void *to) {
    *(peer *)to = (peer){0};
}

static void deliver(fuzz_world *world, peer *from, uint64_t how, cs_bytes message) {
    static const cs_transport transport = {.send = send_message, .backlog = backlog, .drop = drop};
    if (!from->session && !(from->session = cs_hub_accept(world->hub, &transport, from)))
        return;
    cs_buffer wire = fuzz_script_wire(message, (int)(how & 1), &from->counter);
    cs_session_receive(from->session, (int)(how & 1), cs_written(&wire));
    cs_buffer_free(&wire);
    if (how & 8 && from->session) {
        cs_session_lost(from->session);
        drop(from);
    }
    world->now_us += how >> 4 ? CS_MS << (how >> 4) : 0;
    promise(cs_hub_flush(world->hub) >= 0);
}

/* Whatever was sent, each log that the daemon wrote must be sound. */
static int run(cs_bytes input) {
    fuzz_world world;
    peer peers[4] = {{0}};
    cs_reader reader = cs_reader_on(input);
    int result = fuzz_world_open(&world, (cs_bytes){0});
    while (!result && cs_read_more(&reader)) {
        uint64_t how = cs_read_fixed(&reader, 1);
        deliver(&world, &peers[how >> 1 & 3], how, cs_read_blob(&reader));
    }
    for (size_t i = 0; !result && i < world.file_count; i++) {
        result = fuzz_replay(cs_written(&world.files[i]));
        promise(result == CS_OK || result == CS_E_MEMORY);
    }
    if (!result && (reader.failed || world.file_count < 2))
        result = CS_E_INVALID;
    fuzz_world_close(&world);
    return result;
}

static void add_join(cs_buffer *out, uint8_t client, uint64_t flags, int64_t delay_us) {
    fuzz_script_add(out, client << 1, &(cs_message){.type = CS_HELLO, .version = 1, .oldest = 1});
    fuzz_script_add(out, client << 1,
                    &(cs_message){.type = CS_JOIN,
                                  .subject = FUZZ_ROOM,
                                  .name = "n",
                                  .seq = 1,
                                  .writer = client,
                                  .flags = flags,
                                  .delay_us = delay_us});
    fuzz_script_add(out, client << 1 | 1, &(cs_message){.type = CS_ACK, .stream = 1, .probe = 1});
}

static void add_request(cs_buffer *out, uint64_t *seq, const cs_record *request) {
    cs_buffer body = {0};
    cs_record_encode(request, &body);
    cs_put_close(&body, 0);
    fuzz_script_add(out, 0x61,
                    &(cs_message){.type = CS_REQUESTS, .seq = ++*seq, .body = cs_written(&body)});
    cs_buffer_free(&body);
}

static void add_feed_and_level(cs_buffer *out) {
    cs_buffer bytes = {0};
    cs_feed_codec codec;
    cs_message get = {.type = CS_LEVEL_GET};
    cs_feed_write_head(&codec, &bytes, 0, 5);
    cs_feed_write_sample(&codec, &bytes, &(cs_feed_sample){.id = 1, .bone_mask = 1}, 0);
    fuzz_script_add(out, 0x81, &(cs_message){.type = CS_FEED, .body = cs_written(&bytes)});
    fuzz_script_add(out, 3, &(cs_message){.type = CS_FEED_ACK, .stream = 1, .time_us = 1});
    fuzz_script_add(
        out, 2,
        &(cs_message){.type = CS_FEED_ASK, .flags = CS_BY_GAME_TIME, .game_us = 1, .length_us = 9});
    cs_buffer_clear(&bytes);
    fuzz_mesh.sample(&bytes);
    cs_seal_hash(cs_written(&bytes), get.subject);
    fuzz_script_add(
        out, 0,
        &(cs_message){.type = CS_LEVEL_PUT, .count = bytes.size, .body = cs_written(&bytes)});
    fuzz_script_add(out, 2, &get);
    cs_buffer_free(&bytes);
}

static void sample(cs_buffer *out) {
    script *show = script_open();
    uint64_t seed = 4, seq = 0;
    add_join(out, 0, CS_WANT_PEERS | CS_WANT_PUBLISH | CS_TAKES_PARTS, 0);
    add_join(out, 1, CS_WANT_ROOMS | CS_WANT_FEED, 100 * CS_MS);
    add_feed_and_level(out);
    draft(show, CS_SET, "a", "yaw=5")->flags = CS_HOLDING;
    add_request(out, &seq, &show->next);
    for (int i = 0; i < 8; i++) {
        random_draft(show, &seed);
        if (show->next.kind != CS_POINTS)
            show->next.points.count = 0;
        add_request(out, &seq, &show->next);
    }
    add_join(out, 2, 0, 200 * CS_MS);
    fuzz_script_add(
        out, 0x93,
        &(cs_message){.type = CS_ACK, .stream = 1, .rev = 2, .flags = CS_MISSING | CS_LOSSY});
    add_request(out, &seq, draft(show, CS_BREAK, "a", NULL));
    add_request(out, &seq, draft(show, CS_RELEASE, "a", NULL));
    add_request(out, &seq, draft(show, CS_RESET, "", NULL));
    add_request(out, &seq, draft(show, CS_MARK, "m", NULL));
    script_close(show);
}

const fuzz_target fuzz_to_daemon = {"to_daemon", run, sample};
