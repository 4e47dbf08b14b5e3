#include "tests/solver/studio.h"

#define HALF_LIFE "target=1 mode=world deadzone=0 position_smoothing=0.360674"

TEST(a_step_is_fifteen_sixteenths_done_after_four_half_lives) {
    set(HALF_LIFE);
    put(1, 0, 0, 0);
    frame(0.001);
    put(1, 10, 0, 0);
    camsync_pose pose = frame(0.001);
    for (int i = 0; i < 1000; i++)
        pose = frame(0.001);
    assert_near(pose.pivot[0], 9.375, 0.005);
}

/* How far the pivot trails after 10 s at 5 m/s. With `fps` 0 the frames are uneven. */
static double steady_lag(const char *settings, double fps) {
    reopen();
    cut("main", settings);
    uint64_t seed = 1;
    for (double t = 0;;) {
        double dt = fps > 0 ? 1 / fps : random_between(&seed, 0.001, 0.1);
        t += dt;
        put(1, 5 * t, 0, 0);
        camsync_pose pose = frame(dt);
        if (t > 10)
            return 5 * t - pose.pivot[0];
    }
}

TEST(a_steady_subject_is_trailed_by_speed_times_tau_at_any_frame_rate) {
    const double rates[] = {20, 60, 144, 0};
    for (int i = 0; i < 4; i++)
        assert_near(steady_lag(HALF_LIFE, rates[i]), 5 * 0.360674, 1e-6);
}

TEST(deadzone_adds_to_the_lag_look_ahead_takes_from_it_and_max_lag_caps_it) {
    assert_near(steady_lag("target=1 deadzone=0.5", 30), 1.25 + 0.5, 1e-6);
    assert_near(steady_lag("target=1 deadzone=0 look_ahead=1", 30), 1.25 - 5, 1e-6);
    assert_near(steady_lag("target=1 deadzone=0 look_ahead=1 position_smoothing=0", 0), -5, 1e-6);
    assert_near(steady_lag("target=1 max_lag=0.4", 0), 0.4, 1e-6);
    assert_near(steady_lag("target=1 deadzone=3 max_lag=0.4", 30), 0.4, 1e-6);
}

TEST(blending_max_lag_on_or_off_does_not_snatch_the_pivot) {
    set("target=1 deadzone=0");
    double lag = 0;
    for (int i = 0; i < 900; i++) {
        if (i == 300 || i == 600)
            blend(i == 300 ? "max_lag=0.4" : "max_lag=0", 2);
        put(1, 0.05 * i, 1, 0);
        double now = 0.05 * i - frame(0.01).pivot[0];
        assert_near(now, lag, 0.05);
        lag = now;
        if (i % 300 == 299)
            assert_near(lag, i == 599 ? 0.4 : 5 * 0.25, 1e-3);
    }
}

TEST(the_pivot_rests_while_the_bone_is_within_the_deadzone) {
    set("target=1 deadzone=0.5");
    for (int i = 0; i < 100; i++) {
        put(1, 0.49 * sin(i), 1, 0);
        assert_at(frame(0.02).pivot, 0, 1, 0, 0);
    }
}

TEST(a_goal_dragged_sideways_runs_along_a_tractrix_in_any_number_of_frames) {
    for (int frames = 1; frames <= 100; frames *= 10) {
        reopen();
        set("target=1 deadzone=1 position_smoothing=0");
        put(1, 0, 0, 1);
        frame(0.01);
        put(1, 0, 0, 0);
        camsync_pose pose = frame(0.01);
        for (int i = 1; i <= frames; i++) {
            put(1, 2.0 * i / frames, 0, 0);
            pose = frame(0.01);
        }
        assert_at(pose.pivot, 2 - tanh(2), 0, 1 / cosh(2), 1e-9);
    }
}

TEST(facing_is_smoothed_by_the_shortest_arc_through_any_number_of_turns) {
    set("target=1 rotation_smoothing=0.2");
    camsync_pose pose;
    for (int i = 0; i <= 300; i++) {
        put_facing(1, 0, 0, 0, remainder(10.0 * i, 360));
        pose = frame(1.0 / 30);
    }
    assert_near(turn(pose.heading, 3000), 300 * 0.2, 1e-6);
}

