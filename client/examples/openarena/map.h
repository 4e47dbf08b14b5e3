/* Makes a camsync level from a Quake III map.
 *
 * A map stores each wall as a brush: the space behind a set of planes. Each face is found by
 * clipping a large square on one plane by all the others. Curved walls are grids of quadratic
 * Bezier patches, cut here into triangles. Doors and lifts are left out, since a level is still. */
#ifndef OPENARENA_MAP_H
#define OPENARENA_MAP_H

#include <camsync_level.h>

/* Reads a path such as "maps/oa_dm4.bsp" through the engine. On failure it complains, and gives
 * NULL. Call it once the engine has loaded that map. */
camsync_level *read_map(const char *path);

#endif
