/* The room clock as viewers have it, and `delay`. */
#include "tests/sim/scene.h"

typedef struct {
    double clock_error, play_error;
    pace steps;
} timing;

static void note_timing(sim_game *game) {
    timing *worst = game->context;
    const camsync_status *status = &game->status;
    if (!is_live(game))
        return;
    double truth = sim_room_time(game);
    worst->clock_error = fmax(worst->clock_error, fabs(status->room_time - truth));
    worst->play_error = fmax(worst->play_error, fabs(status->play_time + status->delay - truth));
    note_step(&worst->steps, (status->play_time - worst->steps.last) * game->setup.fps);
    worst->steps.last = status->play_time;
}

/* A busy room changes every 2 s, and its viewers probe the clock less often. */
static timing time_viewers(sim_path path, bool busy, uint64_t seeds, int seconds, double fps) {
    timing worst = {.steps = {.least_step = 1, .most_step = 1}};
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        sim_game *director = open_show(seed, false);
        timing each = {0};
        if (!busy)
            sim_stall(director, seconds);
        sim_game *viewer =
            JOIN(director->world, .path = path, .fps = fps, .drift = seed % 2 ? 100e-6 : -100e-6);
        viewer->context = &each;
        viewer->on_frame = note_timing;
        for (int second = 0; second < seconds; second += 2) {
            if (busy)
                set(director, CAMSYNC_YAW, second % 90, NULL);
            sim_run(viewer->world, 2);
        }
        assert_int_equal(viewer->events[CAMSYNC_EVENT_CONNECTED], 1);
        worst.clock_error = fmax(worst.clock_error, each.clock_error);
        worst.play_error = fmax(worst.play_error, each.play_error);
        worst.steps.least_step = fmin(worst.steps.least_step, each.steps.least_step);
        worst.steps.most_step = fmax(worst.steps.most_step, each.steps.most_step);
        sim_destroy(viewer->world);
    }
    figure("%" PRIu64 " seeds of %d s: clock within %.2f ms, play time within %.2f ms, steps "
           "%.4f to %.4f of a frame\n",
           seeds, seconds, worst.clock_error * 1e3, worst.play_error * 1e3, worst.steps.least_step,
           worst.steps.most_step);
    return worst;
}

TEST(from_its_first_frame_a_viewer_is_within_5_ms_of_the_room_clock_and_does_not_judder) {
    timing worst = time_viewers(JITTERY, false, 500, 90, 60);
    assert_between(worst.clock_error, 0, 0.005);
    assert_between(worst.play_error, 0, 0.005);
    assert_between(worst.steps.least_step, 0.98, 1);
    assert_between(worst.steps.most_step, 1, 1.02);
}

TEST(a_drift_of_100_ppm_does_not_add_up) {
    assert_between(time_viewers(JITTERY, false, 30, 900, 30).play_error, 0, 0.005);
}

TEST(the_clock_holds_in_a_busy_room_on_a_steady_link_and_a_jittery_one) {
    sim_path mild = {.latency = 0.05, .jitter = 0.004};
    assert_between(time_viewers(FAR, true, 20, 120, 30).play_error, 0, 0.001);
    assert_between(time_viewers(mild, true, 200, 120, 30).play_error, 0, 0.004);
    assert_between(time_viewers(JITTERY, true, 50, 120, 30).play_error, 0, 0.005);
}

TEST(play_time_settles_for_a_tool_that_updates_every_two_seconds) {
    sim_game *director = open_show(1, false);
    sim_game *viewer = JOIN(director->world, .path = JITTERY);
    timing worst = {0};
    sim_run(viewer->world, 5);
    viewer->setup.fps = 0.5;
    viewer->context = &worst;
    viewer->on_frame = note_timing;
    sim_run(viewer->world, 60);
    assert_between(worst.play_error, 0, 0.005);
    sim_destroy(viewer->world);
}

TEST(play_time_waits_when_a_game_overstates_its_dt) {
    sim_game *viewer = open_show(1, false);
    double before = viewer->status.play_time;
    ok(camsync_update(viewer->client, 10));
    assert_between(status_of(viewer->client).play_time, before, before + 0.05);
    close_show(viewer->world);
}

