#include "tests/solver/studio.h"

TEST(two_players_4_m_apart_across_the_picture_are_seen_from_1_949_m) {
    put(1, -2, 1, 0);
    put(2, 2, 1, 0);
    set("group=1,2 fit=move frame=1 padding=0 pitch=0");
    assert_at(frame(0.01).position, 0, 1, 1.949, 5e-4);
    assert_true(frame(0.01).flags & CAMSYNC_POSE_VISIBLE);
    assert_at(look(NULL, 1).position, 0, 1, 2 * sqrt(3), 1e-9);
}

TEST(two_points_3_m_apart_one_above_the_other_are_seen_from_2_598_m) {
    put_facing(1, 0, 0, 0, 70);
    put_facing(2, 0, 3, 0, 70);
    set("group=1,2 fit=move frame=1 padding=0 pitch=0");
    assert_at(frame(0.01).position, 0, 1.5, 2.598, 5e-4);
}

TEST(one_subject_keeps_its_share_of_the_picture) {
    camsync_player player = head_at(1, 0, 0, 0);
    player.height = 2;
    ok(camsync_put_player(client, &player));
    set("target=1 fit=move frame=0.5 fov=40 pitch=0 crane_period=0");
    assert_near(frame(0.01).position[2], 2 / tan(20 * DEGREE), 1e-9);
    set("fit=zoom mode=turret anchor=0,0,20");
    assert_near(frame(0.01).fov, 2 * atan(0.1) / DEGREE, 1e-9);
    set("anchor=0,0,0");
    assert_near(frame(0.01).fov, 179, 0);
}

typedef struct scene {
    camsync_framing framing;
    camsync_shape shapes[32];
    uint32_t count;
    camsync_pose pose;
} scene;

static scene random_scene(uint64_t *seed, int32_t fit, bool boxes, bool margins) {
    scene s = {.framing = {.size = sizeof s.framing,
                           .fit = fit,
                           .frame = round(random_between(seed, 30, 100)) / 100},
               .count = 2 + random_bits(seed) % 8};
    double *sides[] = {&s.framing.margin_left, &s.framing.margin_right, &s.framing.margin_top,
                       &s.framing.margin_bottom};
    for (int i = 0; margins && i < 4; i++)
        *sides[i] = round(random_between(seed, 0, 45)) / 100;
    for (uint32_t i = 0; i < s.count; i++) {
        s.shapes[i].radius = boxes ? random_between(seed, 0, 1) : 0.25;
        for (int axis = 0; axis < 3; axis++) {
            s.shapes[i].position[axis] = random_between(seed, -4, 4);
            s.shapes[i].half[axis] = boxes && i % 2 ? random_between(seed, 0, 1) : 0;
        }
    }
    s.pose.heading = round(random_between(seed, -180, 180));
    s.pose.tilt = round(random_between(seed, -90, 90));
    s.pose.fov = round(random_between(seed, 10, 120));
    s.pose.aspect = random_between(seed, 0.5, 2.4);
    return s;
}

/* The slopes of the planes through the camera that touch the shapes: left, right, bottom, top. */
static void extents(const scene *s, double heading, double tilt, double slopes[4]) {
    double h = heading * DEGREE, t = tilt * DEGREE;
    double axes[3][3] = {{cos(h), 0, -sin(h)},
                         {sin(h) * sin(t), cos(t), cos(h) * sin(t)},
                         {-sin(h) * cos(t), sin(t), -cos(h) * cos(t)}};
    double angles[4] = {9, -9, 9, -9};
    for (uint32_t i = 0; i < 8 * s->count; i++) {
        const camsync_shape *shape = &s->shapes[i / 8];
        double way[3];
        if (i % 8 && shape->half[0] == 0)
            continue;
        for (int k = 0; k < 3; k++)
            way[k] =
                shape->position[k] + (i >> k & 1 ? 1 : -1) * shape->half[k] - s->pose.position[k];
        for (int k = 0; k < 4; k += 2) {
            double side = dot(way, axes[k / 2]), depth = dot(way, axes[2]);
            double spread = asin(fmin(shape->radius / hypot(side, depth), 1));
            angles[k] = fmin(angles[k], atan2(side, depth) - spread);
            angles[k + 1] = fmax(angles[k + 1], atan2(side, depth) + spread);
        }
    }
    for (int k = 0; k < 4; k++)
        slopes[k] = tan(fmax(fmin(angles[k], 1.5707), -1.5707));
}

