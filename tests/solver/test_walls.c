/* Both styles of `avoid` among real triangles. */
#include "tests/solver/boxes.h"

#define FRAME (1.0 / 60)

static const char *const styles[] = {"pull", "steer"};

static void restart(void) {
    reopen();
    use_boxes();
}

TEST(a_pivot_raised_through_a_ceiling_leaves_the_camera_below_it) {
    add_box(V(-50, 1.3, -50), V(50, 1.5, 50));
    for (int style = 0; style < 2; style++) {
        restart();
        set("target=1 yaw=180 pitch=10 distance=3 height=0.6 avoid=0.2 avoid_style=%s",
            styles[style]);
        put(1, 0, 1, 0);
        for (int i = 0; i < 120; i++)
            assert_between(frame(FRAME).position[1], -5, 1.1 + 1e-3);
    }
}

/* Along one wall of a building whose corner is at the origin, and then along the other. */
static void put_rounding_the_corner(double t) {
    double along = 6 * t - 12;
    put_facing(1, along < 0 ? along + 0.35 : 0.35, 1.6, along < 0 ? 0.35 : 0.35 - along,
               along < 0 ? 90 : 180);
}

TEST(a_subject_that_rounds_a_corner_is_followed_clear_of_the_walls) {
    add_box(V(-40, 0, -40), V(0, 10, 0));
    add_floor();
    for (int run = 0; run < 3; run++) {
        bool steers = run > 0, calm = run == 2;
        restart();
        set("target=1 yaw=180 distance=3 avoid=0.2 avoid_style=%s max_turn=%d", styles[steers],
            calm ? 150 : 0);
        camsync_pose before = {0};
        int blocked = 0;
        for (int i = 0; i < 300; i++) {
            camsync_pose_ex solved = {.size = sizeof solved};
            put_rounding_the_corner(i * FRAME);
            ok(camsync_update(client, FRAME));
            ok(camsync_solve_ex(client, NULL, WIDE, &solved));
            assert_between(clearance_of(solved.pose.position), 0.2 - 1e-3, INFINITY);
            blocked += (solved.pose.flags & CAMSYNC_POSE_BLOCKED) != 0;
            if (calm && i > 0)
                assert_between(apart(solved.pose.position, before.position), 0, 0.5);
            before = solved.pose;
        }
        assert_between(blocked, 0, steers ? 15 : 0);
        assert_near(before.heading, 0, 0.01);
    }
}

TEST(a_group_whose_fit_puts_the_pivot_under_the_floor_is_framed_as_with_no_avoid) {
    add_floor();
    for (int style = 0; style < 2; style++) {
        restart();
        put(1, 0, 1.7, 20);
        put(2, 0, 1.7, -20);
        cut("free", "group=1,2 fit=move pitch=35");
        set("group=1,2 fit=move pitch=35 avoid=0.3 avoid_style=%s", styles[style]);
        run_for(2);
        camsync_pose pose = look("main", WIDE), free = look("free", WIDE);
        assert_near(pose.position[1], 16.57, 0.005);
        assert_between(apart(pose.position, free.position), 0, 1e-9);
        assert_between(angle_between(pose.forward, free.forward), 0, 1e-9);
        assert_near(pose.fov, 60, 0);
    }
}

/* The least distance of the camera from a ball while a player walks past just in front of it. */
static double nearest_to_the_ball(const char *settings) {
    restart();
    set("target=9 mode=world pitch=30 distance=20 avoid=0.3 %s", settings);
    put(9, 0, 0.11, 1);
    double nearest = INFINITY;
    for (int i = 0; i < 240; i++) {
        put(2, 3 * i * FRAME - 6, 1.6, 1.35);
        nearest = fmin(nearest, apart(frame(FRAME).position, V(0, 0.11, 1)));
    }
    return nearest;
}

TEST(a_player_who_walks_past_pulls_the_camera_in_unless_it_steers_or_ignores_players) {
    add_floor();
    assert_between(nearest_to_the_ball(""), 0, 1);
    assert_near(nearest_to_the_ball("avoid_style=steer"), 20, 1e-6);
    assert_near(nearest_to_the_ball("avoid_players=false"), 20, 1e-6);
}

TEST(steering_goes_round_a_player_who_stays_in_the_way) {
    set("target=1 pitch=0 distance=4 avoid=0.2 avoid_style=steer");
    put(1, 0, 1.6, 0);
    put(2, 0, 1.6, 2);
    assert_false(frame(FRAME).flags & CAMSYNC_POSE_VISIBLE);
    camsync_pose pose = run_for(3);
    assert_true(pose.flags & CAMSYNC_POSE_VISIBLE);
    assert_near(apart(pose.position, V(0, 1.6, 0)), 4, 1e-6);
}

