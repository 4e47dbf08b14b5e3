/* Hand-held cameras: who holds them, and what others see. */
#include "tests/sim/scene.h"

static const double DEGREES_A_SECOND = 30, RADIUS = 3;

static camsync_hand hand_at(double degrees) {
    double x = sin(degrees * M_PI / 180), z = cos(degrees * M_PI / 180);
    return (camsync_hand){{RADIUS * x, 1.6, RADIUS * z}, {-x, 0, -z}, 0};
}

static int32_t grab(sim_game *game, double degrees) {
    camsync_hand hand = hand_at(degrees);
    return camsync_grab(game->client, "main", &hand);
}

static void walk_round(sim_game *game) {
    grab(game, DEGREES_A_SECOND * (double)game->world->now_us / CS_SECOND);
}

static void hold_still(sim_game *game) {
    grab(game, 40);
}

static camsync_camera_info info_of(const sim_game *game) {
    camsync_camera_info info = {.size = sizeof info};
    ok(camsync_camera_named(game->client, "main", &info));
    return info;
}

static bool is_held(const sim_game *game) {
    return info_of(game).flags & CAMSYNC_CAMERA_HELD;
}

static sim_game *add_holder(sim_world *world, void (*move)(sim_game *)) {
    sim_game *holder = settled(JOIN(world, .name = "Ada", .path = FAR));
    holder->on_frame = move;
    sim_run(world, 1);
    assert_true(info_of(holder).flags & CAMSYNC_CAMERA_HELD_HERE);
    return holder;
}

TEST(of_two_who_grab_in_one_instant_one_holds_and_the_other_is_told_who) {
    for (uint64_t seed = 1; seed <= 10; seed++) {
        sim_game *director = open_show(seed, seed % 2);
        sim_world *world = director->world;
        sim_game *both[] = {settled(JOIN(world, .name = "Ada", .path = JITTERY)),
                            settled(JOIN(world, .name = "Grace", .path = JITTERY))};
        ok(grab(both[0], 40));
        ok(grab(both[1], -40));
        sim_run(world, 0.6);
        size_t lost = both[1]->events[CAMSYNC_EVENT_REFUSED];
        require(lost + both[0]->events[CAMSYNC_EVENT_REFUSED] == 1);
        assert_contains(both[lost]->last[CAMSYNC_EVENT_REFUSED].text, both[!lost]->name);
        assert_int_equal(grab(both[lost], 0), CAMSYNC_E_HELD);
        for (uint32_t i = 0; i < world->game_count; i++) {
            camsync_camera_info info = info_of(world->games[i]);
            assert_string_equal(info.holder, both[!lost]->name);
            assert_near(shown(world->games[i], CAMSYNC_YAW), lost ? -40 : 40, 0.001);
        }
        close_show(world);
    }
}

TEST(a_set_on_a_held_camera_rolls_back_until_the_holder_lets_go) {
    sim_game *director = open_show(1, false);
    sim_game *holder = add_holder(director->world, hold_still);
    sim_run(holder->world, 10);
    set(director, CAMSYNC_FOV, 20, NULL);
    sim_run(holder->world, 0.1);
    assert_int_equal(director->last[CAMSYNC_EVENT_REFUSED].code, CAMSYNC_E_HELD);
    assert_contains(director->last[CAMSYNC_EVENT_REFUSED].text, "Ada");
    assert_near(shown(director, CAMSYNC_FOV), 60, 0);
    holder->on_frame = NULL;
    ok(camsync_release(holder->client, "main"));
    run_until(holder->world, !is_held(director), 0.1);
    set(director, CAMSYNC_FOV, 20, NULL);
    sim_run(holder->world, 0.2);
    assert_near(shown(holder, CAMSYNC_FOV), 20, 0);
    assert_near(shown(holder, CAMSYNC_YAW), -40, 0.001);
    close_show(holder->world);
}

TEST(a_hold_ends_within_3_s_of_its_holder_going_silent) {
    double worst = 0;
    for (uint64_t seed = 1; seed <= 20; seed++) {
        sim_game *director = open_show(seed, false);
        sim_world *world = director->world;
        sim_game *holder = add_holder(world, walk_round);
        sim_run(world, sim_between(world, 0, 1));
        int64_t silent_us = world->now_us;
        sim_stall(holder, 4);
        holder->on_frame = NULL;
        run_until(world, !is_held(director), 3);
        worst = fmax(worst, seconds_since(world, silent_us));
        close_show(world);
    }
    figure("the camera is free within %.2f s\n", worst);
}

TEST(a_director_breaks_a_hold_and_the_holder_is_told_whether_it_moves_or_not) {
    for (int still = 0; still < 2; still++) {
        sim_game *director = open_show(2, true);
        sim_game *holder = add_holder(director->world, still ? hold_still : walk_round);
        ok(camsync_break_hold(director->client, "main"));
        sim_run(holder->world, 1);
        assert_int_equal(holder->events[CAMSYNC_EVENT_REFUSED], 1);
        assert_contains(holder->last[CAMSYNC_EVENT_REFUSED].text, "broke the hold");
        assert_int_equal(grab(holder, 0), CAMSYNC_E_HELD);
        assert_false(is_held(director));
        ok(camsync_release(holder->client, "main"));
        sim_run(holder->world, 1);
        assert_true(is_held(director));
        holder->on_frame = NULL;
        close_show(holder->world);
    }
}

TEST(a_holder_that_keeps_still_has_its_camera_again_after_a_restart_or_a_stall) {
    sim_game *director = open_show(3, false);
    sim_game *holder = add_holder(director->world, hold_still);
    sim_kill(holder->world, 0.5);
    sim_run(holder->world, 10);
    assert_true(is_held(director));
    sim_stall(holder, 5);
    sim_run(holder->world, 4);
    assert_false(is_held(director));
    sim_run(holder->world, 2);
    assert_true(is_held(director));
    holder->on_frame = NULL;
    close_show(holder->world);
}