/* The allowed area's sides, in the same order, in half-heights of the picture. */
static void area_of(const scene *s, double sides[4]) {
    const camsync_framing *f = &s->framing;
    double free_of_margins[4] = {-1 + 2 * f->margin_left, 1 - 2 * f->margin_right,
                                 -1 + 2 * f->margin_bottom, 1 - 2 * f->margin_top};
    for (int k = 0; k < 4; k++) {
        double middle = (free_of_margins[k] + free_of_margins[k ^ 1]) / 2;
        sides[k] =
            (middle + (free_of_margins[k] - middle) * f->frame) * (k < 2 ? s->pose.aspect : 1);
    }
}

/* Returns the share of the area that is left over, on the axis that has less. */
static double assert_inside(const scene *s, double tolerance) {
    double slopes[4], sides[4], spare[4], lens = tan(s->pose.fov * DEGREE / 2);
    extents(s, s->pose.heading, s->pose.tilt, slopes);
    area_of(s, sides);
    for (int k = 0; k < 4; k++) {
        spare[k] = (slopes[k] / lens - sides[k]) / (sides[k ^ 1] - sides[k]);
        assert_between(spare[k], -tolerance, 1);
    }
    assert_sound(&s->pose);
    return fmin(spare[0] + spare[1], spare[2] + spare[3]);
}

static void assert_fitted(const scene *s, double tolerance) {
    double spare = assert_inside(s, tolerance);
    assert_between(spare, -2 * tolerance, tolerance);
}

TEST(a_move_keeps_every_point_sphere_and_box_inside_and_touches_two_opposite_sides) {
    uint64_t seed = 5;
    for (int i = 0; i < 2000; i++) {
        scene s = random_scene(&seed, CAMSYNC_FIT_MOVE, true, true);
        double heading = s.pose.heading, fov = s.pose.fov;
        ok(camsync_fit(&s.framing, s.shapes, s.count, &s.pose));
        assert_fitted(&s, 1e-9);
        assert_near(turn(s.pose.heading, heading), 0, 0);
        assert_near(s.pose.fov, fov, 0);
    }
}

TEST(a_camera_fits_its_group_with_padding_and_margins_for_each_aspect) {
    uint64_t seed = 6;
    for (int i = 0; i < 200; i++) {
        scene s = random_scene(&seed, CAMSYNC_FIT_MOVE, false, true);
        reopen();
        for (uint32_t k = 0; k < s.count; k++)
            put(k, s.shapes[k].position[0], s.shapes[k].position[1], s.shapes[k].position[2]);
        set("group=0,1,2,3,4,5,6,7,8 padding=0.25 height=1 frame=%g margin_left=%g margin_right=%g "
            "margin_top=%g margin_bottom=%g yaw=%g pitch=%g fov=%g distance=30 fit=%s",
            s.framing.frame, s.framing.margin_left, s.framing.margin_right, s.framing.margin_top,
            s.framing.margin_bottom, -s.pose.heading, -s.pose.tilt / 2, s.pose.fov,
            i % 2 ? "move" : "zoom");
        frame(0.01);
        s.pose = look(NULL, s.pose.aspect);
        assert_fitted(&s, 1e-4);
    }
}

/* The smallest FOV that holds the shapes with this aim, or infinity. */
static double fov_needed(const scene *s, double heading, double tilt) {
    double slopes[4], sides[4], least = 0, most = INFINITY;
    extents(s, heading, tilt, slopes);
    area_of(s, sides);
    for (int k = 0; k < 4; k++) {
        if ((sides[k] > 0) == (k % 2 == 1))
            least = fmax(least, slopes[k] / sides[k]);
        else
            most = fmin(most, slopes[k] / sides[k]);
    }
    return least <= most ? 2 * atan(least) / DEGREE : INFINITY;
}

