/* A cast through the walls that a client solves against, in the engine's axes. */
#include "camsync_level.h"
#include "client/frame/shots.h"
#include "proto/axes.h"

double camsync_cast(camsync_client *client, const double *from, const double *to, double radius) {
    cs_walls walls = client && from && to ? cs_shots_walls(client) : (cs_walls){0};
    if (!walls.cast)
        return 1;
    double start[3] = {from[0], from[1], from[2]}, end[3] = {to[0], to[1], to[2]};
    cs_axes_point_in(client->axes, start);
    cs_axes_point_in(client->axes, end);
    double share = walls.cast(walls.user, start, end, radius / cs_axes_units(client->axes));
    return share < 1 ? cs_max(share, 0) : 1;
}
