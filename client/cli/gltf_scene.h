/* The players and the level in a glTF export, for --scene.
 *
 * A player is a plain figure: a ball for its head, and a stretched ball from each other bone to the
 * next one up. Each part is a node with a key for each frame, and has no size while it is absent.
 */
#ifndef CS_GLTF_SCENE_H
#define CS_GLTF_SCENE_H

#include "client/cli/gltf.h"
#include "client/cli/viewer.h"

/* It starts zeroed. */
typedef struct cs_gltf_scene {
    cs_buffer figures;
    size_t bytes;                       /* of all the figures' keys */
    cs_buffer level_xyz, level_indices; /* the first level that a frame had */
} cs_gltf_scene;

int cs_gltf_scene_add_frame(cs_gltf_scene *scene, const cs_pose_frame *frame);
void cs_gltf_scene_write(const cs_gltf_scene *scene, cs_gltf *gltf);
void cs_gltf_scene_free(cs_gltf_scene *scene);

#endif
