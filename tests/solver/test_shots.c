/* Looking at another player, first person, roll and bank, the lens, and weighted groups. */
#include "tests/solver/studio.h"

#define FRAME (1.0 / 60)
#define RIGID "position_smoothing=0 rotation_smoothing=0 deadzone=0 "

static camsync_pose_ex solved(void) {
    camsync_pose_ex pose = {.size = sizeof pose};
    ok(camsync_solve_ex(client, NULL, WIDE, &pose));
    assert_consistent(&pose.pose);
    return pose;
}

static void put_aiming(const double *at, double facing, double pitch, double roll) {
    camsync_player_ex player = {.size = sizeof player,
                                .player = head_at(1, at[0], at[1], at[2]),
                                .aim_pitch = pitch,
                                .aim_roll = roll};
    player.player.facing = facing;
    ok(camsync_put_player_ex(client, &player));
}

/* Where a point is in the picture: right and up, from -1 to 1. */
static void project(const camsync_pose *pose, const double *point, double *x, double *y) {
    double right[3], way[3];
    right_of(pose, right);
    for (int i = 0; i < 3; i++)
        way[i] = point[i] - pose->position[i];
    double half = dot(way, pose->forward) * tan(pose->fov * DEGREE / 2);
    assert_between(half, 1e-9, INFINITY);
    *x = dot(way, right) / half / pose->aspect;
    *y = dot(way, pose->up) / half;
}

static double reach_in_picture(const camsync_pose *pose, const double *point) {
    double x, y;
    project(pose, point, &x, &y);
    return fmax(fabs(x), fabs(y));
}

/* Looking at another player ---------------------------------------------------------------------*/

TEST(toward_stands_behind_the_shoulder_and_aims_at_the_other_player) {
    put_facing(1, 0, 1.6, 0, 33);
    put(2, 10, 1, 0);
    set("target=1 look_at=2 mode=toward yaw=180 pitch=0 distance=2 side=0.5");
    camsync_pose pose = frame(FRAME);
    assert_at(pose.position, -2, 1.6, 0.5, 1e-9);
    assert_near(aim_error(&pose, V(10, 1, 0)), 0, 1e-6);
    assert_near(solved().focus, apart(pose.position, V(10, 1, 0)), 1e-9);
    put(3, 0, 1, -10);
    set("look_at=3");
    assert_at(frame(FRAME).position, 0.5, 1.6, 2, 1e-9);
}

TEST(a_ball_is_always_in_the_middle_whatever_places_the_camera_and_the_camera_never_jumps) {
    const char *const modes[] = {"toward", "body", "world", "chase", "turret", "eye"};
    for (int mode = 0; mode < 6; mode++) {
        reopen();
        set("target=1 look_at=9 yaw=180 distance=4 anchor=0,5,12 max_turn=200 mode=%s",
            modes[mode]);
        camsync_pose before = {0};
        for (int i = 0; i < 400; i++) {
            const double ball[3] = {20 * sin(i * FRAME), 0.1 + 3 * fabs(sin(i * FRAME)), 0};
            put_facing(1, 0, 1.6, 0.01, 90);
            put(9, ball[0], ball[1], ball[2]);
            camsync_pose pose = frame(FRAME);
            assert_near(aim_error(&pose, ball), 0, 1e-5);
            assert_sound(&pose);
            if (i > 0)
                assert_between(apart(pose.position, before.position), 0, 4 * 200 * DEGREE * FRAME);
            before = pose;
        }
    }
}

/* First person ----------------------------------------------------------------------------------*/

TEST(the_eye_is_at_the_bone_with_no_lag_looks_as_the_player_does_and_hides_it) {
    set("target=1 mode=eye avoid=0.3 height=1 fit=move");
    for (int i = 0; i < 10; i++) {
        put_aiming(V(i, 1.6, 2), 90, -30, 20);
        frame(FRAME);
        camsync_pose_ex eye = solved();
        assert_at(eye.pose.position, i, 1.6, 2, 0);
        assert_at(eye.pose.forward, cos(30 * DEGREE), -0.5, 0, 1e-12);
        assert_sound(&eye.pose);
        assert_int_equal(eye.hide, 1);
        assert_true(eye.pose.flags & CAMSYNC_POSE_HIDE);
    }
    set("bank=1");
    assert_near(solved().roll, 20, 1e-9);
    blend("mode=body fit=none avoid=0", 1);
    frame(0.05);
    assert_true(solved().pose.flags & CAMSYNC_POSE_HIDE);
    frame(0.3);
    assert_false(solved().pose.flags & CAMSYNC_POSE_HIDE);
}

