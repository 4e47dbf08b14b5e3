/* A game on the simulated network: a server with a clock of its own and two running players, and
 * viewers who draw it some time late. */
#ifndef TESTS_SIM_MATCH_H
#define TESTS_SIM_MATCH_H

#include "tests/sim/scene.h"

/* The game's true clock is a chain of straight lines over the world's time. */
static struct stretch {
    double since, game, rate;
    double told; /* the rate that the server believes in */
} stretches[16];
static size_t stretch_count;

static inline double world_time(const sim_world *world) {
    return (double)world->now_us / CS_SECOND;
}

static inline const struct stretch *stretch_at(double time) {
    size_t i = stretch_count - 1;
    while (i > 0 && stretches[i].since > time)
        i--;
    return &stretches[i];
}

static inline double game_at(double time) {
    const struct stretch *stretch = stretch_at(time);
    return stretch->game + (time - stretch->since) * stretch->rate;
}

static inline void set_clock(const sim_world *world, double game, double rate, double told) {
    require(stretch_count < sizeof stretches / sizeof *stretches);
    stretches[stretch_count++] = (struct stretch){world_time(world), game, rate, told};
}

static inline void set_rate(const sim_world *world, double rate) {
    set_clock(world, game_at(world_time(world)), rate, rate);
}

/* Each player runs along x, at as many metres a second as its id. */
static inline void put_runner(camsync_client *client, uint64_t id, double time) {
    ok(camsync_put_player(client, &(camsync_player){.id = id,
                                                    .bone_mask = 1 << CAMSYNC_BONE_HEAD,
                                                    .flags = CAMSYNC_PLAYER_TIMED,
                                                    .bones = {{(double)id * time, 1.6, 0}},
                                                    .time = time}));
}

static inline void serve_tick(sim_game *server, camsync_step *step) {
    double now = world_time(server->world);
    (void)step;
    ok(camsync_tie_clock(server->client, game_at(now), stretch_at(now)->told));
    for (uint64_t id = 1; server->setup.flags & CAMSYNC_OPEN_PUBLISH && id <= 2; id++)
        put_runner(server->client, id, game_at(now));
}

/* The game's own netcode takes as long as camsync's, and then buffers 50 ms. */
static inline double drawn_time(const sim_game *viewer) {
    return game_at(world_time(viewer->world) - viewer->path.latency - 0.05);
}

static inline void draw_frame(sim_game *viewer, camsync_step *step) {
    step->flags = CAMSYNC_STEP_GAME_TIME;
    step->game_time = drawn_time(viewer);
}

/* A room with the camera "main", and a game whose clock reads 1000 s. */
static inline sim_game *open_match(uint64_t seed, bool sealed) {
    sim_game *director = open_show(seed, sealed);
    stretch_count = 0;
    set_clock(director->world, 1000, 1, 1);
    return director;
}

#define SERVER(world, ...) JOIN(world, .name = "server", .before_update = serve_tick, __VA_ARGS__)
#define VIEWER(world, ...)                                                                         \
    JOIN(world, .flags = CAMSYNC_OPEN_GAME_CLOCK, .before_update = draw_frame, __VA_ARGS__)

#endif
