#include "client/level/triangle.h"

#include <float.h>

static cs_vec cross(cs_vec a, cs_vec b) {
    return (cs_vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static cs_vec edge_of(const cs_triangle *triangle, int from) {
    return cs_sub(triangle->at[(from + 1) % 3], triangle->at[from]);
}

cs_vec cs_triangle_normal(const cs_triangle *triangle) {
    return cross(edge_of(triangle, 0), edge_of(triangle, 1));
}

/* Whether `point` is straight over or under the face. Never so for a triangle with no area. */
static bool over_face(const cs_triangle *triangle, cs_vec normal, cs_vec point) {
    for (int i = 0; i < 3; i++)
        if (!(cs_dot(cross(edge_of(triangle, i), cs_sub(point, triangle->at[i])), normal) > 0))
            return false;
    return true;
}

cs_vec cs_triangle_nearest(const cs_triangle *triangle) {
    cs_vec normal = cs_triangle_normal(triangle), nearest = triangle->at[0];
    if (over_face(triangle, normal, (cs_vec){0, 0, 0}))
        return cs_scale(normal, cs_dot(normal, triangle->at[0]) / cs_dot(normal, normal));
    for (int i = 0; i < 3; i++) {
        cs_vec start = triangle->at[i], edge = edge_of(triangle, i);
        double share = cs_clamp(-cs_dot(start, edge) / cs_dot(edge, edge), 0, 1);
        cs_vec point = cs_along(start, edge, share);
        if (cs_dot(point, point) < cs_dot(nearest, nearest))
            nearest = point;
    }
    return nearest;
}

static double size_of(cs_vec v) {
    return fabs(v.x) + fabs(v.y) + fabs(v.z);
}

/* The line crosses if it passes all three edges on the same side. A side that is within rounding
 * of zero counts as either, which is what closes the seams. */
double cs_triangle_ray(const cs_triangle *triangle, cs_vec way) {
    bool left = false, right = false;
    for (int i = 0; i < 3; i++) {
        cs_vec a = triangle->at[i], b = triangle->at[(i + 1) % 3];
        double side = cs_dot(way, cross(a, b));
        double rounding = 4 * DBL_EPSILON * size_of(way) * size_of(a) * size_of(b);
        left |= side > rounding;
        right |= side < -rounding;
        if (left && right)
            return INFINITY;
    }
    cs_vec normal = cs_triangle_normal(triangle);
    double closing = cs_dot(normal, way);
    if (closing == 0 || left == right) /* the line lies in the triangle's plane */
        return INFINITY;
    return cs_dot(normal, triangle->at[0]) / closing;
}

/* When a point that leaves the origin along `way` comes within `radius` of `centre`. The miss
 * distance is worked out first: the textbook discriminant loses a small radius to rounding. */
static double reach_ball(cs_vec centre, cs_vec way, double radius) {
    if (cs_dot(centre, centre) <= radius * radius)
        return 0;
    double speed2 = cs_dot(way, way), closing = cs_dot(centre, way);
    if (closing <= 0 || speed2 == 0)
        return INFINITY;
    double closest = closing / speed2;
    cs_vec miss = cs_along(centre, way, -closest);
    double inside = radius * radius - cs_dot(miss, miss);
    return inside < 0 ? INFINITY : cs_max(closest - sqrt(inside / speed2), 0);
}

/* Seen along the edge, the cylinder round it is a ball. */
static double reach_edge(cs_vec start, cs_vec edge, cs_vec way, double radius) {
    double length2 = cs_dot(edge, edge);
    if (length2 == 0)
        return INFINITY;
    double start_along = cs_dot(start, edge) / length2, way_along = cs_dot(way, edge) / length2;
    double when =
        reach_ball(cs_along(start, edge, -start_along), cs_along(way, edge, -way_along), radius);
    double share = when * way_along - start_along;
    return share >= 0 && share <= 1 ? when : INFINITY;
}

double cs_triangle_sphere(const cs_triangle *triangle, cs_vec way, double radius) {
    cs_vec normal = cs_triangle_normal(triangle);
    double height = cs_dot(normal, triangle->at[0]);
    double gap = fabs(height) - radius * cs_length(normal); /* both times the normal's length */
    double closing = height < 0 ? -cs_dot(normal, way) : cs_dot(normal, way);
    if (gap > 0 && gap > closing)
        return INFINITY;
    double first = gap > 0 ? gap / closing : 0;
    if (over_face(triangle, normal, cs_scale(way, first)))
        return first;
    first = INFINITY;
    for (int i = 0; i < 3; i++) {
        first = cs_min(first, reach_ball(triangle->at[i], way, radius));
        first = cs_min(first, reach_edge(triangle->at[i], edge_of(triangle, i), way, radius));
    }
    return first;
}