/* Random search with steps of every size, which unlike a grid can follow a narrow valley. */
static double best_fov(const scene *s, uint64_t *seed) {
    double heading = s->pose.heading, tilt = s->pose.tilt, best = s->pose.fov;
    for (int i = 0; i < 3000; i++) {
        double size = pow(10, random_between(seed, -2, 1.3));
        double h = heading + random_between(seed, -size, size);
        double t = tilt + random_between(seed, -size, size), fov = fov_needed(s, h, t);
        if (fov < best && fabs(t) <= 90) {
            best = fov;
            heading = h;
            tilt = t;
        }
    }
    return best;
}

TEST(a_zoom_stays_in_place_and_is_within_a_tenth_of_a_degree_of_the_smallest_fov) {
    uint64_t seed = 7;
    for (int i = 0; i < 200; i++) {
        scene s = random_scene(&seed, CAMSYNC_FIT_ZOOM, i % 5 == 0, i % 2);
        double away = random_between(&seed, 10, 40), a = s.pose.heading * DEGREE;
        double place[3] = {away * sin(a), away * random_between(&seed, -0.3, 1.4), away * cos(a)};
        memcpy(s.pose.position, place, sizeof place);
        ok(camsync_fit(&s.framing, s.shapes, s.count, &s.pose));
        assert_memory_equal(s.pose.position, place, sizeof place);
        assert_fitted(&s, 1e-4);
        assert_between(s.pose.fov - best_fov(&s, &seed), 0, 0.1);
    }
}

/* The least of a grid over every heading, and the tilts that look steeply down. */
static double best_steep_fov(const scene *s) {
    double best = INFINITY;
    for (int heading = 0; heading < 360; heading += 2)
        for (int tilt = 40; tilt <= 90; tilt++)
            best = fmin(best, fov_needed(s, heading, -tilt));
    return best;
}

TEST(a_zoom_from_overhead_holds_everybody_at_the_smallest_fov_for_each_aspect) {
    uint64_t seed = 9;
    int possible = 0;
    for (int i = 0; i < 60; i++) {
        scene s = random_scene(&seed, CAMSYNC_FIT_ZOOM, false, i % 2);
        reopen();
        for (uint32_t k = 0; k < s.count; k++)
            put(k, s.shapes[k].position[0], s.shapes[k].position[1], s.shapes[k].position[2]);
        set("group=0,1,2,3,4,5,6,7,8 padding=0.25 frame=%g margin_left=%g margin_right=%g "
            "margin_top=%g margin_bottom=%g pitch=%d distance=30 fit=zoom",
            s.framing.frame, s.framing.margin_left, s.framing.margin_right, s.framing.margin_top,
            s.framing.margin_bottom, 90 - i % 10 * 5);
        frame(0.01);
        s.pose = look(NULL, s.pose.aspect);
        frame(0.01);
        assert_near(look(NULL, s.pose.aspect).fov, s.pose.fov, 0);
        double best = best_steep_fov(&s);
        if (isinf(best)) /* straight down is never above the middle of a picture, or beside it */
            continue;
        double spare = assert_inside(&s, 1e-3);
        if (s.pose.tilt > -80)
            assert_between(spare, -2e-3, 1e-3);
        assert_between(s.pose.fov - fmin(best_fov(&s, &seed), best), 0, 0.1);
        possible++;
    }
    assert_between(possible, 50, 60);
}

TEST(a_zoom_at_its_narrowest_puts_a_lone_point_in_an_area_off_to_one_side) {
    put(1, 0, 0, 0);
    set("group=1 fit=zoom padding=0 pitch=0 frame=0.2 margin_left=0.4");
    camsync_pose pose = frame(0.01);
    assert_near(pose.fov, 1, 1e-9);
    assert_near(tan(pose.heading * DEGREE) / (WIDE * tan(0.5 * DEGREE)), 0.4, 1e-3);
}

