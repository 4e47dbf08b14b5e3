/* A paper glider that loops the loop behind the dancers, for the cookbook's shot of a flyer. */
#ifndef CS_DEMO_GLIDER_H
#define CS_DEMO_GLIDER_H

#include "client/demo/canvas.h"

enum { CS_GLIDER = 10 }; /* its player id */

void cs_glider_at(double time, camsync_player_ex *glider);
void cs_glider_draw(const cs_canvas *canvas, double time);

#endif
