#include "client/demo/scene.h"

#include "client/demo/figure.h"
#include "client/demo/glider.h"
#include "client/demo/scenery.h"

#include <stdlib.h>

enum { SLICES_MAX = 64 }; /* of all the solids */

static const char ball_colour[] = "#ff5d5d", shadow[] = "#141b2e";
static const cs_costume costumes[CS_PEOPLE_MAX] = {
    {"#ffb02e", "#f09a12", "#b8651b"}, {"#4cc9ff", "#2fb0ee", "#2383bd"},
    {"#b592ff", "#9f78f5", "#7352c7"}, {"#ff8fc0", "#f273ab", "#b84a80"},
    {"#a5e05a", "#8cc940", "#5c9130"}, {"#2fd6c3", "#1cbcab", "#15858c"},
    {"#f5e663", "#e0d045", "#a3962b"}, {"#d0d7e2", "#b5becc", "#7e899c"}};

/* A member of the cast, or a slice of a solid, to be drawn in order of depth. */
typedef struct placed {
    const cs_box *solid; /* NULL for a member of the cast */
    cs_box slice;
    camsync_player player;
    size_t index;
    cs_vec middle;
    double depth;
} placed;

const char *cs_scene_colour(const cs_cast *cast, size_t index) {
    return index == cast->people ? ball_colour : costumes[index].top;
}

static void draw_floor(const cs_canvas *canvas) {
    const double far = 2000;
    const cs_vec ground[] = {{-far, 0, -far}, {far, 0, -far}, {far, 0, far}, {-far, 0, far}};
    const cs_vec floor[] = {{-CS_FLOOR_X, 0, CS_FLOOR_BACK},
                            {CS_FLOOR_X, 0, CS_FLOOR_BACK},
                            {CS_FLOOR_X, 0, CS_FLOOR_FRONT},
                            {-CS_FLOOR_X, 0, CS_FLOOR_FRONT}};
    cs_canvas_polygon(canvas, ground, 4, 0, "#182038");
    cs_canvas_polygon(canvas, floor, 4, 0, "#232e4d");
    cs_canvas_disc(canvas, (cs_vec){0}, 2.4, "#33426b");
    fputs("<path stroke=\"#6f86bd\" stroke-opacity=\".45\" stroke-width=\"2\" d=\"M0 0",
          canvas->file);
    for (int x = -CS_FLOOR_X; x <= CS_FLOOR_X; x++)
        cs_canvas_line(canvas, (cs_vec){x, 0, CS_FLOOR_BACK}, (cs_vec){x, 0, CS_FLOOR_FRONT});
    for (int z = CS_FLOOR_BACK; z <= CS_FLOOR_FRONT; z++)
        cs_canvas_line(canvas, (cs_vec){-CS_FLOOR_X, 0, z}, (cs_vec){CS_FLOOR_X, 0, z});
    fputs("\"/>", canvas->file);
}

/* Lamps along the back of the floor, by which a camera's movement shows above the horizon. */
static void draw_lamps(const cs_canvas *canvas) {
    for (int x = -CS_FLOOR_X; x <= CS_FLOOR_X; x += 4) {
        cs_vec lamp = {x, 3, CS_FLOOR_BACK};
        cs_canvas_rod(canvas, (cs_vec){x, 0, CS_FLOOR_BACK}, lamp, 0.03, "#55669a");
        cs_canvas_sphere(canvas, lamp, 0.12, "#ffeebb");
    }
}

static void draw_goal(const cs_canvas *canvas) {
    const double x = 9.5, z = -2.5, half = 1.8, height = 2.2;
    const int meshes = 10;
    const cs_vec frame[] = {
        {x, 0, z - half}, {x, height, z - half}, {x, height, z + half}, {x, 0, z + half}};
    fputs("<path stroke=\"#dbe4f5\" stroke-opacity=\".3\" stroke-width=\"2\" d=\"M0 0",
          canvas->file);
    for (int i = 1; i < meshes; i++) {
        double share = (double)i / meshes;
        cs_canvas_line(canvas, cs_between(frame[0], frame[1], share),
                       cs_between(frame[3], frame[2], share));
        cs_canvas_line(canvas, cs_between(frame[0], frame[3], share),
                       cs_between(frame[1], frame[2], share));
    }
    fputs("\"/>", canvas->file);
    for (size_t i = 0; i < 3; i++)
        cs_canvas_rod(canvas, frame[i], frame[i + 1], 0.04, "#dbe4f5");
}

/* Its trail is where it was over the last tenth of a second. */
static void draw_ball(const cs_canvas *canvas, const placed *ball, double time) {
    camsync_player before;
    cs_ball_at(time, time - 0.1, &before);
    cs_vec tail = cs_vec_from(before.bones[CAMSYNC_BONE_HEAD]);
    cs_vec lit = cs_add(canvas->basis.up, cs_scale(canvas->basis.right, -1));
    if (cs_length(cs_sub(tail, ball->middle)) < 1) {
        fputs("<g opacity=\".25\">", canvas->file);
        cs_canvas_rod(canvas, tail, ball->middle, 0.5 * CS_BALL_RADIUS, ball_colour);
        fputs("</g>", canvas->file);
    }
    cs_canvas_sphere(canvas, ball->middle, CS_BALL_RADIUS, ball_colour);
    cs_canvas_sphere(canvas, cs_along(ball->middle, lit, 0.33 * CS_BALL_RADIUS),
                     0.28 * CS_BALL_RADIUS, "#ffb3ab");
}