/* Roll and bank ---------------------------------------------------------------------------------*/

TEST(a_roll_tips_the_top_to_the_right_and_blends_the_short_way_in_a_camera_and_in_a_take) {
    set("pitch=0 roll=30");
    assert_at(frame(0).up, 0.5, cos(30 * DEGREE), 0, 1e-12);
    set("roll=170");
    blend("roll=-170", 1);
    frame(0.25);
    assert_near(solved().roll, 175, 1e-6);
    frame(1);
    cut("other", "pitch=0 roll=150");
    ok(camsync_take(client, "other", LINEAR(1)));
    frame(0.5);
    assert_near(solved().roll, 170, 1e-6);
}

/* `v` after a turn about an axis of the engine's, counterclockwise in a right-handed one. */
static void turn_about(int axis, double degrees, double *v) {
    int a = (axis + 1) % 3, b = (axis + 2) % 3;
    double first = v[a], c = cos(degrees * DEGREE), s = sin(degrees * DEGREE);
    v[a] = first * c - v[b] * s;
    v[b] = first * s + v[b] * c;
}

TEST(every_engines_euler_angles_and_quaternion_carry_the_roll) {
    /* The camera's own up; then, first to last, the axis, the angle and its sense. */
    static const struct {
        double up[3];
        int turns[3][3];
    } engines[] = {[CAMSYNC_AXES_GLTF] = {{0, 1, 0}, {{2, 2, 1}, {0, 0, 1}, {1, 1, 1}}},
                   [CAMSYNC_AXES_GODOT] = {{0, 1, 0}, {{2, 2, 1}, {0, 0, 1}, {1, 1, 1}}},
                   [CAMSYNC_AXES_UNITY] = {{0, 1, 0}, {{2, 2, 1}, {0, 0, 1}, {1, 1, 1}}},
                   [CAMSYNC_AXES_UNREAL] = {{0, 0, 1}, {{0, 2, -1}, {1, 0, -1}, {2, 1, 1}}},
                   [CAMSYNC_AXES_SOURCE] = {{0, 0, 1}, {{0, 2, 1}, {1, 0, 1}, {2, 1, 1}}},
                   [CAMSYNC_AXES_BLENDER] = {{0, 1, 0}, {{0, 0, 1}, {1, 1, 1}, {2, 2, 1}}}};
    const char *const shots[] = {"yaw=25 pitch=40 roll=35", "yaw=-130 pitch=0 roll=90",
                                 "yaw=70 pitch=-20 roll=-150"};
    for (int32_t axes = 0; axes < 6; axes++)
        for (int shot = 0; shot < 3; shot++) {
            double angles[3], up[3];
            reopen_in(axes);
            set("%s", shots[shot]);
            camsync_pose pose = frame(0);
            rotate(pose.rotation, engines[axes].up, up);
            assert_between(apart(up, pose.up), 0, 1e-12);
            ok(camsync_pose_euler(&pose, angles));
            memcpy(up, engines[axes].up, sizeof up);
            for (int i = 0; i < 3; i++) {
                const int *turn = engines[axes].turns[i];
                turn_about(turn[0], turn[2] * angles[turn[1]], up);
            }
            assert_between(apart(up, pose.up), 0, 1e-7);
        }
}

TEST(an_orbit_takes_on_its_share_of_the_subjects_pitch_and_roll) {
    for (int mode = 0; mode < 2; mode++) {
        reopen();
        set(RIGID "target=1 yaw=180 pitch=0 distance=4 bank=0.25 mode=%s", mode ? "world" : "body");
        put_aiming(V(0, 0, 0), 0, 0, 40);
        frame(FRAME);
        assert_near(solved().roll, 10, 1e-9);
        put_aiming(V(0, 0, 0), 0, 40, 0);
        assert_at(run_for(1).position, 0, -4 * sin(10 * DEGREE), -4 * cos(10 * DEGREE), 1e-9);
        assert_near(solved().roll, 0, 1e-9);
    }
}

