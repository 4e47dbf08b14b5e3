#include "server/hub/memory_store.h"

#include <stdlib.h>
#include <string.h>

typedef enum { LOG, FEED, LEVEL } file_kind;

typedef struct cs_memory_file {
    struct cs_memory_file *next;
    cs_memory_store *memory;
    file_kind kind;
    char name[CS_NAME_SIZE];
    uint32_t users; /* a name counts as one */
    cs_buffer bytes;
} file;

static file **link_to(cs_memory_store *memory, file_kind kind, const char *name) {
    file **link = &memory->files;
    while (*link && ((*link)->kind != kind || strcmp((*link)->name, name) != 0))
        link = &(*link)->next;
    return link;
}

static void share_file(void *handle) {
    ((file *)handle)->users++;
}

static void close_file(void *handle) {
    file *self = handle;
    if (--self->users)
        return;
    cs_buffer_free(&self->bytes);
    free(self);
}

static void remove_name(file **link) {
    file *self = *link;
    if (!self)
        return;
    *link = self->next;
    close_file(self);
}

static void give_name(file *self, file_kind kind, const char *name) {
    remove_name(link_to(self->memory, kind, name));
    self->kind = kind;
    cs_name_copy(self->name, name);
    self->next = self->memory->files;
    self->memory->files = self;
    share_file(self);
}

static int open_named(cs_memory_store *memory, file_kind kind, const char *name, void **handle) {
    if ((*handle = *link_to(memory, kind, name)))
        share_file(*handle);
    return *handle != NULL;
}

static int make_file(void *context, void **handle, cs_error *error) {
    file *self = *handle = malloc(sizeof *self);
    if (!self)
        return cs_fail_memory(error);
    *self = (file){.memory = context, .users = 1};
    return CS_OK;
}

static int append(void *handle, cs_bytes bytes, cs_error *error) {
    cs_buffer *contents = &((file *)handle)->bytes;
    cs_write_raw(contents, bytes.data, bytes.size);
    bool failed = contents->failed;
    contents->failed = false;
    return failed ? cs_fail_memory(error) : CS_OK;
}

static int open_log(void *context, const char *room, void **handle, cs_error *error) {
    (void)error;
    return open_named(context, LOG, room, handle);
}

static int create_log(void *context, const char *room, cs_bytes start, const char *why,
                      void **handle, cs_error *error) {
    (void)why;
    if (make_file(context, handle, error))
        return CS_E_MEMORY;
    if (append(*handle, start, error)) {
        close_file(*handle);
        return CS_E_MEMORY;
    }
    remove_name(link_to(context, FEED, room));
    give_name(*handle, LOG, room);
    return CS_OK;
}

static int64_t read_file(void *handle, uint64_t offset, void *buffer, size_t size) {
    cs_bytes bytes = cs_written(&((file *)handle)->bytes);
    return cs_source_on(&bytes).read(&bytes, offset, buffer, size);
}

static uint64_t file_size(void *handle) {
    return ((const file *)handle)->bytes.size;
}

static int truncate_file(void *handle, uint64_t size, cs_error *error) {
    (void)error;
    ((file *)handle)->bytes.size = (size_t)size;
    return CS_OK;
}

static int open_feed(void *context, const char *room, bool create, void **handle, cs_error *error) {
    int found = open_named(context, FEED, room, handle);
    if (found || !create)
        return found;
    if (make_file(context, handle, error))
        return CS_E_MEMORY;
    give_name(*handle, FEED, room);
    return 1;
}

static int open_level(void *context, const char *hash, void **handle, cs_error *error) {
    (void)error;
    return open_named(context, LEVEL, hash, handle);
}

static int keep_level(void *handle, const char *hash, cs_error *error) {
    (void)error;
    give_name(handle, LEVEL, hash);
    return CS_OK;
}

cs_store cs_memory_store_use(cs_memory_store *memory) {
    return (cs_store){.context = memory,
                      .open = open_log,
                      .create = create_log,
                      .read = read_file,
                      .size = file_size,
                      .append = append,
                      .truncate = truncate_file,
                      .close = close_file,
                      .share = share_file,
                      .open_feed = open_feed,
                      .open_level = open_level,
                      .draft_level = make_file,
                      .keep_level = keep_level};
}

void cs_memory_store_free(cs_memory_store *memory) {
    while (memory->files)
        remove_name(&memory->files);
}