static void put_timed(double time, double x, uint32_t flags) {
    camsync_player player = head_at(1, x, 0, 0);
    player.flags = CAMSYNC_PLAYER_TIMED | flags;
    player.time = time;
    ok(camsync_put_player(client, &player));
}

static double shown_at(double game_time) {
    camsync_step step = {sizeof step, CAMSYNC_STEP_GAME_TIME, .dt = 0.01, .game_time = game_time};
    ok(camsync_update_step(client, &step));
    return look(NULL, WIDE).pivot[0];
}

/* A subject at 5 m/s. `behind` is the game time's lag; below 0 there is no game time. */
static void assert_even_steps(double hertz, double fps, double behind, bool repeats, double drift) {
    reopen();
    set("target=1 deadzone=0 position_smoothing=0");
    double before = 0;
    for (int i = 0, sent = -1; i < 20 * fps; i++) {
        double t = 0.013 + i / fps * (1 + drift);
        sent -= repeats && sent >= 0;
        for (; (sent + 1) / hertz <= t; sent++)
            put_timed(1000 + (sent + 1) / hertz, 5 * (sent + 1) / hertz, 0);
        double x = behind < 0 ? frame(1 / fps).pivot[0] : shown_at(1000 + t - behind);
        if (t > 0.15)
            assert_near(x - before, 5 / fps, 0.01 * 5 / fps);
        assert_between(5 * t - x, -1e-6, 5 * (2 / hertz + 1e-6));
        before = x;
    }
}

TEST(samples_at_50_hz_move_evenly_at_144_fps_with_or_without_a_game_time) {
    for (int repeats = 0; repeats < 2; repeats++) {
        assert_even_steps(50, 144, -1, repeats, 0);
        assert_even_steps(50, 144, 0.02, repeats, 0);
        assert_even_steps(50, 144, 0, repeats, 0);
    }
}

TEST(samples_move_evenly_at_other_rates_and_on_a_clock_that_runs_fast) {
    assert_even_steps(50, 60, -1, false, 0);
    assert_even_steps(120, 30, -1, false, 0);
    assert_even_steps(20, 144, -1, false, 0);
    assert_even_steps(50, 144, -1, false, 0.002);
}

TEST(the_last_sample_holds_and_a_timed_warp_is_jumped_to_at_its_time) {
    set("target=1 deadzone=0 position_smoothing=0");
    put_timed(0, 0, 0);
    put_timed(0.1, 1, 0);
    put_timed(0.2, 20, CAMSYNC_PLAYER_WARP);
    put_timed(0.3, 21, 0);
    assert_near(shown_at(-1), 0, 0);
    assert_near(shown_at(0.05), 0.5, 1e-9);
    assert_near(shown_at(0.19), 1, 1e-9);
    assert_near(shown_at(0.2), 20, 1e-9);
    assert_near(shown_at(5), 21, 1e-9);
}

TEST(a_long_jump_between_timed_samples_is_a_warp_at_any_frame_rate) {
    for (int ahead = 0; ahead < 2; ahead++) {
        reopen();
        set("target=1 deadzone=0");
        for (int i = 0; i < 4; i++) {
            put_timed(0.02 * i, i < 2 ? 0 : 60, 0);
            for (int k = 0; k < 5; k++)
                assert_between(shown_at(0.02 * (i - 1 + ahead) + 0.004 * k), 0, 60 + 1e-9);
        }
        assert_near(shown_at(0.06), 60, 1e-9);
    }
}

TEST(a_sample_after_a_long_silence_is_shown_without_a_long_wait) {
    set("target=1 deadzone=0 position_smoothing=0");
    put_timed(0, 0, 0);
    put_timed(0.02, 0, 0);
    run_for(10);
    for (int i = 0; i < 5; i++) {
        put_timed(10 + 0.02 * i, 3, 0);
        frame(0.02);
    }
    assert_near(frame(0.02).pivot[0], 3, 1e-9);
}

