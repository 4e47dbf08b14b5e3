#include "map.h"

#include "engine.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SHADERS = 1, PLANES = 2, MODELS = 7, BRUSHES = 8, SIDES = 9, VERTICES = 10, SURFACES = 13 };
enum { LUMPS = 17, CONTENTS_SOLID = 1, SURFACE_PATCH = 2 };
enum { CORNERS_MAX = 128, PATCH_STEPS = 4 };

typedef struct {
    int32_t magic, version;
    struct {
        uint32_t offset, size;
    } lumps[LUMPS];
} map_header;

typedef struct {
    char name[64];
    int32_t surface_flags, contents;
} map_shader;

typedef struct {
    float normal[3], distance;
} map_plane;

typedef struct {
    float bounds[6];
    uint32_t first_surface, surfaces, first_brush, brushes;
} map_model;

typedef struct {
    uint32_t first_side, sides, shader;
} map_brush;

typedef struct {
    uint32_t plane, shader;
} map_side;

typedef struct {
    float position[3], unused[8];
} map_vertex;

typedef struct {
    uint32_t shader, fog, type, first_vertex, unused[20], columns, rows;
} map_surface;

typedef struct {
    double at[3];
} point;

typedef struct {
    int count;
    point corners[CORNERS_MAX];
} polygon;

typedef struct {
    const char *file;
    size_t file_size;
    float *xyz; /* three vertices of its own for each triangle */
    uint32_t vertices, capacity;
    const char *failure;
} reader;

/* Copies out one entry of a lump. Past the lump's end it gives zeros, and fails the reader. */
static void read_entry(reader *map, int lump, uint32_t index, void *entry, size_t size) {
    const map_header *header = (const map_header *)map->file;
    size_t offset = header->lumps[lump].offset, end = (index + (size_t)1) * size;
    memset(entry, 0, size);
    if (end > header->lumps[lump].size || offset + end > map->file_size)
        map->failure = "the map is damaged";
    else
        memcpy(entry, map->file + offset + end - size, size);
}

#define READ(map, lump, index, entry) read_entry(map, lump, index, entry, sizeof *(entry))

static bool is_solid(reader *map, uint32_t index) {
    map_shader shader;
    READ(map, SHADERS, index, &shader);
    return shader.contents & CONTENTS_SOLID;
}

static void add_polygon(reader *map, const polygon *face) {
    if (map->vertices + 3 * CORNERS_MAX > map->capacity) {
        uint32_t capacity = 2 * map->capacity + 3 * CORNERS_MAX;
        float *grown = capacity < 2 * CAMSYNC_LEVEL_VERTICES_MAX
                           ? realloc(map->xyz, capacity * sizeof(float[3]))
                           : NULL;
        if (!grown) {
            map->failure = "the map is too large";
            return;
        }
        map->xyz = grown;
        map->capacity = capacity;
    }
    for (int last = 2; last < face->count; last++) {
        const int fan[] = {0, last - 1, last};
        for (int i = 0; i < 9; i++)
            map->xyz[3 * map->vertices + i] = (float)face->corners[fan[i / 3]].at[i % 3];
        map->vertices += 3;
    }
}

static point mix(point a, point b, double share) {
    for (int i = 0; i < 3; i++)
        a.at[i] += (b.at[i] - a.at[i]) * share;
    return a;
}

static double height_above(const map_plane *plane, point p) {
    const float *n = plane->normal;
    return n[0] * p.at[0] + n[1] * p.at[1] + n[2] * p.at[2] - plane->distance;
}