static int far_first(const void *left, const void *right) {
    const placed *a = left, *b = right;
    return (a->depth < b->depth) - (a->depth > b->depth);
}

/* Each solid is cut along its length into slices, so that it sorts well against people. */
static size_t place_solids(const cs_canvas *canvas, placed *slices) {
    size_t count = 0;
    for (const cs_box *solid = cs_solids; solid < cs_solids + CS_SOLID_COUNT; solid++) {
        cs_vec size = cs_sub(solid->high, solid->low);
        int parts = (int)ceil(cs_max(size.x, size.z));
        cs_vec step =
            size.x > size.z ? (cs_vec){size.x / parts, 0, 0} : (cs_vec){0, 0, size.z / parts};
        for (int i = 0; i < parts && count < SLICES_MAX; i++) {
            cs_box slice = {cs_along(solid->low, step, i),
                            cs_along(solid->high, step, i + 1 - parts)};
            cs_vec middle = cs_between(slice.low, slice.high, 0.5);
            slices[count++] =
                (placed){.solid = solid, .slice = slice, .depth = cs_canvas_depth(canvas, middle)};
        }
    }
    return count;
}

static double along_axis(cs_vec v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

/* Only the faces that are on the solid's outside, and turned to the camera. */
static void draw_slice(const cs_canvas *canvas, const placed *p) {
    static const char *const shades[3] = {"#56659a", "#8593c4", "#6877ad"};
    for (int face = 0; face < CS_BOX_FACES; face++) {
        cs_vec corners[4];
        int axis = face / 2;
        double plane = along_axis(face % 2 ? p->solid->high : p->solid->low, axis);
        cs_box_face(&p->slice, face, corners);
        if (fabs(along_axis(corners[0], axis) - plane) < 1e-6 &&
            (along_axis(canvas->eye, axis) > plane) == face % 2)
            cs_canvas_polygon(canvas, corners, 4, 0.004, shades[axis]);
    }
}

static bool holds_camera(const cs_canvas *canvas, const camsync_player *player) {
    const double head_radius = 0.15;
    return cs_length(cs_sub(cs_vec_from(player->bones[CAMSYNC_BONE_HEAD]), canvas->eye)) <
           head_radius;
}

/* Opens a group that is as blurred as a thin lens on a 36 mm sensor leaves it at that depth. */
static void open_blur(const cs_canvas *canvas, cs_scene_extras extras, double depth) {
    double length = 0.036 * canvas->focal / CS_CANVAS_WIDTH;
    if (extras.aperture > 0)
        fprintf(canvas->file, "<g style=\"filter:blur(%.1fpx)\">",
                canvas->focal * length / extras.aperture / 2 *
                    fabs(1 / cs_max(depth, 0.1) - 1 / cs_max(extras.focus, 0.1)));
}

static void close_blur(const cs_canvas *canvas, cs_scene_extras extras) {
    if (extras.aperture > 0)
        fputs("</g>", canvas->file);
}

void cs_scene_draw(FILE *file, const cs_cast *cast, cs_scene_extras extras,
                   const camsync_pose *pose) {
    cs_canvas canvas = cs_canvas_for(file, pose);
    placed all[CS_PEOPLE_MAX + 1 + SLICES_MAX];
    size_t count = cast->people + 1;
    const double background = 15; /* metres */
    open_blur(&canvas, extras, background);
    draw_floor(&canvas);
    for (size_t i = 0; i < count; i++) {
        placed *p = &all[i];
        bool ball = i == cast->people;
        *p = (placed){.index = i};
        cs_cast_at(cast, i, pose->time, pose->time, &p->player);
        p->middle = cs_vec_from(p->player.bones[ball ? CAMSYNC_BONE_HEAD : CAMSYNC_BONE_HIPS]);
        p->depth = cs_canvas_depth(&canvas, p->middle);
        cs_canvas_disc(&canvas, (cs_vec){p->middle.x, 0, p->middle.z}, ball ? CS_BALL_RADIUS : 0.36,
                       shadow);
    }
    draw_lamps(&canvas);
    draw_goal(&canvas);
    close_blur(&canvas, extras);
    count += extras.scenery ? place_solids(&canvas, all + count) : 0;
    qsort(all, count, sizeof *all, far_first);
    for (const placed *p = all; p < all + count; p++) {
        open_blur(&canvas, extras, p->depth);
        if (p->solid)
            draw_slice(&canvas, p);
        else if (p->index == cast->people)
            draw_ball(&canvas, p, pose->time);
        else if (!holds_camera(&canvas, &p->player))
            cs_figure_draw(&canvas, &p->player, &costumes[p->index]);
        close_blur(&canvas, extras);
    }
    if (extras.glider)
        cs_glider_draw(&canvas, pose->time);
}
