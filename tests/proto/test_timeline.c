#include "tests/support/script.h"

static script *show;

static int set_up(void **state) {
    (void)state;
    show = script_open();
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    script_close(show);
    return 0;
}

static cs_shot shot_at(double time, const char *name) {
    cs_shot shot;
    require(!cs_room_advance(&show->room, us(time)));
    const cs_camera *camera = cs_room_camera(&show->room, name);
    require(camera);
    cs_camera_shot(camera, (double)us(time), &shot);
    return shot;
}

static cs_numbers at(double time) {
    return shot_at(time, "a").now;
}

static void take(double time, const char *camera, double seconds) {
    draft(show, CS_TAKE, camera, NULL)->blend_us = us(seconds);
    commit(show, time);
}

static uint64_t schedule(double time, double due, cs_kind kind, const char *name,
                         const char *settings) {
    draft(show, kind, name, settings)->time_us = us(due);
    commit(show, time);
    return show->room.rev;
}

TEST(yaw_blends_by_the_shortest_arc) {
    cut(show, 0, "a", "yaw=170 yaw_trim=-175");
    blend(show, 1, "a", "yaw=-170 yaw_trim=175", 4, CS_EASE_LINEAR);
    assert_near(at(2).yaw, 175, 1e-9);
    assert_near(at(2).yaw_trim, -177.5, 1e-9);
    assert_near(at(3).yaw, 180, 1e-9);
    assert_near(at(4).yaw, -175, 1e-9);
    assert_near(at(9).yaw, -170, 0);
}

TEST(a_turn_makes_that_blend_380_degrees) {
    cut(show, 0, "a", "yaw=170");
    require(!cs_record_set_blend(draft(show, CS_SET, "a", "yaw=-170"), 4, CS_EASE_LINEAR, 1, NULL));
    commit(show, 1);
    assert_near(at(2).yaw, 170 + 95 - 360, 1e-9);
    assert_near(at(4).yaw, 170 + 285 - 360, 1e-9);
    assert_near(at(5).yaw, -170, 0);
}

TEST(each_ease_has_its_curve) {
    cut(show, 0, "a", "pitch=0 height=0 distance=0 spin=0");
    blend(show, 0, "a", "pitch=64", 4, CS_EASE_SMOOTH);
    blend(show, 0, "a", "height=64", 4, CS_EASE_IN);
    blend(show, 0, "a", "distance=64", 4, CS_EASE_OUT);
    assert_near(at(1).pitch, 10, 1e-9);
    assert_near(at(1).height, 4, 1e-9);
    assert_near(at(1).distance, 28, 1e-9);
}

TEST(a_blend_starts_from_where_the_one_before_had_got_to_and_leaves_others_running) {
    cut(show, 0, "a", "fov=20 distance=0");
    blend(show, 0, "a", "fov=120 distance=10", 10, CS_EASE_LINEAR);
    blend(show, 4, "a", "fov=40", 2, CS_EASE_LINEAR);
    assert_near(at(4).fov, 60, 1e-9);
    assert_near(at(5).fov, 50, 1e-9);
    assert_near(at(5).distance, 5, 1e-9);
}

TEST(spin_adds_its_integral_and_changing_it_never_jumps) {
    cut(show, 1, "a", "yaw=5 spin=10");
    assert_near(at(3).yaw, 25, 1e-9);
    blend(show, 3, "a", "spin=30", 2, CS_EASE_SMOOTH);
    assert_near(at(3).yaw, 25, 1e-9);
    assert_near(at(4).yaw, 25 + 10 + 20 * 2 * (0.125 - 0.03125), 1e-9);
    assert_near(at(6).yaw, 25 + 40 + 30, 1e-9);
    cut(show, 6, "a", "spin=0");
    assert_near(at(60).yaw, 95, 1e-9);
}

TEST(setting_yaw_starts_from_the_spun_total_and_clears_the_phase) {
    cut(show, 0, "a", "spin=10");
    blend(show, 4, "a", "yaw=0", 2, CS_EASE_LINEAR);
    assert_near(at(4).yaw, 40, 1e-9);
    assert_near(at(5).yaw, 20 + 10, 1e-9);
    assert_near(at(7).yaw, 30, 1e-9);
}

