#include "server/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DRAFT ".camlog.edge"

typedef struct cs_scratch_file {
    LIST_ENTRY(cs_scratch_file) link;
    int fd;
    unsigned users;
    uint64_t size;
    char room[CS_NAME_SIZE]; /* empty once another has replaced it */
} file;

static file *find(const cs_scratch *scratch, const char *room) {
    file *each = LIST_FIRST(&scratch->files);
    while (each && strcmp(each->room, room) != 0)
        each = LIST_NEXT(each, link);
    return each;
}

static int scratch_open(void *context, const char *room, void **opened, cs_error *error) {
    file *self = *opened = find(context, room);
    (void)error;
    if (self)
        self->users++;
    return self != NULL;
}

static int64_t scratch_read(void *handle, uint64_t offset, void *buffer, size_t size) {
    const file *self = handle;
    uint64_t left = offset < self->size ? self->size - offset : 0;
    return pread(self->fd, buffer, size < left ? size : (size_t)left, (off_t)offset);
}

static uint64_t scratch_size(void *handle) {
    return ((const file *)handle)->size;
}

static int fail_to_keep(cs_error *error) {
    return cs_fail(error, CS_E_STORAGE, "cannot keep a copy of the room in the data folder: %s",
                   strerror(errno));
}

static int scratch_append(void *handle, cs_bytes bytes, cs_error *error) {
    file *self = handle;
    for (size_t done = 0; done < bytes.size;) {
        ssize_t put =
            pwrite(self->fd, bytes.data + done, bytes.size - done, (off_t)(self->size + done));
        if (put < 0)
            return fail_to_keep(error);
        done += (size_t)put;
    }
    self->size += bytes.size;
    return CS_OK;
}

static int scratch_truncate(void *handle, uint64_t size, cs_error *error) {
    (void)error;
    ((file *)handle)->size = size;
    return CS_OK;
}

static void scratch_close(void *handle) {
    file *self = handle;
    if (--self->users)
        return;
    LIST_REMOVE(self, link);
    if (self->fd >= 0)
        close(self->fd);
    free(self);
}

static int scratch_create(void *context, const char *room, cs_bytes start, const char *why,
                          void **created, cs_error *error) {
    cs_scratch *scratch = context;
    file *self = calloc(1, sizeof *self), *old = find(scratch, room);
    (void)why;
    if (!self)
        return cs_fail_memory(error);
    self->users = 1;
    LIST_INSERT_HEAD(&scratch->files, self, link);
    self->fd = openat(scratch->directory, DRAFT, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
    int status = self->fd < 0 ? fail_to_keep(error) : scratch_append(self, start, error);
    unlinkat(scratch->directory, DRAFT, 0);
    if (status) {
        scratch_close(self);
        return status;
    }
    if (old)
        old->room[0] = '\0';
    cs_name_copy(self->room, room);
    *created = self;
    return CS_OK;
}

cs_store cs_scratch_store(cs_scratch *scratch, int directory) {
    *scratch = (cs_scratch){.directory = directory};
    unlinkat(directory, DRAFT, 0);
    return (cs_store){.context = scratch,
                      .open = scratch_open,
                      .create = scratch_create,
                      .read = scratch_read,
                      .size = scratch_size,
                      .append = scratch_append,
                      .truncate = scratch_truncate,
                      .close = scratch_close};
}
