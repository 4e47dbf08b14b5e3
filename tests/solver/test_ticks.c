/* With timed samples and a game time, the pose is a function of the samples and the log. */
#include "tests/solver/boxes.h"

enum { PLAYERS = 3, SECONDS = 12, CHECKS_A_SECOND = 2, CHECKS = SECONDS * CHECKS_A_SECOND };

/* The game's clock is not the room's, and its samples fall between ticks. */
#define GAME_START 1000.003
#define SAMPLE_RATE 47.0

/* Runs, reverses and spins among the boxes. Player 1 is warped, and player 3 is away for a while.
 */
static camsync_player sample_of(uint64_t id, int index) {
    double t = index / SAMPLE_RATE, phase = (double)id * 2, shift = id == 1 && index >= 350 ? 4 : 0;
    camsync_player player = head_at(id, 7 * sin(0.9 * t + phase) + sin(3.1 * t) + shift,
                                    1.6 + 0.3 * sin(7 * t), 2.5 * sin(1.7 * t + phase));
    player.flags = CAMSYNC_PLAYER_TIMED | (id == 1 && index == 350 ? CAMSYNC_PLAYER_WARP : 0) |
                   (id == 3 && index >= 200 && index < 260 ? CAMSYNC_PLAYER_GONE : 0);
    player.facing = 200 * sin(1.3 * t + phase) + 20 * shift;
    player.time = GAME_START + t;
    return player;
}

static void build_yard(void) {
    add_floor();
    add_box(V(-20, 0, 3.2), V(3, 6, 4));
    add_box(V(-3, 0, -5), V(20, 6, -3.4));
    add_box(V(-20, 4, -20), V(0, 5, 20));
}

typedef struct viewer {
    double fps; /* 0 is uneven frames, with stalls */
    bool late;  /* a sample is put only once its time has come */
    double joins, history;
    const char *camera;
    bool previews;
} viewer;

static void schedule(const char *camera, const char *settings, double at, double seconds) {
    camsync_blend how = {.size = sizeof how, .seconds = seconds, .after = at};
    if (settings) {
        stage(camera, settings);
        ok(camsync_commit(client, &how));
    } else {
        ok(camsync_take(client, camera, &how));
    }
}

static void lay_show(const char *settings, bool eventful) {
    ok(camsync_set_rail(client, "rail", (const double[]){-9, 2, 2, 0, 3, -2, 9, 2, 2}, 3, 0));
    set("target=1 %s", settings);
    cut("other", "target=2 mode=chase yaw=170 distance=4 avoid=0.2 avoid_style=steer");
    if (!eventful)
        return;
    schedule("main", "yaw=140 distance=4 position_smoothing=0.1", 1.234, 1.5);
    schedule("main", "target=3", 3.307, 0);
    schedule("main", "target=1", 6.011, 1.3);
    schedule("other", NULL, 8.109, 1.7);
    schedule("main", NULL, 10.6003, 0);
}

static void frame_at(double t, double dt, int *next, bool late) {
    for (; (*next - !late) / SAMPLE_RATE <= t; ++*next)
        for (uint64_t id = 1; id <= PLAYERS; id++) {
            camsync_player player = sample_of(id, *next);
            ok(camsync_put_player(client, &player));
        }
    camsync_step step = {sizeof step, CAMSYNC_STEP_GAME_TIME | CAMSYNC_STEP_PLAY_TIME, .dt = dt,
                         .game_time = GAME_START + t, .play_time = t};
    ok(camsync_update_step(client, &step));
}

/* The poses at each half second, which every viewer has a frame at. */
static void watch(const char *settings, bool eventful, viewer v, camsync_pose *poses) {
    reopen();
    use_boxes();
    lay_show(settings, eventful);
    uint64_t seed = 5;
    int next = (int)(fmax(v.joins - v.history, 0) * SAMPLE_RATE);
    double t = v.joins, dt = 0;
    for (int check = (int)(v.joins * CHECKS_A_SECOND); check < CHECKS;) {
        frame_at(t, dt, &next, v.late);
        if (v.previews)
            look("other", WIDE);
        camsync_pose pose = look(v.camera, WIDE);
        if (t * CHECKS_A_SECOND == check)
            poses[check++] = pose;
        dt = v.fps > 0 ? 1 / v.fps : pow(random_between(&seed, 0.1, 0.9), 4);
        dt = fmin(dt, (double)check / CHECKS_A_SECOND - t);
        t = fabs((t + dt) * CHECKS_A_SECOND - check) < 1e-6 ? (double)check / CHECKS_A_SECOND
                                                            : t + dt;
    }
}

