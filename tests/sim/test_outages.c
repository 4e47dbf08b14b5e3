/* Partitions, restarts, stalls and a full disk. */
#include "tests/sim/scene.h"

static void cut(sim_game *game, bool off) {
    game->path.cut[SIM_UP] = game->path.cut[SIM_DOWN] = off;
}

TEST(a_viewer_comes_back_from_a_partition_and_a_restart_with_no_jump) {
    sim_game *director = open_show(1, true);
    sim_world *world = director->world;
    set(director, CAMSYNC_SPIN, 60, NULL);
    sim_game *viewer = settled(JOIN(world, .path = JITTERY, .drift = 100e-6));
    pace steps;
    watch_pace(viewer, &steps, CAMSYNC_YAW);
    cut(viewer, true);
    sim_run(world, 20);
    assert_int_equal(viewer->status.state, CAMSYNC_STATE_RECONNECTING);
    cut(viewer, false);
    settled(viewer);
    int64_t killed_us = world->now_us;
    sim_kill(world, 0.1);
    run_until(world, viewer->events[CAMSYNC_EVENT_CONNECTED] == 3, 8);
    figure("back %.1f s after the kill; a spin of 1 degree a frame took steps of %.4f to %.4f\n",
           seconds_since(world, killed_us), steps.least_step, steps.most_step);
    settled(viewer);
    assert_int_equal(viewer->events[CAMSYNC_EVENT_SNAPSHOT], 1);
    assert_near(steps.least_step, 1, 0.02);
    assert_near(steps.most_step, 1, 0.02);
    close_show(world);
}

TEST(attempts_to_reconnect_back_off_and_differ_from_client_to_client) {
    sim_game *director = open_show(2, false);
    sim_world *world = director->world;
    sim_game *viewer = settled(JOIN(world, .fps = 30));
    double gaps[2][12];
    for (size_t who = 0; who < 2; who++) {
        sim_game *game = who ? viewer : director;
        cut(game, true);
        for (uint32_t i = 0; i < 12; i++) {
            int64_t last_us = game->dialled_us;
            run_until(world, game->dialled_us != last_us, 10);
            gaps[who][i] = seconds_since(world, last_us);
        }
        cut(game, false);
        assert_between(gaps[who][11] - gaps[who][1], 0.8, 2.1);
    }
    double apart = 0;
    for (size_t i = 6; i < 12; i++)
        apart += fabs(gaps[0][i] - gaps[1][i]);
    assert_true(apart > 0.5);
    close_show(world);
}

TEST(changes_whose_answers_were_lost_are_applied_once_and_acknowledged_as_what_they_were) {
    sim_game *director = open_show(3, false);
    sim_world *world = director->world;
    sim_game *writer = settled(JOIN(world, .path = FAR));
    writer->path.cut[SIM_DOWN] = true;
    for (int i = 0; i < 100; i++) {
        ok(camsync_mark(writer->client, "moment"));
        /* Others write enough, between them, for the log to take several snapshots. */
        for (int k = 0; k < 60; k++)
            ok(camsync_mark(director->client, "another"));
        sim_run(world, 0.01);
    }
    sim_kill(world, 1);
    writer->path.cut[SIM_DOWN] = false;
    run_until(world, writer->events[CAMSYNC_EVENT_STORED] == 100, 20);
    sim_run(world, 20);
    sim_audit_tickets(writer);
    for (uint64_t ticket = 1; ticket <= 100; ticket++)
        assert_true(writer->tickets[ticket].rev && writer->tickets[ticket].in_log == 1);
    close_show(world);
}

TEST(a_daemon_that_dies_while_or_just_after_writing_applies_the_retry_once) {
    for (int trap = SIM_DIE_AFTER_WRITE; trap <= SIM_DIE_IN_WRITE; trap++) {
        sim_game *director = open_show(4, false);
        director->world->disk.trap = trap;
        ok(camsync_mark(director->client, "goal"));
        sim_run(director->world, 10);
        assert_int_equal(director->world->kills, 1);
        assert_int_equal(director->status.rev, 2);
        assert_int_equal(director->last[CAMSYNC_EVENT_STORED].rev, 2);
        assert_int_equal(director->events[CAMSYNC_EVENT_MARK], 1);
        close_show(director->world);
    }
}

