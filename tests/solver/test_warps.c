/* Whatever a warp does to the subject, the shot keeps its place relative to it. */
#include "tests/solver/studio.h"

#define FRAME (1.0 / 60)

static void put_flagged(double x, double z, double facing, uint32_t flags, double time) {
    camsync_player player = head_at(1, x, 1, z);
    player.facing = facing;
    player.flags = flags;
    player.time = time;
    ok(camsync_put_player(client, &player));
}

static camsync_pose frame_at(double time) {
    camsync_step step = {sizeof step, CAMSYNC_STEP_GAME_TIME, .dt = FRAME, .game_time = time};
    ok(camsync_update_step(client, &step));
    return look(NULL, WIDE);
}

/* At a steady 100 m/s along +Z; then from the origin, turned by `turn`. */
static void assert_place_kept(const char *mode, double turn, uint32_t flags, bool turns) {
    reopen();
    set("target=1 yaw=180 pitch=0 distance=4 deadzone=0 mode=%s", mode);
    for (int i = 0; i < 620; i++) {
        double along = 100 * FRAME * (i < 600 ? i : i - 600), facing = i < 600 ? 0 : turn;
        double x = along * sin(facing * DEGREE), z = along * cos(facing * DEGREE);
        put_flagged(x, z, facing, i == 600 ? flags : flags & CAMSYNC_PLAYER_TIMED, i * FRAME);
        camsync_pose pose = flags & CAMSYNC_PLAYER_TIMED ? frame_at(i * FRAME) : frame(FRAME);
        double behind = turns ? facing * DEGREE : 0;
        if (i >= 599 && (turns || i <= 600))
            assert_at(pose.position, x - 29 * sin(behind), 1, z - 29 * cos(behind), 1e-6);
    }
}

TEST(the_lag_is_the_same_after_a_warp_that_moves_or_turns_the_subject_flagged_or_found) {
    for (uint32_t flags = 0; flags < 4; flags++)
        for (int turn = 0; turn <= 90; turn += 90) {
            assert_place_kept("body", turn, flags, true);
            assert_place_kept("chase", turn, flags, true);
            assert_place_kept("world", turn, flags, turn == 0);
        }
}

TEST(a_chased_car_that_has_reversed_is_seen_from_behind_after_a_reset) {
    set("target=1 mode=chase yaw=180 pitch=0 distance=4 position_smoothing=0 deadzone=0");
    for (int i = 0; i <= 300; i++) {
        put_flagged(0, -0.1 * i, 0, 0, 0);
        frame(FRAME);
    }
    assert_at(look(NULL, WIDE).position, 0, 1, -26, 1e-6);
    put_flagged(10, 0, 90, CAMSYNC_PLAYER_WARP, 0);
    assert_at(frame(FRAME).position, 6, 1, 0, 1e-9);
}

TEST(timed_samples_run_on_past_the_newest_at_any_speed_that_is_not_a_warp) {
    const double speeds[] = {390, 410, 2400};
    for (int k = 0; k < 3; k++) {
        reopen();
        set("target=1 position_smoothing=0 deadzone=0");
        for (int i = 0, sent = 0; i < 144; i++) {
            for (; sent / 50.0 <= i / 144.0; sent++)
                put_flagged(speeds[k] * sent / 50, 0, 0, CAMSYNC_PLAYER_TIMED, sent / 50.0);
            double x = frame_at(i / 144.0).pivot[0];
            if (sent > 1)
                assert_near(x, speeds[k] * i / 144, 1e-6);
        }
    }
}

TEST(a_jump_between_timed_samples_comes_at_the_later_ones_time_flagged_or_found) {
    for (int flagged = 0; flagged < 2; flagged++) {
        reopen();
        set("target=1 teleport=%d", flagged ? 50 : 5);
        for (int i = 0; i < 4; i++)
            put_flagged(i < 2 ? 0 : 20, 0, 0,
                        CAMSYNC_PLAYER_TIMED | (flagged && i == 2 ? CAMSYNC_PLAYER_WARP : 0),
                        0.0535 * i);
        for (int ms = 0; ms < 150; ms++)
            assert_near(frame_at(ms / 1000.0).pivot[0], ms < 107 ? 0 : 20, 1e-9);
    }
}

TEST(a_warp_counts_on_a_sample_that_is_put_again_and_on_a_return_within_a_tick) {
    const uint32_t timed = CAMSYNC_PLAYER_TIMED, warp = timed | CAMSYNC_PLAYER_WARP;
    set("target=1");
    put_flagged(0, 0, 0, timed, 0);
    put_flagged(0, 0, 0, timed, 0.1);
    put_flagged(20, 0, 0, warp, 0.1);
    put_flagged(20, 0, 0, timed | CAMSYNC_PLAYER_GONE, 0.202);
    put_flagged(40, 0, 0, warp, 0.204);
    put_flagged(40, 0, 0, timed, 0.3);
    frame_at(0);
    assert_near(frame_at(0.15).pivot[0], 20, 1e-9);
    assert_near(frame_at(0.25).pivot[0], 40, 1e-9);
}

TEST(a_removed_player_is_in_the_replay_of_the_seconds_before) {
    for (int removed = 180; removed < 200; removed++) {
        camsync_close(client);
        camsync_config config = {.size = sizeof config, .history = 20};
        require(camsync_open(&config, &client) == 0);
        set("target=1");
        for (int f = 0, sent = 0; f < 210; f++) {
            for (; f < removed && sent * 0.05 <= f / 60.0 + 0.1; sent++)
                put_flagged(sent, 0, 0, CAMSYNC_PLAYER_TIMED, sent * 0.05);
            if (f == removed)
                ok(camsync_remove_player(client, 1));
            frame_at(f / 60.0);
        }
        double shown;
        ok(camsync_rewind(client, 1, 1, 1));
        ok(camsync_shown_time(client, 3.5, &shown));
        assert_false(frame_at(3.5).flags & CAMSYNC_POSE_LOST);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(
            the_lag_is_the_same_after_a_warp_that_moves_or_turns_the_subject_flagged_or_found),
        STUDIO_TEST(a_chased_car_that_has_reversed_is_seen_from_behind_after_a_reset),
        STUDIO_TEST(timed_samples_run_on_past_the_newest_at_any_speed_that_is_not_a_warp),
        STUDIO_TEST(a_jump_between_timed_samples_comes_at_the_later_ones_time_flagged_or_found),
        STUDIO_TEST(a_warp_counts_on_a_sample_that_is_put_again_and_on_a_return_within_a_tick),
        STUDIO_TEST(a_removed_player_is_in_the_replay_of_the_seconds_before),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
