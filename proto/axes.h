/* Between an engine's axes and units, and camsync's own: glTF's, in metres, with Y up.
 *
 * Each engine's axis lies along one of camsync's, so a conversion reorders, negates and scales.
 * `in` goes from the engine to camsync and `out` goes back; arrays are converted in place.
 */
#ifndef CS_PROTO_AXES_H
#define CS_PROTO_AXES_H

#include <stdbool.h>
#include <stdint.h>

/* The same numbers as the public header's CAMSYNC_AXES_ constants. */
enum {
    CS_AXES_GLTF,
    CS_AXES_GODOT,
    CS_AXES_UNITY,
    CS_AXES_UNREAL,
    CS_AXES_SOURCE,
    CS_AXES_BLENDER,
    CS_AXES_COUNT
};

/* Ends with NULL, for cs_word_find. */
extern const char *const cs_axes_names[];

bool cs_axes_valid(int32_t axes);
/* The engine's units in one metre. */
double cs_axes_units(int32_t axes);
bool cs_axes_left_handed(int32_t axes);

void cs_axes_point_in(int32_t axes, double point[3]);
void cs_axes_point_out(int32_t axes, double point[3]);
/* A direction keeps its length. */
void cs_axes_direction_in(int32_t axes, double direction[3]);
void cs_axes_direction_out(int32_t axes, double direction[3]);
/* Between the engine's yaw of a player and camsync's facing, in degrees. Neither wraps. */
double cs_axes_facing_in(int32_t axes, double yaw);
double cs_axes_facing_out(int32_t axes, double facing);
/* A camera's quaternion, as x, y, z, w. */
void cs_axes_rotation_out(int32_t axes, double rotation[4]);
/* A player's quaternion. The engine's identity is a player whose yaw is 0; camsync's is one whose
 * facing is 0, who looks along +Z with +Y up. */
void cs_axes_orientation_in(int32_t axes, double orientation[4]);

#endif
