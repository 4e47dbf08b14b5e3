/* The sphere cast, against geometry and against a slow search that shares no code with it. */
#include "camsync_level.h"
#include "proto/vector.h"
#include "tests/support/check.h"

#define AT(...) ((const double[3]){__VA_ARGS__})

enum { MOST = 2000 };

typedef struct soup {
    float xyz[MOST * 9];
    uint32_t indices[MOST * 3], corners;
} soup;

static void add_corner(soup *s, cs_vec v) {
    require(s->corners < MOST * 3);
    memcpy(&s->xyz[3 * s->corners], (float[3]){v.x, v.y, v.z}, 3 * sizeof(float));
    s->indices[s->corners] = s->corners;
    s->corners++;
}

/* Faces along u x v. */
static void add_quad(soup *s, cs_vec corner, cs_vec u, cs_vec v) {
    const cs_vec at[] = {corner, cs_add(corner, u), cs_add(cs_add(corner, u), v),
                         cs_add(corner, v)};
    for (int i = 0; i < 6; i++)
        add_corner(s, at[(int[]){0, 1, 2, 0, 2, 3}[i]]);
}

/* With a negative size, the faces look inwards. */
static void add_cube(soup *s, cs_vec corner, double size) {
    const cs_vec sides[] = {{size, 0, 0}, {0, size, 0}, {0, 0, size}};
    for (int i = 0; i < 3; i++) {
        add_quad(s, corner, sides[(i + 2) % 3], sides[(i + 1) % 3]);
        add_quad(s, cs_add(corner, sides[i]), sides[(i + 1) % 3], sides[(i + 2) % 3]);
    }
}

static camsync_level *level_of(const soup *s) {
    camsync_level *level;
    require(camsync_level_create(s->xyz, s->corners, s->indices, s->corners / 3, &level) == 0);
    return level;
}

/* One-metre tiles from -10 to 10 at y = 0, and a wall at x = 8. */
static camsync_level *tiled_floor(void) {
    soup s = {0};
    for (int x = -10; x < 10; x++)
        for (int z = -10; z < 10; z++)
            add_quad(&s, (cs_vec){x, 0, z}, (cs_vec){0, 0, 1}, (cs_vec){1, 0, 0});
    add_quad(&s, (cs_vec){8, 0, -10}, (cs_vec){0, 0, 20}, (cs_vec){0, 5, 0});
    return level_of(&s);
}

static cs_vec random_vec(uint64_t *seed, double most) {
    double x = random_between(seed, -most, most), y = random_between(seed, -most, most);
    return (cs_vec){x, y, random_between(seed, -most, most)};
}

static double cast(camsync_level *level, cs_vec from, cs_vec to, double radius) {
    return camsync_level_cast(level, AT(from.x, from.y, from.z), AT(to.x, to.y, to.z), radius);
}

TEST(a_sphere_stops_at_a_face_an_edge_or_a_corner_from_either_side) {
    soup s = {0};
    add_quad(&s, (cs_vec){0, 0, 0}, (cs_vec){1, 0, 0}, (cs_vec){0, 1, 0});
    camsync_level *level = level_of(&s);
    for (int side = -1; side <= 1; side += 2) {
        const struct {
            double x, y, radius, stops_at;
        } cases[] = {{0.2, 0.7, 0.5, 0.5}, {0.2, 0.7, 0, 0},     {0.5, 1.3, 0.5, 0.4},
                     {1.2, 1.3, 0.7, 0.6}, {0.5, 1.51, 0.5, -5}, {0.5, 1.0001, 0, -5}};
        for (int i = 0; i < 6; i++) {
            cs_vec from = {cases[i].x, cases[i].y, 5 * side}, to = {from.x, from.y, -from.z};
            assert_near(5 - 10 * cast(level, from, to, cases[i].radius), cases[i].stops_at, 1e-9);
        }
    }
    camsync_level_close(level);
}

TEST(a_touch_at_the_start_counts_only_if_the_way_leads_further_in) {
    camsync_level *level = tiled_floor();
    const double heights[] = {0, 0.11, 0.3};
    for (int i = 0; i < 3; i++) {
        double y = heights[i];
        assert_true(camsync_level_cast(level, AT(0.9, y, 0.5), AT(5, y - 0.01, 3), 0.3) == 0);
        assert_true(camsync_level_cast(level, AT(0.9, y, 0.5), AT(5, y + 0.01, 3), 0.3) == 1);
        assert_true(camsync_level_cast(level, AT(0.9, y, 0.5), AT(-9, y, 7), 0.3) == 1);
        assert_near(camsync_level_cast(level, AT(0, y, 0), AT(10, y, 0), 0.3), 0.77, 1e-9);
    }
    assert_true(camsync_level_cast(level, AT(0, 0, 0), AT(1, 1, 1), 0) == 1);
    assert_true(camsync_level_cast(level, AT(0, 0, 0), AT(1, -1, 1), 0) == 0);
    /* Between the floor and the wall: along both, off one, and into the farther one. */
    assert_true(camsync_level_cast(level, AT(7.8, 0.1, 0), AT(7.8, 0.1, 9), 0.3) == 1);
    assert_true(camsync_level_cast(level, AT(7.8, 0.1, 0), AT(7.8, 3, 9), 0.3) == 1);
    assert_true(camsync_level_cast(level, AT(7.8, 0.1, 0), AT(9, 3, 0), 0.3) == 0);
    camsync_level_close(level);
}