TEST(a_group_that_surrounds_a_zooming_camera_gets_the_widest_lens) {
    put(1, 5, 0, 0);
    put(2, -4, 0, 3);
    put(3, -2, 0, -6);
    set("group=1,2,3 fit=zoom mode=turret anchor=0,0,0");
    camsync_pose pose = frame(0.01);
    assert_sound(&pose);
    assert_near(pose.fov, 179, 0);
    assert_at(pose.position, 0, 0, 0, 1e-12);
}

TEST(a_zoom_on_a_walking_group_never_jerks) {
    set("group=1,2,3 fit=zoom mode=turret anchor=0,6,12");
    camsync_pose before = {0};
    for (int i = 0; i < 1200; i++) {
        for (int id = 1; id <= 3; id++)
            put(id, 4 * sin(i * id / 400.0 + id), 1.6, 3 * cos(i * (4 - id) / 400.0 + 2 * id));
        camsync_pose pose = frame(1.0 / 60);
        if (i > 0)
            assert_between(angle_between(pose.forward, before.forward), 0, 0.02 * pose.fov);
        before = pose;
    }
}

TEST(a_zoom_into_an_area_off_to_one_side_never_flickers) {
    for (int side = 0; side < 2; side++) {
        reopen();
        set("group=1,2,3 fit=zoom mode=turret anchor=0,9,9 frame=0.4 margin_%s=0.45",
            side ? "top" : "left");
        camsync_pose before = {0};
        for (int i = 0; i < 600; i++) {
            for (int id = 1; id <= 3; id++)
                put(id, 6 * sin(i * id / 300.0 + id), 1.6, 4 * cos(i * (4 - id) / 300.0 + 2 * id));
            camsync_pose pose = frame(1.0 / 60);
            if (i > 0)
                assert_between(angle_between(pose.forward, before.forward), 0, 2);
            before = pose;
        }
    }
}

TEST(a_group_that_walks_beneath_a_zooming_turret_stays_in_view_without_a_whip) {
    for (int aside = 0; aside < 10; aside++) {
        reopen();
        set("group=1,2,3 fit=zoom mode=turret anchor=0,10,%d position_smoothing=0 deadzone=0",
            aside);
        camsync_pose before = {0};
        for (int i = 0; i < 800; i++) {
            for (int id = 1; id <= 3; id++)
                put(id, (i - 400) / 40.0 + sin(i / 90.0 + 2 * id), 0, 2 * sin(i / 170.0 + id * id));
            camsync_pose pose = frame(1.0 / 60);
            assert_true(pose.flags & look(NULL, 0.6).flags & CAMSYNC_POSE_VISIBLE);
            assert_between(pose.fov, 5, 45);
            if (i > 0)
                assert_near(turn(before.heading, pose.heading), 0, 3.5);
            before = pose;
        }
    }
}

TEST(members_join_leave_and_coincide_without_a_jump) {
    for (int zoom = 0; zoom < 2; zoom++) {
        reopen();
        put(1, 0, 1, 0);
        put(2, 0, 1, 0);
        set("group=1,2,3 position_smoothing=0 distance=15 fit=%s", zoom ? "zoom" : "move");
        camsync_pose first = frame(0.01), before = first;
        put(3, 6, 1, 0);
        for (int i = 0; i < 400; i++) {
            if (i == 200) {
                assert_near(before.pivot[0], 2.5, 0.6);
                ok(camsync_remove_player(client, 3));
            }
            camsync_pose pose = frame(0.01);
            assert_between(apart(pose.position, before.position), 0, 0.12);
            assert_near(pose.fov, before.fov, 0.5);
            before = pose;
        }
        assert_between(apart(before.position, first.position), 0, 1e-9);
    }
}

