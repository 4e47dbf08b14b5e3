/* Logs in memory, on a disk that can fill up and under a daemon that can die as it writes. */
#include "tests/sim/world.h"

static sim_file *current_file(const sim_disk *disk, const char *room) {
    sim_file *file = disk->files;
    while (file && (file->archived || strcmp(file->header.room, room) != 0))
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

static int check_writable(const sim_world *world, cs_error *error) {
    if (world->dying || world->disk.full)
        return cs_fail(error, CS_E_STORAGE, "No space left on device");
    return CS_OK;
}

static void spring_trap(sim_world *world) {
    world->dying = world->disk.trap != SIM_SAFE;
    world->disk.trap = SIM_SAFE;
}

static int open_file(void *context, const char *room, void **file, cs_error *error) {
    (void)error;
    *file = current_file(&((sim_world *)context)->disk, room);
    return *file != NULL;
}

static int create_file(void *context, const char *room, cs_bytes start, const char *why,
                       void **made, cs_error *error) {
    sim_world *world = context;
    sim_file *old = current_file(&world->disk, room);
    (void)why;
    if (check_writable(world, error))
        return CS_E_STORAGE;
    if (old)
        old->archived = true;
    sim_file *file = *made = sim_resize(NULL, sizeof *file);
    *file = (sim_file){.next = world->disk.files, .world = world};
    world->disk.files = file;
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

cs_store sim_store(sim_world *world) {
    return (cs_store){world,  open_file,     create_file, read_file, file_size,
                      append, truncate_file, close_file,  NULL};
}

void sim_disk_crash(sim_disk *disk) {
    if (disk->forgetful && disk->files)
        resize(disk->files, disk->files->size_before_last);
}

void sim_disk_free(sim_disk *disk) {
    for (sim_file *file; (file = disk->files); free(file)) {
        disk->files = file->next;
        cs_buffer_free(&file->data);
    }
}