TEST(with_dt_0_nothing_moves_and_with_dt_10_all_has_settled) {
    set("target=1 deadzone=0 look_ahead=1");
    put(1, 0, 0, 0);
    frame(0.1);
    put(1, 1, 0, 0);
    camsync_pose before = frame(0.1);
    put_facing(1, 2, 0, 0, 90);
    assert_between(apart(frame(0).position, before.position), 0, 1e-12);
    assert_at(frame(10).pivot, 2, 0, 0, 1e-9);
}

TEST(smoothing_0_is_rigid) {
    set("target=1 deadzone=0 position_smoothing=0 rotation_smoothing=0 pitch=0 distance=2");
    put(1, 0, 0, 0);
    frame(0);
    put_facing(1, 3, 1, 0, 90);
    assert_at(frame(0.01).position, 5, 1, 0, 1e-12);
}

TEST(a_sample_that_is_not_finite_or_is_absurd_is_refused_and_the_last_one_stays) {
    set("target=1");
    put(1, 1, 2, 3);
    const double bad[] = {NAN, INFINITY, -INFINITY, 2e9};
    for (int i = 0; i < 4; i++) {
        camsync_player player = head_at(1, 0, bad[i], 0);
        assert_int_equal(camsync_put_player(client, &player), CAMSYNC_E_INVALID);
        assert_contains(camsync_last_error(client), "head");
        player = head_at(1, 0, 0, 0);
        player.facing = bad[i];
        assert_int_equal(camsync_put_player(client, &player), CAMSYNC_E_INVALID);
        assert_contains(camsync_last_error(client), "facing");
        assert_at(frame(0.01).pivot, 1, 2, 3, 0);
    }
}

TEST(a_put_shows_only_after_the_next_update) {
    set("target=1 position_smoothing=0 deadzone=0");
    put(1, 0, 0, 0);
    frame(0.01);
    put(1, 1, 0, 0);
    set("yaw=10");
    assert_at(look(NULL, WIDE).pivot, 0, 0, 0, 0);
}

TEST(a_lost_target_holds_the_shot_with_one_event_and_is_returned_to) {
    set("target=1 deadzone=0");
    put(1, 0, 0, 0);
    frame(0.1);
    put(1, 1, 0, 0);
    camsync_pose last = frame(0.1);
    ok(camsync_remove_player(client, 1));
    camsync_pose held = run_for(2);
    set("mode=world bone=chest");
    assert_memory_equal(run_for(1).position, last.position, sizeof last.position);
    assert_int_equal(held.flags, CAMSYNC_POSE_READY | CAMSYNC_POSE_LOST);
    assert_int_equal(count_events(CAMSYNC_EVENT_LOST), 1);
    set("bone=head");
    put(1, 4, 0, 0);
    assert_between(apart(frame(0.01).pivot, last.pivot), 0.1, 0.2);
    assert_at(run_for(10).pivot, 4, 0, 0, 1e-9);
    assert_int_equal(count_events(CAMSYNC_EVENT_FOUND), 1);
}

TEST(the_fallback_is_followed_while_the_target_is_absent) {
    set("target=1 fallback=0");
    put(1, 0, 0, 0);
    put(0, 5, 0, 0);
    frame(0.01);
    ok(camsync_remove_player(client, 1));
    camsync_pose pose = run_for(10);
    assert_at(pose.pivot, 5, 0, 0, 1e-9);
    assert_true(pose.flags & CAMSYNC_POSE_LOST);
    put(1, -2, 0, 0);
    pose = run_for(10);
    assert_at(pose.pivot, -2, 0, 0, 1e-9);
    assert_false(pose.flags & CAMSYNC_POSE_LOST);
}

TEST(a_target_never_seen_leaves_the_pivot_at_the_anchor_and_then_starts_at_rest) {
    set("target=1 anchor=1,2,3 height=1");
    assert_at(frame(0.01).pivot, 1, 3, 3, 0);
    assert_true(frame(0.01).flags & CAMSYNC_POSE_LOST);
    put(1, 9, 0, 0);
    assert_at(frame(0.01).pivot, 9, 1, 0, 0);
}

