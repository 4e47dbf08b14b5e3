#include "proto/rail.h"
#include "tests/support/check.h"

enum { TIME = CS_KEY_TIME, AIM = CS_KEY_AIM, ROLL = CS_KEY_ROLL, FOV = CS_KEY_FOV };

static cs_rail_points points;
static cs_error error;

static int lay(const double (*at)[3], const cs_key_values *keys, uint32_t count, bool loop) {
    points = (cs_rail_points){.count = count, .loop = loop};
    for (uint32_t i = 0; i < 3 * count; i++)
        points.at[i / 3][i % 3] = llround(at[i / 3][i % 3] * CS_STEPS_PER_METRE);
    return cs_rail_keys_set(&points, keys, &error);
}

static cs_rail *rail_of(const double (*at)[3], const cs_key_values *keys, uint32_t count,
                        bool loop) {
    require(lay(at, keys, count, loop) == CS_OK);
    cs_rail *rail = cs_rail_create("r", &points);
    require(rail);
    return rail;
}

static double step_at(const cs_rail *rail, double from, double to, int axis) {
    return cs_rail_pose_at(rail, to).position[axis] - cs_rail_pose_at(rail, from).position[axis];
}

TEST(a_straight_stretch_keeps_a_swoop_above_the_floor_and_joins_it_without_a_corner) {
    const double at[][3] = {{0, 8, 0}, {3, 0.4, 0}, {25, 0.4, 0}};
    cs_rail *rail = rail_of(at, (cs_key_values[3]){[1] = {.has = CS_KEY_STRAIGHT}}, 3, false);
    for (int i = 0; i <= 1000; i++)
        assert_between(cs_rail_pose_at(rail, rail->end * i / 1000).position[1], 0.4 - 1e-9, 8);
    double join = rail->length - 22;
    assert_near(cs_rail_pose_at(rail, join + 10).position[0], 13, 1e-8);
    assert_near(cs_rail_pose_at(rail, join + 10).position[1], 0.4, 1e-12);
    assert_near(step_at(rail, join - 1e-3, join, 0), 1e-3, 1e-6);
    assert_false(cs_rail_pose_at(rail, 1).has_aim);
    cs_rail_release(rail);
}

TEST(a_timed_move_is_at_each_key_on_time_waits_on_a_repeated_point_and_never_goes_back) {
    const double at[][3] = {{0, 0, 0}, {1, 0, 0}, {20, 0, 0}, {20, 0, 0}, {22, 0, 0}};
    const cs_key_values keys[] = {{TIME, .time = 1},
                                  {TIME, .time = 3},
                                  {TIME, .time = 4},
                                  {TIME, .time = 6},
                                  {TIME, .time = 7}};
    cs_rail *rail = rail_of(at, keys, 5, false);
    for (int i = 0; i < 5; i++)
        assert_near(cs_rail_pose_at(rail, keys[i].time).position[0], at[i][0], 1e-8);
    assert_near(cs_rail_pose_at(rail, 0).position[0], 0, 1e-8);
    assert_near(cs_rail_pose_at(rail, 5).position[0], 20, 1e-8);
    assert_near(cs_rail_place(rail, 9), 7, 0);
    for (int i = 0; i < 800; i++)
        assert_between(step_at(rail, i / 100.0, (i + 1) / 100.0, 0), -1e-8, 0.3);
    assert_near(step_at(rail, 3 - 1e-4, 3, 0), step_at(rail, 3, 3 + 1e-4, 0), 2e-6);
    assert_near(cs_rail_nearest(rail, (double[3]){1, 5, 0}), 3, 1e-6);
    assert_near(cs_rail_slide(rail, (double[3]){1, 5, 0}, 6.5), 3, 1e-6);
    cs_rail_release(rail);
}

TEST(aim_roll_and_fov_pass_through_their_keys_the_shorter_way_and_do_not_overshoot) {
    const double at[][3] = {{0, 0, 0}, {10, 0, 0}, {20, 0, 0}};
    const cs_key_values keys[] = {{AIM | FOV, .heading = 170, .tilt = -10, .fov = 90},
                                  {ROLL | FOV, .roll = 15, .fov = 20},
                                  {AIM | FOV, .heading = -150, .tilt = 30, .fov = 20}};
    cs_rail *rail = rail_of(at, keys, 3, false);
    cs_rail_pose middle = cs_rail_pose_at(rail, 10);
    assert_true(middle.has_aim && middle.has_roll && middle.has_fov);
    assert_near(middle.heading, -170, 1e-9);
    assert_near(middle.tilt, 10, 1e-9);
    for (int i = 0; i <= 20; i++) {
        assert_near(cs_rail_pose_at(rail, i).roll, 15, 0);
        assert_between(cs_rail_pose_at(rail, i).fov, 20, i < 10 ? 90 : 20 + 1e-9);
    }
    cs_rail_release(rail);
}

