#include "tests/solver/studio.h"

TEST(the_pose_follows_the_formula_for_any_angles) {
    uint64_t seed = 2;
    for (int i = 0; i < 300; i++) {
        double facing = random_between(&seed, -720, 720);
        double yaw = round(random_between(&seed, -180, 180));
        double pitch = round(random_between(&seed, -90, 90));
        double right = round(random_between(&seed, -180, 180));
        double above = round(random_between(&seed, -180, 180));
        put_facing(i, 1, 2, 3, facing);
        set("target=%d mode=%s yaw=%g pitch=%g yaw_trim=%g pitch_trim=%g distance=4 height=0.5", i,
            i % 2 ? "body" : "world", yaw, pitch, right, above);
        camsync_pose pose = frame(0.01);
        double a = ((i % 2 ? facing : 0) - yaw) * DEGREE, p = pitch * DEGREE;
        double h = a - right * DEGREE, t = above * DEGREE - p;
        assert_at(pose.position, 1 + 4 * sin(a) * cos(p), 2.5 + 4 * sin(p), 3 + 4 * cos(a) * cos(p),
                  1e-12);
        assert_at(pose.forward, -sin(h) * cos(t), sin(t), -cos(h) * cos(t), 1e-12);
        assert_sound(&pose);
    }
}

TEST(there_is_no_flip_on_the_way_to_either_pole_or_to_distance_0) {
    set("target=1 yaw=40");
    put(1, 0, 1, 0);
    camsync_pose before = frame(0.01);
    const char *goals[] = {"pitch=90", "pitch=-90", "distance=0 pitch=0"};
    for (int i = 0; i < 3; i++) {
        blend(goals[i], 1);
        for (int k = 0; k < 110; k++) {
            camsync_pose pose = frame(0.01);
            assert_sound(&pose);
            assert_between(angle_between(pose.up, before.up), 0, 1.801);
            before = pose;
        }
    }
    assert_at(before.position, 0, 1, 0, 0);
}

TEST(aim_lock_aims_at_the_bone_plus_height_while_the_camera_lags) {
    set("target=1 aim_lock=1 height=0.3 position_smoothing=1 pitch=20");
    for (int i = 0; i < 200; i++) {
        put(1, 0.05 * i, 1, 0.04 * i);
        camsync_pose pose = frame(0.01);
        assert_between(aim_error(&pose, V(0.05 * i, 1.3, 0.04 * i)), 0, 1e-6);
        assert_sound(&pose);
    }
    set("aim_lock=0.5");
    camsync_pose pose = frame(0);
    assert_between(aim_error(&pose, V((pose.pivot[0] + 9.95) / 2, 1.3, (pose.pivot[2] + 7.96) / 2)),
                   0, 1e-6);
}

TEST(aim_lock_does_not_spin_an_overhead_picture) {
    set("target=1 aim_lock=1 pitch=90 distance=10");
    for (int i = 0; i < 200; i++) {
        put(1, sin(i * 0.1), 0, cos(i * 0.1));
        assert_near(frame(0.02).heading, 0, 1e-9);
    }
}

TEST(the_crane_swings_out_and_back_on_the_room_clock) {
    set("crane_period=8 pitch=10 distance=3");
    const double out[] = {0, 0.15625, 0.5, 0.84375, 1, 0.84375, 0.5, 0.15625, 0};
    for (int second = 0; second <= 8; second++) {
        camsync_pose pose = frame(second > 0);
        assert_near(pose.heading, -90 * (out[second] - 0.5), 1e-9);
        assert_near(pose.tilt, -10 - 6 * out[second], 1e-9);
        assert_near(apart(pose.position, pose.pivot), 3 - 0.4 * out[second], 1e-9);
    }
}

TEST(a_change_of_spin_never_makes_the_camera_jump) {
    set("spin=30");
    frame(0);
    assert_near(frame(2).heading, -60, 1e-3);
    set("spin=-100");
    assert_near(frame(0).heading, -60, 1e-3);
    assert_near(frame(1).heading, 40, 1e-3);
}