/* Larger than any map, and anticlockwise when seen from the front. */
static polygon square_on(const map_plane *plane) {
    const float *n = plane->normal;
    int z = 0;
    for (int i = 1; i < 3; i++)
        z = fabsf(n[i]) > fabsf(n[z]) ? i : z;
    int x = (z + 1) % 3, y = (z + 2) % 3;
    const double reach = 1 << 17, signs[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
    polygon square = {.count = 4};
    for (int i = 0; i < 4; i++) {
        point *corner = &square.corners[n[z] > 0 ? i : 3 - i];
        corner->at[x] = signs[i][0] * reach;
        corner->at[y] = signs[i][1] * reach;
        corner->at[z] = -height_above(plane, *corner) / n[z];
    }
    return square;
}

/* Keeps what is behind the plane, or within a hundredth of an inch of it. */
static void clip(polygon *face, const map_plane *plane) {
    const double margin = 0.01;
    polygon kept = {0};
    for (int i = 0; i < face->count && kept.count + 2 <= CORNERS_MAX; i++) {
        point a = face->corners[i], b = face->corners[(i + 1) % face->count];
        double from = height_above(plane, a), to = height_above(plane, b);
        if (from <= margin)
            kept.corners[kept.count++] = a;
        if (fmin(from, to) < -margin && fmax(from, to) > margin)
            kept.corners[kept.count++] = mix(a, b, from / (from - to));
    }
    *face = kept;
}

static map_plane plane_of(reader *map, const map_brush *brush, uint32_t index) {
    map_side side;
    map_plane plane;
    READ(map, SIDES, brush->first_side + index, &side);
    READ(map, PLANES, side.plane, &plane);
    return plane;
}

static void add_brush(reader *map, const map_brush *brush) {
    for (uint32_t side = 0; side < brush->sides && !map->failure; side++) {
        map_plane plane = plane_of(map, brush, side);
        polygon face = square_on(&plane);
        for (uint32_t other = 0; other < brush->sides && !map->failure; other++) {
            plane = plane_of(map, brush, other);
            clip(&face, &plane);
        }
        add_polygon(map, &face);
    }
}

static point on_curve(const point *controls, double t) {
    return mix(mix(controls[0], controls[1], t), mix(controls[1], controls[2], t), t);
}

static point on_patch(point controls[3][3], int column, int row) {
    point across[3];
    for (int i = 0; i < 3; i++)
        across[i] = on_curve(controls[i], (double)column / PATCH_STEPS);
    return on_curve(across, (double)row / PATCH_STEPS);
}

static void add_patch(reader *map, uint32_t first_vertex, uint32_t columns) {
    point controls[3][3];
    for (uint32_t i = 0; i < 9; i++) {
        map_vertex vertex;
        READ(map, VERTICES, first_vertex + i / 3 * columns + i % 3, &vertex);
        const float *p = vertex.position;
        controls[i / 3][i % 3] = (point){{p[0], p[1], p[2]}};
    }
    for (int y = 0; y < PATCH_STEPS; y++)
        for (int x = 0; x < PATCH_STEPS; x++)
            add_polygon(
                map, &(polygon){4,
                                {on_patch(controls, x, y), on_patch(controls, x + 1, y),
                                 on_patch(controls, x + 1, y + 1), on_patch(controls, x, y + 1)}});
}

static void add_curved_surface(reader *map, const map_surface *surface) {
    for (uint32_t row = 0; row + 2 < surface->rows && !map->failure; row += 2)
        for (uint32_t column = 0; column + 2 < surface->columns && !map->failure; column += 2)
            add_patch(map, surface->first_vertex + row * surface->columns + column,
                      surface->columns);
}

/* The first model is all that does not move. */
static void add_world(reader *map) {
    map_model world;
    READ(map, MODELS, 0, &world);
    for (uint32_t i = 0; i < world.brushes && !map->failure; i++) {
        map_brush brush;
        READ(map, BRUSHES, world.first_brush + i, &brush);
        if (is_solid(map, brush.shader))
            add_brush(map, &brush);
    }
    for (uint32_t i = 0; i < world.surfaces && !map->failure; i++) {
        map_surface surface;
        READ(map, SURFACES, world.first_surface + i, &surface);
        if (surface.type == SURFACE_PATCH && is_solid(map, surface.shader))
            add_curved_surface(map, &surface);
    }
}

static camsync_level *make_level(reader *map) {
    camsync_level *level = NULL;
    uint32_t *indices = calloc(map->vertices + 1, sizeof *indices);
    if (!indices) {
        map->failure = "the map is too large";
        return NULL;
    }
    for (uint32_t i = 0; i < map->vertices; i++)
        indices[i] = i;
    if (camsync_level_create(map->xyz, map->vertices, indices, map->vertices / 3, &level) < 0)
        map->failure = camsync_last_error(NULL);
    free(indices);
    return level;
}

camsync_level *read_map(const char *path) {
    int32_t handle = 0;
    int32_t size = (int32_t)engine(CALL_OPEN, path, &handle, (intptr_t)0);
    char *file = size >= (int32_t)sizeof(map_header) ? calloc(1, size) : NULL;
    reader map = {.file = file, .file_size = size, .failure = file ? NULL : "cannot read the map"};
    if (file) {
        engine(CALL_READ, file, (intptr_t)size, (intptr_t)handle);
        add_world(&map);
    }
    if (handle)
        engine(CALL_CLOSE, (intptr_t)handle);
    camsync_level *level = map.failure ? NULL : make_level(&map);
    if (map.failure)
        complain(map.failure);
    free(map.xyz);
    free(file);
    return level;
}
