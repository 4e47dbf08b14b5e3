/* Virtual time, and the daemon's life and death in it. */
#include "tests/sim/world.h"

char sim_rerun_hint[128];

void sim_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("FAILED: ", stderr);
    vfprintf(stderr, format, arguments);
    fprintf(stderr, "\n%s\n", sim_rerun_hint);
    va_end(arguments);
    _Exit(1);
}

void *sim_resize(void *memory, size_t size) {
    void *resized = realloc(memory, size);
    sim_check(resized, "out of memory");
    return resized;
}

void sim_fill(sim_world *world, void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)random_bits(&world->random);
}

static int64_t monotonic_us(void *context) {
    const sim_world *world = context;
    return world->boot_us + world->now_us;
}

static int64_t unix_us(void *context) {
    const sim_world *world = context;
    return SIM_UNIX_US + world->now_us + world->wall_step_us;
}

static void random_bytes(void *context, void *bytes, size_t size) {
    sim_fill(context, bytes, size);
}

static void report(void *context, cs_severity severity, const char *room, const char *text) {
    (void)room;
    ((sim_world *)context)->warnings += severity == CS_WARNING;
    sim_check(!strstr(text, "damaged"), "the daemon says: %s", text);
}

static void start_daemon(sim_world *world) {
    world->boot_us = sim_us(sim_between(world, 1, 1e6));
    world->hub = cs_hub_create(&(cs_hub_config){.store = sim_store(world),
                                                .limits = world->limits,
                                                .context = world,
                                                .now_us = monotonic_us,
                                                .unix_us = unix_us,
                                                .random = random_bytes,
                                                .report = report,
                                                .feed_bytes = world->feed_bytes});
    require(world->hub);
    world->restart_us = CS_NEVER;
    cs_keys keys;
    if (!world->keys[0])
        return;
    ok(cs_keys_parse((cs_bytes){(const uint8_t *)world->keys, strlen(world->keys)}, &keys, NULL));
    cs_hub_set_keys(world->hub, &keys);
}

void sim_kill(sim_world *world, double seconds) {
    world->dying = true;
    cs_hub_destroy(world->hub);
    sim_network_forget_sessions(world);
    sim_disk_crash(&world->disk);
    world->kills += world->hub != NULL;
    world->hub = NULL;
    world->dying = false;
    world->hub_due_us = CS_NEVER;
    world->restart_us = world->now_us + sim_us(seconds);
}

/* The daemon starts in the first sim_run, so its limits can still be changed. */
sim_world *sim_create(uint64_t seed, bool sealed) {
    sim_world *world = sim_resize(NULL, sizeof *world);
    *world = (sim_world){
        .random = seed, .limits = CS_HUB_LIMITS, .feed_bytes = UINT64_MAX, .hub_due_us = CS_NEVER};
    if (sealed)
        ok(camsync_make_key(world->keys));
    return world;
}

void sim_destroy(sim_world *world) {
    sim_kill(world, 0);
    for (uint32_t i = 0; i < world->game_count; i++)
        sim_game_destroy(world->games[i]);
    sim_network_free(world);
    sim_disk_free(&world->disk);
    free(world);
}

static int64_t next_event_us(const sim_world *world) {
    int64_t next_us = cs_earlier(world->hub_due_us, world->restart_us);
    for (uint32_t i = 0; i < world->game_count; i++)
        next_us = cs_earlier(next_us, world->games[i]->frame_us);
    return cs_earlier(next_us, sim_network_due_us(world));
}

static void step(sim_world *world) {
    if (world->now_us >= world->restart_us)
        start_daemon(world);
    while (sim_network_due_us(world) <= world->now_us)
        sim_network_step(world);
    if (world->hub && world->now_us >= world->hub_due_us)
        world->hub_due_us = world->now_us + cs_later(cs_hub_flush(world->hub), 1);
    if (world->dying)
        sim_kill(world, sim_between(world, 0.01, 1));
    for (uint32_t i = 0; i < world->game_count; i++)
        if (world->now_us >= world->games[i]->frame_us)
            sim_game_frame(world->games[i]);
}

void sim_run(sim_world *world, double seconds) {
    int64_t end_us = world->now_us + sim_us(seconds);
    for (int64_t next_us; (next_us = next_event_us(world)) <= end_us; step(world))
        world->now_us = cs_later(world->now_us, next_us);
    world->now_us = end_us;
}
