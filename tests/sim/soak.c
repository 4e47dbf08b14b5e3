/* sim_soak FIRST_SEED COUNT [forgetful]: for each seed, a show in which everything goes wrong.
 *
 * `forgetful` plants a fault in the disk, which the audit must then find.
 */
#include "tests/sim/world.h"

enum { GAMES = 6, WRITERS = 3, TROUBLE_SECONDS = 40, TICKS_PER_SECOND = 10 };
static const char *const CAMERAS[] = {"main", "wide", "close"};

/* The first game counts upward in the height of a camera that nobody else writes to. */
typedef struct {
    bool active;
    double count, highest;
    uint64_t epoch;
    uint32_t refusals;
    const char *held;
    uint64_t resets[64];
    uint32_t reset_count;
} actor;

static uint32_t pick(sim_world *world, uint32_t count) {
    return (uint32_t)(random_bits(&world->random) % count);
}

static void check_count(sim_game *game) {
    actor *self = game->context;
    double height[3];
    /* A refusal rolls its writer back, and a reset starts everyone afresh. */
    if (self->epoch != game->status.epoch || self->refusals != game->events[CAMSYNC_EVENT_REFUSED])
        self->highest = 0;
    self->epoch = game->status.epoch;
    self->refusals = game->events[CAMSYNC_EVENT_REFUSED];
    if (camsync_get_current(game->client, "count", CAMSYNC_HEIGHT, height) != CAMSYNC_OK)
        return;
    sim_check(height[0] >= self->highest, "%s showed an older value, %g, after %g", game->name,
              height[0], self->highest);
    self->highest = height[0];
}

static void set_something(sim_game *game, const char *camera) {
    static const int32_t params[] = {CAMSYNC_YAW,  CAMSYNC_PITCH,      CAMSYNC_FOV,
                                     CAMSYNC_SPIN, CAMSYNC_RAIL_SPEED, CAMSYNC_DISTANCE};
    sim_world *world = game->world;
    do {
        int32_t param = params[pick(world, sizeof params / sizeof *params)];
        ok(camsync_set(game->client, camera, param, 10 * (1 + pick(world, 4))));
    } while (sim_chance(world, 0.3));
    if (sim_chance(world, 0.2))
        ok(camsync_set_player(game->client, camera, CAMSYNC_TARGET, pick(world, 3)));
}

static void set_rail(sim_game *game) {
    double points[3 * 256];
    uint32_t count = 2 + pick(game->world, 255);
    for (uint32_t i = 0; i < 3 * count; i++)
        points[i] = sim_between(game->world, -500, 500);
    ok(camsync_set_rail(game->client, "track", points, count, 0));
}

static void change_something(sim_game *game) {
    sim_world *world = game->world;
    actor *self = game->context;
    const char *camera = CAMERAS[pick(world, 3)];
    camsync_blend blend = {.size = sizeof blend};
    blend.seconds = sim_chance(world, 0.5) ? sim_between(world, 0, 2) : 0;
    blend.after = sim_chance(world, 0.3) ? sim_between(world, 0, 2) : 0;
    uint32_t dice = pick(world, 400);
    if (dice < 220) {
        set_something(game, camera);
        ok(camsync_commit(game->client, &blend));
    } else if (dice < 260) {
        ok(camsync_take(game->client, camera, &blend));
    } else if (dice < 280) {
        ok(camsync_remove(game->client, camera));
    } else if (dice < 320) {
        ok(camsync_cancel(game->client, game->last[CAMSYNC_EVENT_STORED].rev + 1 + dice % 3));
    } else if (dice < 340) {
        ok(camsync_mark(game->client, "moment"));
    } else if (dice < 346) {
        set_rail(game);
    } else if (dice < 370) {
        ok(camsync_break_hold(game->client, camera));
    } else if (dice < 399) {
        self->held = self->held ? NULL : camera;
    } else if (self->reset_count < sizeof self->resets / sizeof *self->resets) {
        ok(camsync_reset(game->client));
        self->resets[self->reset_count++] = camsync_last_ticket(game->client);
    }
}

static void act(sim_game *game) {
    sim_world *world = game->world;
    actor *self = game->context;
    check_count(game);
    if (sim_chance(world, 0.3 / game->setup.fps))
        sim_audit_view(game);
    if (!self->active)
        return;
    if (sim_chance(world, 5 / game->setup.fps))
        change_something(game);
    if (game == world->games[0] && sim_chance(world, 8 / game->setup.fps)) {
        ok(camsync_set(game->client, "count", CAMSYNC_HEIGHT, self->count += 0.125));
        ok(camsync_commit(game->client, NULL));
    }
    double angle = (double)world->now_us / CS_SECOND;
    if (self->held)
        camsync_grab(game->client, self->held,
                     &(camsync_hand){{3 * sin(angle), 1, 3 * cos(angle)}, {0, 0, -1}, 0});
}

static sim_path random_path(sim_world *world) {
    sim_path path = {.latency = sim_between(world, 0.001, 0.15)};
    path.jitter = sim_between(world, 0, path.latency / 2);
    if (sim_chance(world, 0.3))
        return path;
    path.loss = sim_between(world, 0, 0.3);
    path.doubling = sim_between(world, 0, 0.1);
    path.straying = sim_between(world, 0, 0.05);
    path.altering = world->keys[0] ? sim_between(world, 0, 0.05) : 0;
    return path;
}

