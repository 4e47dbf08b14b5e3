/* Levels: walls for a game or a tool that has no physics of its own. This part is optional.
 *
 *     camsync_level *level;
 *     if (camsync_level_open("arena.obj", &level) == CAMSYNC_OK)
 *         camsync_set_walls(client, camsync_level_cast, level);
 *
 * A level is a triangle mesh in a bounding volume hierarchy. It converts no axes or units: give it
 * those of the client that it serves. It never changes once made, so any number of clients and
 * threads may share one. After a failure, camsync_last_error(NULL) has the cause.
 */
#ifndef CAMSYNC_LEVEL_H
#define CAMSYNC_LEVEL_H

#include "camsync.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct camsync_level camsync_level;

enum {
    CAMSYNC_LEVEL_TRIANGLES_MAX = 4000000,
    CAMSYNC_LEVEL_VERTICES_MAX = 12000000,
    CAMSYNC_LEVEL_FILE_MAX = 1073741824 /* bytes */
};

/* Copies a mesh: x, y, z for each vertex, and three vertex numbers, from 0, for each triangle. */
CAMSYNC_API int32_t camsync_level_create(const float *xyz, uint32_t vertex_count,
                                         const uint32_t *indices, uint32_t triangle_count,
                                         camsync_level **level);
/* Reads the text of a Wavefront OBJ file. */
CAMSYNC_API int32_t camsync_level_read(const void *data, uint64_t size, camsync_level **level);
/* Reads an OBJ file. */
CAMSYNC_API int32_t camsync_level_open(const char *path, camsync_level **level);
/* Take the level out of every client's camsync_set_walls first. */
CAMSYNC_API void camsync_level_close(camsync_level *level);

/* A camsync_cast_fn, whose `user` is the level. Both faces of a triangle block, and a radius of 0
 * casts a ray. With a NULL level, or a number that is not finite, the way is clear. */
CAMSYNC_API double camsync_level_cast(void *level, const double *from, const double *to,
                                      double radius);
/* 1 if `point` is inside a wall, or 0. A wall is a closed solid whose triangles run anticlockwise
 * when seen from outside in right-handed axes. Solids may touch and overlap. */
CAMSYNC_API int32_t camsync_level_contains(const camsync_level *level, const double *point);

/* A cast through whatever walls a client solves against: the game's, or the room's level. */
CAMSYNC_API double camsync_cast(camsync_client *client, const double *from, const double *to,
                                double radius);

/* The mesh, as camsync_level_create takes it. The arrays last until the level is closed. */
CAMSYNC_API int32_t camsync_level_mesh(const camsync_level *level, const float **xyz,
                                       uint32_t *vertex_count, const uint32_t **indices,
                                       uint32_t *triangle_count);

/* Stores a copy of `level`, which is in the client's axes, as the room's; NULL is no level. It is
 * sent over the next updates, and camsync_status.unsent counts it. A failure is a REFUSED event. */
CAMSYNC_API int32_t camsync_set_level(camsync_client *client, const camsync_level *level);
/* With CAMSYNC_OPEN_FEED: the room's level at play time, in camsync's own axes, or NULL. It lasts
 * until the next update. */
CAMSYNC_API const camsync_level *camsync_room_level(const camsync_client *client);

#ifdef __cplusplus
}
#endif

#endif
