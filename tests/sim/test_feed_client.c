/* The library's side of the feed and the level: publishing, reading live, and reading a file. */
#include "camsync_level.h"
#include "tests/sim/match.h"

#define PUBLISHER(world, ...) SERVER(world, .flags = CAMSYNC_OPEN_PUBLISH, __VA_ARGS__)
#define READER(world, ...) JOIN(world, .flags = CAMSYNC_OPEN_FEED, __VA_ARGS__)

/* NaN if the player is absent. */
static double x_of(camsync_client *client, uint64_t id) {
    camsync_player_ex found = {.size = sizeof found};
    for (uint32_t i = 0; camsync_player_at(client, i, &found) == CAMSYNC_OK; i++)
        if (found.player.id == id)
            return found.player.bones[CAMSYNC_BONE_HEAD][0];
    return NAN;
}

static void check_runner(sim_game *reader) {
    sim_check(reader->status.flags & CAMSYNC_STATUS_FEED, "%s has no feed", reader->name);
    assert_near(x_of(reader->client, 2), 2 * reader->status.shown_time, 0.001);
}

static sim_game *open_published(uint64_t seed, bool sealed) {
    sim_game *director = open_match(seed, sealed);
    PUBLISHER(director->world, .fps = 20);
    ok(camsync_set_player(director->client, "main", CAMSYNC_TARGET, 2));
    set(director, CAMSYNC_POSITION_SMOOTHING, 1, NULL);
    return director;
}

/* By how far the camera trails its runner, which is steady once following has settled. */
static double trailing(camsync_client *client) {
    camsync_pose_ex pose = {.size = sizeof pose};
    ok(camsync_solve_ex(client, NULL, 1, &pose));
    return 2 * pose.game_time - pose.pose.pivot[0];
}

TEST(a_joiner_is_handed_the_last_seconds_and_has_the_shot_of_one_who_was_there) {
    sim_game *director = open_published(1, true);
    sim_world *world = director->world;
    sim_game *early = settled(READER(world, .path = FAR, .delay = 0.2));
    early->on_frame = check_runner;
    sim_run(world, 30);
    sim_game *joiner = READER(world, .path = FAR, .delay = 0.2, .fps = 144);
    run_until(world, is_live(joiner), 5);
    sim_run(world, 0.5);
    joiner->on_frame = check_runner;
    assert_between(trailing(early->client), 1, 10);
    assert_near(trailing(joiner->client), trailing(early->client), 0.01);
    close_show(world);
}

TEST(a_rewind_to_before_a_reader_joined_shows_those_players_for_as_long_as_it_runs) {
    sim_game *director = open_published(2, false);
    sim_world *world = director->world;
    sim_run(world, 100);
    sim_game *reader = settled(READER(world, .path = FAR, .delay = 0.2));
    ok(camsync_rewind(director->client, 1010, 50, 1));
    sim_run(world, 1);
    assert_near(reader->status.shown_time, 1010.8, 0.05);
    reader->on_frame = check_runner;
    run_until(world, reader->events[CAMSYNC_EVENT_LIVE], 60);
    assert_near(reader->status.shown_time, 1152.5, 1);
    close_show(world);
}

TEST(a_new_map_is_read_when_play_time_reaches_it_with_look_ahead_or_without) {
    for (int lead = 0; lead <= 3; lead += 3) {
        sim_world *world = open_match(3, false)->world;
        PUBLISHER(world, .fps = 20, .look_ahead = lead);
        sim_game *reader = settled(READER(world, .path = FAR, .delay = 0.2));
        sim_run(world, 20);
        reader->on_frame = check_runner;
        set_clock(world, 0, 1, 1);
        sim_run(world, lead + 0.1);
        assert_between(reader->status.shown_time, 1019, 1030);
        reader->on_frame = NULL; /* the old map's last tick is held until the new map's first */
        sim_run(world, 0.25);
        reader->on_frame = check_runner;
        assert_between(reader->status.shown_time, 0, 0.2);
        close_show(world);
    }
}

TEST(a_reader_waits_for_a_late_feed_but_not_for_one_that_has_stopped) {
    sim_world *world = open_published(8, false)->world;
    sim_game *publisher = world->games[1], *reader = settled(READER(world, .path = FAR));
    reader->on_frame = check_runner;
    sim_stall(publisher, 0.8);
    sim_run(world, 2);
    reader->on_frame = NULL;
    sim_stall(publisher, 3);
    sim_run(world, 2.5);
    assert_near(reader->status.play_time, reader->status.room_time - 0.1, 0.01);
    close_show(world);
}

static bool puts_second = true;

static void serve_untimed(sim_game *server, camsync_step *step) {
    serve_tick(server, step);
    for (uint64_t id = 3; id <= 3u + puts_second; id++)
        ok(camsync_put_player(server->client,
                              &(camsync_player){.id = id, .bone_mask = 1, .bones = {{7, 1, 0}}}));
}

