#include "tests/client/calls.h"

static camsync_client *client;

static int set_up(void **state) {
    (void)state;
    return camsync_open(&(camsync_config){.size = sizeof(camsync_config)}, &client);
}

static int tear_down(void **state) {
    (void)state;
    camsync_close(client);
    return 0;
}

static void set_now(const char *camera, int32_t param, double value) {
    ok(camsync_set(client, camera, param, value));
    ok(camsync_commit(client, NULL));
}

static camsync_camera_info info_of(const char *camera) {
    camsync_camera_info info = {.size = sizeof info};
    ok(camsync_camera_named(client, camera, &info));
    return info;
}

TEST(with_no_camera_the_pose_is_the_default_and_not_ready) {
    camsync_pose pose;
    assert_int_equal(camsync_solve(client, NULL, 1.5, &pose), CAMSYNC_E_NOT_READY);
    assert_false(pose.flags & CAMSYNC_POSE_READY);
    assert_near(pose.fov, 60, 0);
    assert_near(hypot(pose.position[1], pose.position[2]), 2.5, 1e-9);
}

TEST(a_commit_is_seen_at_once_and_whole) {
    camsync_pose pose;
    set_now("a", CAMSYNC_PITCH, 0);
    ok(camsync_update(client, 0.1));
    ok(camsync_set(client, "a", CAMSYNC_YAW, 90));
    ok(camsync_set(client, "a", CAMSYNC_DISTANCE, 4));
    assert_near(current(client, "a", CAMSYNC_YAW), 0, 0);
    ok(camsync_commit(client, NULL));
    ok(camsync_solve(client, NULL, 1.5, &pose));
    assert_near(pose.position[0], -4, 1e-9);
    assert_int_equal(status_of(client).rev, 2);
}

TEST(a_bad_value_is_refused_with_its_cause_and_stages_nothing) {
    assert_int_equal(camsync_set(client, "a", CAMSYNC_FOV, NAN), CAMSYNC_E_INVALID);
    assert_contains(camsync_last_error(client), "NaN");
    assert_int_equal(camsync_set(client, "a", 999, 1), CAMSYNC_E_INVALID);
    assert_int_equal(camsync_set(client, "a", CAMSYNC_TARGET, 1), CAMSYNC_E_INVALID);
    assert_int_equal(camsync_set(client, "a\n", CAMSYNC_FOV, 50), CAMSYNC_E_INVALID);
    assert_int_equal(camsync_update(client, -1), CAMSYNC_E_INVALID);
    ok(camsync_commit(client, NULL));
    assert_int_equal(status_of(client).rev, 0);
}

TEST(a_struct_whose_size_was_not_set_is_named) {
    camsync_client *other;
    assert_int_equal(camsync_open(&(camsync_config){0}, &other), CAMSYNC_E_INVALID);
    assert_null(other);
    assert_contains(camsync_last_error(NULL), "camsync_config.size");
}

TEST(setting_the_same_value_every_frame_makes_one_change_and_does_not_restart_its_blend) {
    set_now("a", CAMSYNC_FOV, 20);
    for (int frame = 0; frame < 10; frame++) {
        ok(camsync_set(client, "a", CAMSYNC_FOV, 120));
        ok(camsync_commit(client, BLEND(.seconds = 2, .ease = CAMSYNC_EASE_LINEAR)));
        ok(camsync_update(client, 0.1));
    }
    assert_int_equal(status_of(client).rev, 2);
    assert_near(current(client, "a", CAMSYNC_FOV), 70, 1e-9);
}

TEST(a_repeat_is_sent_if_it_restarts_a_spin_carries_turns_or_another_write_came_between) {
    set_now("a", CAMSYNC_YAW, 10);
    ok(camsync_set(client, "a", CAMSYNC_YAW, 10));
    ok(camsync_commit(client, BLEND(.seconds = 1, .turns = 1)));
    assert_int_equal(status_of(client).rev, 2);
    set_now("a", CAMSYNC_SPIN, 5);
    ok(camsync_update(client, 2));
    set_now("a", CAMSYNC_YAW, 10);
    assert_near(current(client, "a", CAMSYNC_YAW), 10, 1e-9);

    ok(camsync_set(client, "a", CAMSYNC_FOV, 90));
    ok(camsync_commit(client, BLEND(.after = 1)));
    set_now("a", CAMSYNC_FOV, 30);
    ok(camsync_update(client, 2));
    assert_near(current(client, "a", CAMSYNC_FOV), 90, 0);
    set_now("a", CAMSYNC_FOV, 30);
    assert_near(current(client, "a", CAMSYNC_FOV), 30, 0);
}

TEST(a_camera_can_be_made_again_with_the_same_values_after_a_remove_or_a_reset) {
    set_now("a", CAMSYNC_FOV, 30);
    ok(camsync_remove(client, "a"));
    ok(camsync_update(client, 0.1));
    assert_int_equal(camsync_get(client, "a", CAMSYNC_FOV, (double[1]){0}), CAMSYNC_E_NOT_FOUND);
    set_now("a", CAMSYNC_FOV, 30);
    ok(camsync_reset(client));
    assert_int_equal(camsync_get(client, "a", CAMSYNC_FOV, (double[1]){0}), CAMSYNC_E_NOT_FOUND);
    set_now("a", CAMSYNC_FOV, 30);
    assert_near(current(client, "a", CAMSYNC_FOV), 30, 0);
}