TEST(a_sphere_slides_on_from_where_it_stopped_but_goes_no_further_in) {
    camsync_level *level = tiled_floor();
    uint64_t seed = 1;
    for (int i = 0; i < 500; i++) {
        cs_vec from = cs_add(random_vec(&seed, 2), (cs_vec){0, 4, 0});
        cs_vec to = cs_add(random_vec(&seed, 2), (cs_vec){0, -4, 0});
        double radius = i % 2 ? 0.25 : 0;
        cs_vec stop = cs_between(from, to, cast(level, from, to, radius));
        assert_true(cast(level, stop, to, radius) == 0);
        assert_true(cast(level, stop, from, radius) == 1);
        assert_true(cast(level, stop, (cs_vec){-9, stop.y, 9}, radius) == 1);
    }
    camsync_level_close(level);
}

TEST(no_ray_slips_through_an_edge_or_a_corner_even_far_from_the_origin) {
    const double places[] = {0, 1000, 3e6};
    uint64_t seed = 2;
    for (int p = 0; p < 3; p++) {
        cs_vec corner = {places[p], -places[p], places[p]};
        soup s = {0};
        add_cube(&s, corner, 4);
        camsync_level *level = level_of(&s);
        for (int i = 0; i < 20000; i++) {
            double a = random_between(&seed, 0, 4);
            const cs_vec seams[] = {{0, 4, 4}, {a, 4, 0}, {a, a, 4}, {0, a, a}, {4, 0, a}};
            cs_vec from = cs_add(cs_add(corner, (cs_vec){2, 2, 2}), random_vec(&seed, 1.9));
            cs_vec to = cs_between(from, cs_add(corner, seams[i % 5]), 2);
            assert_near(cast(level, from, to, 0), 0.5, 1e-7);
            assert_between(cast(level, from, to, 1e-6), 0.4999, 0.5);
        }
        camsync_level_close(level);
    }
}

static double gap_to_segment(cs_vec p, cs_vec a, cs_vec b) {
    cs_vec way = cs_sub(b, a);
    double share = cs_clamp(cs_dot(cs_sub(p, a), way) / cs_dot(way, way), 0, 1);
    return cs_length(cs_sub(p, cs_along(a, way, share)));
}

/* By least squares, in the coordinates of two edges. */
static double gap_to_triangle(cs_vec p, const float *xyz) {
    cs_vec a = {xyz[0], xyz[1], xyz[2]}, b = {xyz[3], xyz[4], xyz[5]}, c = {xyz[6], xyz[7], xyz[8]};
    cs_vec u = cs_sub(b, a), v = cs_sub(c, a), w = cs_sub(p, a);
    double uu = cs_dot(u, u), uv = cs_dot(u, v), vv = cs_dot(v, v), whole = uu * vv - uv * uv;
    double x = (vv * cs_dot(w, u) - uv * cs_dot(w, v)) / whole;
    double y = (uu * cs_dot(w, v) - uv * cs_dot(w, u)) / whole;
    if (x >= 0 && y >= 0 && x + y <= 1)
        return cs_length(cs_along(cs_along(w, u, -x), v, -y));
    return cs_min(gap_to_segment(p, a, b),
                  cs_min(gap_to_segment(p, b, c), gap_to_segment(p, c, a)));
}

static double gap_to_soup(const soup *s, cs_vec p) {
    double least = INFINITY;
    for (uint32_t i = 0; i < s->corners; i += 3)
        least = cs_min(least, gap_to_triangle(p, &s->xyz[3 * i]));
    return least;
}

/* Steps as far as the nearest triangle allows, until that is nothing. */
static double creep(const soup *s, cs_vec from, cs_vec to, double radius) {
    double share = 0, length = cs_length(cs_sub(to, from));
    while (share < 1) {
        double gap = gap_to_soup(s, cs_between(from, to, share)) - radius;
        if (gap < 1e-8)
            return share;
        share += gap / length;
    }
    return 1;
}

