/* Files in memory, on a disk that can fill up and under a daemon that can die as it writes. */
#include "tests/sim/world.h"

sim_file *sim_file_named(const sim_disk *disk, unsigned kind, const char *name) {
    sim_file *file = kind == SIM_LOG ? disk->files : disk->others;
    while (file && (file->archived || file->kind != kind || strcmp(file->header.room, name) != 0))
        file = file->next;
    return file;
}

sim_file *sim_file_of(const sim_world *world, uint64_t epoch) {
    sim_file *file = world->disk.files;
    while (file && file->header.epoch != epoch)
        file = file->next;
    return file;
}

static void resize(sim_file *file, size_t size) {
    file->data.size = file->size_before_last = size;
    file->bytes = cs_written(&file->data);
}

static void write_bytes(sim_file *file, const void *data, size_t size) {
    file->size_before_last = file->data.size;
    cs_write_raw(&file->data, data, size);
    file->bytes = cs_written(&file->data);
}

static bool is_full(void *context) {
    const sim_disk *disk = &((const sim_world *)context)->disk;
    size_t used = 0;
    for (const sim_file *file = disk->files; file && disk->capacity; file = file->next)
        used += file->data.size;
    for (const sim_file *file = disk->others; file && disk->capacity; file = file->next)
        used += file->data.size;
    return disk->full || (disk->capacity && used >= disk->capacity);
}

static sim_file *add_file(sim_world *world, unsigned kind, const char *name) {
    sim_file *file = sim_resize(NULL, sizeof *file);
    sim_file **list = kind == SIM_LOG ? &world->disk.files : &world->disk.others;
    *file = (sim_file){.next = *list, .world = world, .kind = kind};
    cs_name_copy(file->header.room, name);
    return *list = file;
}

static int check_writable(sim_world *world, cs_error *error) {
    if (world->dying || is_full(world))
        return cs_fail(error, CS_E_STORAGE, "No space left on device");
    return CS_OK;
}

static void spring_trap(sim_world *world) {
    world->dying = world->disk.trap != SIM_SAFE;
    world->disk.trap = SIM_SAFE;
}

static int open_file(void *context, const char *room, void **file, cs_error *error) {
    (void)error;
    *file = sim_file_named(&((sim_world *)context)->disk, SIM_LOG, room);
    return *file != NULL;
}

static int create_file(void *context, const char *room, cs_bytes start, const char *why,
                       void **made, cs_error *error) {
    sim_world *world = context;
    (void)why;
    if (check_writable(world, error))
        return CS_E_STORAGE;
    for (unsigned kind = SIM_LOG; kind <= SIM_FEED; kind++)
        for (sim_file *old; (old = sim_file_named(&world->disk, kind, room));)
            old->archived = true;
    sim_file *file = *made = add_file(world, SIM_LOG, room);
    write_bytes(file, start.data, start.size);
    resize(file, start.size);
    cs_log log;
    ok(cs_log_open(&log, cs_source_on(&file->bytes), NULL));
    file->header = log.header;
    cs_log_close(&log);
    spring_trap(world);
    return CS_OK;
}

static int64_t read_file(void *file, uint64_t offset, void *buffer, size_t size) {
    cs_source source = cs_source_on(&((sim_file *)file)->bytes);
    return source.read(source.context, offset, buffer, size);
}

static uint64_t file_size(void *file) {
    return ((const sim_file *)file)->data.size;
}

static int append(void *file, cs_bytes bytes, cs_error *error) {
    sim_world *world = ((sim_file *)file)->world;
    if (check_writable(world, error))
        return CS_E_STORAGE;
    bool torn = world->disk.trap == SIM_DIE_IN_WRITE;
    write_bytes(file, bytes.data, torn ? random_bits(&world->random) % bytes.size : bytes.size);
    spring_trap(world);
    return torn ? check_writable(world, error) : CS_OK;
}

static int truncate_file(void *file, uint64_t size, cs_error *error) {
    (void)error;
    resize(file, size);
    return CS_OK;
}

static void close_file(void *file) {
    (void)file;
}

static int open_feed(void *context, const char *room, bool create, void **file, cs_error *error) {
    (void)error;
    *file = sim_file_named(&((sim_world *)context)->disk, SIM_FEED, room);
    if (!*file && create)
        *file = add_file(context, SIM_FEED, room);
    return *file != NULL;
}

static int open_level(void *context, const char *hash, void **file, cs_error *error) {
    (void)error;
    *file = sim_file_named(&((sim_world *)context)->disk, SIM_LEVEL, hash);
    return *file != NULL;
}

static int draft_level(void *context, void **file, cs_error *error) {
    (void)error;
    *file = add_file(context, SIM_LEVEL, "");
    return CS_OK;
}

static int keep_level(void *file, const char *hash, cs_error *error) {
    (void)error;
    cs_name_copy(((sim_file *)file)->header.room, hash);
    return CS_OK;
}

/* Files stay until the world ends, so their users need no counting. */
cs_store sim_store(sim_world *world) {
    return (cs_store){.context = world,
                      .open = open_file,
                      .create = create_file,
                      .read = read_file,
                      .size = file_size,
                      .append = append,
                      .truncate = truncate_file,
                      .close = close_file,
                      .share = close_file,
                      .full = is_full,
                      .open_feed = open_feed,
                      .open_level = open_level,
                      .draft_level = draft_level,
                      .keep_level = keep_level};
}

void sim_disk_crash(sim_disk *disk) {
    if (disk->forgetful && disk->files)
        resize(disk->files, disk->files->size_before_last);
}

static void free_files(sim_file *next) {
    for (sim_file *file; (file = next); free(file)) {
        next = file->next;
        cs_buffer_free(&file->data);
    }
}

void sim_disk_free(sim_disk *disk) {
    free_files(disk->files);
    free_files(disk->others);
}