static void assert_agree(const camsync_pose *a, const camsync_pose *b, int from, double metres) {
    for (int i = from; i < CHECKS; i++) {
        assert_between(apart(a[i].position, b[i].position), 0, metres);
        assert_between(angle_between(a[i].forward, b[i].forward), 0, 10 * metres);
        assert_between(angle_between(a[i].up, b[i].up), 0, 10 * metres);
        assert_near(a[i].fov, b[i].fov, 10 * metres);
    }
}

static const char *const shots[] = {"mode=body max_turn=100 bank=0.5 keep_in=0.5",
                                    "mode=world deadzone=0.4 look_ahead=0.3 max_lag=1 avoid=0.2",
                                    "mode=chase yaw=180 turn_radius=1 avoid=0.2 avoid_style=steer",
                                    "mode=turret anchor=0,3.5,0 fit=zoom fallback=2",
                                    "mode=rail rail=rail rail_follow=true",
                                    "mode=toward look_at=2 yaw=180 side=0.4 avoid=0.2 spin=20",
                                    "mode=eye shake=2",
                                    "group=1,2,3 fit=move pitch=20 avoid=0.2 avoid_style=steer",
                                    "group=1,2,3 fit=zoom pitch=70 distance=30"};

TEST(every_mode_gives_the_same_poses_at_any_frame_rate_with_cuts_blends_walls_and_warps) {
    const double rates[] = {10, 144, 1000, 0};
    camsync_pose expected[CHECKS] = {0}, poses[CHECKS] = {0};
    build_yard();
    for (size_t shot = 0; shot < sizeof shots / sizeof *shots; shot++) {
        watch(shots[shot], true, (viewer){.fps = 30}, expected);
        assert_between(apart(expected[3].position, expected[9].position) +
                           angle_between(expected[3].forward, expected[9].forward),
                       1, INFINITY);
        for (int i = 0; i < 4; i++) {
            if (rates[i] == 1000 && strstr(shots[shot], "pitch=70"))
                continue; /* slow, and no different */
            watch(shots[shot], true, (viewer){.fps = rates[i], .previews = i % 2}, poses);
            assert_agree(expected, poses, 0, 1e-4);
        }
    }
}

TEST(a_frame_past_the_newest_sample_leaves_no_trace) {
    camsync_pose expected[CHECKS] = {0}, poses[CHECKS] = {0};
    build_yard();
    watch(shots[2], false, (viewer){.fps = 10, .late = true}, expected);
    watch(shots[2], false, (viewer){.fps = 240, .late = true}, poses);
    assert_agree(expected, poses, 0, 1e-4);
}

TEST(a_camera_that_is_solved_by_name_is_the_same_at_any_frame_rate) {
    camsync_pose expected[CHECKS] = {0}, poses[CHECKS] = {0};
    build_yard();
    watch("", true, (viewer){.fps = 10, .camera = "other"}, expected);
    watch("", true, (viewer){.fps = 144, .camera = "other"}, poses);
    assert_agree(expected, poses, 0, 1e-4);
}

TEST(a_joiner_with_the_last_seconds_is_in_step_at_once_and_one_without_after_five) {
    const char *const forgetful[] = {"mode=body", "mode=chase yaw=180 recenter=0.5",
                                     "mode=body yaw=180 avoid=0.2 avoid_style=steer",
                                     "group=1,2 fit=zoom pitch=80 distance=20"};
    camsync_pose expected[CHECKS] = {0}, poses[CHECKS] = {0};
    build_yard();
    for (int i = 0; i < 4; i++) {
        watch(forgetful[i], false, (viewer){.fps = 60}, expected);
        watch(forgetful[i], false, (viewer){.fps = 30, .joins = 6.5, .history = 6}, poses);
        assert_agree(expected, poses, 13, 1e-3);
        watch(forgetful[i], false, (viewer){.fps = 30, .joins = 1.5}, poses);
        assert_between(apart(expected[3].position, poses[3].position), 0.1, INFINITY);
        assert_agree(expected, poses, 13, 0.01);
    }
}

static camsync_pose pose_after(void (*lay)(void), double fps, bool bystander) {
    reopen();
    use_boxes();
    lay();
    int next = 0;
    for (int i = 0, sent = 0; i <= 3 * fps; i++) {
        for (; bystander && sent / 5.0 <= i / fps; sent++) {
            camsync_player far = head_at(9, 100, 1, 100);
            far.flags = CAMSYNC_PLAYER_TIMED;
            far.time = GAME_START + sent / 5.0;
            ok(camsync_put_player(client, &far));
        }
        frame_at(i / fps, 1 / fps, &next, false);
        look(NULL, WIDE);
    }
    return look(NULL, WIDE);
}

