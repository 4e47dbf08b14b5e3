#include "tests/solver/studio.h"

/* Degrees turned in the next 100 frames of 10 ms, in which no step may be above `most`. */
static double swept(double most) {
    double total = 0, before = look(NULL, WIDE).heading;
    for (int i = 0; i < 100; i++) {
        camsync_pose pose = frame(0.01);
        assert_sound(&pose);
        assert_near(turn(before, pose.heading), 0, most);
        total += turn(before, pose.heading);
        before = pose.heading;
    }
    return total;
}

TEST(yaw_blends_from_170_to_minus_170_through_180_plus_its_turns) {
    for (int turns = 0; turns < 2; turns++) {
        set("yaw=170");
        frame(0);
        stage("main", "yaw=-170");
        camsync_blend how = *LINEAR(1);
        how.turns = turns;
        ok(camsync_commit(client, &how));
        assert_near(swept(3.81), -20 - 360 * turns, 1e-3);
    }
}

TEST(a_blend_to_another_subject_mixes_pivot_and_heading) {
    put_facing(1, 0, 1, 0, 0);
    put_facing(2, 8, 1, 0, 80);
    set("target=1");
    frame(0);
    blend("target=2", 1);
    camsync_pose pose = frame(0.25);
    assert_at(pose.pivot, 2, 1, 0, 1e-9);
    assert_near(pose.heading, 20, 1e-9);
    assert_near(apart(pose.position, pose.pivot), 2.5, 1e-9);
}

TEST(a_take_goes_round_the_subject_with_a_level_horizon_from_one_pose_to_the_other) {
    put(1, 0, 1, 0);
    cut("main", "target=1 distance=2 fov=40 yaw_trim=10");
    cut("back", "target=1 mode=turret anchor=0,4,-4 fov=80");
    camsync_pose first = frame(0), last = look("back", WIDE);
    ok(camsync_take(client, "back", LINEAR(1)));
    assert_memory_equal(frame(0).position, first.position, sizeof first.position);
    for (int i = 1; i < 64; i++) {
        camsync_pose pose = frame(1.0 / 64);
        assert_sound(&pose);
        assert_near(apart(pose.position, V(0, 1, 0)), 2 + 3.0 * i / 64, 1e-9);
        assert_near(pose.fov, 40 + 40.0 * i / 64, 1e-9);
        assert_between(aim_error(&pose, V(0, 1, 0)), 0, 10);
    }
    assert_between(apart(frame(1.0 / 64 - 1e-5).position, last.position), 0, 1e-3);
    assert_memory_equal(frame(0.01).position, last.position, sizeof last.position);
}

TEST(a_take_does_not_flip_when_the_two_headings_cross_half_a_turn_apart) {
    cut("main", "yaw=0");
    cut("other", "yaw=160 spin=40");
    frame(0);
    ok(camsync_take(client, "other", LINEAR(1)));
    assert_near(swept(2.5), -200, 1e-3);
}

TEST(a_blend_of_mode_does_not_flip_when_the_subject_turns_past_half_a_turn) {
    set("target=1 mode=world rotation_smoothing=0");
    put_facing(1, 0, 0, 0, 160);
    double before = frame(0).heading;
    blend("mode=body", 1);
    for (int i = 1; i <= 100; i++) {
        put_facing(1, 0, 0, 0, 160 + 0.4 * i);
        double heading = frame(0.01).heading;
        assert_between(turn(before, heading), 1.6, 2.4);
        before = heading;
    }
}

TEST(blends_interrupted_four_deep_never_jump) {
    for (int id = 0; id < 5; id++)
        put_facing(id, 3 * id, 0, id % 2, 50 * id);
    set("target=0");
    camsync_pose before = frame(0);
    const char *targets[] = {"target=1", "target=2", "target=0", "target=4"};
    for (int i = 0; i < 200; i++) {
        if (i % 15 == 0 && i < 60)
            blend(targets[i / 15], 1);
        camsync_pose pose = frame(0.01);
        assert_between(apart(pose.position, before.position), 0, 0.25);
        before = pose;
    }
    assert_at(before.pivot, 12, 0, 0, 0);
}

TEST(solving_again_for_another_camera_or_aspect_changes_nothing) {
    put(1, 0, 0, 0);
    put(2, 4, 0, 0);
    cut("main", "target=1 shake=1");
    cut("wide", "group=1,2 fit=move");
    frame(0);
    ok(camsync_take(client, "wide", LINEAR(1)));
    camsync_pose first = frame(0.4);
    look("wide", 1);
    look(NULL, 0.5);
    camsync_pose again = look(NULL, WIDE);
    assert_memory_equal(&first, &again, sizeof first);
}

TEST(a_cut_to_the_goal_of_a_running_blend_ends_it_and_the_same_blend_again_does_not) {
    set("yaw=0");
    blend("yaw=90", 10);
    run_for(1);
    blend("yaw=90", 10);
    assert_near(run_for(1).heading, -18, 1e-3);
    set("yaw=90");
    assert_near(frame(0.01).heading, -90, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(yaw_blends_from_170_to_minus_170_through_180_plus_its_turns),
        STUDIO_TEST(a_blend_to_another_subject_mixes_pivot_and_heading),
        STUDIO_TEST(a_take_goes_round_the_subject_with_a_level_horizon_from_one_pose_to_the_other),
        STUDIO_TEST(a_take_does_not_flip_when_the_two_headings_cross_half_a_turn_apart),
        STUDIO_TEST(a_blend_of_mode_does_not_flip_when_the_subject_turns_past_half_a_turn),
        STUDIO_TEST(blends_interrupted_four_deep_never_jump),
        STUDIO_TEST(solving_again_for_another_camera_or_aspect_changes_nothing),
        STUDIO_TEST(a_cut_to_the_goal_of_a_running_blend_ends_it_and_the_same_blend_again_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
