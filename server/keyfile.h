#ifndef CS_KEYFILE_H
#define CS_KEYFILE_H

#include "proto/token.h"

/* Reads the file that --key names. Errors quote neither the file nor a path that may be a key. */
int cs_keyfile_read(const char *path, cs_keys *keys, cs_error *error);

#endif