TEST(reversing_at_the_end_of_an_open_rail_starts_back_at_once) {
    require(!cs_record_set_points(draft(show, CS_POINTS, "r", NULL), (double[]){0, 0, 0, 10, 0, 0},
                                  2, false, NULL));
    commit(show, 0);
    cut(show, 0, "a", "mode=rail rail=r rail_speed=2");
    cut(show, 60, "a", "rail_speed=-1");
    assert_near(at(63).rail_at, 7, 1e-3);
}

TEST(blends_between_subjects_nest_four_deep_and_the_oldest_is_dropped) {
    static const char *const targets[] = {"target=1", "target=2", "target=3", "target=4",
                                          "target=5"};
    cut(show, 0, "a", "target=0");
    for (int i = 0; i < 5; i++)
        blend(show, i, "a", targets[i], 10, CS_EASE_LINEAR);
    cs_shot shot = shot_at(5, "a");
    assert_int_equal(shot.layer_count, 5);
    assert_int_equal(shot.layers[0].rig->target.id[0], 1);
    assert_near(shot.layers[1].weight, 0.4, 1e-12);
    assert_near(shot.layers[4].weight, 0.1, 1e-12);
    assert_int_equal(shot_at(14, "a").layer_count, 1);
}

TEST(a_cut_of_the_bone_does_not_end_a_blend_of_the_target) {
    cut(show, 0, "a", "target=1");
    blend(show, 0, "a", "target=2", 4, CS_EASE_LINEAR);
    cut(show, 1, "a", "bone=hips");
    cs_shot shot = shot_at(2, "a");
    require(shot.layer_count == 2);
    assert_true(shot.layers[0].rig->bone == CS_BONE_HIPS &&
                shot.layers[1].rig->bone == CS_BONE_HIPS);
    assert_near(shot.layers[1].weight, 0.5, 1e-12);
    cut(show, 2, "a", "target=3");
    assert_int_equal(shot_at(2, "a").layer_count, 1);
}

TEST(changes_take_effect_in_order_of_time_then_revision) {
    cut(show, 0, "a", "fov=10");
    schedule(0, 5, CS_SET, "a", "fov=50");
    schedule(1, 3, CS_SET, "a", "fov=30");
    schedule(2, 5, CS_SET, "a", "fov=51");
    assert_near(at(2.999999).fov, 10, 0);
    assert_near(at(3).fov, 30, 0);
    assert_near(at(5).fov, 51, 0);
}

TEST(a_scheduled_change_can_be_cancelled_until_it_is_due) {
    cut(show, 0, "a", "fov=10");
    uint64_t early = schedule(0, 2, CS_SET, "a", "fov=20"),
             late = schedule(0, 5, CS_SET, "a", "fov=50");
    draft(show, CS_CANCEL, "", NULL)->id = late;
    commit(show, 3);
    draft(show, CS_CANCEL, "", NULL)->id = early;
    assert_int_equal(try_commit(show, 3), CS_E_NOT_FOUND);
    assert_near(at(6).fov, 20, 0);
}

TEST(a_scheduled_change_does_nothing_if_its_camera_has_gone) {
    cut(show, 0, "a", NULL);
    cut(show, 0, "b", NULL);
    schedule(0, 5, CS_SET, "b", "fov=50");
    schedule(0, 5, CS_TAKE, "b", NULL);
    schedule(1, 1, CS_REMOVE, "b", NULL);
    require(!cs_room_advance(&show->room, us(6)));
    assert_int_equal(show->room.camera_count, 1);
    assert_string_equal(cs_room_program(&show->room), "a");
}

TEST(the_first_camera_is_the_program_and_stays_while_there_are_others) {
    cut(show, 0, "a", NULL);
    cut(show, 0, "b", NULL);
    assert_string_equal(cs_room_program(&show->room), "a");
    draft(show, CS_REMOVE, "a", NULL);
    assert_int_equal(try_commit(show, 1), CS_E_CONFLICT);
    take(1, "b", 5);
    schedule(2, 2, CS_REMOVE, "a", NULL);
    assert_int_equal(show->room.take_count, 1);
    schedule(3, 3, CS_REMOVE, "b", NULL);
    assert_null(cs_room_program(&show->room));
}

