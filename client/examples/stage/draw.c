/* Flat-shaded quads, painted from far to near, through the library's view and projection. */
#include "stage.h"

#include <stdlib.h>

enum { SECTORS = 48, RINGS = 6, LAMPS = 12, QUADS_MAX = 1024 };
static const float NEAR = 0.1f;

typedef struct vec {
    float x, y, z;
} vec;

typedef struct quad {
    vec corners[4]; /* in view space */
    SDL_Color colors[4];
    float depth;
} quad;

static float view[16], projection[16];
static quad quads[QUADS_MAX];
static int quad_count;

static SDL_Color shade(SDL_Color color, float light) {
    return (SDL_Color){fminf(color.r * light, 255), fminf(color.g * light, 255),
                       fminf(color.b * light, 255), color.a};
}

static vec seen(vec p) {
    return (vec){view[0] * p.x + view[4] * p.y + view[8] * p.z + view[12],
                 view[1] * p.x + view[5] * p.y + view[9] * p.z + view[13],
                 view[2] * p.x + view[6] * p.y + view[10] * p.z + view[14]};
}

/* It is sorted by `middle`. The first two corners have the colour `a`, and the others `b`. */
static void add_quad(const vec corners[4], vec middle, SDL_Color a, SDL_Color b) {
    quad *q = &quads[quad_count++];
    vec m = seen(middle);
    *q = (quad){.colors = {a, a, b, b}, .depth = m.x * m.x + m.y * m.y + m.z * m.z};
    for (int i = 0; i < 4; i++)
        q->corners[i] = seen(corners[i]);
}

static vec polar(vec middle, float radius, float angle) {
    return (vec){middle.x + radius * sinf(angle), middle.y, middle.z + radius * cosf(angle)};
}

static void add_arc(vec middle, int sector, float inner, float outer, SDL_Color a, SDL_Color b) {
    float from = 2 * M_PI * sector / SECTORS, to = 2 * M_PI * (sector + 1) / SECTORS;
    add_quad((vec[]){polar(middle, inner, from), polar(middle, inner, to), polar(middle, outer, to),
                     polar(middle, outer, from)},
             middle, a, b);
}

static void add_glow(vec middle, float inner, float outer, SDL_Color color) {
    for (int sector = 0; sector < SECTORS; sector++)
        add_arc(middle, sector, inner, outer, color, (SDL_Color){color.r, color.g, color.b, 0});
}

/* A box that hangs from `top`, in the axes of `owner`, swung forward by `swing` radians. */
static void add_box(const figure *owner, vec top, vec size, float swing, SDL_Color color) {
    static const int faces[6][4] = {{2, 6, 4, 0}, {7, 3, 1, 5}, {3, 2, 0, 1},
                                    {6, 7, 5, 4}, {2, 3, 7, 6}, {4, 5, 1, 0}};
    float turn = owner->facing * RADIANS;
    vec c[8];
    for (int i = 0; i < 8; i++) {
        float x = top.x + size.x * (i & 1 ? 0.5f : -0.5f), down = i & 2 ? 0 : size.y;
        float ahead = size.z * (i & 4 ? 0.5f : -0.5f);
        float z = top.z + ahead * cosf(swing) + down * sinf(swing);
        c[i] = (vec){owner->x + x * cosf(turn) + z * sinf(turn),
                     top.y + ahead * sinf(swing) - down * cosf(swing),
                     owner->z + z * cosf(turn) - x * sinf(turn)};
    }
    vec middle = {(c[0].x + c[7].x) / 2, (c[0].y + c[7].y) / 2, (c[0].z + c[7].z) / 2};
    const float ways[] = {-M_PI_2, M_PI_2, M_PI, 0};
    for (int i = 0; i < 6; i++) {
        float light = i < 4 ? 0.8f + 0.22f * cosf(turn + ways[i] + 0.7f) : i == 4 ? 1.1f : 0.5f;
        add_quad((vec[]){c[faces[i][0]], c[faces[i][1]], c[faces[i][2]], c[faces[i][3]]}, middle,
                 shade(color, light), shade(color, i < 4 ? light * 0.8f : light));
    }
}

static void add_figure(const figure *f, SDL_Color shirt) {
    const SDL_Color skin = {250, 232, 210, 255}, trousers = {58, 62, 92, 255};
    add_box(f, (vec){0, 1.8f, 0}, (vec){0.3f, 0.3f, 0.3f}, 0, skin);
    add_box(f, (vec){0, 1.7f, 0.17f}, (vec){0.26f, 0.08f, 0.04f}, 0, trousers);
    add_box(f, (vec){0, 1.46f, 0}, (vec){0.46f, 0.62f, 0.26f}, 0, shirt);
    for (int side = -1; side <= 1; side += 2) {
        float swing = side * 0.6f * sinf(f->walked * 4);
        add_box(f, (vec){side * 0.33f, 1.44f, 0}, (vec){0.14f, 0.6f, 0.16f}, -swing,
                shade(shirt, 0.85f));
        add_box(f, (vec){side * 0.12f, 0.84f, 0}, (vec){0.19f, 0.84f, 0.21f}, swing, trousers);
    }
}

