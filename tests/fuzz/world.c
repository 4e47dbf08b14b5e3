#include "tests/fuzz/targets.h"

#include <string.h>

static int open_file(void *context, const char *room, void **file, cs_error *error) {
    fuzz_world *world = context;
    (void)error;
    if (!world->file_count || strcmp(room, FUZZ_ROOM) != 0)
        return 0;
    *file = &world->files[world->file_count - 1];
    return 1;
}

static int append(void *file, cs_bytes bytes, cs_error *error) {
    cs_buffer *log = file;
    cs_write_raw(log, bytes.data, bytes.size);
    bool failed = log->failed;
    log->failed = false;
    return failed ? cs_fail_memory(error) : CS_OK;
}

static int create(void *context, const char *room, cs_bytes start, const char *why, void **file,
                  cs_error *error) {
    fuzz_world *world = context;
    (void)why;
    if (world->file_count == sizeof world->files / sizeof *world->files ||
        strcmp(room, FUZZ_ROOM) != 0)
        return cs_fail(error, CS_E_STORAGE, "the disk is full");
    int result = append(*file = &world->files[world->file_count], start, error);
    world->file_count += !result;
    return result;
}

static int64_t read_file(void *file, uint64_t offset, void *buffer, size_t size) {
    cs_bytes bytes = cs_written(file);
    return cs_source_on(&bytes).read(&bytes, offset, buffer, size);
}

static uint64_t file_size(void *file) {
    return ((cs_buffer *)file)->size;
}

static int truncate_file(void *file, uint64_t size, cs_error *error) {
    (void)error;
    promise(size <= file_size(file));
    ((cs_buffer *)file)->size = size;
    return CS_OK;
}

static void close_file(void *file) {
    promise(file);
}

static int open_feed(void *context, const char *room, bool make, void **file, cs_error *error) {
    fuzz_world *world = context;
    (void)error;
    promise(world->file_count && strcmp(room, FUZZ_ROOM) == 0);
    *file = &world->feeds[world->file_count - 1];
    return make || file_size(*file);
}

static int open_level(void *context, const char *hash, void **file, cs_error *error) {
    fuzz_world *world = context;
    (void)error;
    *file = &world->level;
    return strcmp(hash, world->level_hash) == 0;
}

static int draft_level(void *context, void **file, cs_error *error) {
    fuzz_world *world = context;
    world->level_hash[0] = '\0';
    return truncate_file(*file = &world->level, 0, error);
}

static int keep_level(void *file, const char *hash, cs_error *error) {
    fuzz_world *world = (fuzz_world *)((char *)file - offsetof(fuzz_world, level));
    (void)error;
    cs_name_copy(world->level_hash, hash);
    return CS_OK;
}

static int64_t now_us(void *context) {
    return ((fuzz_world *)context)->now_us;
}

static void noise(void *context, void *bytes, size_t size) {
    memset(bytes, ++((fuzz_world *)context)->noise, size);
}

static void report(void *context, cs_severity severity, const char *room, const char *text) {
    (void)context;
    (void)severity;
    promise(!strchr(text, '\n') && (!room || cs_name_valid(room, strlen(room))));
}

int fuzz_world_open(fuzz_world *world, cs_bytes log) {
    *world = (fuzz_world){.now_us = 1000 * CS_SECOND, .file_count = log.size > 0};
    cs_write_raw(&world->files[0], log.data, log.size);
    world->hub = cs_hub_create(&(cs_hub_config){.store = {.context = world,
                                                          .open = open_file,
                                                          .create = create,
                                                          .read = read_file,
                                                          .size = file_size,
                                                          .append = append,
                                                          .truncate = truncate_file,
                                                          .close = close_file,
                                                          .open_feed = open_feed,
                                                          .open_level = open_level,
                                                          .draft_level = draft_level,
                                                          .keep_level = keep_level},
                                                .limits = {.viewers = 3, .rooms = 3, .rate = 100},
                                                .context = world,
                                                .now_us = now_us,
                                                .unix_us = now_us,
                                                .random = noise,
                                                .report = report,
                                                .feed_bytes = 1 << 20});
    return world->hub && !world->files[0].failed ? CS_OK : CS_E_MEMORY;
}

void fuzz_world_close(fuzz_world *world) {
    cs_hub_destroy(world->hub);
    for (size_t i = 0; i < sizeof world->files / sizeof *world->files; i++) {
        cs_buffer_free(&world->files[i]);
        cs_buffer_free(&world->feeds[i]);
    }
    cs_buffer_free(&world->level);
}
