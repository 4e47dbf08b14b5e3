#include "tests/solver/studio.h"

static void hire(camsync_director_rules rules) {
    rules.size = sizeof rules;
    require(camsync_director_open(client, "main", &rules, &director) == 0);
}

static uint64_t target(void) {
    uint64_t id = 0;
    ok(camsync_get_players(client, "main", CAMSYNC_TARGET, &id, 1));
    return id;
}

/* Returns how many changes it sent. */
static int direct(double seconds) {
    int changes = 0;
    for (long i = 0; i < lround(seconds * 10); i++) {
        ok(camsync_update(client, 0.1));
        int32_t result = camsync_director_update(director, 0.1);
        ok(result);
        changes += result;
    }
    return changes;
}

static void line_up(void) {
    put(7, 1, 0, 0);
    put(3, 5, 0, 0);
    put(5, 9, 0, 0);
}

TEST(the_nearest_is_picked_and_kept_for_the_minimum_shot_unless_it_leaves) {
    line_up();
    hire((camsync_director_rules){.pick = CAMSYNC_PICK_NEAREST, .min_shot = 2});
    assert_int_equal(direct(0.1), 1);
    assert_int_equal(target(), 7);
    put(5, 0.5, 0, 0);
    assert_int_equal(direct(1.9), 0);
    assert_int_equal(direct(0.1), 1);
    assert_int_equal(target(), 5);
    ok(camsync_remove_player(client, 5));
    assert_int_equal(direct(0.1), 1);
    assert_int_equal(target(), 7);
    put(3, 0.95, 0, 0);
    assert_int_equal(direct(10), 0);
}

TEST(a_player_in_the_zone_is_kept_while_it_stays_and_an_empty_zone_keeps_the_shot) {
    reopen_in(CAMSYNC_AXES_UNREAL);
    put(1, 580, 0, 0);
    put(2, 500, 0, 150);
    hire((camsync_director_rules){
        .pick = CAMSYNC_PICK_ZONE, .point = {500, 0, 0}, .zone_half = {100, 100, 100}});
    direct(0.1);
    assert_int_equal(target(), 1);
    put(2, 500, 0, 0);
    assert_int_equal(direct(10), 0);
    put(1, 620, 0, 0);
    direct(0.1);
    assert_int_equal(target(), 2);
    put(2, 0, 0, 0);
    assert_int_equal(direct(10), 0);
}

TEST(the_most_motion_is_picked_and_a_warp_is_not_motion) {
    hire((camsync_director_rules){.pick = CAMSYNC_PICK_MOTION, .min_shot = 1});
    for (int i = 0; i < 100; i++) {
        put(1, 0.1 * i, 0, 0);
        put(2, i < 50 ? 0.3 * (i % 2) : 0, 0, 0);
        put(3, 100 * i, 0, 0);
        direct(0.1);
        if (i == 49)
            assert_int_equal(target(), 2);
    }
    assert_int_equal(target(), 1);
}

TEST(the_highest_priority_present_is_picked_and_a_tie_keeps_the_shot) {
    line_up();
    hire((camsync_director_rules){.pick = CAMSYNC_PICK_PRIORITY});
    ok(camsync_director_set_priority(director, 5, 2));
    ok(camsync_director_set_priority(director, 99, 8));
    direct(0.1);
    ok(camsync_director_set_priority(director, 3, 2));
    assert_int_equal(direct(10), 0);
    assert_int_equal(target(), 5);
    put(99, 0, 0, 0);
    direct(0.1);
    assert_int_equal(target(), 99);
}

TEST(rotation_takes_each_in_turn_but_for_those_below_priority_0) {
    line_up();
    put(4, 0, 0, 0);
    hire((camsync_director_rules){.pick = CAMSYNC_PICK_ROTATION});
    ok(camsync_director_set_priority(director, 4, -1));
    const uint64_t order[] = {3, 5, 7, 3};
    for (int i = 0; i < 4; i++) {
        assert_int_equal(direct(3), 1);
        assert_int_equal(target(), order[i]);
    }
}

