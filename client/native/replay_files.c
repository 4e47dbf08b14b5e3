#include "client/native/replay_files.h"

#include "client/api/client.h"
#include "client/native/files.h"
#include "client/native/platform.h"
#include "client/source/replay.h"
#include "proto/mesh.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct beside_log {
    FILE *feed;
    size_t folder_length;
    char path[]; /* the log's folder, with room for a level's name or for the feed's */
} beside_log;

static void close_file(void *file) {
    fclose(file);
}

static int open_file(const char *path, FILE **file, cs_error *error) {
    if (!(*file = cs_file_open(path, "rb")))
        return cs_fail(error, CS_E_STORAGE, "%.150s: %s", path, strerror(errno));
    setvbuf(*file, NULL, _IONBF, 0);
    return CS_OK;
}

static int read_level(void *context, const char *hash, cs_buffer *mesh, cs_error *error) {
    beside_log *files = context;
    FILE *file;
    if (!cs_mesh_is_hash(hash))
        return cs_fail(error, CS_E_DAMAGED, "the log names a level by something that is no hash");
    snprintf(files->path + files->folder_length, CS_NAME_SIZE, "%s" CS_MESH_SUFFIX, hash);
    if (open_file(files->path, &file, error))
        return cs_fail(error, CS_E_STORAGE, "the room's level is missing: %s", error->text);
    uint64_t size = cs_file_size(file);
    uint8_t *bytes = size <= CS_MESH_MAX ? cs_write_space(mesh, (size_t)size) : NULL;
    bool read = bytes && cs_file_read(file, 0, bytes, (size_t)size) == (int64_t)size;
    fclose(file);
    return read ? CS_OK : cs_fail(error, CS_E_STORAGE, "%.150s cannot be read", files->path);
}

static void close_beside(void *context) {
    beside_log *files = context;
    if (files->feed)
        fclose(files->feed);
    free(files);
}

static size_t folder_length(const char *path) {
    size_t length = strlen(path);
#ifdef _WIN32
    while (length && !strchr("/\\:", path[length - 1]))
#else
    while (length && path[length - 1] != '/')
#endif
        length--;
    return length;
}

static int attach_feed(const camsync_config *config, cs_room_source *source, cs_error *error) {
    size_t size = strlen(config->log) + CS_NAME_SIZE;
    beside_log *files = calloc(1, sizeof *files + size);
    if (!files)
        return cs_fail_memory(error);
    files->folder_length = folder_length(config->log);
    snprintf(files->path, size, "%s" CS_FEED_SUFFIX, config->log);
    cs_replay_set_levels(source, &(cs_replay_levels){files, read_level, close_beside});
    if (open_file(files->path, &files->feed, error))
        return cs_fail(error, CS_E_STORAGE, "there is no feed beside it: %s", error->text);
    return cs_replay_set_feed(source, (cs_source){files->feed, cs_file_read, cs_file_size}, error);
}

int cs_replay_files_open(const camsync_config *config, camsync_client **client) {
    cs_error *error = cs_thread_error();
    FILE *file;
    if (open_file(config->log, &file, error))
        return CS_E_STORAGE;
    int result = cs_client_open(config, NULL, &(cs_source){file, cs_file_read, cs_file_size},
                                close_file, client);
    if (!result && (*client)->flags & CAMSYNC_OPEN_FEED && !config->feed_data) {
        result = attach_feed(config, (*client)->source, error);
        if (result != CS_E_MEMORY && config->flags & CAMSYNC_OPEN_FEED_IF_ANY)
            return CS_OK;
    }
    if (!result)
        return CS_OK;
    camsync_close(*client);
    *client = NULL;
    return cs_fail(error, result, "%.150s: %s", config->log, error->text);
}