/* A loop of 4 s, given as a quaternion that pitches up about the subject's own axis. */
static void put_looping(double degrees, double *forward, double *up) {
    double half = degrees * DEGREE / 2;
    camsync_player_ex player = {.size = sizeof player,
                                .player = head_at(1, 0, 0, 0),
                                .orientation = {-sin(half), 0, 0, cos(half)}};
    player.player.flags = CAMSYNC_PLAYER_ORIENTED;
    ok(camsync_put_player_ex(client, &player));
    rotate(player.orientation, V(0, 0, 1), forward);
    rotate(player.orientation, V(0, 1, 0), up);
}

TEST(at_bank_1_the_camera_is_fixed_to_the_vehicle_through_a_loop) {
    double forward[3], up[3];
    for (int mode = 0; mode < 2; mode++) {
        reopen();
        set(RIGID "target=1 yaw=180 pitch=0 distance=4 height=1 bank=1 mode=%s",
            mode ? "chase" : "body");
        for (int i = 0; i <= 480; i++) {
            put_looping(1.5 * i, forward, up);
            camsync_pose pose = frame(FRAME);
            assert_between(apart(pose.forward, forward), 0, 1e-9);
            assert_between(apart(pose.up, up), 0, 1e-9);
            assert_at(pose.position, 0, up[1] - 4 * forward[1], up[2] - 4 * forward[2], 1e-8);
        }
    }
}

TEST(no_bank_flips_the_camera_in_a_loop_and_none_at_all_never_rolls_it) {
    const double banks[] = {0, 0.3, 0.5, 0.8, 1};
    double forward[3], up[3];
    for (int k = 0; k < 5; k++) {
        reopen();
        set("target=1 yaw=180 distance=4 max_turn=300 bank=%g", banks[k]);
        camsync_pose before = {0};
        for (int i = 0; i < 700; i++) {
            put_looping(fmin(1.5 * i, 360), forward, up);
            camsync_pose pose = frame(FRAME);
            (k ? assert_consistent : assert_sound)(&pose);
            if (i > 0)
                assert_between(fmax(angle_between(pose.up, before.up),
                                    angle_between(pose.forward, before.forward)),
                               0, 8);
            before = pose;
        }
        assert_near(solved().roll, 0, 1e-6);
    }
}

TEST(a_grab_takes_the_hands_roll_also_on_a_banked_camera_and_keeps_it_without_an_up) {
    camsync_hand_ex hand = {.size = sizeof hand,
                            .hand = {.position = {1, 2, 3}, .forward = {0, 0, -1}},
                            .up = {-1, 1, 0}};
    for (int banked = 0; banked < 2; banked++) {
        reopen();
        set("target=1 bank=%d", banked);
        put_aiming(V(0, 1, 0), 20, 15, 30);
        frame(FRAME);
        ok(camsync_grab_ex(client, "main", &hand));
        assert_at(solved().pose.position, 1, 2, 3, 1e-3);
        assert_at(solved().pose.forward, 0, 0, -1, 1e-4);
        assert_near(solved().roll, -45, 0.01);
        double roll = value_of(CAMSYNC_ROLL);
        ok(camsync_grab(client, "main", &hand.hand));
        assert_near(value_of(CAMSYNC_ROLL), roll, 0);
    }
}

TEST(a_rolled_camera_still_fits_its_group) {
    for (int zoom = 0; zoom < 2; zoom++)
        for (int roll = 0; roll <= 180; roll += 45) {
            reopen();
            put(1, -6, 1, 0);
            put(2, 6, 2, 0);
            set("group=1,2 frame=0.8 padding=0 distance=20 roll=%d fit=%s", roll,
                zoom ? "zoom" : "move");
            camsync_pose pose = frame(FRAME);
            assert_near(
                fmax(reach_in_picture(&pose, V(-6, 1, 0)), reach_in_picture(&pose, V(6, 2, 0))),
                0.8, 2e-3);
        }
}