/* The heading after a right-angled corner at the origin, `metres` on. */
static double chase_heading(double speed, double fps, double metres) {
    reopen();
    set("target=1 mode=chase yaw=180 deadzone=0");
    int frames = (int)round(metres / speed * fps);
    put(1, 0, 0, 0);
    camsync_pose pose = frame(0);
    for (int i = 1; i <= frames; i++) {
        put(1, metres * i / frames, 0, 0);
        pose = frame(1 / fps);
    }
    return turn(180, pose.heading);
}

TEST(a_chase_comes_round_by_a_radian_for_each_turn_radius_at_any_speed) {
    assert_near(chase_heading(1, 144, 4), 1 / DEGREE, 1e-6);
    assert_near(chase_heading(40, 30, 4), 1 / DEGREE, 1e-6);
    assert_near(chase_heading(10, 60, 7), 90, 1e-6);
    assert_at(look(NULL, WIDE).forward, cos(8 * DEGREE), -sin(8 * DEGREE), 0, 1e-9);
}

TEST(a_chase_stays_put_when_the_subject_stops_spins_or_falls) {
    double heading = chase_heading(5, 60, 2) + 180;
    for (int i = 0; i < 100; i++) {
        put_facing(1, 2, -0.1 * i, 0, 7.0 * i);
        assert_near(turn(frame(0.02).heading, heading), 0, 1e-9);
    }
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

TEST(shake_has_its_median_at_shake_times_bias_and_neither_rolls_nor_moves) {
    enum { BEATS = 4000 };
    static double sizes[2][BEATS];
    set("pitch=0 shake=2 shake_bias=0.2 shake_rate=4 shake_seed=-5");
    frame(0);
    double product = 0, sum = 0;
    for (int i = 0; i < BEATS; i++) {
        camsync_pose pose = frame(0.25);
        sizes[0][i] = fabs(pose.heading);
        sizes[1][i] = fabs(pose.tilt);
        sum += pose.heading + pose.tilt;
        product += pose.heading * pose.tilt;
        assert_sound(&pose);
        assert_at(pose.position, 0, 0, 2.5, 1e-12);
    }
    for (int axis = 0; axis < 2; axis++) {
        qsort(sizes[axis], BEATS, sizeof(double), ascending);
        assert_near(sizes[axis][BEATS / 2], 0.4, 0.04);
        assert_between(sizes[axis][BEATS - 1], 1.95, 2);
    }
    assert_near(sum / BEATS, 0, 0.06);
    assert_near(product / BEATS, 0, 0.04);
}

TEST(shake_is_eased_and_depends_on_seed_and_room_time_alone) {
    set("shake=3 shake_rate=1");
    frame(0);
    double first = frame(5).heading, between = frame(0.25).heading, second = frame(0.75).heading;
    assert_near(between, first + (second - first) * 0.15625, 1e-9);
    reopen();
    ok(camsync_update(client, 4));
    set("shake=3 shake_rate=1");
    assert_near(run_for(2).heading, second, 1e-6);
    set("shake_seed=1");
    assert_true(fabs(frame(0).heading - second) > 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(the_pose_follows_the_formula_for_any_angles),
        STUDIO_TEST(there_is_no_flip_on_the_way_to_either_pole_or_to_distance_0),
        STUDIO_TEST(aim_lock_aims_at_the_bone_plus_height_while_the_camera_lags),
        STUDIO_TEST(aim_lock_does_not_spin_an_overhead_picture),
        STUDIO_TEST(the_crane_swings_out_and_back_on_the_room_clock),
        STUDIO_TEST(a_change_of_spin_never_makes_the_camera_jump),
        STUDIO_TEST(a_chase_comes_round_by_a_radian_for_each_turn_radius_at_any_speed),
        STUDIO_TEST(a_chase_stays_put_when_the_subject_stops_spins_or_falls),
        STUDIO_TEST(shake_has_its_median_at_shake_times_bias_and_neither_rolls_nor_moves),
        STUDIO_TEST(shake_is_eased_and_depends_on_seed_and_room_time_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