TEST(a_group_that_has_all_gone_holds_the_shot_or_gives_way_to_the_fallback) {
    put(1, 0, 1, 0);
    put(2, 4, 1, 0);
    set("group=1,2 fit=move fallback=3");
    camsync_pose last = frame(0.01);
    ok(camsync_remove_player(client, 1));
    ok(camsync_remove_player(client, 2));
    assert_memory_equal(run_for(2).position, last.position, sizeof last.position);
    assert_int_equal(count_events(CAMSYNC_EVENT_LOST), 1);
    put(3, 9, 1, 0);
    assert_at(run_for(2).pivot, 9, 1, 0, 1e-9);
}

TEST(a_fit_refuses_bad_input_by_name_and_leaves_the_pose_alone) {
    uint64_t seed = 8;
    const scene good = random_scene(&seed, CAMSYNC_FIT_MOVE, true, true);
    const char *causes[] = {"shape 1", "margin_top", "aspect", "fov", "at least one", "size"};
    for (int i = 0; i < 6; i++) {
        scene s = good;
        s.shapes[1].radius = i == 0 ? NAN : 1;
        s.framing.margin_top = i == 1 ? 0.5 : 0;
        s.pose.aspect = i == 2 ? 0 : 1;
        s.pose.fov = i == 3 ? 180 : 60;
        s.count = i == 4 ? 0 : 2;
        s.framing.size = i == 5 ? 0 : sizeof s.framing;
        assert_int_equal(camsync_fit(&s.framing, s.shapes, s.count, &s.pose), CAMSYNC_E_INVALID);
        assert_contains(camsync_last_error(NULL), causes[i]);
        assert_at(s.pose.position, 0, 0, 0, 0);
    }
}

TEST(a_member_that_respawns_far_off_while_it_fades_does_not_cut_the_picture) {
    set("group=1,2 fit=move");
    put(1, -4, 0, 0);
    put(2, 4, 0, 0);
    frame(0.01);
    ok(camsync_remove_player(client, 2));
    camsync_pose before = run_for(0.5);
    camsync_player back = head_at(2, 70, 0, 0);
    back.flags = CAMSYNC_PLAYER_WARP;
    ok(camsync_put_player(client, &back));
    assert_between(apart(frame(0.001).position, before.position), 0, 0.5);
    assert_near(run_for(10).pivot[0], 33, 0.1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(two_players_4_m_apart_across_the_picture_are_seen_from_1_949_m),
        STUDIO_TEST(two_points_3_m_apart_one_above_the_other_are_seen_from_2_598_m),
        STUDIO_TEST(one_subject_keeps_its_share_of_the_picture),
        STUDIO_TEST(a_move_keeps_every_point_sphere_and_box_inside_and_touches_two_opposite_sides),
        STUDIO_TEST(a_camera_fits_its_group_with_padding_and_margins_for_each_aspect),
        STUDIO_TEST(a_zoom_stays_in_place_and_is_within_a_tenth_of_a_degree_of_the_smallest_fov),
        STUDIO_TEST(a_zoom_from_overhead_holds_everybody_at_the_smallest_fov_for_each_aspect),
        STUDIO_TEST(a_zoom_at_its_narrowest_puts_a_lone_point_in_an_area_off_to_one_side),
        STUDIO_TEST(a_group_that_surrounds_a_zooming_camera_gets_the_widest_lens),
        STUDIO_TEST(a_zoom_on_a_walking_group_never_jerks),
        STUDIO_TEST(a_zoom_into_an_area_off_to_one_side_never_flickers),
        STUDIO_TEST(a_group_that_walks_beneath_a_zooming_turret_stays_in_view_without_a_whip),
        STUDIO_TEST(members_join_leave_and_coincide_without_a_jump),
        STUDIO_TEST(a_group_that_has_all_gone_holds_the_shot_or_gives_way_to_the_fallback),
        STUDIO_TEST(a_fit_refuses_bad_input_by_name_and_leaves_the_pose_alone),
        STUDIO_TEST(a_member_that_respawns_far_off_while_it_fades_does_not_cut_the_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
