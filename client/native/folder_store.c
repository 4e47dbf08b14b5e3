#include "client/native/folder_store.h"

#include "client/native/files.h"
#include "client/native/platform.h"
#include "server/hub/file_names.h"

#include <errno.h>
#include <inttypes.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

enum { FOLDER_MAX = 3000, PATH_SIZE = FOLDER_MAX + 1 + CS_FILENAME_SIZE, SERIALS = 1000 };

typedef struct stored_file {
    const char *folder;
    FILE *stream;
    uint64_t size;
    uint32_t users;
    char draft[CS_FILENAME_SIZE]; /* its name until it is given its own; closing then deletes it */
} stored_file;

static const char *path_of(const char *folder, const char *name, char path[PATH_SIZE]) {
    snprintf(path, PATH_SIZE, "%s/%s", folder, name);
    return path;
}

static int fail(const char *doing, const char *name, cs_error *error) {
    return cs_fail(error, CS_E_STORAGE, "cannot %s %.150s: %s", doing, name, strerror(errno));
}

/* 1 and the file, 0 if there is none and `create` is false, or an error. */
static int open_named(const char *folder, const char *name, bool create, void **handle,
                      cs_error *error) {
    char path[PATH_SIZE];
    FILE *stream = cs_file_open_to_change(path_of(folder, name, path), create);
    if (!stream)
        return errno == ENOENT && !create ? 0 : fail("open", name, error);
    stored_file *file = *handle = malloc(sizeof *file);
    if (!file) {
        fclose(stream);
        return cs_fail_memory(error);
    }
    setvbuf(stream, NULL, _IONBF, 0);
    *file = (stored_file){folder, stream, cs_file_size(stream), 1, ""};
    return 1;
}

static void share_file(void *handle) {
    ((stored_file *)handle)->users++;
}

static void close_file(void *handle) {
    stored_file *file = handle;
    char path[PATH_SIZE];
    if (--file->users)
        return;
    fclose(file->stream);
    if (file->draft[0])
        cs_file_remove(path_of(file->folder, file->draft, path));
    free(file);
}

static int64_t read_file(void *handle, uint64_t offset, void *buffer, size_t size) {
    return cs_file_read(((stored_file *)handle)->stream, offset, buffer, size);
}

static uint64_t file_size(void *handle) {
    return ((const stored_file *)handle)->size;
}

static int truncate_file(void *handle, uint64_t size, cs_error *error) {
    stored_file *file = handle;
    if (!cs_file_truncate(file->stream, size))
        return fail("shorten", "a file", error);
    file->size = size;
    return CS_OK;
}

static int append(void *handle, cs_bytes bytes, cs_error *error) {
    stored_file *file = handle;
    if (cs_file_seek(file->stream, (int64_t)file->size, SEEK_SET) == 0 &&
        fwrite(bytes.data, 1, bytes.size, file->stream) == bytes.size) {
        file->size += bytes.size;
        return CS_OK;
    }
    int result = fail("write to", file->folder, error);
    truncate_file(file, file->size, NULL);
    return result;
}

static int make_draft(void *context, void **handle, cs_error *error) {
    char name[CS_FILENAME_SIZE];
    snprintf(name, sizeof name, ".draft-%08" PRIx32, randombytes_random());
    int result = open_named(context, name, true, handle, error);
    if (result > 0)
        memcpy(((stored_file *)*handle)->draft, name, sizeof name);
    return result > 0 ? CS_OK : result;
}

static bool move(const char *folder, const char *from, const char *to) {
    char old_path[PATH_SIZE], new_path[PATH_SIZE];
    return cs_file_rename(path_of(folder, from, old_path), path_of(folder, to, new_path));
}

static int keep_draft(stored_file *file, const char *name, cs_error *error) {
    if (!cs_file_sync(file->stream) || !move(file->folder, file->draft, name))
        return fail("store", name, error);
    file->draft[0] = '\0';
    return CS_OK;
}

static bool exists(const char *folder, const char *name) {
    char path[PATH_SIZE];
    FILE *stream = cs_file_open_to_change(path_of(folder, name, path), false);
    if (stream)
        fclose(stream);
    return stream || errno != ENOENT;
}

static int put_aside(const char *folder, const char *room, const char *log, const char *why,
                     cs_error *error) {
    char archive[CS_FILENAME_SIZE], feed[CS_FILENAME_SIZE], archived_feed[CS_FILENAME_SIZE];
    unsigned serial = 0;
    do
        cs_filename_of_archive(room, time(NULL), ++serial, why, archive);
    while (serial < SERIALS && exists(folder, archive));
    cs_filename_of_feed(log, feed);
    cs_filename_of_feed(archive, archived_feed);
    if (exists(folder, log) && (exists(folder, archive) || !move(folder, log, archive)))
        return fail("put aside", log, error);
    move(folder, feed, archived_feed);
    return CS_OK;
}

static int create_log(void *context, const char *room, cs_bytes start, const char *why,
                      void **handle, cs_error *error) {
    char log[CS_FILENAME_SIZE];
    cs_filename_of_log(room, log);
    int result = make_draft(context, handle, error);
    if (result)
        return result;
    if ((result = append(*handle, start, error)) ||
        (result = put_aside(context, room, log, why, error)) ||
        (result = keep_draft(*handle, log, error)))
        close_file(*handle);
    return result;
}

static int open_log(void *context, const char *room, void **handle, cs_error *error) {
    char log[CS_FILENAME_SIZE];
    cs_filename_of_log(room, log);
    return open_named(context, log, false, handle, error);
}

static int open_feed(void *context, const char *room, bool create, void **handle, cs_error *error) {
    char log[CS_FILENAME_SIZE], feed[CS_FILENAME_SIZE];
    cs_filename_of_log(room, log);
    cs_filename_of_feed(log, feed);
    return open_named(context, feed, create, handle, error);
}

static int open_level(void *context, const char *hash, void **handle, cs_error *error) {
    char name[CS_FILENAME_SIZE];
    cs_filename_of_level(hash, name);
    return open_named(context, name, false, handle, error);
}

static int keep_level(void *handle, const char *hash, cs_error *error) {
    char name[CS_FILENAME_SIZE];
    cs_filename_of_level(hash, name);
    return keep_draft(handle, name, error);
}

int cs_folder_store_open(const char *folder, char **context, cs_store *store, cs_error *error) {
    size_t size = strlen(folder) + 1;
    void *trial;
    if (size == 1 || size > FOLDER_MAX)
        return cs_fail(error, CS_E_INVALID, "the folder's path must have 1 to %d bytes",
                       FOLDER_MAX - 1);
    if (!cs_folder_make(folder) && errno != EEXIST)
        return fail("make the folder", folder, error);
    if (!(*context = malloc(size)))
        return cs_fail_memory(error);
    memcpy(*context, folder, size);
    if (make_draft(*context, &trial, error))
        return fail("write to", folder, error);
    close_file(trial);
    *store = (cs_store){.context = *context,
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
                        .draft_level = make_draft,
                        .keep_level = keep_level};
    return CS_OK;
}
