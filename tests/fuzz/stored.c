/* Snapshots, logs and tokens. */
#include "proto/crc.h"
#include "proto/json/restate.h"
#include "tests/fuzz/targets.h"
#include "tests/support/script.h"

static int run_snapshot(cs_bytes input) {
    cs_room room = {0};
    cs_buffer log = {0}, cues = {0};
    int result = cs_snapshot_decode(input, &room, NULL);
    if (result)
        return result;
    cs_json_print_snapshot(&room, room.time_us, 0, &cues);
    cs_log_write_header(&log, &(cs_log_header){.epoch = 1});
    cs_log_write_snapshot(&log, &room, (cs_bytes){0});
    result = log.failed ? CS_E_MEMORY : fuzz_replay(cs_written(&log));
    promise(result == CS_OK || result == CS_E_MEMORY);
    cs_room_free(&room);
    cs_buffer_free(&log);
    cs_buffer_free(&cues);
    return result;
}

static void sample_snapshot(cs_buffer *out) {
    script *show = random_show(6, 40, 0.04);
    cs_snapshot_encode(&show->room, out);
    script_close(show);
}

const fuzz_target fuzz_snapshot = {"snapshot", run_snapshot, sample_snapshot};

/* Makes each frame's checks right, or no mutation would get past them. */
static void mend_checks(uint8_t *log, size_t size) {
    for (size_t at = CS_LOG_MAGIC_SIZE; at + 10 <= size;) {
        size_t framed = 6 + (log[at] | log[at + 1] << 8 | (size_t)log[at + 2] << 16);
        cs_buffer check = cs_buffer_on(log + at + 4, 2);
        cs_write_fixed(&check, cs_crc32c((cs_bytes){log + at, 4}), 2);
        if (at + framed + 4 > size)
            break;
        check = cs_buffer_on(log + at + framed, 4);
        cs_write_fixed(&check, cs_crc32c((cs_bytes){log + at, framed}), 4);
        at += framed + 4;
    }
}

/* A daemon that starts on this log must take a change, unless the log is from a later version. */
static int recover(cs_bytes log) {
    static cs_record request;
    fuzz_world world;
    cs_grant director = {.role = CS_ROLE_DIRECTOR}, spectator = {.min_delay_us = CS_SECOND};
    cs_receipt receipt;
    cs_room room = {0};
    cs_error error;
    int64_t time_us;
    cs_record_init(&request, CS_MARK);
    cs_name_copy(request.name, "m");
    int result = fuzz_world_open(&world, log);
    if (!result && !(result = cs_hub_recover(world.hub, FUZZ_ROOM, &error)) &&
        !(result = cs_hub_submit(world.hub, &director, FUZZ_ROOM, &request, &receipt, &error)))
        cs_hub_read(world.hub, &spectator, FUZZ_ROOM, &room, &time_us, &error);
    promise(result == CS_OK || result == CS_E_MEMORY || result == CS_E_VERSION ||
            result == CS_E_LIMIT);
    cs_room_free(&room);
    fuzz_world_close(&world);
    return result;
}

static int run_log(cs_bytes input) {
    cs_buffer mended = {0};
    cs_write_raw(&mended, input.data, input.size);
    mend_checks(mended.data, mended.size);
    int results[] = {fuzz_replay(input), recover(input), fuzz_replay(cs_written(&mended)),
                     recover(cs_written(&mended))};
    cs_buffer_free(&mended);
    return results[0] ? results[0] : results[1];
}

static void sample_log(cs_buffer *out) {
    script *show = random_show(7, 8, 0.2);
    cs_log_write_snapshot(&show->log, &show->room, (cs_bytes){(const uint8_t *)"\1\2\3\4\5", 5});
    blend(show, 5, "a", "target=1 mode=chase fit=move", 1, CS_EASE_IN);
    cs_write_raw(out, show->log.data, show->log.size);
    script_close(show);
}

const fuzz_target fuzz_log = {"log", run_log, sample_log};

static const char KEY[] = "camsync-key-AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA\r\n";
static const cs_grant GRANT = {.room = FUZZ_ROOM, .name = "n", .min_delay_us = CS_SECOND};

/* A token, a NUL and a key file. No mutation may open to another grant. */
static int run_token(cs_bytes input) {
    char text[2 * CS_TOKEN_TEXT] = "";
    cs_keys keys;
    cs_grant grant;
    cs_error error;
    uint8_t secret[CS_KEY_SIZE];
    if (input.size)
        memcpy(text, input.data, input.size < sizeof text ? input.size : sizeof text - 1);
    size_t skip = strlen(text) + 1;
    cs_bytes file = skip < input.size ? (cs_bytes){input.data + skip, input.size - skip} : input;
    int result = cs_keys_parse(file, &keys, &error);
    promise(!result || !strstr(error.text, "AAAA"));
    if (result || cs_token_open(&keys, input, 0, &grant, secret, &error) == CS_OK ||
        (result = cs_token_verify(&keys, text, 0, &grant, &error)))
        return result;
    promise(grant.role == GRANT.role && grant.min_delay_us == GRANT.min_delay_us &&
            strcmp(grant.room, GRANT.room) == 0);
    return CS_OK;
}

static void sample_token(cs_buffer *out) {
    char token[CS_TOKEN_TEXT];
    cs_keys keys;
    promise(!cs_keys_parse((cs_bytes){(const uint8_t *)KEY, sizeof KEY - 1}, &keys, NULL) &&
            !cs_token_make(&keys, &GRANT, token, NULL));
    cs_write_raw(out, token, strlen(token) + 1);
    cs_write_raw(out, "# a key\n", 8);
    cs_write_raw(out, KEY, sizeof KEY - 1);
}

const fuzz_target fuzz_token = {"token", run_token, sample_token};
