/* A person, drawn from the nine bones that a camera knows. Elbows and knees are guessed. */
#ifndef CS_DEMO_FIGURE_H
#define CS_DEMO_FIGURE_H

#include "client/demo/canvas.h"

typedef struct cs_costume {
    const char *top, *sleeves, *trousers; /* SVG colours */
} cs_costume;

void cs_figure_draw(const cs_canvas *canvas, const camsync_player *player,
                    const cs_costume *costume);

#endif
