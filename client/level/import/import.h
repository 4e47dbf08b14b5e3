/* Reads a level's file in any format that the programs take: OBJ, glTF or GLB, told by content. */
#ifndef CS_LEVEL_IMPORT_H
#define CS_LEVEL_IMPORT_H

#include "client/level/mesh.h"
#include "proto/bytes.h"

bool cs_level_is_gltf(cs_bytes file);

/* Fills an empty `mesh` with one triangle or more; on failure it stays empty. A glTF file's other
 * files are looked for from `folder`; with NULL, none is opened. */
int cs_level_import(cs_bytes file, const char *folder, cs_triangles *mesh, cs_error *error);

#endif
