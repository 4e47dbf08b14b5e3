#include "client/demo/glider.h"

#include "proto/angle.h"

static const cs_vec loop_middle = {0, 4.5, -1.5};
static const double loop_radius = 1.8, loop_seconds = 5, first_pitch = -50;

/* It flies along +X at the bottom of the loop. */
static double pitch_at(double time) {
    return cs_wrap_degrees(first_pitch + 360 * time / loop_seconds);
}

static cs_vec up_at(double time) {
    cs_turn pitch = cs_turn_of(pitch_at(time));
    return (cs_vec){-pitch.sin, pitch.cos, 0};
}

void cs_glider_at(double time, camsync_player_ex *glider) {
    *glider = (camsync_player_ex){.size = sizeof *glider,
                                  .player = {.id = CS_GLIDER,
                                             .bone_mask = 1U << CAMSYNC_BONE_HEAD,
                                             .facing = 90,
                                             .height = 0.3},
                                  .aim_pitch = pitch_at(time)};
    cs_vec_store(cs_along(loop_middle, up_at(time), -loop_radius),
                 glider->player.bones[CAMSYNC_BONE_HEAD]);
}

void cs_glider_draw(const cs_canvas *canvas, double time) {
    cs_vec up = up_at(time), ahead = {up.y, -up.x, 0};
    cs_vec middle = cs_along(loop_middle, up, -loop_radius);
    cs_vec nose = cs_along(middle, ahead, 0.6), tail = cs_along(middle, ahead, -0.4);
    for (int side = -1; side <= 1; side += 2) {
        cs_vec tip = cs_along(cs_add(tail, (cs_vec){0, 0, 0.55 * side}), up, 0.08);
        cs_canvas_polygon(canvas, (cs_vec[]){nose, tail, tip}, 3, 0.005,
                          side < 0 ? "#d0d7e2" : "#f4f7fc");
    }
    cs_canvas_polygon(canvas, (cs_vec[]){middle, tail, cs_along(tail, up, 0.3)}, 3, 0.005,
                      "#ff5d5d");
}