typedef struct {
    pace steps; /* as shares of the hand's own step */
    double last[3];
} glide;

static void put_subject(sim_game *game) {
    camsync_player player = {.id = 1, .bone_mask = 1, .bones = {{0, 1.6, 0}}};
    ok(camsync_put_player(game->client, &player));
}

static void note_glide(sim_game *game) {
    glide *motion = game->context;
    camsync_pose pose;
    ok(camsync_solve(game->client, "main", 16.0 / 9, &pose));
    double step =
        hypot(hypot(pose.position[0] - motion->last[0], pose.position[1] - motion->last[1]),
              pose.position[2] - motion->last[2]);
    note_step(&motion->steps, step * game->setup.fps / (RADIUS * DEGREES_A_SECOND * M_PI / 180));
    memcpy(motion->last, pose.position, sizeof motion->last);
    assert_near(hypot(pose.position[0], pose.position[2]), RADIUS, 0.05);
}

static pace measure_glide(const char *name, int32_t param, double value, sim_path path) {
    sim_game *director = open_show(4, false);
    sim_world *world = director->world;
    sim_game *holder = settled(JOIN(world, .path = path, .fps = 90));
    sim_game *viewer = settled(JOIN(world, .path = path, .fps = 144));
    glide motion = {0};
    put_subject(holder);
    put_subject(viewer);
    ok(camsync_set_player(director->client, "main", CAMSYNC_TARGET, 1));
    set(director, param, value, NULL);
    sim_run(world, 1);
    holder->on_frame = walk_round;
    sim_run(world, 2);
    uint64_t rev = director->status.rev;
    viewer->context = &motion;
    viewer->on_frame = note_glide;
    sim_run(world, 20);
    figure("%s: %.1f changes a second; steps at 144 fps are %.2f to %.2f of the hand's\n", name,
           (double)(director->status.rev - rev) / 20, motion.steps.least_step,
           motion.steps.most_step);
    assert_between(director->status.rev - rev, 550, 30 * 20 + 2);
    holder->on_frame = viewer->on_frame = NULL;
    close_show(world);
    return motion.steps;
}

static void check_glide(const char *name, int32_t param, double value, sim_path path,
                        double tolerance) {
    pace steps = measure_glide(name, param, value, path);
    assert_near(steps.least_step, 1, tolerance);
    assert_near(steps.most_step, 1, tolerance);
}

TEST(others_see_a_grab_move_in_every_frame_at_144_fps_also_under_spin_crane_and_fit) {
    check_glide("plain", CAMSYNC_FOV, 50, FAR, 0.1);
    check_glide("spin", CAMSYNC_SPIN, 45, FAR, 0.1);
    check_glide("crane", CAMSYNC_CRANE_PERIOD, 20, FAR, 0.15);
    check_glide("fit", CAMSYNC_FIT, CAMSYNC_FIT_MOVE, FAR, 0.1);
    check_glide("jitter", CAMSYNC_FOV, 50, JITTERY, 0.4);
    pace lossy = measure_glide("10% loss", CAMSYNC_FOV, 50, LOSSY);
    figure("10%% loss: still in %u of %u frames\n", lossy.still_frames, lossy.frames);
    assert_true(lossy.still_frames < lossy.frames / 100);
    assert_between(lossy.most_step, 1, 3);
}

TEST(a_grab_in_a_blend_between_subjects_does_not_throw_the_camera_on_another_screen) {
    sim_game *director = open_show(9, false);
    sim_world *world = director->world;
    sim_game *viewer = settled(JOIN(world, .path = FAR));
    for (uint64_t id = 1; id <= 2; id++) {
        camsync_player player = {.id = id, .bone_mask = 1, .bones = {{10.0 * (double)id}}};
        ok(camsync_put_player(director->client, &player));
        ok(camsync_put_player(viewer->client, &player));
        ok(camsync_set_player(director->client, "main", CAMSYNC_TARGET, id));
        ok(camsync_commit(director->client, BLEND(.seconds = id == 1 ? 0 : 6)));
        sim_run(world, 2);
    }
    camsync_pose pose;
    camsync_hand hand = {0};
    ok(camsync_solve(director->client, "main", 1, &pose));
    memcpy(hand.position, pose.position, sizeof hand.position);
    memcpy(hand.forward, pose.forward, sizeof hand.forward);
    for (int frame = 0; frame < 100; frame++) {
        ok(camsync_grab(director->client, "main", &hand));
        sim_run(world, 0.02);
        ok(camsync_solve(viewer->client, "main", 1, &pose));
        assert_near(pose.position[0], hand.position[0], frame < 20 ? 0.5 : 1e-3);
    }
    ok(camsync_release(director->client, "main"));
    close_show(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(of_two_who_grab_in_one_instant_one_holds_and_the_other_is_told_who),
        cmocka_unit_test(a_set_on_a_held_camera_rolls_back_until_the_holder_lets_go),
        cmocka_unit_test(a_hold_ends_within_3_s_of_its_holder_going_silent),
        cmocka_unit_test(a_director_breaks_a_hold_and_the_holder_is_told_whether_it_moves_or_not),
        cmocka_unit_test(a_holder_that_keeps_still_has_its_camera_again_after_a_restart_or_a_stall),
        cmocka_unit_test(
            others_see_a_grab_move_in_every_frame_at_144_fps_also_under_spin_crane_and_fit),
        cmocka_unit_test(
            a_grab_in_a_blend_between_subjects_does_not_throw_the_camera_on_another_screen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