TEST(a_player_with_no_time_is_stamped_and_one_that_is_no_longer_put_leaves) {
    sim_world *world = open_match(4, false)->world;
    JOIN(world, .flags = CAMSYNC_OPEN_PUBLISH | CAMSYNC_OPEN_DROP_UNPUT,
         .before_update = serve_untimed);
    sim_game *reader = settled(READER(world, .path = LOSSY));
    assert_near(x_of(reader->client, 4), 7, 0);
    puts_second = false;
    sim_run(world, 1);
    assert_true(isnan(x_of(reader->client, 4)));
    assert_near(x_of(reader->client, 3), 7, 0);
    close_show(world);
}

TEST(a_viewers_token_is_refused_the_feed_unless_it_can_do_without) {
    sim_world *world = open_published(5, true)->world;
    sim_game *modest = settled(JOIN(world, .flags = CAMSYNC_OPEN_FEED_IF_ANY, .viewer = true));
    assert_int_equal(modest->status.flags, CAMSYNC_STATUS_TIED | CAMSYNC_STATUS_NO_FEED);
    assert_int_equal(modest->events[CAMSYNC_EVENT_DISCONNECTED], 0);
    assert_true(isnan(x_of(modest->client, 2)));
    sim_game *refused = READER(world, .viewer = true);
    sim_run(world, 1);
    assert_int_equal(refused->status.state, CAMSYNC_STATE_REFUSED);
    assert_contains(refused->status.reason, "feed");
    sim_destroy(world);
}

TEST(a_replay_with_its_feed_has_the_players_of_any_instant_and_ends_with_the_feed) {
    sim_game *director = open_published(6, false);
    sim_run(director->world, 40);
    const sim_file *log = sim_file_of(director->world, director->status.epoch);
    const sim_file *feed = sim_file_named(&director->world->disk, SIM_FEED, "default");
    camsync_config config = {.size = sizeof config,
                             .flags = CAMSYNC_OPEN_FEED,
                             .log_data = log->data.data,
                             .log_size = log->data.size};
    camsync_client *replay;
    assert_int_equal(camsync_open(&config, &replay), CAMSYNC_E_INVALID);
    config.feed_data = feed->data.data;
    config.feed_size = feed->data.size;
    ok(camsync_open(&config, &replay));
    assert_near(status_of(replay).end_time, director->status.room_time, 1.1);
    for (int time = 35; time > 0; time -= 10) {
        ok(camsync_seek(replay, time));
        ok(camsync_update(replay, 0.01));
        assert_near(status_of(replay).game_time, 999.01 + time, 0.05);
        assert_near(x_of(replay, 2), 2 * status_of(replay).game_time, 0.001);
    }
    camsync_close(replay);
    close_show(director->world);
}

/* A wall across z = `z`, in as many triangles as asked for. */
static camsync_level *make_wall(float z, uint32_t triangles) {
    float xyz[] = {-100, -100, z, 100, -100, z, 0, 100, z};
    uint32_t *indices = sim_resize(NULL, (size_t)3 * triangles * sizeof *indices);
    for (uint32_t i = 0; i < 3 * triangles; i++)
        indices[i] = i % 3;
    camsync_level *level;
    ok(camsync_level_create(xyz, 3, indices, triangles, &level));
    free(indices);
    return level;
}

static double reach(sim_game *reader) {
    return camsync_cast(reader->client, (double[]){0, 0, 0}, (double[]){0, 0, 10}, 0);
}

TEST(a_level_set_while_connecting_becomes_a_readers_walls_and_changes_with_the_map) {
    sim_world *world = open_show(7, true)->world;
    sim_game *server = JOIN(world, .path = LOSSY), *reader = READER(world, .path = LOSSY);
    for (int z = 4; z <= 6; z += 2) {
        camsync_level *level = make_wall((float)z, 20000);
        ok(camsync_set_level(server->client, level));
        camsync_level_close(level);
        assert_int_equal(status_of(server->client).unsent, 1);
        sim_run(world, 0.5);
        sim_kill(world, 0.1);
        run_until(world, fabs(reach(reader) - z / 10.0) < 1e-6, 60);
        assert_int_equal(strlen(reader->status.level), 32);
    }
    ok(camsync_set_level(server->client, NULL));
    sim_run(world, 2);
    assert_null(camsync_room_level(reader->client));
    assert_int_equal(server->events[CAMSYNC_EVENT_REFUSED], 0);
    close_show(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_joiner_is_handed_the_last_seconds_and_has_the_shot_of_one_who_was_there),
        cmocka_unit_test(
            a_rewind_to_before_a_reader_joined_shows_those_players_for_as_long_as_it_runs),
        cmocka_unit_test(a_new_map_is_read_when_play_time_reaches_it_with_look_ahead_or_without),
        cmocka_unit_test(a_reader_waits_for_a_late_feed_but_not_for_one_that_has_stopped),
        cmocka_unit_test(a_player_with_no_time_is_stamped_and_one_that_is_no_longer_put_leaves),
        cmocka_unit_test(a_viewers_token_is_refused_the_feed_unless_it_can_do_without),
        cmocka_unit_test(
            a_replay_with_its_feed_has_the_players_of_any_instant_and_ends_with_the_feed),
        cmocka_unit_test(
            a_level_set_while_connecting_becomes_a_readers_walls_and_changes_with_the_map),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
