/* A writer's own changes: the overlay, repeats, and rolling back. */
#include "tests/sim/scene.h"

TEST(a_writer_sees_its_set_at_once_and_keeps_it_until_play_time_has_caught_up) {
    sim_game *director = open_show(1, false);
    sim_game *writer = settled(JOIN(director->world, .path = FAR, .delay = 2));
    pace steps;
    set(writer, CAMSYNC_FOV, 20, NULL);
    assert_near(shown(writer, CAMSYNC_FOV), 20, 0);
    watch_pace(writer, &steps, CAMSYNC_FOV);
    set(director, CAMSYNC_FOV, 90, NULL); /* which reaches the daemon first */
    sim_run(writer->world, 4);
    assert_near(steps.most_step, 0, 0);
    assert_near(shown(director, CAMSYNC_FOV), 20, 0);
    close_show(writer->world);
}

TEST(a_later_write_by_another_replaces_the_overlay_and_other_fields_both_hold) {
    sim_game *director = open_show(2, false);
    sim_game *writer = settled(JOIN(director->world, .path = FAR));
    ok(camsync_set(writer->client, "main", CAMSYNC_PITCH, 30));
    set(writer, CAMSYNC_FOV, 20, BLEND(.seconds = 3));
    sim_run(writer->world, 0.2);
    set(director, CAMSYNC_FOV, 90, NULL);
    sim_run(writer->world, 0.2);
    assert_near(shown(writer, CAMSYNC_FOV), 90, 0);
    sim_run(writer->world, 3);
    assert_near(shown(director, CAMSYNC_PITCH), 30, 0);
    close_show(writer->world);
}

TEST(takes_and_scheduled_changes_are_not_predicted) {
    sim_game *director = open_show(3, false);
    sim_game *writer = settled(JOIN(director->world, .path = FAR));
    camsync_camera_info info = {.size = sizeof info};
    ok(camsync_set(writer->client, "wide", CAMSYNC_FOV, 100));
    ok(camsync_commit(writer->client, NULL));
    ok(camsync_take(writer->client, "wide", NULL));
    set(writer, CAMSYNC_FOV, 20, BLEND(.after = 0.001));
    sim_run(writer->world, 0.1);
    ok(camsync_camera_named(writer->client, NULL, &info));
    assert_string_equal(info.name, "main");
    assert_near(shown(writer, CAMSYNC_FOV), 60, 0);
    sim_run(writer->world, 0.1);
    ok(camsync_camera_named(writer->client, NULL, &info));
    assert_string_equal(info.name, "wide");
    assert_near(shown(writer, CAMSYNC_FOV), 20, 0);
    close_show(writer->world);
}

/* How many changes the room gains when the game sets that value ten times. */
static uint64_t changes_from(sim_game *game, int32_t param, double value, int32_t turns) {
    uint64_t rev = game->status.rev;
    for (int i = 0; i < 10; i++) {
        set(game, param, value, BLEND(.seconds = 0.01, .turns = turns));
        sim_run(game->world, 0.05);
    }
    sim_run(game->world, 1);
    return game->status.rev - rev;
}

TEST(a_repeat_is_sent_only_after_another_write_or_with_turns_or_to_restart_a_spin_or_rail) {
    sim_game *director = open_show(4, false);
    sim_game *writer = settled(JOIN(director->world, .path = FAR));
    assert_int_equal(changes_from(writer, CAMSYNC_YAW, 20, 0), 1);
    assert_int_equal(changes_from(writer, CAMSYNC_YAW, 20, 0), 0);
    assert_int_equal(changes_from(director, CAMSYNC_YAW, 90, 0), 1);
    assert_int_equal(changes_from(writer, CAMSYNC_YAW, 20, 0), 1);
    assert_int_equal(changes_from(writer, CAMSYNC_YAW, 20, 1), 10);
    assert_int_equal(changes_from(writer, CAMSYNC_SPIN, 5, 0), 1);
    assert_int_equal(changes_from(writer, CAMSYNC_YAW, 20, 0), 10);
    assert_int_equal(changes_from(writer, CAMSYNC_RAIL_SPEED, 1, 0), 1);
    assert_int_equal(changes_from(writer, CAMSYNC_RAIL_AT, 0, 0), 10);
    close_show(writer->world);
}

