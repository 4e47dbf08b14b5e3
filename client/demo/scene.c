#include "client/demo/scene.h"

#include "client/demo/figure.h"

#include <stdlib.h>

enum { FLOOR_X = 12, FLOOR_BACK = -10, FLOOR_FRONT = 6 }; /* metres; the grid has a line at each */

static const char ball_colour[] = "#ff5d5d", shadow[] = "#141b2e";
static const cs_costume costumes[CS_PEOPLE_MAX] = {
    {"#ffb02e", "#f09a12", "#b8651b"}, {"#4cc9ff", "#2fb0ee", "#2383bd"},
    {"#b592ff", "#9f78f5", "#7352c7"}, {"#ff8fc0", "#f273ab", "#b84a80"},
    {"#a5e05a", "#8cc940", "#5c9130"}, {"#2fd6c3", "#1cbcab", "#15858c"},
    {"#f5e663", "#e0d045", "#a3962b"}, {"#d0d7e2", "#b5becc", "#7e899c"}};

typedef struct sighting {
    camsync_player player;
    size_t index;
    cs_vec middle;
    double depth;
} sighting;

const char *cs_scene_colour(const cs_cast *cast, size_t index) {
    return index == cast->people ? ball_colour : costumes[index].top;
}

static void draw_floor(const cs_canvas *canvas) {
    const double far = 2000;
    const cs_vec ground[] = {{-far, 0, -far}, {far, 0, -far}, {far, 0, far}, {-far, 0, far}};
    const cs_vec floor[] = {{-FLOOR_X, 0, FLOOR_BACK},
                            {FLOOR_X, 0, FLOOR_BACK},
                            {FLOOR_X, 0, FLOOR_FRONT},
                            {-FLOOR_X, 0, FLOOR_FRONT}};
    cs_canvas_polygon(canvas, ground, 4, 0, "#182038");
    cs_canvas_polygon(canvas, floor, 4, 0, "#232e4d");
    cs_canvas_disc(canvas, (cs_vec){0}, 2.4, "#33426b");
    fputs("<path stroke=\"#6f86bd\" stroke-opacity=\".45\" stroke-width=\"2\" d=\"M0 0",
          canvas->file);
    for (int x = -FLOOR_X; x <= FLOOR_X; x++)
        cs_canvas_line(canvas, (cs_vec){x, 0, FLOOR_BACK}, (cs_vec){x, 0, FLOOR_FRONT});
    for (int z = FLOOR_BACK; z <= FLOOR_FRONT; z++)
        cs_canvas_line(canvas, (cs_vec){-FLOOR_X, 0, z}, (cs_vec){FLOOR_X, 0, z});
    fputs("\"/>", canvas->file);
}

/* Lamps along the back of the floor, by which a camera's movement shows above the horizon. */
static void draw_lamps(const cs_canvas *canvas) {
    for (int x = -FLOOR_X; x <= FLOOR_X; x += 4) {
        cs_vec lamp = {x, 3, FLOOR_BACK};
        cs_canvas_rod(canvas, (cs_vec){x, 0, FLOOR_BACK}, lamp, 0.03, "#55669a");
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
static void draw_ball(const cs_canvas *canvas, const sighting *ball, double time) {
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
    const sighting *a = left, *b = right;
    return (a->depth < b->depth) - (a->depth > b->depth);
}

void cs_scene_draw(FILE *file, const cs_cast *cast, const camsync_pose *pose) {
    cs_canvas canvas = cs_canvas_for(file, pose);
    sighting seen[CS_PEOPLE_MAX + 1];
    draw_floor(&canvas);
    for (size_t i = 0; i <= cast->people; i++) {
        sighting *s = &seen[i];
        bool ball = i == cast->people;
        cs_cast_at(cast, i, pose->time, pose->time, &s->player);
        s->index = i;
        s->middle = cs_vec_from(s->player.bones[ball ? CAMSYNC_BONE_HEAD : CAMSYNC_BONE_HIPS]);
        s->depth = cs_canvas_depth(&canvas, s->middle);
        cs_canvas_disc(&canvas, (cs_vec){s->middle.x, 0, s->middle.z}, ball ? CS_BALL_RADIUS : 0.36,
                       shadow);
    }
    draw_lamps(&canvas);
    draw_goal(&canvas);
    qsort(seen, cast->people + 1, sizeof *seen, far_first);
    for (const sighting *s = seen; s <= seen + cast->people; s++)
        if (s->index == cast->people)
            draw_ball(&canvas, s, pose->time);
        else
            cs_figure_draw(&canvas, &s->player, &costumes[s->index]);
}
