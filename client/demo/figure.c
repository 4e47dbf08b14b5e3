#include "client/demo/figure.h"

#include <stdlib.h>

static const char skin[] = "#f1e4d4", dark[] = "#2a2233", shoes[] = "#e8edf5";

/* Lengths in this file are in metres, for a person 1.75 m tall. */
typedef struct figure {
    const cs_canvas *canvas;
    const camsync_player *player;
    const cs_costume *costume;
    double size; /* against that person */
    cs_vec hips, neck, left, up, ahead;
} figure;

typedef struct part {
    void (*draw)(const figure *f, int side);
    int side; /* 1 is the left, -1 the right */
    double depth;
} part;

static cs_vec unit(cs_vec v) {
    return cs_scale(v, 1 / cs_max(cs_length(v), 1e-9));
}

static cs_vec square_to(cs_vec v, cs_vec direction) {
    return unit(cs_along(v, direction, -cs_dot(v, direction)));
}

static cs_vec offset(const figure *f, cs_vec from, double left, double up, double ahead) {
    cs_vec by = cs_along(cs_along(cs_scale(f->left, left), f->up, up), f->ahead, ahead);
    return cs_along(from, by, f->size);
}

/* A bone that the clip lacks is put at `otherwise`. */
static cs_vec bone(const figure *f, int which, cs_vec otherwise) {
    return f->player->bone_mask >> which & 1 ? cs_vec_from(f->player->bones[which]) : otherwise;
}

static cs_vec hand(const figure *f, int side) {
    return bone(f, side > 0 ? CAMSYNC_BONE_LEFT_HAND : CAMSYNC_BONE_RIGHT_HAND,
                offset(f, f->hips, 0.25 * side, -0.05, 0));
}

static cs_vec foot(const figure *f, int side) {
    return bone(f, side > 0 ? CAMSYNC_BONE_LEFT_FOOT : CAMSYNC_BONE_RIGHT_FOOT,
                offset(f, f->hips, 0.1 * side, -0.86, 0));
}

/* The middle joint of a limb of two equal halves, bent toward `bend`. */
static cs_vec joint(cs_vec from, cs_vec to, double length, cs_vec bend) {
    cs_vec span = cs_sub(to, from);
    double out = sqrt(cs_max(length * length - cs_dot(span, span), 0)) / 2;
    return cs_along(cs_between(from, to, 0.5), square_to(bend, unit(span)), out);
}

static void draw_arm(const figure *f, int side) {
    cs_vec shoulder = offset(f, f->neck, 0.175 * side, -0.075, 0), wrist = hand(f, side);
    cs_vec bend = offset(f, (cs_vec){0}, 0.5 * side, -0.6, -0.6);
    cs_vec elbow = joint(shoulder, wrist, 0.54 * f->size, bend);
    cs_canvas_rod(f->canvas, elbow, wrist, 0.036 * f->size, skin);
    cs_canvas_rod(f->canvas, shoulder, elbow, 0.05 * f->size, f->costume->sleeves);
    cs_canvas_sphere(f->canvas, wrist, 0.043 * f->size, skin);
}

static void draw_leg(const figure *f, int side) {
    cs_vec top = offset(f, f->hips, 0.075 * side, -0.04, 0), ankle = foot(f, side);
    cs_vec knee = joint(top, ankle, 0.83 * f->size, f->ahead);
    cs_canvas_rod(f->canvas, offset(f, ankle, 0, -0.03, -0.02), offset(f, ankle, 0, -0.03, 0.12),
                  0.042 * f->size, shoes);
    cs_canvas_rod(f->canvas, knee, cs_between(ankle, knee, 0.1), 0.054 * f->size,
                  f->costume->trousers);
    cs_canvas_rod(f->canvas, top, knee, 0.07 * f->size, f->costume->trousers);
}

