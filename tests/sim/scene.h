/* What the tests on the simulated network start from. */
#ifndef TESTS_SIM_SCENE_H
#define TESTS_SIM_SCENE_H

#include "tests/sim/world.h"

#define FAR ((sim_path){.latency = 0.05})
#define JITTERY ((sim_path){.latency = 0.05, .jitter = 0.01})
#define LOSSY ((sim_path){.latency = 0.05, .loss = 0.1})
#define JOIN(world, ...) sim_join(world, (sim_setup){__VA_ARGS__})
#define figure(...) print_message("      measured: " __VA_ARGS__)

/* Runs in steps of a millisecond. */
#define run_until(world, condition, seconds)                                                       \
    for (int64_t end_ = (world)->now_us + sim_us(seconds); !(condition); sim_run(world, 0.001))    \
    sim_check((world)->now_us < end_, "%s:%d: never %s", __FILE__, __LINE__, #condition)

static inline bool is_live(const sim_game *game) {
    return game->status.state == CAMSYNC_STATE_LIVE;
}

static inline double seconds_since(const sim_world *world, int64_t then_us) {
    return (double)(world->now_us - then_us) / CS_SECOND;
}

static inline void set(sim_game *game, int32_t param, double value, const camsync_blend *blend) {
    ok(camsync_set(game->client, "main", param, value));
    ok(camsync_commit(game->client, blend));
}

/* NaN while there is no such camera to show. */
static inline double shown(const sim_game *game, int32_t param) {
    double value[3];
    return camsync_get_current(game->client, "main", param, value) ? NAN : value[0];
}

/* A new world, and its director, who sits beside the daemon and has made the camera "main". */
static inline sim_game *open_show(uint64_t seed, bool sealed) {
    sim_world *world = sim_create(seed, sealed);
    sim_game *director = JOIN(world, .name = "director", .fps = 30);
    set(director, CAMSYNC_FOV, 60, NULL);
    sim_run(world, 1);
    return director;
}

static inline sim_game *settled(sim_game *game) {
    run_until(game->world, is_live(game), 60);
    sim_run(game->world, 2);
    return game;
}

/* Every test ends with the whole audit. */
static inline void close_show(sim_world *world) {
    sim_run(world, 5);
    sim_audit_room(world, "default");
    sim_destroy(world);
}

/* How a parameter moves from frame to frame on one screen. */
typedef struct {
    int32_t param;
    uint32_t frames, still_frames;
    double last, least_step, most_step;
} pace;

static inline void note_step(pace *steps, double step) {
    if (steps->frames++ == 1)
        steps->least_step = steps->most_step = step;
    sim_check(!isnan(step), "a frame had no camera to show");
    steps->still_frames += step == 0;
    steps->least_step = fmin(steps->least_step, step);
    steps->most_step = fmax(steps->most_step, step);
}

static inline void note_pace(sim_game *game) {
    pace *steps = game->context;
    double value = shown(game, steps->param);
    note_step(steps, remainder(value - steps->last, 360));
    steps->last = value;
}

static inline void watch_pace(sim_game *game, pace *steps, int32_t param) {
    *steps = (pace){.param = param};
    game->context = steps;
    game->on_frame = note_pace;
}

#endif