TEST(the_shot_jumps_with_a_long_or_flagged_warp_and_keeps_its_lag) {
    set("target=1 deadzone=0");
    put(1, 0, 0, 0);
    frame(0.01);
    put(1, 1, 0, 0);
    frame(0);
    put(1, 501, 0, 0);
    assert_at(frame(0).pivot, 500, 0, 0, 1e-9);
    camsync_player player = head_at(1, 503, 0, 0);
    player.flags = CAMSYNC_PLAYER_WARP;
    player.facing = 90;
    ok(camsync_put_player(client, &player));
    camsync_pose pose = frame(0);
    assert_at(pose.pivot, 503, 0, 1, 1e-9); /* a metre to its right, as before */
    assert_near(pose.heading, 90, 1e-9);
}

TEST(a_warp_is_remembered_only_while_the_player_stays) {
    set("target=1 fallback=2 deadzone=0");
    camsync_player player = head_at(1, 0, 0, 0);
    player.flags = CAMSYNC_PLAYER_WARP;
    ok(camsync_put_player(client, &player));
    frame(0.01);
    ok(camsync_remove_player(client, 1));
    frame(0.01);
    put(1, 4, 0, 0);
    assert_between(frame(0.01).pivot[0], 0.1, 0.2);
}

static double bone_followed(const char *bone, uint32_t mask) {
    camsync_player player = {.id = 1, .bone_mask = mask};
    for (int i = 0; i < 9; i++)
        player.bones[i][0] = mask >> i & 1 ? (double)i : NAN;
    ok(camsync_put_player(client, &player));
    set("target=1 position_smoothing=0 deadzone=0 bone=%s", bone);
    return frame(0.01).pivot[0];
}

TEST(a_missing_bone_falls_back_toward_the_root) {
    enum { HEAD = 1, NECK = 2, CHEST = 4, HIPS = 8, ROOT = 16, RIGHT_FOOT = 256 };
    assert_near(bone_followed("head", NECK | ROOT), CAMSYNC_BONE_NECK, 0);
    assert_near(bone_followed("head", HIPS | ROOT), CAMSYNC_BONE_HIPS, 0);
    assert_near(bone_followed("left_hand", HEAD | CHEST | HIPS), CAMSYNC_BONE_CHEST, 0);
    assert_near(bone_followed("left_foot", CHEST | HIPS | RIGHT_FOOT), CAMSYNC_BONE_HIPS, 0);
    assert_near(bone_followed("chest", HEAD | ROOT), CAMSYNC_BONE_ROOT, 0);
    assert_near(bone_followed("neck", RIGHT_FOOT), CAMSYNC_BONE_RIGHT_FOOT, 0);
}

TEST(a_new_rig_on_the_same_subject_keeps_the_lag) {
    steady_lag("target=1 deadzone=0", 50);
    camsync_pose before = look(NULL, WIDE);
    set("mode=world fit=move crane_period=4 fallback=3");
    assert_memory_equal(frame(0).pivot, before.pivot, sizeof before.pivot);
}

static double pivot_after_a_cut_at_0_41(int fps) {
    reopen();
    set("target=1 deadzone=0");
    stage("main", "target=2");
    ok(camsync_commit(client, &(camsync_blend){.size = sizeof(camsync_blend), .after = 0.41}));
    for (int i = 1; i <= fps / 2; i++) {
        put(1, 0, 0, 0);
        put(2, 5.0 * i / fps, 0, 9);
        frame(1.0 / fps);
    }
    return look(NULL, WIDE).pivot[0];
}

TEST(a_cut_starts_at_rest_on_the_new_subject_at_its_own_instant_within_the_frame) {
    double expected = 2.5 - 1.25 * (1 - exp(-0.09 / 0.25));
    assert_near(pivot_after_a_cut_at_0_41(30), expected, 1e-5);
    assert_near(pivot_after_a_cut_at_0_41(144), expected, 1e-5);
}