TEST(a_steered_camera_does_not_move_in_for_a_row_of_poles) {
    add_floor();
    for (int i = 0; i < 20; i++)
        add_box(V(1.5 * i, 0, 1.95), V(1.5 * i + 0.1, 5, 2.05));
    for (int style = 0; style < 2; style++) {
        restart();
        set("target=1 mode=world distance=4 avoid=0.2 avoid_style=%s", styles[style]);
        double nearest = INFINITY, widest_turn = 0;
        for (int i = 0; i < 420; i++) {
            put(1, 6 * i * FRAME - 8, 1.6, 0);
            camsync_pose pose = frame(FRAME);
            nearest = fmin(nearest, pose.position[2]);
            widest_turn = fmax(widest_turn, fabs(pose.heading));
        }
        if (style == CAMSYNC_STYLE_PULL)
            assert_between(nearest, 0, 1.8);
        else
            assert_near(nearest, 4 * cos(8 * DEGREE), 1e-6);
        assert_near(widest_turn, 0, 1e-6);
    }
}

TEST(a_subject_that_stops_behind_a_pole_is_seen_again_and_no_start_is_inside_a_wedge) {
    add_box(V(-0.05, 0, 1.95), V(0.05, 5, 2.05));
    add_box(V(19.95, 0, 2), V(20.05, 5, 3));
    add_box(V(19, 0, 3), V(21, 5, 9));
    use_boxes();
    set("target=1 mode=world pitch=0 distance=4 avoid=0.2 avoid_style=steer position_smoothing=0 "
        "deadzone=0");
    for (int i = 0; i < 300; i++) {
        put(1, fmin(6 * i * FRAME - 6, 0), 1.6, 0);
        frame(FRAME);
    }
    assert_true(look(NULL, WIDE).flags & CAMSYNC_POSE_VISIBLE);
    set("distance=6 teleport=5");
    put(1, 20, 1.6, 0);
    assert_between(clearance_of(frame(FRAME).position), 0.2 - 1e-3, INFINITY);
}

TEST(with_its_back_to_a_wall_a_subject_is_seen_from_beside_and_then_from_behind_again) {
    add_floor();
    add_box(V(-20, 0, -2), V(20, 10, -0.5));
    use_boxes();
    set("target=1 yaw=180 distance=3 avoid=0.2 avoid_style=steer min_distance=2");
    put(1, 0, 1.6, 0);
    camsync_pose pose = run_for(3);
    assert_between(apart(pose.position, V(0, 1.6, 0)), 2, 3 + 1e-9);
    assert_true(pose.flags & CAMSYNC_POSE_VISIBLE);
    for (int i = 1; i <= 360; i++) {
        put(1, 0, 1.6, fmin(4 * i * FRAME, 8));
        camsync_pose next = frame(FRAME);
        assert_between(apart(next.position, pose.position), 0, 0.3);
        assert_between(angle_between(next.forward, pose.forward), 0, 216 * FRAME);
        pose = next;
    }
    assert_near(turn(pose.heading, 180), 0, 1e-4);
    assert_near(apart(pose.position, pose.pivot), 3, 1e-4);
}

TEST(in_the_open_steering_changes_nothing_even_for_a_cut_or_a_fast_crane) {
    const char *shot = "target=1 yaw=120 distance=40 crane_period=2 crane_sweep=120 aim_lock=0.5";
    cut("free", shot);
    set("%s avoid=0.2 avoid_style=steer", shot);
    for (int i = 0; i < 300; i++) {
        if (i == 100) {
            cut("free", "yaw=-60");
            set("yaw=-60");
        }
        put_facing(1, 5 * sin(i * FRAME), 1.6, 5 * cos(i * FRAME), i);
        frame(FRAME);
        assert_between(apart(look("main", WIDE).position, look("free", WIDE).position), 0, 1e-9);
    }
}

static camsync_pose_ex settled(void) {
    camsync_pose_ex solved = {.size = sizeof solved};
    run_for(8);
    ok(camsync_solve_ex(client, NULL, WIDE, &solved));
    assert_between(clearance_of(solved.pose.position), 0.2 - 1e-3, INFINITY);
    return solved;
}

