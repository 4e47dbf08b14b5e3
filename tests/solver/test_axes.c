#include "tests/solver/studio.h"

/* A camera at (1, 2, 3) with heading 30, tilt -10 and FOV 60, in each engine's terms. */
typedef struct engine {
    int32_t axes;
    double position[3], forward[3], euler[3], fov;
    double own_forward[3], own_up[3]; /* the axes of its camera object */
    double right[3], up[3], back[3];  /* camsync's x, y and z, a metre of each */
    double yaw_to_the_right;          /* of a player that faces camsync's +x */
} engine;

#define INCHES (1 / 0.0254)
/* clang-format off */
static const engine engines[] = {
    {CAMSYNC_AXES_GLTF, {1, 2, 3}, {-0.492404, -0.173648, -0.852869}, {-10, 30, 0}, 60,
     {0, 0, -1}, {0, 1, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, 90},
    {CAMSYNC_AXES_GODOT, {1, 2, 3}, {-0.492404, -0.173648, -0.852869}, {-10, 30, 0}, 60,
     {0, 0, -1}, {0, 1, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, -90},
    {CAMSYNC_AXES_UNITY, {1, 2, -3}, {-0.492404, -0.173648, 0.852869}, {10, -30, 0}, 60,
     {0, 0, 1}, {0, 1, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, -1}, 90},
    {CAMSYNC_AXES_UNREAL, {-300, 100, 200}, {0.852869, -0.492404, -0.173648}, {-10, -30, 0}, 91.4928,
     {1, 0, 0}, {0, 0, 1}, {0, 100, 0}, {0, 0, 100}, {-100, 0, 0}, 90},
    {CAMSYNC_AXES_SOURCE, {-118.1102, -39.3701, 78.7402}, {0.852869, 0.492404, -0.173648},
     {10, 30, 0}, 75.1782,
     {1, 0, 0}, {0, 0, 1}, {0, -INCHES, 0}, {0, 0, INCHES}, {-INCHES, 0, 0}, -90},
    {CAMSYNC_AXES_BLENDER, {1, -3, 2}, {-0.492404, 0.852869, -0.173648}, {80, 0, 30}, 60,
     {0, 0, -1}, {0, 1, 0}, {1, 0, 0}, {0, 0, 1}, {0, -1, 0}, 90},
};
/* clang-format on */

enum { ENGINES = sizeof engines / sizeof *engines };

static double units(const engine *e) {
    return sqrt(dot(e->up, e->up));
}

static void place(const engine *e, double x, double y, double z, double *point) {
    for (int i = 0; i < 3; i++)
        point[i] = x * e->right[i] + y * e->up[i] + z * e->back[i];
}

static void assert_placed(const engine *e, const double *point, double x, double y, double z) {
    double expected[3];
    place(e, x, y, z, expected);
    assert_between(apart(point, expected), 0, 1e-3 * units(e));
}

static camsync_pose example(const engine *e) {
    reopen_in(e->axes);
    ok(camsync_set_vector(client, "main", CAMSYNC_ANCHOR, e->position));
    set("distance=0 yaw=-30 pitch=10");
    return frame(0);
}

TEST(the_worked_example_comes_out_in_each_engines_terms) {
    for (const engine *e = engines; e < engines + ENGINES; e++) {
        camsync_pose pose = example(e);
        double euler[3], turned[3];
        assert_between(apart(pose.position, e->position), 0, 1e-3);
        assert_between(apart(pose.forward, e->forward), 0, 1e-6);
        ok(camsync_pose_euler(&pose, euler));
        assert_between(apart(euler, e->euler), 0, 1e-9);
        assert_near(camsync_pose_engine_fov(&pose), e->fov, 1e-4);
        rotate(pose.rotation, e->own_forward, turned);
        assert_between(apart(turned, e->forward), 0, 1e-6);
        rotate(pose.rotation, e->own_up, turned);
        assert_between(apart(turned, pose.up), 0, 1e-12);
        assert_near(dot(pose.up, e->up) / units(e), cos(10 * DEGREE), 1e-12);
    }
}

TEST(bones_height_and_yaw_are_taken_in_each_engines_terms) {
    for (const engine *e = engines; e < engines + ENGINES; e++) {
        reopen_in(e->axes);
        camsync_player player = head_at(1, e->position[0], e->position[1], e->position[2]);
        player.facing = e->yaw_to_the_right;
        player.height = 2 * units(e);
        ok(camsync_put_player(client, &player));
        set("target=1 pitch=0 fit=move frame=0.25 fov=90");
        assert_placed(e, frame(0).position, 5, 2, 3);
    }
}

/* A wall at camsync's z = 2, in the engine's terms. */
static double wall(void *user, const double *from, const double *to, double radius) {
    const engine *e = user;
    double start = dot(from, e->back) / units(e), end = dot(to, e->back) / units(e);
    return fmin((2 * units(e) - radius - start) / (end - start), 1);
}

TEST(casts_hands_and_rails_are_in_each_engines_terms) {
    for (const engine *e = engines; e < engines + ENGINES; e++) {
        reopen_in(e->axes);
        ok(camsync_set_walls(client, wall, (void *)e));
        set("distance=4 pitch=0 avoid=0.2");
        assert_placed(e, frame(0).position, 0, 0, 1.8);
        set("avoid=0");
        camsync_hand hand = {0};
        memcpy(hand.position, e->position, sizeof hand.position);
        memcpy(hand.forward, e->forward, sizeof hand.forward);
        ok(camsync_grab(client, "main", &hand));
        assert_placed(e, look(NULL, WIDE).position, 1, 2, 3);
        assert_near(look(NULL, WIDE).heading, 30, 0.01);
        double points[6];
        place(e, 0, 1, 5, points);
        place(e, 8, 1, 5, points + 3);
        ok(camsync_set_rail(client, "line", points, 2, 0));
        cut("dolly", "mode=rail rail=line rail_at=3");
        frame(0);
        assert_placed(e, look("dolly", WIDE).position, 3, 1, 5);
    }
}

TEST(a_horizontal_fov_of_90_is_58_72_vertical_at_16_9_and_73_74_at_4_3) {
    assert_near(camsync_vertical_fov(90, WIDE), 58.72, 0.005);
    assert_near(camsync_vertical_fov(90, 4.0 / 3), 73.74, 0.005);
    assert_near(camsync_horizontal_fov(73.7398, 4.0 / 3), 90, 1e-4);
}

TEST(the_front_anchor_is_right_of_above_and_ahead_of_the_camera) {
    for (const engine *e = engines; e < engines + ENGINES; e++) {
        reopen_in(e->axes);
        set("distance=5 yaw=-90 pitch=0");
        camsync_pose pose = frame(0);
        double position[3], rotation[4], u = units(e);
        ok(camsync_pose_front(&pose, V(0.5 * u, 0.25 * u, 2 * u), position, rotation));
        assert_placed(e, position, 3, 0.25, -0.5);
        assert_memory_equal(rotation, pose.rotation, sizeof rotation);
    }
}

static void transform(const float *matrix, double *point) {
    double in[4] = {point[0], point[1], point[2], point[3]};
    for (int row = 0; row < 4; row++)
        point[row] = matrix[row] * in[0] + matrix[4 + row] * in[1] + matrix[8 + row] * in[2] +
                     matrix[12 + row] * in[3];
}

TEST(the_matrices_take_the_top_right_corner_of_the_near_and_far_planes_to_clip_space) {
    for (const engine *e = engines; e < engines + ENGINES; e++) {
        camsync_pose pose = example(e);
        for (int i = 0; i < 4; i++) {
            float view[16], projection[16];
            double ahead = (i < 2 ? 1 : 50) * units(e), high = ahead * tan(30 * DEGREE);
            double point[4] = {0, 0, 0, 1}, rotation[4];
            ok(camsync_pose_front(&pose, V(high * WIDE, high, ahead), point, rotation));
            ok(camsync_pose_view(&pose, view));
            ok(camsync_pose_projection(&pose, units(e), 50 * units(e), i % 2, projection));
            transform(view, point);
            transform(projection, point);
            assert_at(V(point[0] / point[3], point[1] / point[3], point[2] / point[3]), 1, 1,
                      i < 2 ? i - 1 : 1, 1e-5);
        }
    }
}

TEST(shapes_are_fitted_in_each_engines_terms) {
    for (const engine *e = engines; e < engines + ENGINES; e++) {
        camsync_shape box = {0};
        place(e, 1, 2, 3, box.position);
        place(e, 0.1, 1.5, 1, box.half);
        camsync_framing framing = {.size = sizeof framing, .fit = CAMSYNC_FIT_MOVE};
        camsync_pose pose = {.fov = 60, .aspect = WIDE, .axes = e->axes};
        ok(camsync_fit(&framing, &box, 1, &pose));
        assert_placed(e, pose.position, 1, 2, 4 + 2.598);
        framing.fit = CAMSYNC_FIT_ZOOM;
        pose.fov = 0;
        ok(camsync_fit(&framing, &box, 1, &pose));
        assert_near(pose.fov, 60, 0.1);
    }
}

TEST(bad_planes_and_poses_are_refused_with_the_cause) {
    camsync_pose pose = example(engines);
    float matrix[16];
    assert_int_equal(camsync_pose_projection(&pose, 0, 10, 0, matrix), CAMSYNC_E_INVALID);
    assert_contains(camsync_last_error(NULL), "near");
    pose.axes = 99;
    assert_int_equal(camsync_pose_view(&pose, matrix), CAMSYNC_E_INVALID);
    assert_contains(camsync_last_error(NULL), "axes");
    assert_int_equal(camsync_pose_view(NULL, matrix), CAMSYNC_E_INVALID);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STUDIO_TEST(the_worked_example_comes_out_in_each_engines_terms),
        STUDIO_TEST(bones_height_and_yaw_are_taken_in_each_engines_terms),
        STUDIO_TEST(casts_hands_and_rails_are_in_each_engines_terms),
        STUDIO_TEST(a_horizontal_fov_of_90_is_58_72_vertical_at_16_9_and_73_74_at_4_3),
        STUDIO_TEST(the_front_anchor_is_right_of_above_and_ahead_of_the_camera),
        STUDIO_TEST(
            the_matrices_take_the_top_right_corner_of_the_near_and_far_planes_to_clip_space),
        STUDIO_TEST(shapes_are_fitted_in_each_engines_terms),
        STUDIO_TEST(bad_planes_and_poses_are_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