TEST(thousands_of_players_come_and_go_up_to_the_limit) {
    for (uint64_t id = 0; id < 4096; id++)
        put(id << 40, (double)id, 0, 0);
    camsync_player extra = head_at(7, 0, 0, 0);
    assert_int_equal(camsync_put_player(client, &extra), CAMSYNC_E_LIMIT);
    set("target=%llu", 4095ULL << 40);
    frame(0.01);
    for (uint64_t id = 0; id < 4095; id++)
        ok(camsync_remove_player(client, id << 40));
    assert_at(frame(0.01).pivot, 4095, 0, 0, 0);
    ok(camsync_put_player(client, &extra));
    assert_int_equal(camsync_remove_player(client, 0), CAMSYNC_E_NOT_FOUND);
}

TEST(the_aim_and_the_leash_glide_to_the_fallback_and_back_as_the_pivot_does) {
    set("target=1 fallback=2 mode=world aim_lock=1 max_lag=0.5");
    put(1, 0, 0, 0);
    put(2, 15, 0, 0);
    camsync_pose before = frame(0.01);
    ok(camsync_remove_player(client, 1));
    for (int i = 0; i < 800; i++) {
        if (i == 400) {
            assert_near(before.pivot[0], 15, 1e-3);
            put(1, 0, 0, 0);
        }
        camsync_pose pose = frame(0.01);
        assert_between(apart(pose.position, before.position), 0, 0.6);
        assert_between(angle_between(pose.forward, before.forward), 0, 1e-3);
        before = pose;
    }
    assert_near(before.pivot[0], 0, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(a_step_is_fifteen_sixteenths_done_after_four_half_lives),
        STUDIO_TEST(a_steady_subject_is_trailed_by_speed_times_tau_at_any_frame_rate),
        STUDIO_TEST(deadzone_adds_to_the_lag_look_ahead_takes_from_it_and_max_lag_caps_it),
        STUDIO_TEST(blending_max_lag_on_or_off_does_not_snatch_the_pivot),
        STUDIO_TEST(the_pivot_rests_while_the_bone_is_within_the_deadzone),
        STUDIO_TEST(a_goal_dragged_sideways_runs_along_a_tractrix_in_any_number_of_frames),
        STUDIO_TEST(facing_is_smoothed_by_the_shortest_arc_through_any_number_of_turns),
        STUDIO_TEST(samples_at_50_hz_move_evenly_at_144_fps_with_or_without_a_game_time),
        STUDIO_TEST(samples_move_evenly_at_other_rates_and_on_a_clock_that_runs_fast),
        STUDIO_TEST(the_last_sample_holds_and_a_timed_warp_is_jumped_to_at_its_time),
        STUDIO_TEST(a_long_jump_between_timed_samples_is_a_warp_at_any_frame_rate),
        STUDIO_TEST(a_sample_after_a_long_silence_is_shown_without_a_long_wait),
        STUDIO_TEST(with_dt_0_nothing_moves_and_with_dt_10_all_has_settled),
        STUDIO_TEST(smoothing_0_is_rigid),
        STUDIO_TEST(a_sample_that_is_not_finite_or_is_absurd_is_refused_and_the_last_one_stays),
        STUDIO_TEST(a_put_shows_only_after_the_next_update),
        STUDIO_TEST(a_lost_target_holds_the_shot_with_one_event_and_is_returned_to),
        STUDIO_TEST(the_fallback_is_followed_while_the_target_is_absent),
        STUDIO_TEST(a_target_never_seen_leaves_the_pivot_at_the_anchor_and_then_starts_at_rest),
        STUDIO_TEST(the_shot_jumps_with_a_long_or_flagged_warp_and_keeps_its_lag),
        STUDIO_TEST(a_warp_is_remembered_only_while_the_player_stays),
        STUDIO_TEST(a_missing_bone_falls_back_toward_the_root),
        STUDIO_TEST(a_new_rig_on_the_same_subject_keeps_the_lag),
        STUDIO_TEST(a_cut_starts_at_rest_on_the_new_subject_at_its_own_instant_within_the_frame),
        STUDIO_TEST(thousands_of_players_come_and_go_up_to_the_limit),
        STUDIO_TEST(the_aim_and_the_leash_glide_to_the_fallback_and_back_as_the_pivot_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