/* Yaw goes from 0 to 90 between 100 and 110 s, and is cut to -45 at 200 s. */
static void play_until_400(sim_game *director) {
    run_until(director->world, sim_room_time(director) >= 99, 100);
    cs_record blend;
    cs_record_init(&blend, CS_SET);
    cs_name_copy(blend.name, "main");
    cs_record_set(&blend, CS_YAW, &(cs_value){.count = 1, .steps = {90000}});
    ok(cs_record_set_blend(&blend, 10, CS_EASE_LINEAR, 0, NULL));
    blend.time_us = 100 * CS_SECOND;
    ok(cs_changes_send(director->client, &blend));
    sim_run(director->world, 101);
    set(director, CAMSYNC_YAW, -45, NULL);
    sim_run(director->world, 200);
}

TEST(a_fresh_joiner_shows_the_room_as_it_was_for_any_delay_from_0_to_300_s) {
    static const struct {
        double delay, yaw;
    } cases[] = {{300, NAN}, {296, NAN}, {250, 90}, {30, -45}, {0.1, -45}, {0, -45}};
    sim_game *director = open_show(1, false);
    play_until_400(director);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sim_game *viewer = JOIN(director->world, .path = FAR, .delay = cases[i].delay,
                                .flags = CAMSYNC_OPEN_NO_DELAY);
        run_until(viewer->world, is_live(viewer), 3);
        double time = viewer->status.play_time;
        assert_near(time, sim_room_time(viewer) - cases[i].delay, 0.005);
        assert_near(shown(viewer, CAMSYNC_YAW),
                    isnan(cases[i].yaw) ? 9 * (time - 100) : cases[i].yaw, 1e-6);
    }
    sim_run(director->world, 100);
    close_show(director->world);
}

TEST(a_viewer_that_joins_in_mid_blend_shows_36_at_104) {
    sim_game *director = open_show(2, false);
    sim_world *world = director->world;
    set(director, CAMSYNC_YAW, 90,
        BLEND(.seconds = 10, .ease = CAMSYNC_EASE_LINEAR, .after = 100 - sim_room_time(director)));
    sim_run(world, 104.1 - sim_room_time(director));
    sim_game *viewer = JOIN(world, .fps = 1000);
    run_until(world, is_live(viewer), 1);
    assert_near(viewer->status.play_time, 104, 0.05);
    assert_near(shown(viewer, CAMSYNC_YAW), 36 + 9 * (viewer->status.play_time - 104), 0.001);
    close_show(world);
}

TEST(in_a_room_younger_than_its_delay_a_viewer_is_not_ready_until_the_first_change) {
    sim_game *director = open_show(3, false);
    double first = director->last[CAMSYNC_EVENT_STORED].time;
    sim_game *viewer = JOIN(director->world, .path = FAR, .delay = 10);
    camsync_pose pose;
    run_until(viewer->world, is_live(viewer), 3);
    for (; viewer->status.play_time < first; sim_run(viewer->world, 0.01)) {
        assert_int_equal(camsync_solve(viewer->client, NULL, 1, &pose), CAMSYNC_E_NOT_READY);
        assert_false(pose.flags & CAMSYNC_POSE_READY);
        assert_near(pose.fov, 60, 0);
    }
    ok(camsync_solve(viewer->client, NULL, 1, &pose));
    close_show(viewer->world);
}

TEST(a_delayed_viewer_plays_out_its_match_after_a_reset) {
    sim_game *director = open_show(4, false);
    sim_world *world = director->world;
    sim_game *viewer = settled(JOIN(world, .path = FAR, .delay = 30));
    uint64_t epoch = viewer->status.epoch;
    set(director, CAMSYNC_FOV, 20, NULL);
    sim_run(world, 1);
    ok(camsync_reset(director->client));
    set(director, CAMSYNC_FOV, 100, NULL);
    sim_run(world, 29.5);
    assert_true(viewer->status.epoch == epoch);
    assert_near(shown(viewer, CAMSYNC_FOV), 20, 0);
    sim_run(world, 1);
    assert_near(shown(viewer, CAMSYNC_FOV), 100, 0);
    assert_near(viewer->status.play_time, viewer->status.room_time - 30, 0.001);
    close_show(world);
}