static void lay_a_change_of_smoothing(void) {
    set("target=1");
    schedule("main", "position_smoothing=1", 2.59, 0);
}

TEST(a_bystanders_late_samples_do_not_move_a_change_to_earlier_ticks) {
    add_floor();
    camsync_pose alone = pose_after(lay_a_change_of_smoothing, 30, false);
    camsync_pose watched = pose_after(lay_a_change_of_smoothing, 150, true);
    assert_between(apart(watched.position, alone.position), 0, 1e-6);
}

static void lay_a_quick_retake(void) {
    set("target=1 yaw=180 distance=6 avoid=0.2");
    cut("other", "target=2");
    schedule("other", NULL, 1.81, 1);
    schedule("main", NULL, 2.83, 0);
}

TEST(a_camera_that_is_off_air_for_less_than_a_frame_is_retaken_alike) {
    build_yard();
    camsync_pose slow = pose_after(lay_a_quick_retake, 10, false);
    camsync_pose fast = pose_after(lay_a_quick_retake, 240, false);
    assert_between(apart(fast.position, slow.position), 0, 1e-6);
}

TEST(a_stall_of_an_hour_costs_no_more_than_one_of_ten_seconds) {
    long casts[2];
    add_floor();
    for (int i = 0; i < 2; i++) {
        reopen();
        use_boxes();
        set("target=1 avoid=0.2");
        int next = 0;
        frame_at(0, 0, &next, false);
        boxes.casts = 0;
        frame_at(i ? 3600 : 10, i ? 3600 : 10, &next, false);
        casts[i] = boxes.casts;
    }
    assert_between(casts[0], 1, 2000);
    assert_between(casts[1], 1, 2000);
}

TEST(a_paused_camera_stands_still_until_it_is_directed_and_then_eases_out) {
    camsync_step paused = {sizeof paused, CAMSYNC_STEP_GAME_TIME, .dt = 0.05, .game_time = 1};
    add_box(V(-20, -5, 2), V(0, 10, 3));
    use_boxes();
    set("target=1 mode=world pitch=0 distance=6 avoid=0.2 position_smoothing=0 deadzone=0");
    for (int i = 0; i <= 21; i++) {
        camsync_player player = head_at(1, 0.5 * i - 9, 1.6, 0);
        player.flags = CAMSYNC_PLAYER_TIMED;
        player.time = i / 20.0;
        ok(camsync_put_player(client, &player));
    }
    ok(camsync_update_step(client, &(camsync_step){sizeof paused, paused.flags, .game_time = 0}));
    ok(camsync_update_step(client, &paused));
    camsync_pose first = look(NULL, WIDE);
    assert_between(first.position[2], 1.8, 3);
    for (int i = 0; i < 200; i++) {
        if (i == 40) {
            assert_at(look(NULL, WIDE).position, first.position[0], 1.6, first.position[2], 0);
            set("yaw=180");
        }
        ok(camsync_update_step(client, &paused));
    }
    assert_at(look(NULL, WIDE).position, 1, 1.6, -6, 1e-4);
}

TEST(a_player_that_is_not_put_is_dropped_if_the_client_asks) {
    camsync_close(client);
    camsync_config config = {.size = sizeof config, .flags = CAMSYNC_OPEN_DROP_UNPUT};
    require(camsync_open(&config, &client) == 0);
    set("target=1");
    for (int i = 0; i < 4; i++) {
        if (i != 2)
            put(1, i, 0, 0);
        assert_int_equal(frame(0.1).flags & CAMSYNC_POSE_LOST, i == 2 ? CAMSYNC_POSE_LOST : 0);
    }
    assert_int_equal(count_events(CAMSYNC_EVENT_LOST), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BOXES_TEST(
            every_mode_gives_the_same_poses_at_any_frame_rate_with_cuts_blends_walls_and_warps),
        BOXES_TEST(a_frame_past_the_newest_sample_leaves_no_trace),
        BOXES_TEST(a_camera_that_is_solved_by_name_is_the_same_at_any_frame_rate),
        BOXES_TEST(a_joiner_with_the_last_seconds_is_in_step_at_once_and_one_without_after_five),
        BOXES_TEST(a_bystanders_late_samples_do_not_move_a_change_to_earlier_ticks),
        BOXES_TEST(a_camera_that_is_off_air_for_less_than_a_frame_is_retaken_alike),
        BOXES_TEST(a_stall_of_an_hour_costs_no_more_than_one_of_ten_seconds),
        BOXES_TEST(a_paused_camera_stands_still_until_it_is_directed_and_then_eases_out),
        BOXES_TEST(a_player_that_is_not_put_is_dropped_if_the_client_asks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