/* The lens --------------------------------------------------------------------------------------*/

TEST(focus_is_passed_on_or_is_the_distance_to_the_subject_in_the_engines_units) {
    set("distance=3 aperture=2.8");
    frame(0);
    assert_near(solved().focus, 3, 1e-12);
    assert_near(solved().aperture, 2.8, 0);
    set("focus=7");
    assert_near(solved().focus, 7, 0);
    reopen_in(CAMSYNC_AXES_UNREAL);
    set("focus=7");
    frame(0);
    camsync_pose_ex pose = {.size = sizeof pose};
    ok(camsync_solve_ex(client, NULL, WIDE, &pose));
    assert_near(pose.focus, 700, 1e-9);
}

TEST(a_zoom_stays_between_its_bounds) {
    put(1, 0, 0, 0);
    set("target=1 fit=zoom fov_min=20 fov_max=50 distance=100");
    assert_near(frame(0).fov, 20, 0);
    set("distance=1");
    assert_near(frame(0).fov, 50, 0);
    set("distance=5");
    assert_near(frame(0).fov, 2 * atan(1.7 / (2 * 0.6 * 5)) / DEGREE, 1e-9);
}

static int assert_on_the_edge(const camsync_pose *pose, const double *bone) {
    assert_near(reach_in_picture(pose, bone), 0.5, 1e-6);
    return 1;
}

TEST(keep_in_holds_the_bone_in_the_middle_and_turns_the_lens_no_more_than_it_must) {
    uint64_t seed = 3;
    int held = 0;
    for (int i = 0; i < 400; i++) {
        char shot[200];
        snprintf(shot, sizeof shot, "target=1 position_smoothing=60 pitch=%.0f roll=%.0f shake=2",
                 random_between(&seed, -60, 60), i % 2 * random_between(&seed, -90, 90));
        reopen();
        set("%s keep_in=0.5", shot);
        cut("free", shot);
        put(1, 0, 0, 0);
        frame(0);
        double reach = i % 4 < 2 ? 0.9 : 5, bone[3];
        for (int axis = 0; axis < 3; axis++)
            bone[axis] = random_between(&seed, -reach, reach);
        put(1, bone[0], bone[1], bone[2]);
        camsync_pose pose = frame(FRAME), free = look("free", WIDE);
        assert_between(reach_in_picture(&pose, bone), 0, 0.5 + 1e-9);
        if (aim_error(&free, bone) < 80 && reach_in_picture(&free, bone) <= 0.5)
            assert_between(apart(pose.forward, free.forward), 0, 0);
        else if (reach < 1 && fabs(free.tilt) < 40)
            held += assert_on_the_edge(&pose, bone);
    }
    assert_between(held, 10, 400);
}

TEST(max_turn_limits_the_facing_in_every_mode_that_has_one) {
    const char *const modes[] = {"body", "chase", "toward"};
    for (int mode = 0; mode < 3; mode++) {
        reopen();
        set(RIGID "target=1 max_turn=90 recenter=0.05 mode=%s", modes[mode]);
        put_facing(1, 0, 0, 0, 0);
        frame(0);
        put_facing(1, 0, 0, 0, 120);
        assert_near(run_for(1).heading, 90, 1e-9);
        assert_near(run_for(2).heading, 120, 1e-6);
    }
}

TEST(recenter_eases_a_chase_toward_the_facing_with_its_time_constant) {
    set("target=1 mode=chase recenter=2");
    put_facing(1, 0, 0, 0, 0);
    frame(0);
    put_facing(1, 0, 0, 0, 100);
    assert_near(run_for(2).heading, 100 * (1 - exp(-1)), 1e-9);
}

/* Groups and mounts -----------------------------------------------------------------------------*/

TEST(weights_move_a_groups_middle_and_radii_its_fit) {
    put(1, 0, 0, 0);
    put(2, 8, 0, 0);
    set("group=1,2 weights=3 pitch=0");
    assert_at(frame(0).pivot, 2, 0, 0, 1e-9);
    set("weights=1,0");
    assert_at(frame(0).pivot, 0, 0, 0, 1e-9);
    set("weights=none fit=move frame=1 padding=0 radii=0,2");
    double across = atan(WIDE * tan(30 * DEGREE)), width = 8 + 2 / cos(across);
    assert_at(frame(0).position, width / 2, 0, width / 2 / tan(across), 1e-9);
}

