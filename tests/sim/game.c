/* A game with a real client in it, and the promises that are checked in each of its frames. */
#include "tests/sim/world.h"

int64_t sim_game_clock_us(const sim_game *game) {
    int64_t now_us = game->world->now_us;
    return game->clock_offset_us + now_us + llround((double)now_us * game->setup.drift);
}

static void make_token(const sim_game *game, char token[CAMSYNC_TOKEN_SIZE]) {
    const char *text = game->world->keys;
    cs_grant grant = {.role = game->setup.viewer ? CS_ROLE_VIEWER : CS_ROLE_DIRECTOR,
                      .min_delay_us = sim_us(game->setup.min_delay)};
    cs_keys keys;
    cs_name_copy(grant.name, game->name);
    ok(cs_keys_parse((cs_bytes){(const uint8_t *)text, strlen(text)}, &keys, NULL));
    ok(cs_token_make(&keys, &grant, token, NULL));
}

sim_game *sim_join(sim_world *world, sim_setup setup) {
    require(world->game_count < SIM_GAMES_MAX);
    sim_game *game = sim_resize(NULL, sizeof *game);
    char token[CAMSYNC_TOKEN_SIZE] = "";
    setup.fps = setup.fps > 0 ? setup.fps : 60;
    *game = (sim_game){.world = world, .setup = setup, .path = setup.path};
    game->clock_offset_us = sim_us(sim_between(world, 1, 1e6));
    game->frame_us = world->now_us + sim_us(sim_between(world, 0, 1 / setup.fps));
    game->last_frame_us = sim_game_clock_us(game);
    snprintf(game->name, sizeof game->name, "game %" PRIu32, world->game_count);
    if (setup.name)
        cs_name_copy(game->name, setup.name);
    if (world->keys[0])
        make_token(game, token);
    camsync_config config = {.size = sizeof config,
                             .flags = setup.flags | CAMSYNC_OPEN_RECORDS,
                             .server = "the simulated daemon",
                             .room = setup.room,
                             .token = token,
                             .name = game->name,
                             .delay = setup.delay,
                             .look_ahead = setup.look_ahead,
                             .history = setup.history};
    cs_pipe pipe = sim_pipe(game);
    ok(cs_client_open(&config, &pipe, NULL, NULL, &game->client));
    return world->games[world->game_count++] = game;
}

void sim_game_destroy(sim_game *game) {
    camsync_close(game->client);
    free(game->tickets);
    free(game);
}

void sim_stall(sim_game *game, double seconds) {
    game->frame_us = game->world->now_us + sim_us(seconds);
}

double sim_room_time(const sim_game *game) {
    const sim_file *file = sim_file_of(game->world, game->status.epoch);
    sim_check(file, "%s is in a room with no log", game->name);
    return (double)(SIM_UNIX_US + game->world->now_us - file->header.created_unix_us) / CS_SECOND;
}

sim_ticket *sim_ticket_of(sim_game *game, uint64_t ticket) {
    if (ticket >= game->ticket_capacity) {
        uint64_t added = ticket + 64;
        game->tickets =
            sim_resize(game->tickets, (game->ticket_capacity + added) * sizeof(sim_ticket));
        memset(game->tickets + game->ticket_capacity, 0, added * sizeof(sim_ticket));
        game->ticket_capacity += added;
    }
    return &game->tickets[ticket];
}

static void take_events(sim_game *game) {
    for (camsync_event event = {.size = sizeof event}; camsync_poll(game->client, &event) == 1;) {
        game->events[event.type % SIM_EVENT_TYPES]++;
        game->last[event.type % SIM_EVENT_TYPES] = event;
        if (event.type != CAMSYNC_EVENT_STORED && event.type != CAMSYNC_EVENT_REFUSED)
            continue;
        sim_ticket *ticket = sim_ticket_of(game, event.ticket);
        sim_check(!ticket->stored && !ticket->refused, "%s had two answers to change %" PRIu64,
                  game->name, event.ticket);
        *ticket = (sim_ticket){.stored = event.type == CAMSYNC_EVENT_STORED,
                               .refused = event.type == CAMSYNC_EVENT_REFUSED,
                               .rev = event.rev};
    }
}

static void check_not_early(const sim_game *game, int64_t commit_us) {
    double age = sim_room_time(game) - (double)commit_us / CS_SECOND;
    sim_check(age >= game->setup.min_delay - 1e-6,
              "%s, under a minimum delay of %g s, was sent a change %g s old", game->name,
              game->setup.min_delay, age);
}

/* Returns when its newest change was committed. */
static int64_t take_snapshot(sim_game *game, cs_bytes bytes) {
    cs_room room = {0};
    ok(cs_snapshot_decode(bytes, &room, NULL));
    int64_t commit_us = room.commit_us;
    game->received_rev = room.rev;
    cs_room_free(&room);
    return commit_us;
}

static int64_t take_change(sim_game *game, cs_bytes bytes) {
    cs_record record;
    ok(cs_record_decode(bytes, &record, NULL));
    sim_check(record.rev == ++game->received_rev, "%s skipped to revision %" PRIu64, game->name,
              record.rev);
    if (game->on_record)
        game->on_record(game, &record);
    return record.commit_us;
}

static void take_records(sim_game *game) {
    const void *data;
    uint32_t size;
    int64_t commit_us = 0;
    for (int32_t kind; (kind = camsync_next_record(game->client, &data, &size)) > 0;)
        commit_us = (kind == CAMSYNC_RECORD_SNAPSHOT ? take_snapshot
                                                     : take_change)(game, (cs_bytes){data, size});
    if (commit_us)
        check_not_early(game, commit_us);
}

void sim_game_frame(sim_game *game) {
    int64_t clock_us = sim_game_clock_us(game);
    camsync_status before = game->status;
    bool was_playing = game->events[CAMSYNC_EVENT_CONNECTED];
    camsync_step step = {.size = sizeof step,
                         .dt = (double)(clock_us - game->last_frame_us) / CS_SECOND};
    if (game->setup.before_update)
        game->setup.before_update(game, &step);
    ok(camsync_update_step(game->client, &step));
    game->last_frame_us = clock_us;
    game->frame_us = game->world->now_us + sim_us(1 / game->setup.fps);
    game->status = status_of(game->client);
    sim_check(!was_playing || game->status.epoch != before.epoch ||
                  game->status.play_time >= before.play_time,
              "the play time of %s ran backwards, from %.6f to %.6f", game->name, before.play_time,
              game->status.play_time);
    take_events(game);
    take_records(game);
    if (game->on_frame)
        game->on_frame(game);
}
