#include "tests/solver/studio.h"

static camsync_pose grab(const double *position, const double *forward) {
    camsync_hand hand = {0};
    memcpy(hand.position, position, sizeof hand.position);
    memcpy(hand.forward, forward, sizeof hand.forward);
    ok(camsync_grab(client, "main", &hand));
    return look("main", WIDE);
}

static void random_direction(uint64_t *seed, double steepest, double *way) {
    double h = random_between(seed, -180, 180) * DEGREE;
    double t = random_between(seed, -steepest, steepest) * DEGREE;
    memcpy(way, V(sin(h) * cos(t), sin(t), cos(h) * cos(t)), 3 * sizeof *way);
}

/* The subject wanders and turns while the hand jumps about, `near` to `far` metres from it. */
static void assert_round_trips(const char *settings, double near, double far, double steepest) {
    reopen();
    cut("main", settings);
    uint64_t seed = 9;
    for (int i = 0; i < 200; i++) {
        put_facing(1, sin(i * 0.1), 1.6, cos(i * 0.13), i * 5);
        put(2, -1, 1.2, 0.5);
        camsync_pose before = frame(0.05);
        double position[3], forward[3], away = random_between(&seed, near, far);
        random_direction(&seed, steepest, position);
        random_direction(&seed, 90, forward);
        for (int k = 0; k < 3; k++)
            position[k] = before.pivot[k] + away * position[k];
        camsync_pose pose = grab(position, forward);
        assert_between(apart(pose.position, position), 0, 1e-3);
        assert_between(angle_between(pose.forward, forward), 0, 0.01);
        assert_near(pose.fov, before.fov, 0.01);
    }
}

TEST(a_pose_comes_back_within_1_mm_at_50_m_in_every_orbit) {
    assert_round_trips("target=1 height=0.4", 0.01, 50, 90);
    assert_round_trips("target=1 mode=world", 49, 50, 90);
    assert_round_trips("target=1 mode=chase", 0.01, 50, 90);
    assert_round_trips("group=1,2", 0.01, 50, 90);
    assert_round_trips("anchor=900000,5,-900000", 0.01, 50, 90);
}

TEST(a_bake_allows_for_crane_spin_shake_and_aim_lock) {
    assert_round_trips("target=1 crane_period=3 spin=200 shake=5 aim_lock=0.7", 1.5, 50, 83);
}

TEST(under_a_move_a_bake_sets_frame_and_leaves_distance) {
    assert_round_trips("target=1 fit=move crane_period=3", 1.5, 29, 83);
    assert_near(value_of(CAMSYNC_DISTANCE), 2.5, 0);
    camsync_pose pose = look("main", WIDE);
    double share = 1.7 / (2 * apart(pose.position, pose.pivot) * tan(30 * DEGREE));
    assert_near(value_of(CAMSYNC_FRAME), share, 1e-6);
    assert_round_trips("group=1,2 fit=move margin_left=0.1 height=1", 6, 9, 60);
}

TEST(under_a_zoom_a_bake_sets_frame_so_that_the_lens_stays) {
    assert_round_trips("target=1 fit=zoom distance=5", 3, 25, 90);
}

TEST(a_grabbed_turret_moves_its_anchor) {
    assert_round_trips("target=1 mode=turret anchor=0,3,5 aim_lock=1", 2, 50, 55);
}

TEST(a_grabbed_rail_camera_slides_along_its_rail_and_looks_where_the_hand_does) {
    const double line[] = {0, 2, 5, 10, 2, 5};
    ok(camsync_set_rail(client, "front", line, 2, 0));
    put(1, 3, 1, 0);
    set("target=1 mode=rail rail=front rail_speed=1");
    frame(0.5);
    camsync_pose pose = grab(V(7, 4, 6), V(0.6, 0, -0.8));
    assert_at(pose.position, 7, 2, 5, 1e-3);
    assert_between(angle_between(pose.forward, V(0.6, 0, -0.8)), 0, 0.01);
}

TEST(straight_overhead_or_on_the_pivot_the_last_yaw_is_kept) {
    put(1, 1, 1, 1);
    set("target=1 yaw=35");
    frame(0.01);
    camsync_pose pose = grab(V(1, 6, 1), V(0, -1, 0));
    assert_at(pose.position, 1, 6, 1, 1e-9);
    assert_near(pose.heading, -35, 1e-9);
    assert_near(value_of(CAMSYNC_YAW), 35, 0);
    frame(0.01);
    pose = grab(V(1, 1, 1), V(1, 0, 0));
    assert_at(pose.position, 1, 1, 1, 1e-9);
    assert_at(pose.forward, 1, 0, 0, 1e-9);
    assert_near(value_of(CAMSYNC_YAW), 35, 0);
}

TEST(a_grab_in_a_blend_between_subjects_keeps_the_camera_in_the_hand) {
    put(1, 0, 1.6, 0);
    put(2, 10, 1.6, 0);
    set("target=1");
    frame(0.01);
    blend("target=2 mode=world", 3);
    camsync_pose hand = run_for(1);
    for (int i = 0; i < 300; i++) {
        assert_between(apart(grab(hand.position, hand.forward).position, hand.position), 0, 1e-3);
        frame(0.01);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(a_pose_comes_back_within_1_mm_at_50_m_in_every_orbit),
        STUDIO_TEST(a_bake_allows_for_crane_spin_shake_and_aim_lock),
        STUDIO_TEST(under_a_move_a_bake_sets_frame_and_leaves_distance),
        STUDIO_TEST(under_a_zoom_a_bake_sets_frame_so_that_the_lens_stays),
        STUDIO_TEST(a_grabbed_turret_moves_its_anchor),
        STUDIO_TEST(a_grabbed_rail_camera_slides_along_its_rail_and_looks_where_the_hand_does),
        STUDIO_TEST(straight_overhead_or_on_the_pivot_the_last_yaw_is_kept),
        STUDIO_TEST(a_grab_in_a_blend_between_subjects_keeps_the_camera_in_the_hand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
