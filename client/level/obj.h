/* Reads the geometry of a Wavefront OBJ file: its `v` and `f` statements.
 *
 * The text is read twice, for vertices and then for faces, since a face may come before its
 * vertices. Statements about looks and grouping are skipped. Any other is an error, so that a
 * damaged file never becomes a level with a wall missing.
 */
#ifndef CS_LEVEL_OBJ_H
#define CS_LEVEL_OBJ_H

#include "client/level/mesh.h"

#include <stddef.h>

/* Adds to an empty `mesh`, which the caller frees, on failure too. */
int cs_obj_read(const uint8_t *data, size_t size, cs_triangles *mesh, cs_error *error);

#endif