static void add_floor(void) {
    const SDL_Color tiles[] = {{128, 116, 168, 255}, {146, 132, 184, 255}};
    const float width = STAGE_RADIUS / RINGS;
    for (int ring = 0; ring < RINGS; ring++)
        for (int sector = 0; sector < SECTORS; sector++) {
            SDL_Color tile = tiles[(ring + (ring ? sector / 2 : 1)) % 2];
            add_arc((vec){0}, sector, ring * width, (ring + 1) * width,
                    shade(tile, 1.2f - 0.12f * ring), shade(tile, 1.2f - 0.12f * (ring + 1)));
        }
    add_glow((vec){0}, STAGE_RADIUS, STAGE_RADIUS + 3, (SDL_Color){255, 90, 160, 70});
    add_glow((vec){0}, STAGE_RADIUS, STAGE_RADIUS + 0.3f, (SDL_Color){255, 190, 220, 255});
}

static void add_lamp(int number) {
    float angle = 2 * M_PI * (number + 0.5) / LAMPS;
    vec foot = polar((vec){0}, STAGE_RADIUS + 0.7f, angle), top = {foot.x, 6, foot.z};
    figure at = {.x = foot.x, .z = foot.z, .facing = angle / RADIANS};
    SDL_Color light = number % 2 ? (SDL_Color){120, 210, 255, 80} : (SDL_Color){255, 130, 190, 80};
    add_box(&at, (vec){0, 0.3f, 0}, (vec){0.3f, 0.3f, 0.3f}, 0, (SDL_Color){70, 64, 104, 255});
    foot.y = 0.3f;
    add_quad((vec[]){polar(foot, 0.12f, angle - M_PI_2), polar(foot, 0.12f, angle + M_PI_2),
                     polar(top, 1, angle + M_PI_2), polar(top, 1, angle - M_PI_2)},
             foot, light, (SDL_Color){light.r, light.g, light.b, 0});
}

static SDL_Vertex project(vec p, SDL_Color color, SDL_Point size) {
    return (SDL_Vertex){.position = {size.x * (1 - projection[0] * p.x / p.z) / 2,
                                     size.y * (1 + projection[5] * p.y / p.z) / 2},
                        .color = color};
}

static void paint(SDL_Renderer *renderer, const quad *q, SDL_Point size) {
    SDL_Vertex v[8];
    int count = 0;
    for (int i = 0; i < 4; i++) { /* cutting off what is behind the camera */
        vec a = q->corners[i], b = q->corners[(i + 1) % 4];
        if (a.z < -NEAR)
            v[count++] = project(a, q->colors[i], size);
        if ((a.z < -NEAR) != (b.z < -NEAR)) {
            float t = (-NEAR - a.z) / (b.z - a.z);
            vec cut = {a.x + t * (b.x - a.x), a.y + t * (b.y - a.y), -NEAR};
            v[count++] = project(cut, q->colors[i], size);
        }
    }
    float area = 0; /* negative for a quad that faces away */
    for (int i = 0, last = count - 1; i < count; last = i++)
        area += v[last].position.x * v[i].position.y - v[i].position.x * v[last].position.y;
    if (area > 0)
        SDL_RenderGeometry(renderer, NULL, v, count, (int[]){0, 1, 2, 0, 2, 3, 0, 3, 4},
                           3 * (SDL_min(count, 5) - 2));
}

static void paint_all(SDL_Renderer *renderer, SDL_Point size) {
    for (int i = 0; i < quad_count; i++)
        paint(renderer, &quads[i], size);
    quad_count = 0;
}

static int far_first(const void *a, const void *b) {
    float gap = ((const quad *)b)->depth - ((const quad *)a)->depth;
    return (gap > 0) - (gap < 0);
}

void draw_stage(SDL_Renderer *renderer, const camsync_pose *pose, const figure figures[2]) {
    SDL_Point size;
    SDL_GetRendererOutputSize(renderer, &size.x, &size.y);
    camsync_pose_view(pose, view);
    camsync_pose_projection(pose, NEAR, 100, CAMSYNC_DEPTH_ZERO_TO_ONE, projection);
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    SDL_SetRenderDrawColor(renderer, 18, 15, 38, 255);
    SDL_RenderClear(renderer);

    add_floor();
    for (int i = 0; i < 2; i++)
        add_glow((vec){figures[i].x, 0, figures[i].z}, 0, 0.7f, (SDL_Color){10, 5, 30, 190});
    paint_all(renderer, size);

    for (int i = 0; i < LAMPS; i++)
        add_lamp(i);
    add_figure(&figures[0], (SDL_Color){255, 150, 50, 255});
    add_figure(&figures[1], (SDL_Color){60, 180, 255, 255});
    qsort(quads, quad_count, sizeof *quads, far_first);
    paint_all(renderer, size);
    SDL_RenderPresent(renderer);
}
