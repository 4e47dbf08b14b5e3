/* What a replay and a hosted room do with files, on each system. Paths are UTF-8, and a failure
 * sets errno. */
#ifndef CS_FILES_H
#define CS_FILES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* The two halves of a cs_source, whose context is the FILE. */
int64_t cs_file_read(void *file, uint64_t offset, void *buffer, size_t size);
uint64_t cs_file_size(void *file);

/* For reading and writing. The file can be renamed while it is open. */
FILE *cs_file_open_to_change(const char *path, bool create);
bool cs_file_truncate(FILE *file, uint64_t size);
bool cs_file_sync(FILE *file);
/* Replaces `to`. */
bool cs_file_rename(const char *from, const char *to);
bool cs_file_remove(const char *path);
bool cs_folder_make(const char *path);

#endif
