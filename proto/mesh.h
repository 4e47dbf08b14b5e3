/* A room's level as it travels and is stored: a plain triangle mesh, in camsync's own axes.
 *
 * It is a signature, the counts of vertices and of triangles, three floats for each vertex, and
 * three indices for each triangle; every number has 4 bytes, little-endian. A level is named by the
 * hash of those bytes (cs_seal_hash), and kept beside the logs as HASH.cammesh.
 */
#ifndef CS_MESH_H
#define CS_MESH_H

#include "proto/bytes.h"

#define CS_MESH_SUFFIX ".cammesh"
enum { CS_MESH_HEAD = 16, CS_MESH_MAX = 128 << 20 /* bytes */, CS_MESH_HASH_DIGITS = 32 };

typedef struct cs_mesh {
    float *xyz;
    uint32_t *indices;
    uint32_t vertex_count, triangle_count;
} cs_mesh;

/* Appends the mesh to `out`, or says why it cannot be a room's level. */
int cs_mesh_encode(const float *xyz, uint32_t vertex_count, const uint32_t *indices,
                   uint32_t triangle_count, cs_buffer *out, cs_error *error);
/* Free the mesh whether or not this succeeds. */
int cs_mesh_decode(cs_bytes bytes, cs_mesh *mesh, cs_error *error);
void cs_mesh_free(cs_mesh *mesh);
bool cs_mesh_has_magic(cs_bytes start);

/* Whether the text is a hash as cs_seal_hash spells it, and so is safe in a file's name. */
bool cs_mesh_is_hash(const char *text);

/* Checks an encoded mesh that comes in parts. Zeroed, with `size` set, it is at the start. */
typedef struct cs_mesh_checker {
    uint64_t size, offset;
    uint32_t word, vertex_count;
} cs_mesh_checker;

/* The mesh is sound once `offset` has reached `size` with no error. */
int cs_mesh_check(cs_mesh_checker *checker, cs_bytes part, cs_error *error);

#endif