TEST(the_tally_gives_each_camera_its_share_of_a_blend) {
    ok(camsync_set(client, "a", CAMSYNC_FOV, 30));
    ok(camsync_set(client, "b", CAMSYNC_FOV, 70));
    ok(camsync_set(client, "c", CAMSYNC_FOV, 90));
    ok(camsync_commit(client, NULL));
    ok(camsync_take(client, "b", BLEND(.seconds = 4, .ease = CAMSYNC_EASE_LINEAR)));
    ok(camsync_update(client, 1));
    assert_string_equal(last_event(client, CAMSYNC_EVENT_TAKE).name, "b");
    assert_near(info_of("a").share, 0.75, 1e-9);
    assert_int_equal(info_of("a").flags, CAMSYNC_CAMERA_ON_AIR);
    assert_int_equal(info_of("b").flags, CAMSYNC_CAMERA_ON_AIR | CAMSYNC_CAMERA_PROGRAM);
    assert_int_equal(info_of("c").flags, 0);
    camsync_pose pose;
    ok(camsync_solve(client, NULL, 1, &pose));
    assert_near(pose.fov, 40, 1e-9);
    assert_true(pose.flags & CAMSYNC_POSE_BLENDING);
    ok(camsync_update(client, 3));
    assert_int_equal(info_of("a").flags, 0);
}

TEST(a_copy_has_every_setting_of_its_preset) {
    uint64_t ids[4];
    char text[CAMSYNC_NAME_SIZE];
    ok(camsync_set_text(client, "preset", CAMSYNC_GROUP, "4,18446744073709551615"));
    ok(camsync_set_text(client, "preset", CAMSYNC_MODE, "Chase"));
    set_now("b", CAMSYNC_FOV, 10);
    ok(camsync_copy(client, "b", "preset"));
    ok(camsync_commit(client, NULL));
    assert_int_equal(camsync_get_players(client, "b", CAMSYNC_GROUP, ids, 4), 2);
    assert_true(ids[1] == UINT64_MAX);
    ok(camsync_get_text(client, "b", CAMSYNC_MODE, text));
    assert_string_equal(text, "chase");
    assert_near(current(client, "b", CAMSYNC_FOV), 60, 0);
}

TEST(a_refusal_is_an_error_and_an_event_with_the_ticket) {
    set_now("main", CAMSYNC_FOV, 30);
    assert_int_equal(camsync_take(client, "mian", NULL), CAMSYNC_E_NOT_FOUND);
    camsync_event event = last_event(client, CAMSYNC_EVENT_REFUSED);
    assert_int_equal(event.ticket, camsync_last_ticket(client));
    assert_contains(event.text, "did you mean \"main\"");
}

TEST(the_roster_lists_players_by_name_until_they_are_taken_off) {
    uint64_t id;
    char name[CAMSYNC_NAME_SIZE];
    ok(camsync_name_player(client, 0, "first"));
    ok(camsync_name_player(client, 7, "second"));
    ok(camsync_name_player(client, 0, NULL));
    ok(camsync_roster_at(client, 0, &id, name));
    assert_int_equal(id, 7);
    assert_string_equal(name, "second");
    assert_int_equal(camsync_roster_at(client, 1, &id, name), CAMSYNC_E_NOT_FOUND);
}

TEST(a_drag_shows_every_frame_and_stores_at_most_30_changes_a_second) {
    set_now("a", CAMSYNC_YAW, 0);
    for (int frame = 1; frame <= 288; frame++) {
        ok(camsync_update(client, 1.0 / 144));
        ok(camsync_set(client, "a", CAMSYNC_YAW, frame * 0.25));
        ok(camsync_drag(client, "a"));
        assert_near(current(client, "a", CAMSYNC_YAW), frame * 0.25, 1e-9);
    }
    assert_between((double)status_of(client).rev - 1, 55, 61);
    assert_true(info_of("a").flags & CAMSYNC_CAMERA_HELD_HERE);
    for (int frame = 0; frame < 160; frame++) {
        ok(camsync_update(client, 1.0 / 144));
        assert_near(current(client, "a", CAMSYNC_YAW), 72, 1e-9);
    }
    assert_false(info_of("a").flags & CAMSYNC_CAMERA_HELD);
}

TEST(unpolled_events_give_way_to_newer_ones_and_are_counted) {
    for (int i = 0; i < 200; i++)
        ok(camsync_mark(client, i < 199 ? "earlier" : "last"));
    assert_int_equal(status_of(client).events_dropped, 400 - 256);
    assert_string_equal(last_event(client, CAMSYNC_EVENT_MARK).name, "last");
}

#define CASE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(with_no_camera_the_pose_is_the_default_and_not_ready),
        CASE(a_commit_is_seen_at_once_and_whole),
        CASE(a_bad_value_is_refused_with_its_cause_and_stages_nothing),
        CASE(a_struct_whose_size_was_not_set_is_named),
        CASE(setting_the_same_value_every_frame_makes_one_change_and_does_not_restart_its_blend),
        CASE(a_repeat_is_sent_if_it_restarts_a_spin_carries_turns_or_another_write_came_between),
        CASE(a_camera_can_be_made_again_with_the_same_values_after_a_remove_or_a_reset),
        CASE(the_tally_gives_each_camera_its_share_of_a_blend),
        CASE(a_copy_has_every_setting_of_its_preset),
        CASE(a_refusal_is_an_error_and_an_event_with_the_ticket),
        CASE(the_roster_lists_players_by_name_until_they_are_taken_off),
        CASE(a_drag_shows_every_frame_and_stores_at_most_30_changes_a_second),
        CASE(unpolled_events_give_way_to_newer_ones_and_are_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
