/* bench_log write|seek FILE CHANGES: writes the log of a long show, or seeks about in it. */
#include "proto/log.h"
#include "camsync.h"
#include "tests/bench/load/bench.h"

#include <string.h>

enum { CAMERAS = 8, CHANGE_US = 33333, SEEKS = 500, YAW_STEPS = 170000 };

/* Revision `rev` is committed at rev * CHANGE_US. */
static void write_change(cs_room *room, uint64_t rev, cs_buffer *log) {
    static cs_record record;
    uint8_t bytes[CS_RECORD_MAX];
    cs_buffer encoded = cs_buffer_on(bytes, sizeof bytes);
    cs_record_init(&record, CS_SET);
    snprintf(record.name, sizeof record.name, "cam%d", (int)(rev % CAMERAS));
    cs_record_set(&record, CS_YAW, &(cs_value){1, .steps = {(int64_t)(rev % YAW_STEPS)}});
    record.blend_us = 100000;
    REQUIRE(cs_room_admit(room, &record, (int64_t)rev * CHANGE_US, NULL) == 0);
    cs_record_encode(&record, &encoded);
    cs_log_write_record(log, cs_written(&encoded), (cs_request_id){1, rev});
    REQUIRE(cs_room_push(room, cs_written(&encoded), &record, NULL) == 0);
    REQUIRE(cs_room_advance(room, record.commit_us) == 0);
}

static void write_log(const char *path, int changes) {
    cs_room room = {0};
    cs_buffer log = {0};
    cs_log_write_header(&log, &(cs_log_header){.epoch = 1, .room = "default"});
    size_t snapshot_end = log.size, snapshot_size = 0;
    for (int rev = 1; rev <= changes; rev++) {
        write_change(&room, (uint64_t)rev, &log);
        size_t start = log.size;
        if (!cs_log_snapshot_due(start - snapshot_end, snapshot_size))
            continue;
        cs_log_write_snapshot(&log, &room, (cs_bytes){0});
        snapshot_end = log.size;
        snapshot_size = snapshot_end - start;
    }
    FILE *file = fopen(path, "wb");
    REQUIRE(file && !log.failed && fwrite(log.data, log.size, 1, file) == 1 && fclose(file) == 0);
    puts("{}");
    cs_buffer_free(&log);
    cs_room_free(&room);
}

static void seek_and_check(camsync_client *client, int rev) {
    char camera[16];
    double yaw;
    snprintf(camera, sizeof camera, "cam%d", rev % CAMERAS);
    REQUIRE(camsync_seek(client, (rev + 0.5) * CHANGE_US / 1e6) == 0);
    REQUIRE(camsync_get(client, camera, CAMSYNC_YAW, &yaw) == 0);
    REQUIRE((int)(yaw * 1000 + 0.5) == rev % YAW_STEPS);
}

/* Stays until its input ends, so that its memory can be read from outside. */
static void seek_about(const char *path, int changes) {
    unsigned short random[3] = {1, 2, 3};
    camsync_client *client;
    double start = bench_now();
    REQUIRE(camsync_open(&(camsync_config){sizeof(camsync_config), .log = path}, &client) == 0);
    for (int i = 0; i < SEEKS; i++)
        seek_and_check(client, 1 + (int)(erand48(random) * changes));
    printf("{\"seconds\":%g}\n", (bench_now() - start) / SEEKS);
    fflush(stdout);
    getchar();
    camsync_close(client);
}

int main(int count, char **arguments) {
    REQUIRE(count == 4);
    bool writing = strcmp(arguments[1], "write") == 0;
    REQUIRE(writing || strcmp(arguments[1], "seek") == 0);
    (writing ? write_log : seek_about)(arguments[2], bench_integer(arguments[3]));
    return 0;
}
