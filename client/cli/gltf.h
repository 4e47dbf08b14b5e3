/* Builds a glTF 2.0 file that holds its own buffer, and one animation.
 *
 * Numbers are gathered as floats in buffers of the caller's. Each becomes an accessor, and an
 * accessor of keys becomes a channel that animates a node. Running out of memory is sticky, and
 * shows when the file is printed. */
#ifndef CS_GLTF_H
#define CS_GLTF_H

#include "client/cli/document.h"
#include "client/cli/terminal.h"

/* Bytes of numbers in one file: json-c cannot print much more. */
enum { CS_GLTF_BYTES_MAX = 512 << 20 };

typedef struct cs_gltf {
    cs_document document;
    json_object *animation, *roots; /* the scene's list of nodes */
    cs_buffer bytes;
    int64_t times; /* the accessor of the times of every channel's keys */
} cs_gltf;

void cs_gltf_put_floats(cs_buffer *floats, const double *values, size_t count);
/* Puts `rotation` or its negative, whichever is nearer to `last`, and keeps it there. The two are
 * one rotation, but some readers go the long way round between them. */
void cs_gltf_put_rotation(cs_buffer *floats, double last[4], const double rotation[4]);

/* `times` has a float for each frame. */
void cs_gltf_begin(cs_gltf *gltf, const cs_buffer *times);
/* Prints the file, and frees it. */
int cs_gltf_end(cs_gltf *gltf);

/* Appends an object to one of the file's lists, such as "nodes". `index` may be NULL. */
json_object *cs_gltf_add(cs_gltf *gltf, const char *list, int64_t *index);
/* The same for a node, under `parent`'s list of children or, for NULL, in the scene. */
json_object *cs_gltf_add_node(cs_gltf *gltf, json_object *children, const char *name,
                              int64_t *index);

/* Returns the channel's target, for the caller to fill in. `width` is floats in a key. */
json_object *cs_gltf_add_channel(cs_gltf *gltf, const cs_buffer *keys, size_t width);
/* Animates a node's "translation", "rotation" or "scale". The node rests on the first key, for a
 * viewer that plays no animation. */
void cs_gltf_animate(cs_gltf *gltf, json_object *node, int64_t index, const char *path,
                     const cs_buffer *keys);

/* Returns the index of a mesh of triangles, in one colour: red, green and blue from 0 to 1. */
int64_t cs_gltf_add_mesh(cs_gltf *gltf, cs_bytes xyz, cs_bytes indices, const double colour[3]);

#endif