TEST(a_delayed_viewer_that_reconnects_after_a_reset_still_plays_out_its_match) {
    sim_game *director = open_show(7, true);
    sim_world *world = director->world;
    sim_game *viewer = settled(JOIN(world, .path = FAR, .viewer = true, .min_delay = 60));
    viewer->path.cut[SIM_DOWN] = true;
    sim_run(world, 10);
    set(director, CAMSYNC_FOV, 20, NULL);
    sim_run(world, 1);
    ok(camsync_reset(director->client));
    sim_run(world, 20);
    viewer->path.cut[SIM_DOWN] = false;
    sim_run(world, 39.5);
    assert_int_equal(viewer->events[CAMSYNC_EVENT_CONNECTED], 2);
    assert_near(shown(viewer, CAMSYNC_FOV), 20, 0);
    sim_run(world, 4);
    assert_int_equal(cs_hub_statistics(world->hub)->rooms, 1);
    close_show(world);
}

TEST(a_reset_during_a_stall_leaves_play_time_right_from_the_first_frame_back) {
    sim_game *director = open_show(5, false);
    sim_game *viewer = settled(JOIN(director->world, .path = FAR));
    sim_stall(viewer, 20);
    ok(camsync_reset(director->client));
    sim_run(viewer->world, 20);
    assert_true(viewer->status.epoch == director->status.epoch);
    assert_near(viewer->status.play_time, sim_room_time(viewer) - 0.1, 0.005);
    close_show(viewer->world);
}

TEST(a_replay_of_the_log_that_seeks_into_a_blend_shows_what_one_played_from_the_start_does) {
    sim_game *director = open_show(6, false);
    set(director, CAMSYNC_YAW, 90,
        BLEND(.seconds = 2, .ease = CAMSYNC_EASE_LINEAR, .after = 9 - sim_room_time(director)));
    sim_run(director->world, 12);
    cs_bytes log = director->world->disk.files->bytes;
    camsync_config config = {.size = sizeof config, .log_data = log.data, .log_size = log.size};
    camsync_client *replay;
    ok(camsync_open(&config, &replay));
    for (int frame = 0; frame < 21 * 32; frame++)
        ok(camsync_update(replay, 1.0 / 64));
    double played = current(replay, "main", CAMSYNC_YAW);
    ok(camsync_seek(replay, 12));
    ok(camsync_seek(replay, 10.5));
    assert_near(played, 67.5, 0.002);
    assert_near(current(replay, "main", CAMSYNC_YAW), played, 0);
    camsync_close(replay);
    close_show(director->world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            from_its_first_frame_a_viewer_is_within_5_ms_of_the_room_clock_and_does_not_judder),
        cmocka_unit_test(a_drift_of_100_ppm_does_not_add_up),
        cmocka_unit_test(the_clock_holds_in_a_busy_room_on_a_steady_link_and_a_jittery_one),
        cmocka_unit_test(play_time_settles_for_a_tool_that_updates_every_two_seconds),
        cmocka_unit_test(play_time_waits_when_a_game_overstates_its_dt),
        cmocka_unit_test(a_fresh_joiner_shows_the_room_as_it_was_for_any_delay_from_0_to_300_s),
        cmocka_unit_test(a_viewer_that_joins_in_mid_blend_shows_36_at_104),
        cmocka_unit_test(
            in_a_room_younger_than_its_delay_a_viewer_is_not_ready_until_the_first_change),
        cmocka_unit_test(a_delayed_viewer_plays_out_its_match_after_a_reset),
        cmocka_unit_test(a_delayed_viewer_that_reconnects_after_a_reset_still_plays_out_its_match),
        cmocka_unit_test(a_reset_during_a_stall_leaves_play_time_right_from_the_first_frame_back),
        cmocka_unit_test(
            a_replay_of_the_log_that_seeks_into_a_blend_shows_what_one_played_from_the_start_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
