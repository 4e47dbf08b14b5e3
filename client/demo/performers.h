/* Generated performers: two dancers, and an athlete who throws a ball and runs a lap. */
#ifndef CS_DEMO_PERFORMERS_H
#define CS_DEMO_PERFORMERS_H

#include "client/include/camsync.h"

#include <stdbool.h>
#include <stddef.h>

enum { CS_PERFORMERS = 3, CS_BALL = 9 };
#define CS_BALL_RADIUS 0.15

/* The performer whose id is `index` + 1. */
void cs_performer_at(size_t index, double time, camsync_player *player);

/* Whether the ball left the hand of the last performer after `previous`. */
bool cs_ball_thrown(double previous, double time);

/* It is flagged as a warp if it went back to the thrower after `previous`. */
void cs_ball_at(double previous, double time, camsync_player *ball);

#endif