TEST(the_director_blends_and_leaves_staged_values_alone) {
    line_up();
    set("target=5");
    hire((camsync_director_rules){.pick = CAMSYNC_PICK_NEAREST, .blend = 2});
    stage("main", "fov=20");
    assert_int_equal(direct(1.1), 1);
    assert_at(look(NULL, WIDE).pivot, 5, 0, 0, 1e-6);
    assert_near(value_of(CAMSYNC_FOV), 60, 0);
    ok(camsync_commit(client, NULL));
    assert_near(value_of(CAMSYNC_FOV), 20, 0);
}

TEST(the_director_yields_to_a_person_who_holds_the_camera_or_sets_its_target) {
    line_up();
    hire((camsync_director_rules){.pick = CAMSYNC_PICK_ROTATION, .min_shot = 1});
    direct(0.1);
    for (int i = 0; i < 50; i++) {
        ok(camsync_grab(client, "main", &(camsync_hand){{0, 2, 5}, {0, 0, -1}, 0}));
        assert_int_equal(direct(0.1), 0);
    }
    ok(camsync_release(client, "main"));
    assert_int_equal(direct(0.9), 0);
    assert_int_equal(direct(0.9), 1);
    set("target=none");
    assert_int_equal(direct(1), 0);
    assert_int_equal(direct(0.1), 1);
}

TEST(a_camera_that_was_removed_is_not_made_again) {
    line_up();
    cut("other", "yaw=1");
    hire((camsync_director_rules){.pick = CAMSYNC_PICK_ROTATION});
    assert_int_equal(direct(0.1), 1);
    ok(camsync_remove(client, "main"));
    assert_int_equal(direct(10), 0);
}

TEST(bad_rules_are_refused_with_the_cause) {
    hire((camsync_director_rules){0});
    camsync_director_rules rules[] = {{.pick = 9}, {.min_shot = -1}, {.point = {NAN}}};
    const char *causes[] = {"pick", "min_shot", "point"};
    for (int i = 0; i < 3; i++) {
        camsync_director *none = director;
        rules[i].size = sizeof rules[i];
        assert_int_equal(camsync_director_open(client, "main", &rules[i], &none),
                         CAMSYNC_E_INVALID);
        assert_contains(camsync_last_error(client), causes[i]);
        assert_null(none);
    }
    for (uint64_t id = 0; id < 4096; id++)
        ok(camsync_director_set_priority(director, id, 1));
    assert_int_equal(camsync_director_set_priority(director, 5000, 1), CAMSYNC_E_LIMIT);
}

TEST(new_rules_apply_at_once_and_bad_ones_leave_the_old_in_force) {
    line_up();
    hire((camsync_director_rules){.pick = CAMSYNC_PICK_NEAREST, .min_shot = 60});
    direct(1);
    assert_int_equal(target(), 7);
    camsync_director_rules rules = {
        .size = sizeof rules, .pick = CAMSYNC_PICK_NEAREST, .min_shot = 1, .point = {9, 0, 0}};
    ok(camsync_director_set_rules(director, &rules));
    assert_int_equal(direct(0.9), 0);
    assert_int_equal(direct(0.1), 1);
    assert_int_equal(target(), 5);
    rules.point[0] = 5;
    rules.pick = 99;
    assert_int_equal(camsync_director_set_rules(director, &rules), CAMSYNC_E_INVALID);
    assert_contains(camsync_last_error(client), "pick");
    assert_int_equal(direct(5), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(the_nearest_is_picked_and_kept_for_the_minimum_shot_unless_it_leaves),
        STUDIO_TEST(a_player_in_the_zone_is_kept_while_it_stays_and_an_empty_zone_keeps_the_shot),
        STUDIO_TEST(the_most_motion_is_picked_and_a_warp_is_not_motion),
        STUDIO_TEST(the_highest_priority_present_is_picked_and_a_tie_keeps_the_shot),
        STUDIO_TEST(rotation_takes_each_in_turn_but_for_those_below_priority_0),
        STUDIO_TEST(the_director_blends_and_leaves_staged_values_alone),
        STUDIO_TEST(the_director_yields_to_a_person_who_holds_the_camera_or_sets_its_target),
        STUDIO_TEST(a_camera_that_was_removed_is_not_made_again),
        STUDIO_TEST(new_rules_apply_at_once_and_bad_ones_leave_the_old_in_force),
        STUDIO_TEST(bad_rules_are_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
