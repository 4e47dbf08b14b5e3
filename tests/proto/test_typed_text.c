/* UTF-16 files, lists, and positions and turns in an engine's axes. */
#include "proto/axes.h"
#include "proto/params.h"
#include "proto/utf16.h"
#include "tests/support/check.h"

#define BYTES(text) ((cs_bytes){(const uint8_t *)(text), sizeof(text) - 1})

static void assert_narrows(cs_bytes wide, const char *expected) {
    cs_buffer out = {0};
    assert_int_equal(cs_utf16_narrow(wide, &out), expected != NULL);
    cs_write_raw(&out, "", 1);
    assert_string_equal((const char *)out.data, expected ? expected : "");
    cs_buffer_free(&out);
}

TEST(utf16_of_either_order_becomes_utf8_and_other_text_is_left) {
    assert_narrows(BYTES("\xff\xfe{\0\xe9\0\x1e\x82\x3c\xd8\xa5\xdf"), "{é舞🎥");
    assert_narrows(BYTES("\xfe\xff\0{\0\xe9\x82\x1e\xd8\x3c\xdf\xa5"), "{é舞🎥");
    assert_narrows(BYTES("{\0}\0"), "{}");
    assert_narrows(BYTES("\0{\0}"), "{}");
    assert_narrows(BYTES("{}\r\n"), NULL);
    assert_narrows(BYTES("{\0}\0\x3c\xd8"), NULL);
    assert_narrows(BYTES("{\0}\0\n"), NULL);
    assert_narrows(BYTES(""), NULL);
}

TEST(a_position_is_converted_before_its_range_is_checked) {
    const cs_param *anchor = cs_param_by_id(CS_ANCHOR);
    cs_value value;
    assert_int_equal(cs_value_from_text_in(CS_AXES_UNREAL, anchor, "1500000,0,200", &value, NULL),
                     CS_OK);
    assert_int_equal(value.steps[1], 2 * 10000);
    assert_int_equal(value.steps[2], -15000 * 10000);
    assert_int_equal(cs_value_from_text(anchor, "1500000,0,200", &value, NULL), CS_E_INVALID);
}

TEST(a_list_takes_up_to_32_numbers_in_range) {
    const cs_param *weights = cs_param_by_id(CS_WEIGHTS);
    const double numbers[CS_GROUP_MAX + 1] = {0};
    cs_value value;
    assert_int_equal(cs_value_from_text(weights, "2, 0.5", &value, NULL), CS_OK);
    assert_int_equal(value.count, 2);
    assert_int_equal(value.steps[1], 500);
    assert_int_equal(cs_value_from_text(weights, "None", &value, NULL), CS_OK);
    assert_true(cs_value_is_initial(weights, &value));
    assert_int_equal(cs_value_from_text(weights, "1,-1", &value, NULL), CS_E_INVALID);
    assert_int_equal(cs_value_from_numbers(weights, numbers, 32, &value, NULL), CS_OK);
    assert_int_equal(cs_value_from_numbers(weights, numbers, 33, &value, NULL), CS_E_INVALID);
}

TEST(a_quaternion_about_the_engines_up_faces_where_that_yaw_does) {
    const double half_turn = acos(-1);
    for (int32_t axes = 0; axes < CS_AXES_COUNT; axes++) {
        double q[4] = {0, sin(half_turn / 12), 0, cos(half_turn / 12)}; /* 30 degrees */
        cs_axes_direction_out(axes, q);
        cs_axes_orientation_in(axes, q);
        double facing = 2 * atan2(q[1], q[3]) * 180 / half_turn;
        assert_near(cs_wrap_degrees(facing - cs_axes_facing_in(axes, 30)), 0, 1e-9);
        assert_near(cs_wrap_degrees(cs_axes_facing_out(axes, facing)), 30, 1e-9);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(utf16_of_either_order_becomes_utf8_and_other_text_is_left),
        cmocka_unit_test(a_position_is_converted_before_its_range_is_checked),
        cmocka_unit_test(a_list_takes_up_to_32_numbers_in_range),
        cmocka_unit_test(a_quaternion_about_the_engines_up_faces_where_that_yaw_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
