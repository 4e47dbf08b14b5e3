#include "client/level/hierarchy.h"

#include <assert.h>
#include <cglm/box.h>
#include <stdlib.h>

enum {
    LEAF_SIZE = 4,
    BINS = 12,
    /* Below this depth boxes are halved by count, so that no mesh makes the tree much deeper. */
    HEURISTIC_DEPTH = 40,
    DEPTH_MAX = HEURISTIC_DEPTH + 32
};

typedef struct cs_hierarchy_node {
    vec3 box[2];
    uint32_t first; /* a leaf's first entry in `triangles`, or the first of two adjacent children */
    uint32_t count; /* of a leaf's triangles; 0 for a node with children */
} node;

/* Building --------------------------------------------------------------------------------------*/

typedef struct item {
    vec3 box[2];
    uint32_t triangle;
} item;

typedef struct builder {
    item *items;
    node *nodes;
    uint32_t node_count;
} builder;

/* Equal slices of a box along one axis. An item belongs to the slice that its centre is in. */
typedef struct slicing {
    int axis;
    double start, per_unit;
} slicing;

typedef struct bin {
    vec3 box[2];
    uint32_t count;
} bin;

static int bin_of(slicing slices, const item *it) {
    double centre = ((double)it->box[0][slices.axis] + it->box[1][slices.axis]) / 2;
    return (int)cs_clamp((centre - slices.start) * slices.per_unit, 0, BINS - 1);
}

static bin empty_bin(void) {
    bin empty = {.count = 0};
    glm_aabb_invalidate(empty.box);
    return empty;
}

static void add_to_bin(bin *to, vec3 box[2], uint32_t count) {
    glm_aabb_merge(to->box, box, to->box);
    to->count += count;
}

/* A cast meets a box in proportion to its area, and then tests what is in it. */
static double bin_cost(bin *b) {
    if (b->count == 0)
        return INFINITY;
    vec3 size;
    glm_vec3_sub(b->box[1], b->box[0], size);
    return (double)b->count * (size[0] * size[1] + size[1] * size[2] + size[2] * size[0]);
}

/* The cost of the best split between slices, and the first slice of its upper part. */
static double cheapest_split(item *items, uint32_t count, slicing slices, int *split) {
    bin bins[BINS], lower = empty_bin(), upper = empty_bin();
    for (int i = 0; i < BINS; i++)
        bins[i] = empty_bin();
    for (uint32_t i = 0; i < count; i++)
        add_to_bin(&bins[bin_of(slices, &items[i])], items[i].box, 1);
    double lower_costs[BINS], least = INFINITY;
    for (int i = 0; i < BINS; i++) {
        lower_costs[i] = bin_cost(&lower);
        add_to_bin(&lower, bins[i].box, bins[i].count);
    }
    for (int i = BINS - 1; i > 0; i--) {
        add_to_bin(&upper, bins[i].box, bins[i].count);
        double cost = lower_costs[i] + bin_cost(&upper);
        if (cost < least) {
            least = cost;
            *split = i;
        }
    }
    return least;
}

static uint32_t partition(item *items, uint32_t count, slicing slices, int split) {
    uint32_t lower = 0;
    for (uint32_t i = 0; i < count; i++)
        if (bin_of(slices, &items[i]) < split) {
            item moved = items[i];
            items[i] = items[lower];
            items[lower++] = moved;
        }
    return lower;
}

/* Reorders the items into two parts, neither empty, and returns the size of the first. */
static uint32_t split_items(item *items, uint32_t count) {
    vec3 centres[2];
    glm_aabb_invalidate(centres);
    for (uint32_t i = 0; i < count; i++) {
        vec3 centre;
        glm_aabb_center(items[i].box, centre);
        glm_vec3_minv(centres[0], centre, centres[0]);
        glm_vec3_maxv(centres[1], centre, centres[1]);
    }
    slicing best = {0};
    int best_split = 0;
    double least = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        double extent = (double)centres[1][axis] - centres[0][axis];
        if (extent <= 0)
            continue;
        slicing slices = {axis, centres[0][axis], BINS / extent};
        int split = 0;
        double cost = cheapest_split(items, count, slices, &split);
        if (cost < least) {
            least = cost;
            best = slices;
            best_split = split;
        }
    }
    return best_split ? partition(items, count, best, best_split) : count / 2;
}

