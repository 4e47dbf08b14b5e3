/* Opens a level's file for the command line: any format, in an engine's axes. */
#ifndef CS_LEVEL_LOAD_H
#define CS_LEVEL_LOAD_H

#include "camsync_level.h"
#include "proto/error.h"

/* Gives the level in camsync's own axes. An OBJ file is taken to be in `axes`; glTF defines its
 * own, which are camsync's. An error names the file. */
int cs_level_load(const char *path, int32_t axes, camsync_level **level, cs_error *error);

#endif
