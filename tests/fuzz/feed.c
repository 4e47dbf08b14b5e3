/* The feed's packets and file, and a level as it is stored. */
#include "proto/feed_file.h"
#include "proto/mesh.h"
#include "tests/fuzz/targets.h"

#include <string.h>

/* Each sample is one that could be published again. */
static size_t read_entry(cs_feed_reader *reader, const cs_feed_entry *entry) {
    size_t count = 0;
    cs_feed_reader_begin(reader, entry);
    for (cs_feed_sample sample; cs_feed_reader_next(reader, &sample); count++)
        promise(cs_feed_sample_valid(&sample));
    return count;
}

/* The input is entries, as in a message's body. Those that a daemon would take go into a file,
 * which must give each back. */
static int run_entries(cs_bytes input) {
    cs_reader body = cs_reader_on(input);
    cs_feed_reader reader = {0};
    cs_buffer written = {0};
    cs_feed_entry entry;
    cs_feed_file file;
    size_t kept = 0;
    while (cs_feed_entry_read(&body, &entry)) {
        read_entry(&reader, &entry);
        if (!cs_feed_packet_check(entry.packet, &(cs_feed_codec){0}))
            continue;
        cs_feed_file_write(&written, 0, 1, &entry);
        kept++;
    }
    cs_bytes bytes = cs_written(&written);
    int result = cs_feed_file_open(&file, cs_source_on(&bytes), NULL);
    while (!result && (result = cs_feed_file_next(&file, &entry, NULL)) > 0) {
        kept--;
        result = CS_OK;
    }
    result = written.failed ? CS_E_MEMORY : result;
    promise(result == CS_E_MEMORY || (!result && !kept));
    cs_feed_file_close(&file);
    cs_feed_reader_free(&reader);
    cs_buffer_free(&written);
    return result ? result : body.failed ? CS_E_INVALID : CS_OK;
}

enum { SAMPLE_TICKS = 4 };

static void publish_ticks(cs_buffer *out, bool as_file) {
    cs_feed_publisher publisher = {0};
    for (int64_t tick = 0; tick < SAMPLE_TICKS; tick++) {
        for (uint64_t id = 0; id < 3; id++)
            cs_feed_publish(&publisher,
                            &(cs_feed_sample){.id = id,
                                              .time_us = tick * 50 * CS_MS + (int64_t)id,
                                              .bone_mask = 5 + (uint32_t)id,
                                              .flags = id == 1 ? 4 >> tick : 0,
                                              .bones = {{1, 2, 3}, {4, 5, 6}},
                                              .aim_roll = (double)id,
                                              .height = (double)id,
                                              .orientation = {0, 1, 0, 1}},
                            NULL);
        cs_feed_entry entry = {.room_us = tick * 2 * CS_SECOND};
        promise(cs_feed_publisher_next(&publisher, 0, &entry.packet));
        if (as_file)
            cs_feed_file_write(out, 0, 1, &entry);
        else
            cs_feed_entry_write(out, &entry);
    }
    cs_feed_publisher_free(&publisher);
}

static void sample_entries(cs_buffer *out) {
    publish_ticks(out, false);
}

/* The input is laid over the start of several pages, so that bisecting meets it too. */
static int run_file(cs_bytes input) {
    static uint8_t pages[3 * CS_FEED_PAGE];
    size_t size = input.size < CS_FEED_PAGE ? input.size : CS_FEED_PAGE;
    cs_bytes bytes = {pages, (size_t)2 * CS_FEED_PAGE + size};
    cs_feed_reader reader = {0};
    cs_feed_entry entry;
    cs_feed_file file;
    memset(pages, 0, sizeof pages);
    for (size_t page = 0; size && page < 3; page++)
        memcpy(pages + page * CS_FEED_PAGE, input.data, size);
    int result = cs_feed_file_open(&file, cs_source_on(&bytes), NULL);
    while (!result && cs_feed_file_next(&file, &entry, NULL) > 0)
        read_entry(&reader, &entry);
    if (!result && (file.offset != bytes.size || !reader.started))
        result = CS_E_DAMAGED;
    cs_feed_file_seek(&file, CS_SECOND, NULL);
    cs_feed_file_seek_game(&file, reader.run, reader.game_us, NULL);
    cs_feed_file_last(&file, CS_TIME_MAX, &entry, NULL);
    promise(file.offset <= bytes.size);
    cs_feed_file_close(&file);
    cs_feed_reader_free(&reader);
    return result;
}

static void sample_file(cs_buffer *out) {
    publish_ticks(out, true);
}

/* A mesh that is taken is encoded again to the same bytes. */
static int run_mesh(cs_bytes input) {
    cs_buffer again = {0};
    cs_mesh mesh;
    int result = cs_mesh_decode(input, &mesh, NULL);
    if (!result) {
        result = cs_mesh_encode(mesh.xyz, mesh.vertex_count, mesh.indices, mesh.triangle_count,
                                &again, NULL);
        promise(result == CS_E_MEMORY || (!result && again.size == input.size &&
                                          !memcmp(again.data, input.data, input.size)));
    }
    cs_mesh_free(&mesh);
    cs_buffer_free(&again);
    return result;
}

static void sample_mesh(cs_buffer *out) {
    cs_mesh_encode((float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 3, (uint32_t[]){0, 1, 2}, 1, out, NULL);
}

const fuzz_target fuzz_feed = {"feed", run_entries, sample_entries};
const fuzz_target fuzz_feed_file = {"feed_file", run_file, sample_file};
const fuzz_target fuzz_mesh = {"mesh", run_mesh, sample_mesh};
