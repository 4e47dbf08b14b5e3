/* Messages from a daemon to a game. In `how`: bit 0 is the lane, bits 1 to 3 what the game does in
 * that frame, and the rest lets time pass. */
#include "client/api/client.h"
#include "tests/fuzz/targets.h"
#include "tests/support/script.h"

typedef struct {
    int64_t now_us;
    bool connecting, waiting;
    int lane;
    uint16_t counter;
    cs_buffer wire;
} scripted;

static int64_t now_us(void *context) {
    return ((scripted *)context)->now_us;
}

static void noise(void *context, void *bytes, size_t size) {
    (void)context;
    memset(bytes, 7, size);
}

static void dial(void *context) {
    ((scripted *)context)->connecting = true;
    ((scripted *)context)->counter = 0;
}

static void nothing(void *context) {
    (void)context;
}

static bool poll_script(void *context, cs_pipe_event *event) {
    scripted *pipe = context;
    bool *pending = pipe->connecting ? &pipe->connecting : &pipe->waiting, any = *pending;
    *event = (cs_pipe_event){pipe->connecting ? CS_PIPE_CONNECTED : CS_PIPE_MESSAGE, pipe->lane,
                             cs_written(&pipe->wire)};
    *pending = false;
    return any;
}

static void send_message(void *context, int lane, cs_bytes message) {
    (void)context;
    (void)lane;
    promise(message.size <= CS_REQUEST_MAX);
}

static void count_bytes(void *context, uint64_t *sent, uint64_t *received) {
    (void)context;
    *sent = *received = 0;
}

static void act(camsync_client *client, uint64_t what, double value) {
    camsync_blend slowly = {.size = sizeof slowly, .seconds = 0.3};
    camsync_room_info room = {.size = sizeof room};
    char name[CAMSYNC_NAME_SIZE];
    int32_t role;
    if (what == 1 || what == 2) {
        camsync_set(client, what == 1 ? "a" : "new", CAMSYNC_YAW, value);
        camsync_set_player(client, "a", CAMSYNC_TARGET, what);
        camsync_commit(client, &slowly);
    } else if (what == 3) {
        camsync_grab(client, NULL, &(camsync_hand){{value, 2, 3}, {0, 0, -1}, 0});
    } else if (what == 4) {
        camsync_release(client, NULL);
    } else if (what == 5) {
        camsync_remove(client, "a");
    } else if (what == 6) {
        camsync_peer_at(client, 0, &role, name);
        camsync_room_at(client, 0, &room);
    }
}

static int run(cs_bytes input) {
    scripted wire = {.now_us = CS_SECOND};
    cs_pipe pipe = {.context = &wire,
                    .now_us = now_us,
                    .random = noise,
                    .connect = dial,
                    .disconnect = nothing,
                    .poll = poll_script,
                    .arrived_us = now_us,
                    .send = send_message,
                    .flush = nothing,
                    .count_bytes = count_bytes,
                    .destroy = nothing};
    camsync_config config = {
        .size = sizeof config, .server = "script", .flags = CAMSYNC_OPEN_RECORDS};
    camsync_status status = {.size = sizeof status};
    camsync_client *client;
    int result = cs_client_open(&config, &pipe, NULL, NULL, &client);
    cs_reader reader = cs_reader_on(input);
    while (client && cs_read_more(&reader)) {
        uint64_t how = cs_read_fixed(&reader, 1);
        int64_t step_us = how >> 4 ? CS_MS << (how >> 4) : 0;
        wire.lane = (int)(how & 1);
        wire.wire = fuzz_script_wire(cs_read_blob(&reader), wire.lane, &wire.counter);
        wire.waiting = true;
        wire.now_us += step_us;
        int framed = fuzz_frame(client, (double)step_us / CS_SECOND);
        result = result ? result : framed;
        act(client, how >> 1 & 7, (double)(reader.end - reader.at));
        cs_buffer_free(&wire.wire);
    }
    if (!result && !camsync_get_status(client, &status) &&
        (reader.failed || status.state != CAMSYNC_STATE_LIVE || !status.rev))
        result = CS_E_INVALID;
    camsync_close(client);
    return result;
}

static void add_items(cs_buffer *out, uint8_t how, uint32_t type, const cs_message *items,
                      size_t count) {
    cs_buffer body = {0};
    for (size_t i = 0; i < count; i++)
        cs_item_write(&body, &items[i]);
    fuzz_script_add(out, how, &(cs_message){.type = type, .body = cs_written(&body)});
    cs_buffer_free(&body);
}

static void add_records(cs_buffer *out, script *show) {
    uint64_t seed = 9;
    for (uint8_t i = 0; i < 12; i++) {
        cs_buffer body = {0};
        random_draft(show, &seed);
        if (try_commit(show, 2 + i * 0.01))
            continue;
        cs_record_encode(&show->next, &body);
        cs_put_close(&body, 0);
        fuzz_script_add(out, (uint8_t)(0x61 | i % 7 << 1),
                        &(cs_message){.type = CS_RECORDS, .stream = 1, .body = cs_written(&body)});
        cs_buffer_free(&body);
    }
}

static void sample(cs_buffer *out) {
    script *show = random_show(8, 6, 0.1);
    cs_buffer snapshot = {0};
    cs_snapshot_encode(&show->room, &snapshot);
    fuzz_script_add(out, 0, &(cs_message){.type = CS_CHALLENGE, .version = 1});
    fuzz_script_add(out, 0,
                    &(cs_message){.type = CS_WELCOME,
                                  .stream = 1,
                                  .epoch = 7,
                                  .time_us = us(2),
                                  .role = 2,
                                  .body = cs_written(&snapshot)});
    fuzz_script_add(out, 1,
                    &(cs_message){.type = CS_PONG, .stream = 1, .probe = 1, .time_us = us(2)});
    add_items(out, 2, CS_PRESENCE,
              (cs_message[]){{.type = CS_HOLD, .subject = "a", .name = "n"},
                             {.type = CS_PEER, .name = "n"},
                             {.type = CS_ROOM, .subject = "r"}},
              3);
    add_records(out, show);
    add_items(out, 0x81, CS_RESULTS,
              (cs_message[]){
                  {.type = CS_RESULT, .seq = 1, .rev = 8, .time_us = us(2.1)},
                  {.type = CS_RESULT, .seq = 2, .code = 7, .text = {(const uint8_t *)"no", 2}}},
              2);
    cs_buffer_free(&snapshot);
    script_close(show);
}

const fuzz_target fuzz_to_client = {"to_client", run, sample};
