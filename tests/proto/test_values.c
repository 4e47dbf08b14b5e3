#include "proto/record.h"
#include "tests/support/check.h"

static cs_error error;

static int parse(const char *name, const char *text, cs_value *value) {
    const cs_param *param = cs_param_by_name(name, &error);
    require(param);
    return cs_value_from_text(param, text, value, &error);
}

static int64_t steps(const char *name, const char *text) {
    cs_value value;
    require(parse(name, text, &value) == CS_OK);
    return value.steps[0];
}

static const char *refusal(const char *name, const char *text) {
    cs_value value;
    assert_int_equal(parse(name, text, &value), CS_E_INVALID);
    return error.text;
}

TEST(a_value_is_rounded_to_its_step_where_it_enters) {
    assert_int_equal(steps("pitch", "12.3456"), 12346);
    assert_int_equal(steps("distance", "2.50004"), 25000);
    assert_int_equal(steps("position_smoothing", "0.0000014"), 1);
    assert_int_equal(steps("aim_lock", " .25 "), 250000);
    assert_int_equal(steps("fov", "+6e1"), 60000);
}

TEST(yaw_takes_any_angle_and_reads_back_above_minus_180) {
    assert_int_equal(steps("yaw", "270"), -90000);
    assert_int_equal(steps("yaw", "-180"), 180000);
    assert_int_equal(steps("yaw", "360000000090"), 90000);
}

TEST(names_and_choices_are_read_in_any_letter_case) {
    assert_int_equal(steps("BONE", "Left Hand"), CS_BONE_LEFT_HAND);
    assert_int_equal(steps(" Rail-Follow ", "TRUE"), 1);
}

TEST(a_bad_value_is_refused_with_its_cause) {
    assert_contains(refusal("pitch", "91"), "pitch 91 is out of range: -90 to 90");
    assert_contains(refusal("fov", "NaN"), "finite");
    assert_contains(refusal("yaw", "1e999"), "finite");
    assert_contains(refusal("distance", "2,5"), "\"2,5\"");
    assert_contains(refusal("distance", "0x10"), "\"0x10\"");
    assert_contains(refusal("anchor", "1,2"), "three numbers");
    assert_contains(refusal("mode", "orbit"), "body, world, turret, rail, chase");
    assert_contains(refusal("target", "-1"), "whole number");
    assert_contains(refusal("target", "18446744073709551616"), "whole number");
    assert_contains(refusal("target", "1,2"), "at most 1");
    assert_contains(refusal("shake_seed", "1.5"), "whole number");
}

TEST(zero_and_the_largest_id_are_players_and_none_is_not) {
    cs_value value;
    require(!parse("group", "0, 18446744073709551615,0", &value));
    assert_int_equal(value.count, 2);
    assert_true(value.ids[0] == 0 && value.ids[1] == UINT64_MAX);
    require(!parse("target", "None", &value));
    assert_int_equal(value.count, 0);
}

TEST(an_unknown_parameter_suggests_the_nearest) {
    static const char *const cases[][2] = {
        {"ywa", "\"yaw\"?"}, {"distence", "\"distance\"?"}, {"dist", "\"distance\"?"}};
    for (size_t i = 0; i < 3; i++) {
        assert_null(cs_param_by_name(cases[i][0], &error));
        assert_contains(error.text, cases[i][1]);
    }
}

TEST(a_name_is_printable_utf8_of_1_to_63_bytes) {
    static const char *const good[] = {"../x", "a \"b\"", "<b>", "\xe8\x88\x9e",
                                       "\xf0\x9f\x8e\xa5"};
    static const char *const bad[] = {"",         "a\nb",         "\x1b[2J",  "\x7f",
                                      "\xc2\x85", "\xe2\x80\xa8", "\xc0\xaf", "\xed\xa0\x80",
                                      "\xe8\x88", "\xff"};
    char name[CS_NAME_SIZE], longest[CS_NAME_SIZE + 1] = "";
    for (size_t i = 0; i < sizeof good / sizeof *good; i++)
        assert_int_equal(cs_name_set(name, good[i], "room", &error), CS_OK);
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        assert_int_equal(cs_name_set(name, bad[i], "room", &error), CS_E_INVALID);
        assert_null(strpbrk(error.text, "\n\x1b\x7f\xff"));
    }
    memset(longest, 'x', 63);
    assert_int_equal(cs_name_set(name, longest, "room", &error), CS_OK);
    longest[63] = 'x';
    assert_int_equal(cs_name_set(name, longest, "room", &error), CS_E_INVALID);
}

TEST(a_record_has_the_bytes_that_the_protocol_page_gives) {
    static const uint8_t expected[] = {0x01, 0x02, 0x05, 0x04, 0xc0, 0x84, 0x3d, 0x0b,
                                       0x04, 'm',  'a',  'i',  'n',  0x0e, 0xa0, 0xc2,
                                       0x1e, 0x23, 0x01, 0x07, 0x28, 0xa0, 0xfe, 0x0a};
    static cs_record record;
    cs_buffer out = {0};
    cs_value value;
    cs_record_init(&record, CS_SET);
    cs_name_copy(record.name, "main");
    record.rev = 5;
    record.commit_us = record.time_us = 1000000;
    record.blend_us = 500000;
    require(!parse("target", "7", &value));
    cs_record_set(&record, CS_TARGET, &value);
    require(!parse("yaw", "90", &value));
    cs_record_set(&record, CS_YAW, &value);
    cs_record_encode(&record, &out);
    assert_int_equal(out.size, sizeof expected);
    assert_memory_equal(out.data, expected, sizeof expected);
    cs_buffer_free(&out);
}

TEST(a_reader_skips_tags_and_parameters_that_it_does_not_know) {
    /* A set of "a" with tag 15, parameter 47 as bytes, mode 9, and then pitch 0.001. */
    static const uint8_t bytes[] = {0x01, 0x0b, 0x01, 'a',  0x1e, 0x09, 0x7f,
                                    0x02, 0xaa, 0xbb, 0x26, 0x12, 0x2a, 0x02};
    static cs_record record;
    assert_int_equal(cs_record_decode((cs_bytes){bytes, sizeof bytes}, &record, &error), CS_OK);
    assert_true(record.mask == CS_BIT(CS_PITCH));
    assert_int_equal(record.values[CS_PITCH].steps[0], 1);
    assert_int_equal(record.skipped, CS_MODE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_is_rounded_to_its_step_where_it_enters),
        cmocka_unit_test(yaw_takes_any_angle_and_reads_back_above_minus_180),
        cmocka_unit_test(names_and_choices_are_read_in_any_letter_case),
        cmocka_unit_test(a_bad_value_is_refused_with_its_cause),
        cmocka_unit_test(zero_and_the_largest_id_are_players_and_none_is_not),
        cmocka_unit_test(an_unknown_parameter_suggests_the_nearest),
        cmocka_unit_test(a_name_is_printable_utf8_of_1_to_63_bytes),
        cmocka_unit_test(a_record_has_the_bytes_that_the_protocol_page_gives),
        cmocka_unit_test(a_reader_skips_tags_and_parameters_that_it_does_not_know),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
