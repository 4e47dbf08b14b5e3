#include "proto/rail.h"
#include "tests/solver/studio.h"

#define RIGID "target=1 position_smoothing=0 deadzone=0 "

TEST(a_turret_stands_at_its_anchor_and_tracks_even_a_fast_subject_exactly) {
    set(RIGID "mode=turret anchor=0,3,2 height=0.5");
    for (int i = -30; i <= 30; i++) {
        put(1, 2.0 * i, 0, 0);
        camsync_pose pose = frame(1.0 / 60);
        assert_at(pose.position, 0, 3, 2, 1e-12);
        assert_between(aim_error(&pose, V(2.0 * i, 0.5, 0)), 0, 1e-6);
    }
}

TEST(a_turret_does_not_whip_round_when_the_subject_passes_beneath) {
    const double misses[] = {0, 0.001, -0.05, 0.5};
    for (int k = 0; k < 4; k++) {
        reopen();
        set(RIGID "mode=turret anchor=0,6,0");
        put(1, -6, 0, misses[k]);
        camsync_pose before = frame(0);
        for (int i = -239; i <= 240; i++) {
            put(1, i / 40.0, 0, misses[k]);
            camsync_pose pose = frame(1.0 / 60);
            assert_sound(&pose);
            assert_near(turn(before.heading, pose.heading), 0, 3);
            assert_between(aim_error(&pose, V(i / 40.0, 0, misses[k])), 0, 9);
            assert_true(pose.up[1] >= -1e-12);
            before = pose;
        }
        assert_between(aim_error(&before, V(6, 0, misses[k])), 0, 1e-6);
    }
}

TEST(a_turret_cut_to_the_far_side_of_the_subject_aims_at_once) {
    put(1, 0, 0, 0);
    set(RIGID "mode=turret anchor=0,9,3");
    frame(0.01);
    set("anchor=0,9,-3");
    camsync_pose pose = frame(0);
    assert_between(aim_error(&pose, V(0, 0, 0)), 0, 1e-6);
}

TEST(a_turret_with_nothing_to_aim_at_looks_as_yaw_and_pitch_say) {
    set("mode=turret anchor=1,2,3 yaw=30 pitch=10");
    camsync_pose pose = frame(0.01);
    assert_at(pose.position, 1, 2, 3, 0);
    assert_near(pose.heading, -30, 1e-9);
    assert_near(pose.tilt, -10, 1e-9);
}

/* Steps from 0.1 mm to 100 m, with some points twice. */
static cs_rail *uneven_rail(uint64_t *seed, uint32_t count, bool loop) {
    cs_rail_points points = {.count = count, .loop = loop};
    for (uint32_t i = 1; i < count; i++) {
        double size = i % 7 == 3 ? 0 : pow(10, random_between(seed, 0, 6));
        for (int axis = 0; axis < 3; axis++)
            points.at[i][axis] =
                points.at[i - 1][axis] + llround(random_between(seed, -size, size));
    }
    cs_rail *rail = cs_rail_create("rail", &points);
    require(rail);
    return rail;
}

static double gap(const cs_rail *rail, double metres, const double *point) {
    double at[3];
    cs_rail_position(rail, metres, at);
    return apart(at, point);
}

TEST(travel_is_at_constant_speed_however_uneven_the_points) {
    uint64_t seed = 3;
    for (int k = 0; k < 40; k++) {
        cs_rail *rail = uneven_rail(&seed, k == 0 ? 256 : 3 + k, k % 2);
        for (int i = 0; i < 500; i++) {
            double here[3], metres = random_between(&seed, 0, rail->length - 1e-5);
            cs_rail_position(rail, metres, here);
            assert_near(gap(rail, metres + 1e-5, here) / 1e-5, 1, 0.005);
        }
        cs_rail_release(rail);
    }
}

TEST(a_rail_passes_through_its_points_and_its_nearest_place_beats_a_scan) {
    uint64_t seed = 4;
    for (int k = 0; k < 30; k++) {
        cs_rail *rail = uneven_rail(&seed, 2 + k, k % 2);
        double point[3] = {0};
        for (uint32_t i = 0; i < rail->points.count; i++) {
            for (int axis = 0; axis < 3; axis++)
                point[axis] = (double)rail->points.at[i][axis] / CS_STEPS_PER_METRE;
            assert_between(gap(rail, cs_rail_nearest(rail, point), point), 0, 1e-6);
        }
        for (int axis = 0; axis < 3; axis++)
            point[axis] += random_between(&seed, -20, 20);
        double least = gap(rail, cs_rail_nearest(rail, point), point);
        for (int i = 0; i <= 1000; i++)
            assert_true(gap(rail, rail->length * i / 1000, point) >= least - 1e-6);
        cs_rail_release(rail);
    }
}

TEST(a_loop_through_points_on_a_circle_is_as_long_as_the_circle_and_wraps) {
    double points[32][3], at[3];
    for (int i = 0; i < 32; i++)
        memcpy(points[i], V(10 * cos(i * 11.25 * DEGREE), 0, 10 * sin(i * 11.25 * DEGREE)), 24);
    ok(camsync_set_rail(client, "ring", points[0], 32, 1));
    ok(camsync_update(client, 0));
    camsync_rail_info info = {.size = sizeof info};
    ok(camsync_rail_at(client, 0, &info));
    assert_near(info.length, 3600 * DEGREE, 0.005);
    ok(camsync_rail_position(client, "ring", -1.25 * info.length, at));
    assert_at(at, 0, 0, -10, 1e-3);
}

