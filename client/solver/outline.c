#include "client/solver/outline.h"

static void load_spheres(cs_outline *outline, uint32_t first) {
    const cs_shapes *shapes = outline->shapes;
    outline->first_shape = first;
    outline->sphere_count = 0;
    for (uint32_t i = first; i < shapes->count && i - first < CS_OUTLINE_SHAPES; i++) {
        cs_shape shape = shapes->at(shapes->source, i);
        int corners = cs_dot(shape.half, shape.half) > 0 ? 8 : 1;
        for (int k = 0; k < corners; k++) {
            cs_vec corner = {k & 1 ? shape.half.x : -shape.half.x,
                             k & 2 ? shape.half.y : -shape.half.y,
                             k & 4 ? shape.half.z : -shape.half.z};
            outline->spheres[outline->sphere_count++] =
                (cs_sphere){cs_add(cs_sub(shape.centre, outline->position), corner), shape.radius};
        }
    }
}

void cs_outline_start(cs_outline *outline, const cs_shapes *shapes, cs_vec position) {
    outline->shapes = shapes;
    outline->position = position;
    load_spheres(outline, 0);
    for (int side = 0; side < 4; side++)
        outline->touching[side] = outline->spheres[0];
}

static double slope_of(const cs_sphere *sphere, cs_vec outward, cs_vec forward) {
    return cs_tangent_slope(cs_dot(sphere->centre, outward), cs_dot(sphere->centre, forward),
                            sphere->radius);
}

/* The first sphere from `next` on that is not wholly inside the plane of this slope, or `end`. A
 * plane that leans inward has room behind the lens, so spheres there are returned too. */
static const cs_sphere *next_outside(const cs_sphere *next, const cs_sphere *end, cs_vec outward,
                                     cs_vec forward, double slope) {
    cs_vec inward = cs_scale(cs_along(outward, forward, -slope), -1 / sqrt(1 + slope * slope));
    if (slope < 0)
        while (next < end && cs_dot(next->centre, inward) >= next->radius &&
               cs_dot(next->centre, forward) > 0)
            next++;
    else
        while (next < end && cs_dot(next->centre, inward) >= next->radius)
            next++;
    return next;
}

/* The greatest slope of the spheres held and of `touching`, which becomes the sphere with it. */
static double outermost(const cs_outline *outline, cs_vec outward, cs_vec forward,
                        cs_sphere *touching) {
    double most = slope_of(touching, outward, forward);
    const cs_sphere *next = outline->spheres, *end = next + outline->sphere_count;
    for (; (next = next_outside(next, end, outward, forward, most + 1e-12)) < end; next++) {
        double slope = slope_of(next, outward, forward);
        if (slope > most) {
            most = slope;
            *touching = *next;
        }
    }
    return most;
}

void cs_outline_measure(cs_outline *outline, cs_zoom_aim *aim) {
    cs_basis basis = cs_basis_of(aim->angles[0], aim->angles[1]);
    for (uint64_t first = 0; first < outline->shapes->count; first += CS_OUTLINE_SHAPES) {
        if (first != outline->first_shape)
            load_spheres(outline, (uint32_t)first);
        for (int axis = 0; axis < 2; axis++) {
            cs_vec high = axis ? basis.up : basis.right, low = cs_scale(high, -1);
            cs_sphere *touching = &outline->touching[2 * axis];
            aim->slopes[axis].low = -outermost(outline, low, basis.forward, touching);
            aim->slopes[axis].high = outermost(outline, high, basis.forward, touching + 1);
        }
    }
}

/* Widening the lens draws everything toward the picture's middle. That brings nothing inside an
 * edge that is near the middle, or past it. On such a side the lens only holds the shapes within
 * the mirror image of the opposite edge, and what is outside the area is left for the aim. */
cs_edges cs_edges_of(const cs_area *area) {
    cs_edges edges = {.least_lens = cs_lens_of(CS_FOV_MIN)};
    for (int side = 0; side < 4; side++) {
        double edge = cs_outward(area->axes, side), opposite = cs_outward(area->axes, side ^ 1);
        double tenth = (edge + opposite) / 10;
        edges.outward[side] = edge;
        edges.lens_per_slope[side] = 1 / (edge > tenth ? edge : opposite);
        edges.per_tenth[side] = 1 / tenth;
        edges.off_centre |= edge <= tenth;
    }
    return edges;
}