static void add_game(sim_world *world, actor *self) {
    static const double delays[] = {0, 0.1, 0.1, 0.5, 4};
    bool writer = world->game_count < WRITERS;
    sim_setup setup = {.viewer = !writer, .flags = CAMSYNC_OPEN_NO_DELAY};
    setup.fps = sim_between(world, 20, 90);
    setup.delay = delays[pick(world, 5)];
    setup.min_delay = !writer && world->keys[0] ? pick(world, 3) : 0;
    setup.drift = sim_between(world, -100e-6, 100e-6);
    setup.path = random_path(world);
    sim_game *game = sim_join(world, setup);
    self->active = writer;
    game->context = self;
    game->on_frame = act;
}

static void make_trouble(sim_world *world) {
    sim_game *game = world->games[pick(world, world->game_count)];
    uint32_t dice = pick(world, 400);
    if (dice < 1)
        sim_kill(world, sim_between(world, 0, 3));
    else if (dice < 3)
        world->disk.trap = dice == 1 ? SIM_DIE_AFTER_WRITE : SIM_DIE_IN_WRITE;
    else if (dice < 5)
        world->disk.full = true;
    else if (dice < 17)
        game->path.cut[SIM_UP] = dice % 3 != 0, game->path.cut[SIM_DOWN] = dice % 3 != 1;
    else if (dice < 22)
        sim_stall(game, sim_between(world, 0.1, 8));
    else if (dice < 90)
        game->path = random_path(world);
    else if (dice < 130)
        world->disk.full = false;
}

static void calm_down(sim_world *world) {
    world->disk.full = false;
    world->disk.trap = SIM_SAFE;
    for (uint32_t i = 0; i < world->game_count; i++) {
        world->games[i]->path = (sim_path){.latency = 0.05, .jitter = 0.01, .loss = 0.02};
        ((actor *)world->games[i]->context)->active = false;
    }
}

static void audit_resets(sim_world *world) {
    uint32_t acknowledged = 0, archived = 0;
    for (uint32_t i = 0; i < world->game_count; i++) {
        const actor *self = world->games[i]->context;
        for (uint32_t k = 0; k < self->reset_count; k++)
            acknowledged += sim_ticket_of(world->games[i], self->resets[k])->stored;
    }
    for (const sim_file *file = world->disk.files; file; file = file->next)
        archived += file->archived;
    sim_check(acknowledged == archived, "%u resets were acknowledged, and %u applied", acknowledged,
              archived);
}

typedef struct {
    uint64_t changes, refusals, kills, reconnects;
} totals;

static void run_show(uint64_t seed, bool forgetful, totals *sum) {
    sim_world *world = sim_create(seed, seed % 2);
    actor actors[GAMES] = {0};
    world->disk.forgetful = forgetful;
    world->limits.rate = seed % 5 ? world->limits.rate : 40;
    sim_game *opener = sim_join(world, (sim_setup){0});
    ok(camsync_mark(opener->client, "start"));
    sim_run(world, 0.1);
    opener->context = &actors[0];
    opener->on_frame = act;
    actors[0].active = true;
    for (int tick = 0; tick < TROUBLE_SECONDS * TICKS_PER_SECOND; tick++) {
        if (world->game_count < GAMES && sim_chance(world, 0.1))
            add_game(world, &actors[world->game_count]);
        make_trouble(world);
        sim_run(world, 1.0 / TICKS_PER_SECOND);
    }
    calm_down(world);
    sim_run(world, 45);
    sim_audit_room(world, "default");
    audit_resets(world);
    sum->kills += world->kills;
    for (uint32_t i = 0; i < world->game_count; i++) {
        sum->changes += world->games[i]->events[CAMSYNC_EVENT_STORED];
        sum->refusals += world->games[i]->events[CAMSYNC_EVENT_REFUSED];
        sum->reconnects += world->games[i]->events[CAMSYNC_EVENT_DISCONNECTED];
    }
    sim_destroy(world);
}

int main(int argc, char **argv) {
    uint64_t first, count;
    totals sum = {0};
    if (argc < 3 || !cs_parse_id(argv[1], &first) || !cs_parse_id(argv[2], &count) ||
        (argc > 3 && strcmp(argv[3], "forgetful") != 0)) {
        fputs("usage: sim_soak FIRST_SEED COUNT [forgetful]\n", stderr);
        return 2;
    }
    for (uint64_t seed = first; seed - first < count; seed++) {
        snprintf(sim_rerun_hint, sizeof sim_rerun_hint,
                 "seed %" PRIu64 "; run it again with: ./run soak --seed %" PRIu64, seed, seed);
        run_show(seed, argc > 3, &sum);
    }
    printf("%" PRIu64 " shows from seed %" PRIu64 " passed: %" PRIu64
           " changes acknowledged, %" PRIu64 " refused, %" PRIu64 " kills, %" PRIu64
           " connections lost\n",
           count, first, sum.changes, sum.refusals, sum.kills, sum.reconnects);
    return 0;
}
