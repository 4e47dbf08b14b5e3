#include "tests/solver/studio.h"

/* A wall that fills all beyond z = *user. */
static double wall(void *user, const double *from, const double *to, double radius) {
    double limit = *(double *)user - radius;
    return to[2] <= limit ? 1 : (limit - from[2]) / (to[2] - from[2]);
}

static double wall_z;

static void build_wall(double z) {
    wall_z = z;
    ok(camsync_set_walls(client, wall, &wall_z));
}

static bool visible(void) {
    return frame(0.01).flags & CAMSYNC_POSE_VISIBLE;
}

TEST(the_camera_stops_short_of_a_wall_also_when_trims_or_height_move_the_arm) {
    build_wall(2);
    put(1, 0, 0, 0);
    set("target=1 distance=4 pitch=0 avoid=0.2");
    assert_at(frame(0.01).position, 0, 0, 1.8, 1e-9);
    set("yaw_trim=25 pitch_trim=-10 height=1");
    assert_at(frame(0.01).position, 0, 1, 1.8, 1e-9);
    set("distance=9");
    assert_at(frame(0.01).position, 0, 1, 1.8, 1e-9);
    set("distance=3");
    assert_at(frame(0.01).position, 0, 1, 1.8, 1e-9);
}

TEST(the_camera_pulls_in_at_once_and_eases_out_alike_at_any_frame_rate) {
    for (int fps = 30; fps <= 150; fps += 120) {
        reopen();
        build_wall(100);
        set("distance=4 pitch=0 avoid=0.2");
        assert_near(frame(0.01).position[2], 4, 0);
        build_wall(2);
        assert_near(frame(0.001).position[2], 1.8, 1e-9);
        build_wall(100);
        for (int i = 1; i <= fps; i++)
            assert_near(frame(1.0 / fps).position[2], 4 - 2.2 * exp(-i / 0.4 / fps), 1e-9);
        assert_near(run_for(10).position[2], 4, 0);
    }
}

TEST(with_nothing_in_the_way_distance_is_not_smoothed) {
    set("distance=2 pitch=0 avoid=0.2");
    frame(0.01);
    set("distance=9");
    assert_near(frame(0.01).position[2], 9, 0);
}

TEST(other_players_are_upright_cylinders_and_the_subject_is_not) {
    put(1, 0, 1.6, 0);
    put(2, 0, 1.6, 2);
    set("target=1 distance=4 pitch=0 avoid=0.2");
    assert_near(frame(0.01).position[2], 2 - 0.15 * 1.7 - 0.2, 1e-9);
    assert_true(visible());
    set("pitch=30");
    assert_near(apart(run_for(10).position, V(0, 1.6, 0)), 4, 1e-9);
    set("pitch=0");
    put(2, 0.46, 1.6, 2);
    assert_near(frame(0.01).position[2], 4, 1e-9);
}

TEST(a_partner_at_the_subjects_back_does_not_pull_the_camera_in) {
    put(1, 0, 1.6, 0);
    put(2, 0, 1.6, -0.3);
    set("target=1 distance=4 pitch=0 avoid=0.5");
    assert_near(frame(0.01).position[2], 4, 1e-9);
}

TEST(the_subject_is_visible_while_in_the_picture_and_unobstructed) {
    put(1, 0, 1.6, 0);
    set("target=1 distance=4 pitch=0 yaw_trim=45.7");
    assert_true(visible());
    set("yaw_trim=45.8");
    assert_false(visible());
    set("yaw_trim=180");
    assert_false(visible());
    set("yaw_trim=0 pitch_trim=29.9");
    assert_true(visible());
    set("pitch_trim=30.1");
    assert_false(visible());
    set("pitch_trim=0");
    put(2, 0.2, 1.6, 2);
    assert_false(visible());
    put(2, 0.3, 1.6, 2);
    assert_true(visible());
    build_wall(3);
    assert_false(visible());
    set("avoid=0.01");
    assert_true(visible());
}

TEST(a_blend_between_two_clear_places_does_not_swing_through_the_wall) {
    build_wall(2);
    cut("main", "distance=4 pitch=0 yaw=-80 avoid=0.2");
    cut("other", "distance=4 pitch=0 yaw=80 avoid=0.2");
    frame(0);
    ok(camsync_take(client, "other", LINEAR(1)));
    assert_near(frame(0.5).position[2], 1.8, 1e-9);
}

TEST(a_fitted_group_keeps_clear_in_a_narrow_picture_too) {
    build_wall(5);
    put(1, -2, 0, 0);
    put(2, 2, 0, 0);
    set("group=1,2 fit=move frame=1 padding=0 pitch=0 avoid=0.2");
    assert_near(frame(0.01).position[2], 1.949, 1e-3);
    assert_near(look(NULL, 0.5).position[2], 4.8, 1e-9);
}

static double answer(void *user, const double *from, const double *to, double radius) {
    (void)from, (void)to, (void)radius;
    return *(double *)user;
}

TEST(a_cast_that_answers_nonsense_gives_a_sound_pose) {
    double answers[] = {NAN, INFINITY, 7, -INFINITY}, lengths[] = {4, 4, 4, 0};
    set("distance=4 pitch=0 avoid=0.2");
    for (int i = 0; i < 4; i++) {
        ok(camsync_set_walls(client, answer, &answers[i]));
        assert_at(frame(0.01).position, 0, 0, lengths[i], 0);
    }
}

TEST(a_pivot_that_leads_does_not_take_the_camera_through_a_wall) {
    build_wall(2);
    set("target=1 yaw=180 distance=4 avoid=0.2 look_ahead=0.5");
    for (int i = 0; i < 300; i++) {
        put(1, 0, 1.6, fmin(-15 + i * 0.1, 1.6));
        camsync_pose pose = frame(1 / 60.0);
        assert_between(pose.pivot[2], -15, 1.8);
        assert_near(apart(pose.position, pose.pivot), 4, 1e-9);
    }
}

TEST(the_arm_comes_back_out_while_the_game_is_paused) {
    camsync_step paused = {.size = sizeof paused, .flags = CAMSYNC_STEP_FOLLOW_DT, .dt = 0.1};
    build_wall(2);
    set("distance=6 pitch=0 avoid=0.2");
    assert_near(frame(0.01).position[2], 1.8, 1e-9);
    blend("yaw=180", 1);
    for (int i = 0; i < 100; i++)
        ok(camsync_update_step(client, &paused));
    assert_at(look(NULL, WIDE).position, 0, 0, -6, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(the_camera_stops_short_of_a_wall_also_when_trims_or_height_move_the_arm),
        STUDIO_TEST(the_camera_pulls_in_at_once_and_eases_out_alike_at_any_frame_rate),
        STUDIO_TEST(with_nothing_in_the_way_distance_is_not_smoothed),
        STUDIO_TEST(other_players_are_upright_cylinders_and_the_subject_is_not),
        STUDIO_TEST(a_partner_at_the_subjects_back_does_not_pull_the_camera_in),
        STUDIO_TEST(the_subject_is_visible_while_in_the_picture_and_unobstructed),
        STUDIO_TEST(a_blend_between_two_clear_places_does_not_swing_through_the_wall),
        STUDIO_TEST(a_fitted_group_keeps_clear_in_a_narrow_picture_too),
        STUDIO_TEST(a_cast_that_answers_nonsense_gives_a_sound_pose),
        STUDIO_TEST(a_pivot_that_leads_does_not_take_the_camera_through_a_wall),
        STUDIO_TEST(the_arm_comes_back_out_while_the_game_is_paused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
