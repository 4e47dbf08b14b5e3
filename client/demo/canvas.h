/* Shapes in the world, drawn in perspective as SVG elements. Later ones cover earlier ones. */
#ifndef CS_DEMO_CANVAS_H
#define CS_DEMO_CANVAS_H

#include "client/include/camsync.h"
#include "proto/vector.h"

#include <stdio.h>

enum { CS_CANVAS_WIDTH = 960, CS_CANVAS_HEIGHT = 540, CS_CORNERS_MAX = 32 };
#define CS_ASPECT ((double)CS_CANVAS_WIDTH / CS_CANVAS_HEIGHT)

typedef struct cs_canvas {
    FILE *file;
    cs_vec eye;
    cs_basis basis;
    double focal; /* canvas units for a metre, one metre from the lens */
} cs_canvas;

cs_canvas cs_canvas_for(FILE *file, const camsync_pose *pose);
double cs_canvas_depth(const cs_canvas *canvas, cs_vec point);

/* Adds a line to the data of a <path> that the caller has opened. */
void cs_canvas_line(const cs_canvas *canvas, cs_vec from, cs_vec to);

/* Radii are in metres. */
void cs_canvas_rod(const cs_canvas *canvas, cs_vec from, cs_vec to, double radius,
                   const char *colour);
void cs_canvas_sphere(const cs_canvas *canvas, cs_vec middle, double radius, const char *colour);
/* A convex one, with its edges rounded out by `radius`. */
void cs_canvas_polygon(const cs_canvas *canvas, const cs_vec *corners, size_t count, double radius,
                       const char *colour);
/* Level with the floor. */
void cs_canvas_disc(const cs_canvas *canvas, cs_vec middle, double radius, const char *colour);

#endif
