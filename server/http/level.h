/* A room's level over HTTP. It comes and goes as OBJ text, and is stored as a mesh (proto/mesh.h).
 */
#ifndef CS_HTTP_LEVEL_H
#define CS_HTTP_LEVEL_H

#include "server/http/downloads.h"

enum { CS_LEVEL_BODY_MAX = 256 << 20 };

/* Each gives NULL when out of memory. */

/* The level with that hash, or with "" the room's present one. */
cs_body *cs_level_get_body(cs_worker *worker, const cs_room_access *access, const char *hash);
/* Takes over `file`, stores it, and makes it the room's level. The body is the receipt. */
cs_body *cs_level_post_body(cs_worker *worker, const cs_room_access *access, cs_buffer *file);

#endif
