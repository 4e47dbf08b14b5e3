/* The aim with the smallest FOV, where centring the shapes does not find it.
 *
 * Looking steeply up or down, a pan mostly rolls the picture, and several rolls may each line the
 * shapes up with it. So headings are scanned all round, and the most promising are refined by
 * golden-section search. Each heading gets its best tilt by the same search, run on only the few
 * spheres that touch the picture's sides, and then checked against them all.
 */
#ifndef CS_PAN_SEARCH_H
#define CS_PAN_SEARCH_H

#include "client/solver/outline.h"

#define CS_FOV_SPARE 0.06            /* degrees of FOV that are given up for a steadier aim */
#define CS_GOLDEN 0.3819660112501051 /* the shorter part of the golden section */

/* Of aims that are about as good, it takes the nearest to `steady`, which has been measured, and
 * stays on the side of `heading`, where the lens is now. */
cs_zoom_aim cs_pan_search(cs_outline *outline, const cs_area *area, const cs_zoom_aim *steady,
                          double heading);

#endif
