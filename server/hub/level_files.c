#include "server/hub/level_files.h"

#include "proto/mesh.h"
#include "proto/seal.h"

#include <inttypes.h>
#include <stdlib.h>

struct cs_level_upload {
    cs_store store;
    void *file;
    cs_mesh_checker checker;
    cs_hasher hasher;
};

struct cs_level_download {
    cs_store store;
    void *file;
    char hash[CS_NAME_SIZE];
};

int cs_level_upload_open(const cs_store *store, uint64_t size, cs_level_upload **upload,
                         cs_error *error) {
    cs_mesh_checker checker = {.size = size};
    if (!store->draft_level)
        return cs_fail(error, CS_E_STORAGE, "this host does not store levels");
    int result = cs_mesh_check(&checker, (cs_bytes){0}, error);
    if (result)
        return result;
    cs_level_upload *made = malloc(sizeof *made);
    if (!made)
        return cs_fail_memory(error);
    *made = (cs_level_upload){.store = *store, .checker = checker};
    if ((result = store->draft_level(store->context, &made->file, error))) {
        free(made);
        return result;
    }
    cs_hasher_start(&made->hasher);
    *upload = made;
    return CS_OK;
}

int cs_level_upload_add(cs_level_upload *upload, cs_bytes part, cs_error *error) {
    int result = cs_mesh_check(&upload->checker, part, error);
    if (result || !part.size)
        return result;
    cs_hasher_add(&upload->hasher, part);
    return upload->store.append(upload->file, part, error);
}

uint64_t cs_level_upload_offset(const cs_level_upload *upload) {
    return upload->checker.offset;
}

int cs_level_upload_finish(cs_level_upload *upload, char hash[CS_NAME_SIZE], cs_error *error) {
    if (upload->checker.offset < upload->checker.size)
        return cs_fail(error, CS_E_INVALID,
                       "the level is cut short: %" PRIu64 " of its %" PRIu64 " bytes came",
                       upload->checker.offset, upload->checker.size);
    cs_hasher_finish(&upload->hasher, hash);
    return upload->store.keep_level(upload->file, hash, error);
}

void cs_level_upload_close(cs_level_upload *upload) {
    if (upload)
        upload->store.close(upload->file);
    free(upload);
}

/* A power cut may have left a level short, and it then counts as missing. */
static bool is_whole(const cs_store *store, void *file) {
    uint8_t head[CS_MESH_HEAD];
    return store->read(file, 0, head, sizeof head) == (int64_t)sizeof head &&
           !cs_mesh_check(&(cs_mesh_checker){.size = store->size(file)},
                          (cs_bytes){head, sizeof head}, NULL);
}

static int open_level(const cs_store *store, const char *hash, void **file, cs_error *error) {
    if (!cs_mesh_is_hash(hash))
        return cs_fail(error, CS_E_INVALID, "\"%.63s\" is not a level's hash", hash);
    int found = store->open_level ? store->open_level(store->context, hash, file, error) : 0;
    if (found < 0)
        return found;
    if (found && is_whole(store, *file))
        return CS_OK;
    if (found)
        store->close(*file);
    return cs_fail(error, CS_E_NOT_FOUND,
                   "level %s is not stored here: store it with `camsync level`", hash);
}

int cs_level_check_stored(const cs_store *store, const char *hash, cs_error *error) {
    void *file = NULL;
    int result = open_level(store, hash, &file, error);
    if (!result)
        store->close(file);
    return result;
}

int cs_level_download_open(const cs_store *store, const char *hash, cs_level_download **download,
                           cs_error *error) {
    cs_level_download *made = malloc(sizeof *made);
    if (!made)
        return cs_fail_memory(error);
    *made = (cs_level_download){.store = *store};
    int result = open_level(store, hash, &made->file, error);
    if (result) {
        free(made);
        return result;
    }
    cs_name_copy(made->hash, hash);
    *download = made;
    return CS_OK;
}

uint64_t cs_level_download_size(const cs_level_download *download) {
    return download->store.size(download->file);
}

const char *cs_level_download_hash(const cs_level_download *download) {
    return download->hash;
}

int cs_level_download_read(cs_level_download *download, uint64_t offset, void *buffer, size_t size,
                           cs_error *error) {
    if (download->store.read(download->file, offset, buffer, size) != (int64_t)size)
        return cs_fail(error, CS_E_STORAGE, "the level cannot be read at offset %" PRIu64, offset);
    return CS_OK;
}

void cs_level_download_close(cs_level_download *download) {
    if (download)
        download->store.close(download->file);
    free(download);
}