TEST(a_rail_of_one_place_or_that_doubles_back_is_sound) {
    const double same[] = {1, 2, 3, 1, 2, 3, 1, 2, 3}, back[] = {0, 0, 0, 4, 0, 0, 0, 0, 0};
    ok(camsync_set_rail(client, "same", same, 3, 1));
    ok(camsync_set_rail(client, "back", back, 3, 0));
    set("mode=rail rail=same rail_speed=1");
    assert_at(run_for(1).position, 1, 2, 3, 1e-12);
    set("rail=back rail_at=0 anchor=0,0,5");
    for (int i = 1; i <= 80; i++)
        assert_at(frame(0.1).position, 4 - fabs(4 - 0.1 * i), 0, 0, 2e-4);
}

TEST(a_rail_camera_travels_aims_at_the_subject_and_stops_at_the_end) {
    const double line[] = {0, 2, 5, 0.01, 2, 5, 9, 2, 5, 10, 2, 5};
    ok(camsync_set_rail(client, "front", line, 4, 0));
    put(1, 3, 1, 0);
    set(RIGID "mode=rail rail=front rail_at=1 rail_speed=2");
    frame(0);
    camsync_pose pose = frame(1);
    assert_at(pose.position, 3, 2, 5, 1e-4);
    assert_between(aim_error(&pose, V(3, 1, 0)), 0, 1e-6);
    set("rail_speed=5");
    assert_at(frame(0).position, 3, 2, 5, 1e-4);
    assert_at(frame(10).position, 10, 2, 5, 1e-4);
}

TEST(rail_follow_keeps_abreast_and_rides_round_a_hairpin_instead_of_hopping) {
    const double hairpin[][3] = {{0, 2, 0},  {5, 2, 0},  {10, 2, 0}, {15, 2, 0}, {18, 2, 3},
                                 {15, 2, 6}, {10, 2, 6}, {5, 2, 6},  {0, 2, 6}};
    ok(camsync_set_rail(client, "hairpin", hairpin[0], 9, 0));
    set(RIGID "mode=rail rail=hairpin rail_follow=true");
    for (int i = 0; i <= 100; i++) {
        put(1, 1 + 0.04 * i, 2, 1 + 0.022 * i);
        assert_at(frame(0.02).position, 1 + 0.04 * i, 2, 0, 1e-6);
    }
    camsync_pose before = look(NULL, WIDE);
    for (int i = 0; i < 500; i++) {
        put(1, 5, 2, fmin(3.2 + 0.02 * i, 5));
        camsync_pose pose = frame(0.02);
        assert_between(apart(pose.position, before.position), 0, 0.161);
        before = pose;
    }
    assert_at(before.position, 5, 2, 6, 1e-6);
}

TEST(a_camera_keeps_its_place_when_its_loop_is_adjusted_after_many_laps) {
    double points[] = {-9, 2, 9, 9, 2, 9, 9, 4, -9, -9, 2, -9};
    ok(camsync_set_rail(client, "r", points, 4, 1));
    set("mode=rail rail=r rail_speed=2");
    camsync_pose before = run_for(1000);
    points[0] -= 0.1;
    ok(camsync_set_rail(client, "r", points, 4, 1));
    assert_between(apart(frame(0).position, before.position), 0, 0.2);
}

TEST(a_writer_in_mid_blend_keeps_its_place_when_its_rail_is_lengthened) {
    double points[] = {0, 0, 0, 2, 0, 0};
    ok(camsync_set_rail(client, "r", points, 2, 0));
    set("mode=rail rail=r");
    blend("rail_speed=20", 10);
    assert_near(run_for(5).position[0], 2, 1e-3);
    points[3] = 40;
    ok(camsync_set_rail(client, "r", points, 2, 0));
    assert_near(frame(0).position[0], 2, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(a_turret_stands_at_its_anchor_and_tracks_even_a_fast_subject_exactly),
        STUDIO_TEST(a_turret_does_not_whip_round_when_the_subject_passes_beneath),
        STUDIO_TEST(a_turret_cut_to_the_far_side_of_the_subject_aims_at_once),
        STUDIO_TEST(a_turret_with_nothing_to_aim_at_looks_as_yaw_and_pitch_say),
        STUDIO_TEST(travel_is_at_constant_speed_however_uneven_the_points),
        STUDIO_TEST(a_rail_passes_through_its_points_and_its_nearest_place_beats_a_scan),
        STUDIO_TEST(a_loop_through_points_on_a_circle_is_as_long_as_the_circle_and_wraps),
        STUDIO_TEST(a_rail_of_one_place_or_that_doubles_back_is_sound),
        STUDIO_TEST(a_rail_camera_travels_aims_at_the_subject_and_stops_at_the_end),
        STUDIO_TEST(rail_follow_keeps_abreast_and_rides_round_a_hairpin_instead_of_hopping),
        STUDIO_TEST(a_camera_keeps_its_place_when_its_loop_is_adjusted_after_many_laps),
        STUDIO_TEST(a_writer_in_mid_blend_keeps_its_place_when_its_rail_is_lengthened),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