static void expect_limit(cs_kind kind, int limit, double due, const char *what) {
    for (int i = 0; i <= limit; i++) {
        char name[16];
        snprintf(name, sizeof name, "n%d", i);
        cs_record *request = draft(show, kind, name, NULL);
        request->time_us = us(due);
        request->id = (uint64_t)i;
        require(!cs_record_set_points(request, (double[]){0, 0, 0, 1, 0, 0}, 2, false, NULL));
        assert_int_equal(try_commit(show, 0), i < limit ? CS_OK : CS_E_LIMIT);
    }
    assert_contains(show->error.text, what);
}

TEST(each_limit_of_a_room_is_refused_by_name) {
    expect_limit(CS_SET, CS_CAMERAS_MAX, 0, "256 cameras");
    expect_limit(CS_POINTS, CS_RAILS_MAX, 0, "64 rails");
    expect_limit(CS_ROSTER, CS_ROSTER_MAX, 0, "1024 players");
    expect_limit(CS_MARK, CS_SCHEDULED_MAX, 9, "1024 scheduled");
}

static void assert_same_shots(const cs_room *a, const cs_room *b, double time_us) {
    require(a->camera_count == b->camera_count);
    for (uint32_t i = 0; i < a->camera_count; i++) {
        cs_shot x, y;
        cs_camera_shot(a->cameras[i], time_us, &x);
        cs_camera_shot(b->cameras[i], time_us, &y);
        for (size_t slot = 0; slot < CS_SLOT_COUNT; slot++)
            assert_near(x.slots[slot], y.slots[slot], 0);
        require(x.layer_count == y.layer_count);
        for (uint32_t k = 0; k < x.layer_count; k++)
            assert_true(cs_rig_equal(x.layers[k].rig, y.layers[k].rig) &&
                        x.layers[k].weight == y.layers[k].weight);
    }
    require(a->take_count == b->take_count);
    for (uint32_t i = 0; i < a->take_count; i++)
        assert_string_equal(a->takes[i].camera, b->takes[i].camera);
}

TEST(a_room_passed_through_a_snapshot_after_every_change_stays_exactly_in_step) {
    static cs_record record;
    cs_room joiner = {0};
    cs_buffer bytes = {0};
    uint64_t seed = 1;
    for (int step = 0; step < 4000; step++) {
        double time = step * 0.1;
        random_draft(show, &seed);
        if (try_commit(show, time))
            continue;
        cs_buffer_clear(&bytes);
        cs_record_encode(&show->next, &bytes);
        require(!cs_room_push(&joiner, cs_written(&bytes), &record, NULL));
        require(!cs_room_advance(&joiner, us(time)));
        cs_buffer_clear(&bytes);
        cs_snapshot_encode(&joiner, &bytes);
        require(!cs_snapshot_decode(cs_written(&bytes), &joiner, NULL));
        assert_same_shots(&show->room, &joiner, (double)us(time + 0.05));
    }
    cs_room_free(&joiner);
    cs_buffer_free(&bytes);
}

#define CASE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(yaw_blends_by_the_shortest_arc),
        CASE(a_turn_makes_that_blend_380_degrees),
        CASE(each_ease_has_its_curve),
        CASE(a_blend_starts_from_where_the_one_before_had_got_to_and_leaves_others_running),
        CASE(spin_adds_its_integral_and_changing_it_never_jumps),
        CASE(setting_yaw_starts_from_the_spun_total_and_clears_the_phase),
        CASE(reversing_at_the_end_of_an_open_rail_starts_back_at_once),
        CASE(blends_between_subjects_nest_four_deep_and_the_oldest_is_dropped),
        CASE(a_cut_of_the_bone_does_not_end_a_blend_of_the_target),
        CASE(changes_take_effect_in_order_of_time_then_revision),
        CASE(a_scheduled_change_can_be_cancelled_until_it_is_due),
        CASE(a_scheduled_change_does_nothing_if_its_camera_has_gone),
        CASE(the_first_camera_is_the_program_and_stays_while_there_are_others),
        CASE(each_limit_of_a_room_is_refused_by_name),
        CASE(a_room_passed_through_a_snapshot_after_every_change_stays_exactly_in_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