TEST(casts_through_random_triangles_agree_with_brute_force) {
    uint64_t seed = 3;
    int hits = 0, misses = 0;
    for (int round = 0; round < 4; round++) {
        cs_vec middle = {round % 2 * 2e5, 0, round % 2 * -7e4};
        soup s = {0};
        for (int i = 0; i < 150; i++) {
            cs_vec a = cs_add(middle, random_vec(&seed, 8));
            add_corner(&s, a);
            add_corner(&s, cs_add(a, random_vec(&seed, i % 10 ? 2 : 9)));
            add_corner(&s, i % 15 ? cs_add(a, random_vec(&seed, 2)) : a); /* some have no area */
        }
        camsync_level *level = level_of(&s);
        for (int i = 0; i < 300; i++) {
            cs_vec from = cs_add(middle, random_vec(&seed, 9));
            cs_vec to = cs_add(from, i % 7 ? random_vec(&seed, 9) : (cs_vec){0, 0, 9});
            double radius = i % 3 ? random_between(&seed, 0.01, 0.8) : 0;
            double share = cast(level, from, to, radius), gap = gap_to_soup(&s, from);
            if (gap > radius)
                assert_near(share, creep(&s, from, to, radius), 1e-6);
            else
                assert_true(creep(&s, from, to, 0.98 * gap) >= share);
            ++*(share < 1 ? &hits : &misses);
        }
        camsync_level_close(level);
    }
    assert_true(hits > 300 && misses > 300);
}

TEST(many_triangles_in_one_place_make_a_level_too) {
    soup s = {0};
    for (int i = 0; i < MOST / 2; i++)
        add_quad(&s, (cs_vec){0, 0, 0}, (cs_vec){1, 0, 0}, (cs_vec){0, 1, 0});
    camsync_level *level = level_of(&s);
    assert_near(camsync_level_cast(level, AT(0.5, 0.5, 1), AT(0.5, 0.5, -1), 0.5), 0.25, 1e-12);
    camsync_level_close(level);
}

TEST(a_point_is_inside_solids_that_overlap_but_not_behind_an_open_surface) {
    soup s = {0};
    add_cube(&s, (cs_vec){0, 0, 0}, 4);
    add_cube(&s, (cs_vec){2, 2, 2}, 4);
    add_cube(&s, (cs_vec){-4, 0, 0}, 4);
    add_quad(&s, (cs_vec){-900, -5, -900}, (cs_vec){0, 0, 1800}, (cs_vec){1800, 0, 0});
    camsync_level *level = level_of(&s);
    assert_int_equal(camsync_level_contains(level, AT(1.9, 1.9, 1.9)), 1);
    assert_int_equal(camsync_level_contains(level, AT(3, 3, 3)), 1);
    assert_int_equal(camsync_level_contains(level, AT(-0.001, 1, 1)), 1);
    assert_int_equal(camsync_level_contains(level, AT(5, 1, 1)), 0);
    assert_int_equal(camsync_level_contains(level, AT(0, -6, 0)), 0);
    camsync_level_close(level);

    s.corners = 0;
    add_cube(&s, (cs_vec){20, 20, 20}, -40);
    add_cube(&s, (cs_vec){0, 0, 0}, 4);
    level = level_of(&s);
    assert_int_equal(camsync_level_contains(level, AT(1, 1, 1)), 1);
    assert_int_equal(camsync_level_contains(level, AT(-1, 1, 1)), 0);
    camsync_level_close(level);
}

TEST(a_cast_of_nonsense_is_clear) {
    camsync_level *level = tiled_floor();
    assert_true(camsync_level_cast(NULL, AT(0, 1, 0), AT(0, -1, 0), 0) == 1);
    assert_true(camsync_level_cast(level, AT(0, NAN, 0), AT(0, -1, 0), 0) == 1);
    assert_true(camsync_level_cast(level, AT(0, 1, 0), AT(0, -INFINITY, 0), 0) == 1);
    assert_true(camsync_level_cast(level, AT(0, 1, 0), AT(0, -1, 0), NAN) == 1);
    assert_true(camsync_level_cast(level, AT(0, 0.1, 0), AT(0, 0.1, 0), 1) == 1);
    camsync_level_close(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sphere_stops_at_a_face_an_edge_or_a_corner_from_either_side),
        cmocka_unit_test(a_touch_at_the_start_counts_only_if_the_way_leads_further_in),
        cmocka_unit_test(a_sphere_slides_on_from_where_it_stopped_but_goes_no_further_in),
        cmocka_unit_test(no_ray_slips_through_an_edge_or_a_corner_even_far_from_the_origin),
        cmocka_unit_test(casts_through_random_triangles_agree_with_brute_force),
        cmocka_unit_test(many_triangles_in_one_place_make_a_level_too),
        cmocka_unit_test(a_point_is_inside_solids_that_overlap_but_not_behind_an_open_surface),
        cmocka_unit_test(a_cast_of_nonsense_is_clear),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
