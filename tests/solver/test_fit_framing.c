/* Where a fit puts the group in the picture, and how the camera moves to keep it there. */
#include "client/solver/fit.h"
#include "tests/support/check.h"

enum { MOST = 100 };

static cs_shape members[MOST];
static const double no_margins[4];

static cs_shape member(const void *all, uint32_t index) {
    return ((const cs_shape *)all)[index];
}

static cs_view moved(uint32_t count, double pitch, double softness, const cs_area *area) {
    cs_view view = {.elevation = pitch, .tilt = -pitch, .fov = 60};
    cs_fit_move(&view, &(cs_shapes){member, members, count, softness}, area);
    return view;
}

/* What points cover of one axis of the picture, in half-heights. */
static cs_range covered(const cs_view *view, uint32_t count, int axis) {
    cs_basis basis = cs_basis_of(view->heading, view->tilt);
    cs_range range = {INFINITY, -INFINITY};
    for (uint32_t i = 0; i < count; i++) {
        cs_vec seen = cs_seen_from(&basis, cs_sub(members[i].centre, cs_view_position(view)));
        double at = (axis ? seen.y : seen.x) / seen.z / tan(view->fov / 2 / CS_RADIAN);
        range = (cs_range){fmin(range.low, at), fmax(range.high, at)};
    }
    return range;
}

static void scatter(uint64_t *seed, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        double x = random_between(seed, -9, 9), y = random_between(seed, 0, 3);
        members[i] = (cs_shape){.centre = {x, y, random_between(seed, -9, 9)}};
    }
}

TEST(three_heads_have_as_much_picture_above_them_as_below) {
    members[0] = (cs_shape){.centre = {-20, 1.7, 10}};
    members[1] = (cs_shape){.centre = {20, 1.7, 10}};
    members[2] = (cs_shape){.centre = {0, 1.7, -20}};
    cs_area area = cs_area_of(16.0 / 9, 1, no_margins);
    cs_view view = moved(3, 30, 0, &area);
    cs_range up = covered(&view, 3, 1);
    assert_near(up.low, -up.high, 1e-9);
    assert_between(up.high, 0.1, 1);
    assert_near(covered(&view, 3, 0).high, 16.0 / 9, 1e-9);
}

/* The nearest place may be on a point, if the others are behind it. It then has no direction. */
static bool is_on_a_member(const cs_view *view, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (cs_length(cs_sub(members[i].centre, cs_view_position(view))) < 1e-6)
            return true;
    return false;
}

TEST(any_group_is_in_the_middle_of_its_area_and_inside_it_however_soft_the_fit) {
    uint64_t seed = 1;
    for (int i = 0; i < 1000; i++) {
        uint32_t count = 2 + i % 9;
        scatter(&seed, count);
        double margins[4] = {random_between(&seed, 0, 0.45), 0, 0, random_between(&seed, 0, 0.45)};
        cs_area area = cs_area_of(random_between(&seed, 0.5, 2.4), 0.8, margins);
        cs_view view = moved(count, random_between(&seed, 0, 90), i % 2 * 1.5, &area);
        for (int axis = 0; axis < 2 && !is_on_a_member(&view, count); axis++) {
            cs_range range = covered(&view, count, axis), allowed = area.axes[axis];
            assert_between(range.low - allowed.low, -1e-9, INFINITY);
            assert_between(allowed.high - range.high, -1e-9, INFINITY);
            if (i % 2 == 0)
                assert_near(range.low - allowed.low, allowed.high - range.high, 1e-7);
        }
    }
}

/* 22 players who cross each other's paths at up to 8 m/s, and accelerate at under 5 m/s2. */
static double peak_acceleration(double softness) {
    cs_area area = cs_area_of(16.0 / 9, 0.8, no_margins);
    cs_vec before = {0, 0, 0}, earlier = before;
    double peak = 0;
    for (int frame = 0; frame < 1200; frame++) {
        for (int i = 0; i < 22; i++) {
            double phase = frame / 60.0 * (0.2 + 0.015 * i);
            members[i] = (cs_shape){.centre = {14 * sin(phase + i * i), 1.7, 9 * cos(phase + i)}};
        }
        cs_view view = moved(22, 30, softness, &area);
        cs_vec now = cs_view_position(&view);
        if (frame >= 2)
            peak = fmax(peak, 3600 * cs_length(cs_add(cs_along(now, before, -2), earlier)));
        earlier = before;
        before = now;
    }
    return peak;
}

TEST(softness_takes_the_jolt_out_of_a_change_of_outermost_member) {
    double hard = peak_acceleration(0), soft = peak_acceleration(2);
    print_message("peak m/s2: %.0f exact, %.0f at 1 m, %.0f at 2 m\n", hard, peak_acceleration(1),
                  soft);
    assert_between(hard, 200, INFINITY);
    assert_between(soft, 0, hard / 8);
}

TEST(a_steep_zoom_on_a_crowd_holds_everybody_and_beats_every_aim_of_a_grid) {
    uint64_t seed = 2;
    cs_area area = cs_area_of(16.0 / 9, 1, no_margins);
    for (int i = 0; i < 20; i++) {
        uint32_t count = i % 4 ? 32 : MOST;
        scatter(&seed, count);
        double pitch = 45 + 5 * (i % 10);
        cs_view view = {.elevation = pitch, .distance = 30, .tilt = -pitch, .fov = 60};
        cs_fit_zoom(&view, &(cs_shapes){member, members, count, 0}, &area, &(cs_lean){0}, 0);
        for (int k = -1; k < 240 * 21; k++) {
            cs_view tried = view;
            if (k >= 0) {
                tried.heading = k % 240 * 1.5;
                tried.tilt = fmax(view.tilt + (k - k % 240) / 480.0 - 5, -90);
            }
            cs_range across = covered(&tried, count, 0), up = covered(&tried, count, 1);
            double fill = fmax(fmax(across.high, -across.low) * 9 / 16, fmax(up.high, -up.low));
            double fov = 2 * CS_RADIAN * atan(fill * tan(view.fov / 2 / CS_RADIAN));
            if (k < 0)
                assert_near(fov, view.fov, 1e-6);
            else if (fabs(remainder(tried.heading, 360)) < 90 || pitch > 70) /* all are ahead */
                assert_between(fov, view.fov - 0.1, 180);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(three_heads_have_as_much_picture_above_them_as_below),
        cmocka_unit_test(any_group_is_in_the_middle_of_its_area_and_inside_it_however_soft_the_fit),
        cmocka_unit_test(softness_takes_the_jolt_out_of_a_change_of_outermost_member),
        cmocka_unit_test(a_steep_zoom_on_a_crowd_holds_everybody_and_beats_every_aim_of_a_grid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