/* Hair is a second sphere, behind the face or before it as the head is turned. */
static void draw_head(const figure *f) {
    const double radius = 0.105;
    cs_vec middle =
        offset(f, bone(f, CAMSYNC_BONE_HEAD, offset(f, f->neck, 0, 0.12, 0)), 0, 0.05, 0);
    cs_vec hair = offset(f, middle, 0, 0.025, -0.025);
    cs_vec to_eye = unit(cs_sub(f->canvas->eye, middle));
    bool from_behind = cs_dot(f->ahead, to_eye) < -0.25;
    cs_canvas_sphere(f->canvas, from_behind ? middle : hair,
                     (from_behind ? radius : 0.112) * f->size,
                     from_behind ? skin : f->costume->trousers);
    cs_canvas_sphere(f->canvas, from_behind ? hair : middle,
                     (from_behind ? 0.112 : radius) * f->size,
                     from_behind ? f->costume->trousers : skin);
    for (int side = -1; side <= 1; side += 2) {
        cs_vec eye = offset(f, middle, 0.038 * side, 0.012, 0.09);
        if (cs_dot(unit(cs_sub(eye, middle)), to_eye) < 0.2)
            continue;
        cs_canvas_sphere(f->canvas, eye, 0.012 * f->size, dark);
        cs_canvas_rod(f->canvas, offset(f, middle, 0, -0.046, 0.092),
                      offset(f, middle, 0.024 * side, -0.038, 0.09), 0.004 * f->size, dark);
    }
}

static void draw_trunk(const figure *f, int side) {
    (void)side;
    cs_vec corners[] = {offset(f, f->neck, 0.1, -0.11, 0), offset(f, f->neck, -0.1, -0.11, 0),
                        offset(f, f->hips, -0.055, 0.07, 0), offset(f, f->hips, 0.055, 0.07, 0)};
    cs_canvas_rod(f->canvas, f->neck, bone(f, CAMSYNC_BONE_HEAD, f->neck), 0.04 * f->size,
                  "#d9c8b4");
    cs_canvas_polygon(f->canvas, corners, 4, 0.09 * f->size, f->costume->top);
    draw_head(f);
}

static int far_first(const void *left, const void *right) {
    const part *a = left, *b = right;
    return (a->depth < b->depth) - (a->depth > b->depth);
}

static figure measure(const cs_canvas *canvas, const camsync_player *player) {
    cs_turn facing = cs_turn_of(player->facing);
    figure f = {.canvas = canvas,
                .player = player,
                .size = player->height / 1.75,
                .hips = cs_vec_from(player->bones[CAMSYNC_BONE_HIPS])};
    /* Skeletons disagree about where a neck starts, and agree better about the head. */
    cs_vec head = bone(&f, CAMSYNC_BONE_HEAD, cs_add(f.hips, (cs_vec){0, 0.64 * f.size, 0}));
    f.neck = cs_between(f.hips, head, 0.84);
    f.up = unit(cs_sub(head, f.hips));
    f.left = square_to((cs_vec){facing.cos, 0, -facing.sin}, f.up);
    f.ahead = square_to((cs_vec){facing.sin, 0, facing.cos}, f.up);
    return f;
}

void cs_figure_draw(const cs_canvas *canvas, const camsync_player *player,
                    const cs_costume *costume) {
    figure f = measure(canvas, player);
    f.costume = costume;
    part legs[2], upper[3] = {[2] = {draw_trunk, 0, cs_canvas_depth(canvas, f.neck)}};
    for (int i = 0, side = 1; i < 2; i++, side = -1) {
        cs_vec arm = cs_between(offset(&f, f.neck, 0.175 * side, 0, 0), hand(&f, side), 0.3);
        legs[i] = (part){draw_leg, side, cs_canvas_depth(canvas, offset(&f, f.hips, side, 0, 0))};
        upper[i] = (part){draw_arm, side, cs_canvas_depth(canvas, arm)};
    }
    qsort(legs, 2, sizeof *legs, far_first);
    qsort(upper, 3, sizeof *upper, far_first);
    for (size_t i = 0; i < 2; i++)
        legs[i].draw(&f, legs[i].side);
    for (size_t i = 0; i < 3; i++)
        upper[i].draw(&f, upper[i].side);
}