TEST(a_keyed_loop_turns_on_through_its_start_with_or_without_times) {
    const double at[][3] = {{5, 0, 0}, {0, 0, 5}, {-5, 0, 0}, {0, 0, -5}, {5, 0, 0}};
    for (uint32_t timed = 0; timed <= TIME; timed++) {
        cs_key_values keys[5];
        for (int i = 0; i < 5; i++)
            keys[i] = (cs_key_values){timed | (i % 4 ? AIM : 0), 2 * i, .heading = 80 * i - 160};
        keys[1].heading = -90;
        keys[3].heading = 91;
        cs_rail *rail = rail_of(at, keys, 4 + timed, true);
        assert_near(rail->end, timed ? 8 : rail->length, 0);
        assert_near(fabs(cs_rail_pose_at(rail, 3 * rail->end).heading), 179.5, 0.5);
        double small = rail->end / 1e4;
        assert_near(step_at(rail, -small, 0, 2), step_at(rail, 0, small, 2), 1e-6);
        cs_rail_release(rail);
    }
}

TEST(bad_keys_are_refused_by_point_and_cause) {
    const double at[CS_RAIL_POINTS_MAX][3] = {{0, 0, 0}, {1, 0, 0}};
    const struct {
        cs_key_values keys[2];
        const char *cause;
    } cases[] = {{{{TIME, .time = 1}, {0}}, "point 2 has no time"},
                 {{{TIME, .time = 1}, {TIME, .time = 1}}, "must be later"},
                 {{{TIME, .time = -1}, {TIME, .time = 1}}, "point 1: time -1"},
                 {{{TIME, .time = 0}, {TIME, .time = 1}}, "end with its first point"},
                 {{{0}, {AIM, .tilt = 91}}, "point 2: tilt 91"},
                 {{{0}, {ROLL, .roll = NAN}}, "roll"},
                 {{{0}, {FOV, .fov = 0}}, "fov 0"},
                 {{{0}, {.has = 32}}, "flags"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(lay(at, cases[i].keys, 2, true), CS_E_INVALID);
        assert_contains(error.text, cases[i].cause);
    }
    static const cs_key_values many[CS_RAIL_POINTS_MAX] = {{.has = CS_KEY_STRAIGHT}};
    assert_int_equal(lay(at, many, CS_RAIL_KEYS_MAX + 1, false), CS_E_INVALID);
    assert_contains(error.text, "2 to 120 points");
}

TEST(keys_are_encoded_as_the_protocol_says_and_a_cut_one_is_refused) {
    const double at[][3] = {{0, 0, 0}, {1, 0, 0}};
    const cs_key_values keys[] = {{TIME | CS_KEY_STRAIGHT, .time = 0},
                                  {TIME | AIM | ROLL | FOV, 3e-6, 0.002, -0.001, 360.005, 1}};
    const uint8_t expected[] = {17, 0, 15, 6, 4, 1, 10, 0xd0, 0x0f};
    assert_int_equal(lay(at, keys, 2, false), CS_OK);
    uint8_t space[32];
    cs_buffer out = cs_buffer_on(space, sizeof space);
    cs_rail_keys_put(&out, 1, &points);
    assert_int_equal(out.size, 2 + sizeof expected);
    assert_memory_equal(space + 2, expected, sizeof expected);
    for (size_t size = 1; size < sizeof expected; size++)
        assert_false(cs_rail_keys_get((cs_bytes){expected, size}, &points));
    assert_true(cs_rail_keys_get((cs_bytes){expected, sizeof expected}, &points));
    assert_near(cs_rail_key_values(&points, 1).roll, 0.005, 0);
    assert_near(cs_rail_key_values(&points, 1).time, 3e-6, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_straight_stretch_keeps_a_swoop_above_the_floor_and_joins_it_without_a_corner),
        cmocka_unit_test(
            a_timed_move_is_at_each_key_on_time_waits_on_a_repeated_point_and_never_goes_back),
        cmocka_unit_test(
            aim_roll_and_fov_pass_through_their_keys_the_shorter_way_and_do_not_overshoot),
        cmocka_unit_test(a_keyed_loop_turns_on_through_its_start_with_or_without_times),
        cmocka_unit_test(bad_keys_are_refused_by_point_and_cause),
        cmocka_unit_test(keys_are_encoded_as_the_protocol_says_and_a_cut_one_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
