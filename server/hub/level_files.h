/* Levels in the store. Each is kept once, under its hash, for all the rooms that name it. One is
 * taken in and given out in parts, so that a level of any size holds up no room. */
#ifndef CS_HUB_LEVEL_FILES_H
#define CS_HUB_LEVEL_FILES_H

#include "server/hub/config.h"

typedef struct cs_level_upload cs_level_upload;
typedef struct cs_level_download cs_level_download;

/* For an encoded mesh (proto/mesh.h) of `size` bytes. */
int cs_level_upload_open(const cs_store *store, uint64_t size, cs_level_upload **upload,
                         cs_error *error);
/* After an error, the upload can only be closed. */
int cs_level_upload_add(cs_level_upload *upload, cs_bytes part, cs_error *error);
/* The bytes added so far. */
uint64_t cs_level_upload_offset(const cs_level_upload *upload);
/* Keeps the level, and gives the hash by which a record names it. */
int cs_level_upload_finish(cs_level_upload *upload, char hash[CS_NAME_SIZE], cs_error *error);
/* Takes NULL. An upload that was not finished leaves nothing. */
void cs_level_upload_close(cs_level_upload *upload);

int cs_level_download_open(const cs_store *store, const char *hash, cs_level_download **download,
                           cs_error *error);
uint64_t cs_level_download_size(const cs_level_download *download);
const char *cs_level_download_hash(const cs_level_download *download);
int cs_level_download_read(cs_level_download *download, uint64_t offset, void *buffer, size_t size,
                           cs_error *error);
/* Takes NULL. */
void cs_level_download_close(cs_level_download *download);

/* Fails unless that level is stored. To a store, this counts as a use of it. */
int cs_level_check_stored(const cs_store *store, const char *hash, cs_error *error);

#endif