TEST(a_camera_that_fits_a_running_group_accelerates_gently) {
    camsync_pose poses[3] = {0};
    double peak = 0;
    set("group=0,1,2,3,4,5,6,7,8,9 fit=move pitch=30");
    for (int i = 0; i < 900; i++) {
        for (int id = 0; id < 10; id++)
            put(id, 20 * sin(0.4 * i * FRAME + id), 1.7, 15 * sin(0.45 * i * FRAME + 2.3 * id));
        poses[i % 3] = frame(FRAME);
        double straight[3];
        for (int axis = 0; axis < 3; axis++)
            straight[axis] =
                2 * poses[(i + 2) % 3].position[axis] - poses[(i + 1) % 3].position[axis];
        if (i > 60)
            peak = fmax(peak, apart(straight, poses[i % 3].position) / (FRAME * FRAME));
    }
    assert_between(peak, 1, 100);
}

TEST(a_turret_pans_where_it_stands_and_a_rail_camera_stays_on_its_rail_in_a_change_of_target) {
    put(1, -30, 1.7, 0);
    put(2, 30, 1.7, 0);
    set("target=1 mode=turret anchor=0,5,20");
    ok(camsync_set_rail(client, "line", (const double[]){-40, 5, 20, 40, 5, 20}, 2, 0));
    cut("dolly", "target=1 mode=rail rail=line rail_follow=true");
    double heading = frame(0).heading;
    stage("dolly", "target=2");
    blend("target=2", 2);
    for (int i = 1; i <= 120; i++) {
        camsync_pose pose = frame(FRAME);
        assert_at(pose.position, 0, 5, 20, 1e-9);
        assert_between(heading - pose.heading, 0, 1.5);
        heading = pose.heading;
        assert_at(look("dolly", WIDE).position, 0.5 * i - 30, 5, 20, 1e-3);
    }
    assert_near(heading, -atan(30.0 / 20) / DEGREE, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(toward_stands_behind_the_shoulder_and_aims_at_the_other_player),
        STUDIO_TEST(
            a_ball_is_always_in_the_middle_whatever_places_the_camera_and_the_camera_never_jumps),
        STUDIO_TEST(the_eye_is_at_the_bone_with_no_lag_looks_as_the_player_does_and_hides_it),
        STUDIO_TEST(
            a_roll_tips_the_top_to_the_right_and_blends_the_short_way_in_a_camera_and_in_a_take),
        STUDIO_TEST(every_engines_euler_angles_and_quaternion_carry_the_roll),
        STUDIO_TEST(an_orbit_takes_on_its_share_of_the_subjects_pitch_and_roll),
        STUDIO_TEST(at_bank_1_the_camera_is_fixed_to_the_vehicle_through_a_loop),
        STUDIO_TEST(no_bank_flips_the_camera_in_a_loop_and_none_at_all_never_rolls_it),
        STUDIO_TEST(a_grab_takes_the_hands_roll_also_on_a_banked_camera_and_keeps_it_without_an_up),
        STUDIO_TEST(a_rolled_camera_still_fits_its_group),
        STUDIO_TEST(focus_is_passed_on_or_is_the_distance_to_the_subject_in_the_engines_units),
        STUDIO_TEST(a_zoom_stays_between_its_bounds),
        STUDIO_TEST(keep_in_holds_the_bone_in_the_middle_and_turns_the_lens_no_more_than_it_must),
        STUDIO_TEST(max_turn_limits_the_facing_in_every_mode_that_has_one),
        STUDIO_TEST(recenter_eases_a_chase_toward_the_facing_with_its_time_constant),
        STUDIO_TEST(weights_move_a_groups_middle_and_radii_its_fit),
        STUDIO_TEST(a_camera_that_fits_a_running_group_accelerates_gently),
        STUDIO_TEST(
            a_turret_pans_where_it_stands_and_a_rail_camera_stays_on_its_rail_in_a_change_of_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