TEST(a_group_in_a_corridor_is_seen_along_it_and_one_behind_a_wall_is_given_up) {
    add_floor();
    add_box(V(-30, 0, 1), V(30, 3, 2));
    add_box(V(-30, 0, -2), V(30, 3, -1));
    add_box(V(-30, 3, -2), V(30, 4, 2));
    use_boxes();
    set("group=1,2 fit=move pitch=15 avoid=0.2 avoid_style=steer fov_max=80");
    put(1, -4, 1.6, 0);
    put(2, 4, 1.6, 0);
    camsync_pose_ex solved = settled();
    assert_int_equal(solved.members, 2);
    assert_int_equal(solved.seen, 2);
    assert_between(solved.pose.fov, 60, 80);
    put(2, 4, 1.6, 9);
    solved = settled();
    assert_int_equal(solved.seen, 1);
    assert_between(fabs(solved.pose.position[2]), 0, 0.8 + 1e-3);
    assert_false(solved.pose.flags & CAMSYNC_POSE_VISIBLE);
}

TEST(a_blend_from_a_clear_camera_to_the_eye_keeps_out_of_the_wall) {
    add_box(V(-20, -5, 0.5), V(20, 10, 9));
    use_boxes();
    put_facing(1, 0, 1.6, 0, 110);
    set("target=1 mode=world yaw=-90 pitch=0 distance=4 avoid=0.2");
    cut("eye", "target=1 mode=eye");
    frame(FRAME);
    ok(camsync_take(client, "eye", LINEAR(1)));
    for (int i = 0; i < 60; i++)
        assert_between(frame(FRAME).position[2], -5, 0.5);
}

TEST(a_player_who_lies_down_blocks_where_it_lies) {
    camsync_player lying = {
        .id = 2,
        .bone_mask = 1 << CAMSYNC_BONE_HEAD | 1 << CAMSYNC_BONE_ROOT,
        .bones = {[CAMSYNC_BONE_HEAD] = {1.2, 0.2, 2}, [CAMSYNC_BONE_ROOT] = {-0.4, 0.2, 2}}};
    ok(camsync_put_player(client, &lying));
    put(1, 0, 0.2, 0);
    set("target=1 pitch=0 distance=4 avoid=0.1");
    assert_near(frame(FRAME).position[2], 2 - 0.15 * 1.7 - 0.1, 1e-9);
    put(1, 1.2, 0.7, 0);
    assert_near(run_for(10).position[2], 4, 1e-6);
}

TEST(a_camera_that_nobody_solves_casts_nothing_and_is_clear_when_it_is_solved) {
    add_box(V(-20, -5, 2), V(20, 10, 3));
    use_boxes();
    set("target=1");
    cut("spare", "target=1 pitch=0 distance=4 avoid=0.2");
    cut("steered", "target=1 pitch=0 distance=4 avoid=0.2 avoid_style=steer");
    put(1, 0, 1.6, 0);
    boxes.casts = 0;
    for (int i = 0; i < 100; i++)
        ok(camsync_update(client, FRAME));
    assert_int_equal(boxes.casts, 0);
    assert_near(look("spare", WIDE).position[2], 1.8, 1e-3);
    assert_between(clearance_of(look("steered", WIDE).position), 0.2 - 1e-3, INFINITY);
    for (int i = 0; i < 100; i++) {
        boxes.casts = 0;
        ok(camsync_update(client, FRAME));
    }
    assert_int_equal(boxes.casts, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BOXES_TEST(a_pivot_raised_through_a_ceiling_leaves_the_camera_below_it),
        BOXES_TEST(a_subject_that_rounds_a_corner_is_followed_clear_of_the_walls),
        BOXES_TEST(a_group_whose_fit_puts_the_pivot_under_the_floor_is_framed_as_with_no_avoid),
        BOXES_TEST(a_player_who_walks_past_pulls_the_camera_in_unless_it_steers_or_ignores_players),
        BOXES_TEST(steering_goes_round_a_player_who_stays_in_the_way),
        BOXES_TEST(a_steered_camera_does_not_move_in_for_a_row_of_poles),
        BOXES_TEST(a_subject_that_stops_behind_a_pole_is_seen_again_and_no_start_is_inside_a_wedge),
        BOXES_TEST(
            with_its_back_to_a_wall_a_subject_is_seen_from_beside_and_then_from_behind_again),
        BOXES_TEST(in_the_open_steering_changes_nothing_even_for_a_cut_or_a_fast_crane),
        BOXES_TEST(a_group_in_a_corridor_is_seen_along_it_and_one_behind_a_wall_is_given_up),
        BOXES_TEST(a_blend_from_a_clear_camera_to_the_eye_keeps_out_of_the_wall),
        BOXES_TEST(a_player_who_lies_down_blocks_where_it_lies),
        BOXES_TEST(a_camera_that_nobody_solves_casts_nothing_and_is_clear_when_it_is_solved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