TEST(from_a_log_cut_at_any_byte_of_its_1000th_change_the_daemon_carries_on_with_999) {
    for (size_t kept = 1, whole = 2; kept < whole; kept++) {
        sim_game *director = open_show(5, false);
        sim_world *world = director->world;
        for (int i = 2; i <= 1000; i++)
            set(director, CAMSYNC_HEIGHT, i, NULL);
        run_until(world, director->status.rev == 1000, 5);
        sim_kill(world, 0);
        sim_stall(director, 100);
        sim_file *file = world->disk.files;
        whole = file->data.size - file->size_before_last;
        file->bytes.size = file->data.size = file->size_before_last + kept;
        sim_game *late = JOIN(world, .name = "late");
        ok(camsync_mark(late->client, "again"));
        sim_run(world, 0.5);
        assert_int_equal(world->warnings, 1);
        assert_near(shown(late, CAMSYNC_HEIGHT), 999, 0);
        assert_int_equal(late->last[CAMSYNC_EVENT_STORED].rev, 1000);
        sim_destroy(world);
    }
}

TEST(on_a_full_disk_a_change_is_refused_with_the_reason_and_viewers_are_served) {
    sim_game *director = open_show(6, false);
    director->world->disk.full = true;
    set(director, CAMSYNC_FOV, 20, NULL);
    sim_game *viewer = settled(JOIN(director->world, .path = FAR));
    assert_contains(director->last[CAMSYNC_EVENT_REFUSED].text, "No space");
    assert_near(shown(director, CAMSYNC_FOV), 60, 0);
    assert_near(shown(viewer, CAMSYNC_FOV), 60, 0);
    close_show(viewer->world);
}

TEST(a_game_that_stalls_for_30_s_stays_connected) {
    for (uint64_t seed = 1; seed <= 20; seed++) {
        sim_game *director = open_show(seed, seed % 2);
        sim_world *world = director->world;
        sim_game *viewer = settled(JOIN(world, .path = seed % 4 ? JITTERY : LOSSY));
        sim_run(world, sim_between(world, 0, 3));
        ok(camsync_mark(viewer->client, "loading"));
        sim_stall(viewer, 30);
        set(director, CAMSYNC_FOV, 20, NULL);
        sim_run(world, 31);
        assert_near(shown(viewer, CAMSYNC_FOV), 20, 0);
        assert_near(viewer->status.room_time, sim_room_time(viewer), 0.025);
        sim_run(world, 10);
        assert_int_equal(viewer->dials > 1 && !viewer->path.loss, 0);
        assert_int_equal(viewer->events[CAMSYNC_EVENT_DISCONNECTED], 0);
        close_show(world);
    }
}

static void write_hard(sim_game *game) {
    for (int i = 0; i < 30; i++)
        set(game, CAMSYNC_YAW, (double)camsync_last_ticket(game->client) / 100, NULL);
}

static void check_prompt(sim_game *game, const cs_record *record) {
    assert_between(sim_room_time(game) - (double)record->commit_us / CS_SECOND, 0.05, 0.07);
}

TEST(a_viewer_that_stops_reading_is_sent_little_delays_nobody_and_then_gets_a_snapshot) {
    sim_game *director = open_show(7, false);
    sim_world *world = director->world;
    sim_game *stuck = settled(JOIN(world, .path = FAR));
    settled(JOIN(world, .path = FAR))->on_record = check_prompt;
    director->on_frame = write_hard;
    sim_stall(stuck, 40);
    sim_run(world, 39.9);
    size_t logged = world->disk.files->data.size;
    figure("of %zu KB logged, %" PRIu64 " KB were sent to it\n", logged >> 10,
           stuck->bytes[SIM_DOWN] >> 10);
    assert_true(stuck->bytes[SIM_DOWN] < logged / 8);
    sim_run(world, 2);
    director->on_frame = NULL;
    assert_in_range(stuck->events[CAMSYNC_EVENT_SNAPSHOT], 2, 3);
    assert_int_equal(stuck->events[CAMSYNC_EVENT_DISCONNECTED], 0);
    assert_near(stuck->status.rev, director->status.rev, 100);
    close_show(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_viewer_comes_back_from_a_partition_and_a_restart_with_no_jump),
        cmocka_unit_test(attempts_to_reconnect_back_off_and_differ_from_client_to_client),
        cmocka_unit_test(
            changes_whose_answers_were_lost_are_applied_once_and_acknowledged_as_what_they_were),
        cmocka_unit_test(a_daemon_that_dies_while_or_just_after_writing_applies_the_retry_once),
        cmocka_unit_test(
            from_a_log_cut_at_any_byte_of_its_1000th_change_the_daemon_carries_on_with_999),
        cmocka_unit_test(on_a_full_disk_a_change_is_refused_with_the_reason_and_viewers_are_served),
        cmocka_unit_test(a_game_that_stalls_for_30_s_stays_connected),
        cmocka_unit_test(
            a_viewer_that_stops_reading_is_sent_little_delays_nobody_and_then_gets_a_snapshot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
