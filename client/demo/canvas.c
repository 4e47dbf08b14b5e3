#include "client/demo/canvas.h"

#include <assert.h>

enum { PLANES = 5 };
static const double NEAR = 0.1; /* metres */

typedef struct outline {
    size_t count;
    cs_vec corners[CS_CORNERS_MAX + PLANES]; /* as the camera sees them; a plane adds at most one */
} outline;

cs_canvas cs_canvas_for(FILE *file, const camsync_pose *pose) {
    cs_vec f = cs_vec_from(pose->forward), u = cs_vec_from(pose->up);
    cs_vec right = {f.y * u.z - f.z * u.y, f.z * u.x - f.x * u.z, f.x * u.y - f.y * u.x};
    return (cs_canvas){file,
                       cs_vec_from(pose->position),
                       {.right = right, .up = u, .forward = f},
                       CS_CANVAS_HEIGHT / (2 * cs_lens_of(pose->fov))};
}

static cs_vec seen_by(const cs_canvas *canvas, cs_vec point) {
    return cs_seen_from(&canvas->basis, cs_sub(point, canvas->eye));
}

double cs_canvas_depth(const cs_canvas *canvas, cs_vec point) {
    return seen_by(canvas, point).z;
}

/* Positive on the inner side of the near plane, or of one of the sides. These stand back by
 * `radius`, so that the rounded end of a clipped shape is out of sight. */
static double inside(const cs_canvas *canvas, int plane, cs_vec v, double radius) {
    if (plane == 0)
        return v.z - NEAR;
    double half = (plane <= 2 ? CS_CANVAS_WIDTH : CS_CANVAS_HEIGHT) / 2.0 + 2;
    double off = plane <= 2 ? v.x : v.y;
    return v.z * half / canvas->focal + radius + (plane % 2 ? off : -off);
}

static bool clip_line(const cs_canvas *canvas, cs_vec *from, cs_vec *to, double radius) {
    for (int plane = 0; plane < PLANES; plane++) {
        double a = inside(canvas, plane, *from, radius), b = inside(canvas, plane, *to, radius);
        if (a < 0 && b < 0)
            return false;
        if (a < 0 || b < 0)
            *(a < 0 ? from : to) = cs_between(*from, *to, a / (a - b));
    }
    return true;
}

static outline clip_outline(const cs_canvas *canvas, const outline *whole, int plane,
                            double radius) {
    const size_t capacity = sizeof whole->corners / sizeof *whole->corners;
    outline kept = {0};
    for (size_t i = 0; i < whole->count; i++) {
        cs_vec from = whole->corners[i], to = whole->corners[(i + 1) % whole->count];
        double a = inside(canvas, plane, from, radius), b = inside(canvas, plane, to, radius);
        if (a >= 0 && kept.count < capacity)
            kept.corners[kept.count++] = from;
        if ((a < 0) != (b < 0) && kept.count < capacity)
            kept.corners[kept.count++] = cs_between(from, to, a / (a - b));
    }
    return kept;
}

static long across(const cs_canvas *canvas, cs_vec v) {
    return lround(CS_CANVAS_WIDTH / 2.0 + canvas->focal * v.x / v.z);
}

static long down(const cs_canvas *canvas, cs_vec v) {
    return lround(CS_CANVAS_HEIGHT / 2.0 - canvas->focal * v.y / v.z);
}

static void put_points(const cs_canvas *canvas, const cs_vec *points, size_t count) {
    for (size_t i = 0; i < count; i++)
        fprintf(canvas->file, "%c%ld %ld", i ? ' ' : 'M', across(canvas, points[i]),
                down(canvas, points[i]));
}

void cs_canvas_line(const cs_canvas *canvas, cs_vec from, cs_vec to) {
    cs_vec ends[] = {seen_by(canvas, from), seen_by(canvas, to)};
    if (clip_line(canvas, &ends[0], &ends[1], 0))
        put_points(canvas, ends, 2);
}

static void put_stroke(const cs_canvas *canvas, const cs_vec *points, size_t count, double radius,
                       const char *colour) {
    double depth = 0;
    for (size_t i = 0; i < count; i++)
        depth += points[i].z / (double)count;
    fprintf(canvas->file, " stroke=\"%s\" stroke-width=\"%.0f\"", colour,
            ceil(2 * radius * canvas->focal / depth));
}

void cs_canvas_rod(const cs_canvas *canvas, cs_vec from, cs_vec to, double radius,
                   const char *colour) {
    cs_vec ends[] = {seen_by(canvas, from), seen_by(canvas, to)};
    if (!clip_line(canvas, &ends[0], &ends[1], radius))
        return;
    fputs("<path d=\"", canvas->file);
    put_points(canvas, ends, 2);
    fputs("\"", canvas->file);
    put_stroke(canvas, ends, 2, radius, colour);
    fputs("/>", canvas->file);
}

void cs_canvas_sphere(const cs_canvas *canvas, cs_vec middle, double radius, const char *colour) {
    cs_vec v = seen_by(canvas, middle), same = v;
    if (clip_line(canvas, &v, &same, radius))
        fprintf(canvas->file, "<circle cx=\"%ld\" cy=\"%ld\" r=\"%.1f\" fill=\"%s\"/>",
                across(canvas, v), down(canvas, v), radius * canvas->focal / v.z, colour);
}

void cs_canvas_polygon(const cs_canvas *canvas, const cs_vec *corners, size_t count, double radius,
                       const char *colour) {
    assert(count <= CS_CORNERS_MAX);
    outline shape = {.count = count};
    for (size_t i = 0; i < count; i++)
        shape.corners[i] = seen_by(canvas, corners[i]);
    for (int plane = 0; plane < PLANES; plane++)
        shape = clip_outline(canvas, &shape, plane, radius);
    if (shape.count < 3)
        return;
    fputs("<path d=\"", canvas->file);
    put_points(canvas, shape.corners, shape.count);
    fprintf(canvas->file, "z\" fill=\"%s\"", colour);
    if (radius > 0)
        put_stroke(canvas, shape.corners, shape.count, radius, colour);
    fputs("/>", canvas->file);
}

void cs_canvas_disc(const cs_canvas *canvas, cs_vec middle, double radius, const char *colour) {
    cs_vec corners[CS_CORNERS_MAX];
    for (size_t i = 0; i < CS_CORNERS_MAX; i++) {
        cs_turn turn = cs_turn_of(360.0 * (double)i / CS_CORNERS_MAX);
        corners[i] = cs_along(middle, (cs_vec){turn.sin, 0, turn.cos}, radius);
    }
    cs_canvas_polygon(canvas, corners, CS_CORNERS_MAX, 0, colour);
}
