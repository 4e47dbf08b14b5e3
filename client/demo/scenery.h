/* The demo's level: a floor, and a few solids around the athlete's lap for cameras to avoid. */
#ifndef CS_DEMO_SCENERY_H
#define CS_DEMO_SCENERY_H

#include "client/include/camsync_level.h"
#include "proto/vector.h"

#include <stddef.h>

enum { CS_FLOOR_X = 12, CS_FLOOR_BACK = -10, CS_FLOOR_FRONT = 6 }; /* metres */
enum { CS_BOX_FACES = 6, CS_SOLID_COUNT = 5 };

typedef struct cs_box {
    cs_vec low, high;
} cs_box;

/* What stands on the floor. */
extern const cs_box cs_solids[CS_SOLID_COUNT];

/* The corners of a face, anticlockwise from outside. The faces are -X, +X, -Y, +Y, -Z and +Z. */
void cs_box_face(const cs_box *box, int face, cs_vec corners[4]);

int cs_scenery_level(camsync_level **level);
/* As OBJ, for `camsync solve --level`. */
int cs_scenery_write(const char *path);

#endif
