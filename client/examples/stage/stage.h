#ifndef STAGE_H
#define STAGE_H

#include <SDL.h>
#include <camsync.h>
#include <math.h>
#include <stdbool.h>

#define RADIANS (M_PI / 180)
#define STAGE_RADIUS 6.0

typedef struct figure {
    double x, z;
    double facing; /* degrees: it looks along (sin, 0, cos) */
    double walked; /* metres since it last stood still */
} figure;

/* camsync carries no players: a game has its own netcode. This stands in for it, over loopback.
 * Returns this window's figure, 0 for the first to start and 1 for the second, or -1. */
int figures_connect(int port);
/* Sends this window's figure, and takes the newest word on the other. */
void figures_exchange(figure figures[2], int mine);

void draw_stage(SDL_Renderer *renderer, const camsync_pose *pose, const figure figures[2]);

#endif
