/* The floor, the scenery and the cast, as a camera sees them. */
#ifndef CS_DEMO_SCENE_H
#define CS_DEMO_SCENE_H

#include "client/demo/canvas.h"
#include "client/demo/cast.h"

/* What only some of the cookbook's pictures have. */
typedef struct cs_scene_extras {
    bool scenery, glider;
    double focus, aperture; /* as in a pose; with an aperture of 0, all is sharp */
} cs_scene_extras;

/* At the pose's time. A person whose head the camera is inside is left out. */
void cs_scene_draw(FILE *file, const cs_cast *cast, cs_scene_extras extras,
                   const camsync_pose *pose);

/* The colour by which a member of the cast is known. */
const char *cs_scene_colour(const cs_cast *cast, size_t index);

#endif
