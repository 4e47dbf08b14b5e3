#include "client/level/polygon.h"

#include "client/level/triangle.h"

#include <string.h>

/* A few seconds' worth. Clipping ears can take the cube of the number of corners. */
#define WORK_MAX 300000000

typedef struct outline {
    cs_polygon *polygon;
    const cs_triangles *mesh;
    cs_vec normal;
} outline;

static uint32_t vertex_at(const outline *o, uint32_t corner) {
    return o->polygon->corners[corner % o->polygon->count];
}

static cs_vec point_at(const outline *o, uint32_t corner) {
    return cs_triangles_vertex(o->mesh, vertex_at(o, corner));
}

/* Positive if a, b and c run the same way round as the polygon. */
static double turn(const outline *o, cs_vec a, cs_vec b, cs_vec c) {
    return cs_dot(cs_triangle_normal(&(cs_triangle){{a, b, c}}), o->normal);
}

static cs_vec normal_of(const outline *o) {
    cs_vec sum = {0, 0, 0};
    for (uint32_t i = 2; i < o->polygon->count; i++) {
        cs_triangle part = {{point_at(o, 0), point_at(o, i - 1), point_at(o, i)}};
        sum = cs_add(sum, cs_triangle_normal(&part));
    }
    return sum;
}

/* A fan from the first corner covers the polygon if none of its triangles is turned over. */
static bool fan_fits(const outline *o) {
    for (uint32_t i = 2; i < o->polygon->count; i++)
        if (turn(o, point_at(o, 0), point_at(o, i - 1), point_at(o, i)) < 0)
            return false;
    return true;
}

static bool same_point(cs_vec a, cs_vec b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* Whether the three corners from `first` on make a triangle with no other corner in it. */
static bool is_ear(const outline *o, uint32_t first) {
    cs_vec a = point_at(o, first), b = point_at(o, first + 1), c = point_at(o, first + 2);
    double area = turn(o, a, b, c);
    o->polygon->work++;
    if (area <= 0)
        return area == 0;
    for (uint32_t i = 3; i < o->polygon->count; i++) {
        cs_vec p = point_at(o, first + i);
        o->polygon->work++;
        if (turn(o, c, a, p) >= 0 && turn(o, a, b, p) >= 0 && turn(o, b, c, p) >= 0 &&
            !same_point(p, a) && !same_point(p, b) && !same_point(p, c))
            return false;
    }
    return true;
}

/* A polygon that crosses itself may run out of ears. What is left of it becomes a fan. */
static int clip_ears(const outline *o, cs_triangles *mesh, cs_error *error) {
    cs_polygon *polygon = o->polygon;
    for (uint32_t at = 0, tried = 0; polygon->count > 3 && tried <= polygon->count; at++, tried++) {
        if (polygon->work > WORK_MAX)
            return cs_fail(error, CS_E_LIMIT,
                           "there are too many large concave faces; export them as triangles");
        if (!is_ear(o, at))
            continue;
        uint32_t ear[3] = {vertex_at(o, at), vertex_at(o, at + 1), vertex_at(o, at + 2)};
        int result = cs_triangles_add(mesh, ear, error);
        if (result)
            return result;
        uint32_t tip = (at + 1) % polygon->count--;
        memmove(polygon->corners + tip, polygon->corners + tip + 1,
                (polygon->count - tip) * sizeof *polygon->corners);
        tried = 0;
    }
    return CS_OK;
}

int cs_polygon_add_to(cs_polygon *polygon, cs_triangles *mesh, cs_error *error) {
    int result = CS_OK;
    if (polygon->count > 3) {
        outline o = {polygon, mesh, {0, 0, 0}};
        o.normal = normal_of(&o);
        if (!fan_fits(&o))
            result = clip_ears(&o, mesh, error);
    }
    const uint32_t *corners = polygon->corners;
    for (uint32_t i = 2; i < polygon->count && !result; i++)
        result =
            cs_triangles_add(mesh, (uint32_t[3]){corners[0], corners[i - 1], corners[i]}, error);
    return result;
}
