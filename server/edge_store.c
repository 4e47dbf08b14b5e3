#include "server/edge_store.h"

#include "server/disk_space.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DRAFT ".camlog.edge"

typedef struct cs_edge_file {
    LIST_ENTRY(cs_edge_file) link;
    int fd;
    unsigned users;
    uint64_t size;
    char room[CS_NAME_SIZE]; /* empty once another has replaced it */
} file;

static file *find(const cs_edge_store *copies, const char *room) {
    file *each = LIST_FIRST(&copies->files);
    while (each && strcmp(each->room, room) != 0)
        each = LIST_NEXT(each, link);
    return each;
}

static int copy_open(void *context, const char *room, void **opened, cs_error *error) {
    file *self = *opened = find(context, room);
    (void)error;
    if (self)
        self->users++;
    return self != NULL;
}

static int64_t copy_read(void *handle, uint64_t offset, void *buffer, size_t size) {
    const file *self = handle;
    uint64_t left = offset < self->size ? self->size - offset : 0;
    return pread(self->fd, buffer, size < left ? size : (size_t)left, (off_t)offset);
}

static uint64_t copy_size(void *handle) {
    return ((const file *)handle)->size;
}

static int fail_to_keep(cs_error *error) {
    return cs_fail(error, CS_E_STORAGE, "cannot keep a copy of the room in the data folder: %s",
                   strerror(errno));
}

static int copy_append(void *handle, cs_bytes bytes, cs_error *error) {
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

static int copy_truncate(void *handle, uint64_t size, cs_error *error) {
    (void)error;
    ((file *)handle)->size = size;
    return CS_OK;
}

static void copy_share(void *handle) {
    ((file *)handle)->users++;
}

static void copy_close(void *handle) {
    file *self = handle;
    if (--self->users)
        return;
    LIST_REMOVE(self, link);
    if (self->fd >= 0)
        close(self->fd);
    free(self);
}

static int copy_create(void *context, const char *room, cs_bytes start, const char *why,
                       void **created, cs_error *error) {
    cs_edge_store *copies = context;
    file *self = calloc(1, sizeof *self), *old = find(copies, room);
    (void)why;
    if (!self)
        return cs_fail_memory(error);
    self->users = 1;
    LIST_INSERT_HEAD(&copies->files, self, link);
    self->fd = openat(copies->directory, DRAFT, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
    int status = self->fd < 0 ? fail_to_keep(error) : copy_append(self, start, error);
    unlinkat(copies->directory, DRAFT, 0);
    if (status) {
        copy_close(self);
        return status;
    }
    if (old)
        old->room[0] = '\0';
    cs_name_copy(self->room, room);
    *created = self;
    return CS_OK;
}

static bool is_full(void *context) {
    return cs_disk_is_full(((const cs_edge_store *)context)->directory);
}

cs_store cs_edge_store_use(cs_edge_store *copies, int directory) {
    *copies = (cs_edge_store){.directory = directory};
    unlinkat(directory, DRAFT, 0);
    return (cs_store){.context = copies,
                      .open = copy_open,
                      .create = copy_create,
                      .read = copy_read,
                      .size = copy_size,
                      .append = copy_append,
                      .truncate = copy_truncate,
                      .close = copy_close,
                      .share = copy_share,
                      .full = is_full};
}