static void build_node(builder *b, node *made, uint32_t first, uint32_t count, int depth) {
    assert(count > 0 && depth < DEPTH_MAX);
    item *items = b->items + first;
    if (count <= LEAF_SIZE) {
        *made = (node){.first = first, .count = count};
        glm_aabb_invalidate(made->box);
        for (uint32_t i = 0; i < count; i++)
            glm_aabb_merge(made->box, items[i].box, made->box);
        return;
    }
    uint32_t lower = depth < HEURISTIC_DEPTH ? split_items(items, count) : count / 2;
    node *children = &b->nodes[b->node_count];
    *made = (node){.first = b->node_count};
    b->node_count += 2;
    build_node(b, &children[0], first, lower, depth + 1);
    build_node(b, &children[1], first + lower, count - lower, depth + 1);
    glm_aabb_merge(children[0].box, children[1].box, made->box);
}

static item item_of(const cs_triangles *mesh, uint32_t triangle) {
    item made = {.triangle = triangle};
    glm_aabb_invalidate(made.box);
    for (int i = 0; i < 3; i++) {
        float *vertex = mesh->vertices[mesh->corners[triangle][i]];
        glm_vec3_minv(made.box[0], vertex, made.box[0]);
        glm_vec3_maxv(made.box[1], vertex, made.box[1]);
    }
    return made;
}

bool cs_hierarchy_build(cs_hierarchy *hierarchy, const cs_triangles *mesh) {
    size_t count = mesh->count;
    builder b = {malloc(count * sizeof(item)), malloc(2 * count * sizeof(node)), 1};
    *hierarchy = (cs_hierarchy){b.nodes, malloc(count * sizeof(uint32_t))};
    if (!b.items || !b.nodes || !hierarchy->triangles) {
        free(b.items);
        cs_hierarchy_free(hierarchy);
        return false;
    }
    for (uint32_t i = 0; i < count; i++)
        b.items[i] = item_of(mesh, i);
    build_node(&b, b.nodes, 0, mesh->count, 0);
    for (uint32_t i = 0; i < count; i++)
        hierarchy->triangles[i] = b.items[i].triangle;
    free(b.items);
    node *trimmed = realloc(b.nodes, b.node_count * sizeof(node));
    if (trimmed)
        hierarchy->nodes = trimmed;
    return true;
}

void cs_hierarchy_free(cs_hierarchy *hierarchy) {
    free(hierarchy->nodes);
    free(hierarchy->triangles);
    *hierarchy = (cs_hierarchy){0};
}

/* Searching -------------------------------------------------------------------------------------*/

/* A path, prepared for meeting boxes that are grown by its radius. */
typedef struct slabs {
    int near_side[3]; /* by axis, the corner of a box that the path reaches first */
    double near_from[3], far_from[3], per_unit[3];
} slabs;

static slabs slabs_of(const cs_sphere_path *path) {
    double from[3], way[3];
    cs_vec_store(path->from, from);
    cs_vec_store(path->way, way);
    slabs made;
    for (int i = 0; i < 3; i++) {
        /* Grown a little more, so that rounding never loses a triangle on a box's face. */
        double grown = path->radius + 1e-7 + 1e-13 * (fabs(from[i]) + fabs(way[i]));
        double sign = way[i] < 0 ? -1 : 1;
        made.near_side[i] = way[i] < 0;
        made.near_from[i] = from[i] + sign * grown;
        made.far_from[i] = from[i] - sign * grown;
        made.per_unit[i] = sign / cs_max(fabs(way[i]), 1e-200);
    }
    return made;
}

/* The share of the way at which the path enters the node's box, or infinity. */
static inline double entry(const slabs *s, const node *n) {
    double enter = 0, leave = 1;
    for (int i = 0; i < 3; i++) {
        enter = cs_max(enter, (n->box[s->near_side[i]][i] - s->near_from[i]) * s->per_unit[i]);
        leave = cs_min(leave, (n->box[!s->near_side[i]][i] - s->far_from[i]) * s->per_unit[i]);
    }
    return enter <= leave ? enter : INFINITY;
}

void cs_hierarchy_search(const cs_hierarchy *hierarchy, const cs_sphere_path *path,
                         cs_triangle_visitor visit, void *context) {
    slabs s = slabs_of(path);
    struct waiting {
        const node *node;
        double entry;
    } stack[DEPTH_MAX + 1];
    stack[0] = (struct waiting){hierarchy->nodes, entry(&s, hierarchy->nodes)};
    double limit = 1;
    for (int size = 1; size > 0;) {
        struct waiting next = stack[--size];
        while (next.entry <= limit && next.node->count == 0) {
            const node *children = &hierarchy->nodes[next.node->first];
            struct waiting a = {children, entry(&s, children)};
            struct waiting b = {children + 1, entry(&s, children + 1)};
            next = a.entry <= b.entry ? a : b;
            stack[size] = a.entry <= b.entry ? b : a;
            size += stack[size].entry <= limit;
        }
        if (next.entry <= limit)
            for (uint32_t i = 0; i < next.node->count; i++)
                limit = visit(context, hierarchy->triangles[next.node->first + i]);
    }
}
