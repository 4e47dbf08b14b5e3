/* Reads a level's file into memory, whole. It may be a pipe. */
#ifndef CS_LEVEL_FILE_H
#define CS_LEVEL_FILE_H

#include "proto/bytes.h"

/* Fills the empty buffer `bytes`, which the caller frees. An error does not name the file. */
int cs_level_file_read(const char *path, cs_buffer *bytes, cs_error *error);

#endif
