/* The automatic director in a game's own process. */
#include "camsync_direct.h"
#include "tests/solver/studio.h"

static camsync_direct *direct;

static void start(camsync_direct_rules rules) {
    rules.size = sizeof rules;
    require(camsync_direct_open(client, &rules, &direct) == CAMSYNC_OK);
}

static int cuts_in(double seconds) {
    int cuts = 0;
    for (long i = 0; i < lround(seconds * 20); i++) {
        ok(camsync_update(client, 0.05));
        int32_t result = camsync_direct_update(direct);
        ok(result);
        cuts += result;
    }
    return cuts;
}

static uint64_t subject(void) {
    uint64_t id = 0;
    if (camsync_get_players(client, NULL, CAMSYNC_TARGET, &id, 1) == 0)
        ok(camsync_get_players(client, NULL, CAMSYNC_GROUP, &id, 1));
    return id;
}

/* A wall across the first axis at 0, if `user` is not NULL. */
static double cast_at_wall(void *user, const double *from, const double *to, double radius) {
    (void)radius;
    return user && from[0] * to[0] < 0 ? from[0] / (from[0] - to[0]) : 1;
}

TEST(players_who_face_each_other_are_chosen_unless_a_wall_is_between_them_in_any_axes) {
    for (int run = 0; run < 4; run++) {
        bool unreal = run % 2, wall = run / 2;
        reopen_in(unreal ? CAMSYNC_AXES_UNREAL : CAMSYNC_AXES_GLTF);
        ok(camsync_set_walls(client, cast_at_wall, wall ? client : NULL));
        double metre = unreal ? 100 : 1, along_x = unreal ? 0 : 90;
        const double xs[] = {900, -4, 4, 500, 512}, facings[] = {0, 0, 180, 0, 180};
        for (int i = 0; i < 5; i++)
            put_facing(i + 1, xs[i] * metre, 0, 0, along_x + facings[i]);
        start((camsync_direct_rules){0});
        assert_int_equal(cuts_in(1), 1);
        assert_between(subject(), wall ? 4 : 2, wall ? 5 : 3);
        camsync_direct_close(direct);
    }
}

TEST(a_lone_player_is_shown_from_changing_angles_and_never_by_a_jump_cut) {
    put(1, 0, 1.6, 0);
    start((camsync_direct_rules){0});
    cuts_in(1);
    int cuts = 0;
    for (int i = 0; i < 1200; i++) {
        camsync_pose before = look(NULL, WIDE);
        if (cuts_in(0.05) == 0)
            continue;
        assert_between(angle_between(before.forward, frame(0).forward), 30, 180);
        cuts++;
    }
    assert_between(cuts, 4, 10);
    camsync_direct_close(direct);
}

TEST(it_waits_for_as_long_as_a_person_holds_or_changes_the_program) {
    put(1, 0, 1.6, 0);
    start((camsync_direct_rules){.yield = 20});
    cuts_in(1);
    camsync_camera_info info = {.size = sizeof info};
    ok(camsync_camera_named(client, NULL, &info));
    assert_true(camsync_direct_yielding(direct) == 0);
    cut(info.name, "fov=30");
    assert_int_equal(cuts_in(15), 0);
    assert_near(camsync_direct_yielding(direct), 5, 0.2);
    for (int i = 0; i < 600; i++) {
        ok(camsync_drag(client, info.name));
        assert_int_equal(cuts_in(0.05), 0);
    }
    ok(camsync_release(client, info.name));
    assert_int_equal(cuts_in(19), 0);
    assert_int_equal(cuts_in(2), 1);
    camsync_direct_close(direct);
}

TEST(a_change_that_is_made_at_once_after_one_of_its_cuts_is_a_person_s) {
    put(1, 0, 1.6, 0);
    start((camsync_direct_rules){.yield = 1});
    for (int round = 0; round < 3; round++) {
        int frames = 0;
        while (cuts_in(0.05) == 0)
            require(frames++ < 1200);
        assert_true(camsync_direct_yielding(direct) == 0);
        ok(camsync_update(client, 0.01));
        camsync_camera_info info = {.size = sizeof info};
        ok(camsync_camera_named(client, NULL, &info));
        cut(info.name, round == 0 ? "fov=30" : round == 1 ? "fov=31" : "fov=32");
        cuts_in(0.15);
        assert_true(camsync_direct_yielding(direct) > 0);
    }
    camsync_direct_close(direct);
}