TEST(a_refused_change_rolls_back_with_an_event) {
    sim_game *director = open_show(5, true);
    sim_game *viewer = settled(JOIN(director->world, .path = FAR, .viewer = true));
    set(viewer, CAMSYNC_FOV, 20, NULL);
    assert_near(shown(viewer, CAMSYNC_FOV), 20, 0);
    run_until(viewer->world, viewer->events[CAMSYNC_EVENT_REFUSED], 0.2);
    assert_int_equal(viewer->last[CAMSYNC_EVENT_REFUSED].code, CAMSYNC_E_FORBIDDEN);
    assert_int_equal(viewer->last[CAMSYNC_EVENT_REFUSED].ticket, 1);
    assert_near(shown(viewer, CAMSYNC_FOV), 60, 0);
    close_show(viewer->world);
}

TEST(a_snapshot_does_not_take_back_a_stored_change_that_play_time_has_yet_to_reach) {
    sim_game *director = open_show(6, false);
    sim_game *writer = settled(JOIN(director->world, .path = FAR, .delay = 60));
    sim_run(writer->world, 60);
    pace steps;
    set(writer, CAMSYNC_FOV, 20, NULL);
    watch_pace(writer, &steps, CAMSYNC_FOV);
    sim_run(writer->world, 1);
    /* Its claim to a revision is now one that the log does not bear out. */
    writer->client->source->received.commit_us++;
    sim_kill(writer->world, 0);
    sim_run(writer->world, 62);
    assert_int_equal(writer->events[CAMSYNC_EVENT_SNAPSHOT], 2);
    assert_near(steps.most_step, 0, 0);
    close_show(writer->world);
}

TEST(a_reset_before_a_writer_has_begun_to_play_takes_its_overlay_away) {
    sim_game *director = open_show(7, false);
    sim_game *writer = JOIN(director->world, .path = JITTERY, .fps = 20);
    set(writer, CAMSYNC_FOV, 20, NULL);
    run_until(writer->world, writer->events[CAMSYNC_EVENT_STORED], 2);
    ok(camsync_reset(director->client));
    run_until(writer->world, writer->events[CAMSYNC_EVENT_SNAPSHOT] == 2, 1);
    assert_false(is_live(writer));
    assert_true(isnan(shown(settled(writer), CAMSYNC_FOV)));
    close_show(writer->world);
}

TEST(a_writers_own_blend_does_not_hide_anothers_cut_of_a_parameter_that_goes_with_it) {
    const int32_t pairs[][2] = {{CAMSYNC_CRANE_PERIOD, CAMSYNC_SHAKE_RATE},
                                {CAMSYNC_YAW, CAMSYNC_SPIN},
                                {CAMSYNC_SPIN, CAMSYNC_YAW},
                                {CAMSYNC_RAIL_SPEED, CAMSYNC_RAIL_AT}};
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
        sim_game *director = open_show(10, false);
        sim_game *writer = settled(JOIN(director->world, .path = FAR));
        set(writer, pairs[i][0], 1, BLEND(.seconds = 4));
        sim_run(writer->world, 0.5);
        set(director, pairs[i][1], 15, NULL);
        sim_run(writer->world, 0.3);
        assert_near(shown(writer, pairs[i][1]), 15, 0.1);
        close_show(writer->world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_writer_sees_its_set_at_once_and_keeps_it_until_play_time_has_caught_up),
        cmocka_unit_test(a_later_write_by_another_replaces_the_overlay_and_other_fields_both_hold),
        cmocka_unit_test(takes_and_scheduled_changes_are_not_predicted),
        cmocka_unit_test(
            a_repeat_is_sent_only_after_another_write_or_with_turns_or_to_restart_a_spin_or_rail),
        cmocka_unit_test(a_refused_change_rolls_back_with_an_event),
        cmocka_unit_test(
            a_snapshot_does_not_take_back_a_stored_change_that_play_time_has_yet_to_reach),
        cmocka_unit_test(a_reset_before_a_writer_has_begun_to_play_takes_its_overlay_away),
        cmocka_unit_test(
            a_writers_own_blend_does_not_hide_anothers_cut_of_a_parameter_that_goes_with_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
