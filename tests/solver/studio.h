/* A local room for each test, driven through the public header, and the geometry to judge it by. */
#ifndef TESTS_STUDIO_H
#define TESTS_STUDIO_H

#include "camsync.h"
#include "tests/support/check.h"

#include <stdbool.h>
#include <stdio.h>

#define WIDE (16.0 / 9)
#define DEGREE (3.14159265358979323846 / 180)
#define V(x, y, z) ((const double[3]){x, y, z})
#define STUDIO_TEST(sentence) cmocka_unit_test_setup_teardown(sentence, open_studio, close_studio)

#define ok(call)                                                                                   \
    do {                                                                                           \
        if ((call) < 0)                                                                            \
            fail_msg("%s: %s", #call, camsync_last_error(client));                                 \
    } while (0)

#define assert_at(point, x, y, z, tolerance) assert_between(apart(point, V(x, y, z)), 0, tolerance)

static camsync_client *client;
static camsync_director *director;

static inline void reopen_in(int32_t axes) {
    camsync_close(client);
    camsync_config config = {.size = sizeof config, .axes = axes};
    require(camsync_open(&config, &client) == 0);
}

static inline void reopen(void) {
    reopen_in(CAMSYNC_AXES_GLTF);
}

static inline int open_studio(void **state __attribute__((unused))) {
    reopen();
    return 0;
}

static inline int close_studio(void **state __attribute__((unused))) {
    camsync_director_close(director);
    camsync_close(client);
    director = NULL;
    client = NULL;
    return 0;
}

/* `settings` is as on the command line: "target=1 yaw=90". */
static inline void stage(const char *camera, const char *settings) {
    char name[64], value[512];
    int used = 0;
    for (; sscanf(settings, " %63[^=]=%511s%n", name, value, &used) == 2; settings += used)
        ok(camsync_set_text(client, camera, camsync_param_id(name), value));
}

static inline void cut(const char *camera, const char *settings) {
    stage(camera, settings);
    ok(camsync_commit(client, NULL));
}

#define LINEAR(length)                                                                             \
    (&(camsync_blend){                                                                             \
        .size = sizeof(camsync_blend), .ease = CAMSYNC_EASE_LINEAR, .seconds = (length)})

static inline void blend(const char *settings, double seconds) {
    stage("main", settings);
    ok(camsync_commit(client, LINEAR(seconds)));
}

__attribute__((format(printf, 1, 2))) static inline void set(const char *format, ...) {
    char settings[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(settings, sizeof settings, format, arguments);
    va_end(arguments);
    cut("main", settings);
}

static inline camsync_player head_at(uint64_t id, double x, double y, double z) {
    return (camsync_player){.id = id, .bone_mask = 1 << CAMSYNC_BONE_HEAD, .bones = {{x, y, z}}};
}

static inline void put_facing(uint64_t id, double x, double y, double z, double facing) {
    camsync_player player = head_at(id, x, y, z);
    player.facing = facing;
    ok(camsync_put_player(client, &player));
}

static inline void put(uint64_t id, double x, double y, double z) {
    put_facing(id, x, y, z, 0);
}

static inline camsync_pose look(const char *camera, double aspect) {
    camsync_pose pose = {0};
    ok(camsync_solve(client, camera, aspect, &pose));
    return pose;
}

static inline camsync_pose frame(double dt) {
    ok(camsync_update(client, dt));
    return look(NULL, WIDE);
}

static inline camsync_pose run_for(double seconds) {
    for (int i = 1; i < 100; i++)
        frame(seconds / 100);
    return frame(seconds / 100);
}

static inline int count_events(int32_t type) {
    int count = 0;
    camsync_event event = {.size = sizeof event};
    while (camsync_poll(client, &event) == 1)
        count += event.type == type;
    return count;
}

static inline double value_of(int32_t param) {
    double values[3] = {0};
    ok(camsync_get(client, "main", param, values));
    return values[0];
}

static inline double dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline double apart(const double *a, const double *b) {
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

/* Degrees between two directions of length 1. */
static inline double angle_between(const double *a, const double *b) {
    return 2 * asin(fmin(apart(a, b) / 2, 1)) / DEGREE;
}

static inline double turn(double from, double to) {
    return remainder(to - from, 360);
}

static inline void right_of(const camsync_pose *pose, double *right) {
    const double *f = pose->forward, *u = pose->up;
    right[0] = f[1] * u[2] - f[2] * u[1];
    right[1] = f[2] * u[0] - f[0] * u[2];
    right[2] = f[0] * u[1] - f[1] * u[0];
}

static inline double roll_of(const camsync_pose *pose) {
    double right[3];
    right_of(pose, right);
    return asin(right[1]) / DEGREE;
}

/* Degrees by which the camera looks past a point. */
static inline double aim_error(const camsync_pose *pose, const double *point) {
    double way[3], length = apart(point, pose->position);
    for (int i = 0; i < 3; i++)
        way[i] = (point[i] - pose->position[i]) / length;
    return angle_between(way, pose->forward);
}

static inline void rotate(const double *q, const double *v, double *out) {
    double along = 2 * dot(q, v), scale = q[3] * q[3] - dot(q, q);
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        out[i] = scale * v[i] + along * q[i] + 2 * q[3] * (q[j] * v[k] - q[k] * v[j]);
    }
}

/* Finite, and with a rotation that agrees with its directions. */
static inline void assert_consistent(const camsync_pose *pose) {
    double turned[3];
    assert_true(isfinite(apart(pose->position, pose->pivot)));
    assert_between(pose->fov, 1, 179);
    assert_near(dot(pose->forward, pose->forward), 1, 1e-12);
    rotate(pose->rotation, V(0, 0, -1), turned);
    assert_between(apart(turned, pose->forward), 0, 1e-12);
    rotate(pose->rotation, V(0, 1, 0), turned);
    assert_between(apart(turned, pose->up), 0, 1e-12);
}

/* The same, and level. */
static inline void assert_sound(const camsync_pose *pose) {
    assert_consistent(pose);
    assert_near(roll_of(pose), 0, 1e-9);
}

#endif