/* Each leaves on air the camera that the director last saw there, or the one that it took. */
TEST(a_person_s_cut_is_noticed_though_the_program_ends_up_as_it_was) {
    static const struct {
        double after;           /* seconds from the director's cut */
        const char *cameras[2]; /* an empty name is the camera that it took */
    } rounds[] = {{0, {"main"}}, {0, {""}}, {0.5, {""}}, {0.5, {"main", ""}}};
    put(1, 0, 1.6, 0);
    cut("main", "target=1");
    start((camsync_direct_rules){.yield = 1});
    for (size_t round = 0; round < sizeof rounds / sizeof *rounds; round++) {
        int frames = 0;
        while (cuts_in(0.05) == 0)
            require(frames++ < 1200);
        ok(camsync_update(client, 0.01));
        camsync_camera_info taken = {.size = sizeof taken};
        ok(camsync_camera_named(client, NULL, &taken));
        cuts_in(rounds[round].after);
        assert_true(camsync_direct_yielding(direct) == 0);
        const char *const *cameras = rounds[round].cameras;
        for (int i = 0; i < 2 && cameras[i]; i++)
            ok(camsync_take(client, cameras[i][0] ? cameras[i] : taken.name, NULL));
        cuts_in(0.15);
        assert_true(camsync_direct_yielding(direct) > 0);
    }
    camsync_direct_close(direct);
}

TEST(it_starts_again_after_a_reset_and_leaves_a_player_who_has_gone) {
    put(1, 0, 1.6, 0);
    start((camsync_direct_rules){0});
    cuts_in(1);
    ok(camsync_reset(client));
    put(1, 0, 1.6, 0);
    assert_int_equal(cuts_in(0.5), 1);
    put(2, 90, 1.6, 0);
    ok(camsync_remove_player(client, 1));
    assert_int_equal(cuts_in(2.2), 1);
    assert_int_equal(subject(), 2);
    camsync_direct_close(direct);
}

TEST(bad_rules_are_refused_by_name_and_good_ones_take_effect) {
    put(1, 0, 1.6, 0);
    start((camsync_direct_rules){0});
    const camsync_direct_rules bad[] = {{sizeof *bad, .min_shot = -1},
                                        {sizeof *bad, .look_ahead = NAN},
                                        {sizeof *bad, .yield = INFINITY},
                                        {4, .min_shot = 1}};
    const char *causes[] = {"min_shot", "look_ahead", "yield", "size"};
    for (int i = 0; i < 4; i++) {
        assert_int_equal(camsync_direct_set_rules(direct, &bad[i]), CAMSYNC_E_INVALID);
        assert_contains(camsync_last_error(client), causes[i]);
    }
    ok(camsync_direct_set_rules(direct, &(camsync_direct_rules){sizeof *bad, .min_shot = 60}));
    assert_int_equal(cuts_in(59), 1);
    camsync_direct_close(direct);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(
            players_who_face_each_other_are_chosen_unless_a_wall_is_between_them_in_any_axes),
        STUDIO_TEST(a_lone_player_is_shown_from_changing_angles_and_never_by_a_jump_cut),
        STUDIO_TEST(it_waits_for_as_long_as_a_person_holds_or_changes_the_program),
        STUDIO_TEST(a_change_that_is_made_at_once_after_one_of_its_cuts_is_a_person_s),
        STUDIO_TEST(a_person_s_cut_is_noticed_though_the_program_ends_up_as_it_was),
        STUDIO_TEST(it_starts_again_after_a_reset_and_leaves_a_player_who_has_gone),
        STUDIO_TEST(bad_rules_are_refused_by_name_and_good_ones_take_effect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
