/* Reads the triangles of a glTF or GLB file's default scene, in world space.
 *
 * tinygltf parses the file and loads its buffers. This module walks the nodes, applies their
 * transforms, and checks every index and range, which tinygltf leaves to its caller. It is the
 * project's only C++, and no part of the library that a game links.
 */
#ifndef CS_LEVEL_GLTF_H
#define CS_LEVEL_GLTF_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "proto/error.h"

/* Where the triangles go. Vertices are numbered from 0, in the order in which they are added. */
typedef struct cs_gltf_sink {
    int (*add_vertex)(void *mesh, const double position[3], cs_error *error);
    int (*add_triangle)(void *mesh, const uint32_t corners[3], cs_error *error);
    void *mesh;
} cs_gltf_sink;

/* `size` is at most 1 GiB. Buffers in other files are looked for from `folder`; with NULL, no file
 * is opened. */
int cs_gltf_read(const uint8_t *data, size_t size, const char *folder, const cs_gltf_sink *sink,
                 cs_error *error);

#ifdef __cplusplus
}
#endif

#endif
