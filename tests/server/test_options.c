#include "server/options.h"
#include "tests/support/check.h"

static cs_options options;
static cs_error error;

#define PARSE(...) cs_options_parse((char *[]){__VA_ARGS__, NULL}, &options, &error)

#define assert_refused(cause, ...)                                                                 \
    do {                                                                                           \
        assert_int_equal(PARSE(__VA_ARGS__), CS_E_INVALID);                                        \
        assert_contains(error.text, cause);                                                        \
    } while (0)

static int clear_environment(void **state) {
    (void)state;
    return clearenv();
}

TEST(the_defaults_are_loopback_and_keep_every_log) {
    assert_int_equal(PARSE(NULL), CS_OK);
    assert_string_equal(cs_address_format(&options.listen).text, "127.0.0.1:7470");
    assert_string_equal(options.data, "camsync-data");
    assert_false(cs_address_given(&options.http) || cs_address_given(&options.osc));
    assert_true(options.retain_seconds == 0 && options.retain_bytes == 0);
}

TEST(a_flag_beats_the_daemons_variable_which_beats_the_shared_one) {
    setenv("CAMSYNC_MAX_ROOMS", "1", 1);
    setenv("CAMSYNCD_MAX_ROOMS", "", 1);
    assert_true(PARSE(NULL) == CS_OK && options.limits.rooms == 1);
    setenv("CAMSYNCD_MAX_ROOMS", "2", 1);
    assert_true(PARSE(NULL) == CS_OK && options.limits.rooms == 2);
    setenv("CAMSYNCD_MAX_ROOMS", "many", 1);
    assert_refused("CAMSYNCD_MAX_ROOMS: \"many\"", NULL);
    assert_true(PARSE("--max-rooms=3") == CS_OK && options.limits.rooms == 3);
}

TEST(a_switch_set_to_false_is_off) {
    setenv("CAMSYNCD_INSECURE", "False", 1);
    assert_refused("--insecure", "--listen", "0.0.0.0:1");
    setenv("CAMSYNCD_INSECURE", "1", 1);
    assert_int_equal(PARSE("--listen", "0.0.0.0:1"), CS_OK);
}

TEST(only_loopback_is_served_without_a_key_or_consent) {
    assert_int_equal(PARSE("--listen", "127.8.9.1:1", "--http", "localhost:2", "--osc", "3"), 0);
    assert_refused("--key", "--listen", "192.0.2.1:1");
    assert_refused("192.0.2.1:2 is not loopback", "--http", "192.0.2.1:2");
    assert_int_equal(PARSE("--listen", "0.0.0.0:1", "--http", "0.0.0.0:2", "--key", "k"), CS_OK);
    assert_refused("not both", "--key", "k", "--insecure");
}

TEST(a_key_does_not_open_osc_to_the_network) {
    assert_refused("--osc-insecure", "--osc", "0.0.0.0:1", "--key", "k");
    assert_int_equal(PARSE("--osc", "0.0.0.0:1", "--key", "k", "--osc-insecure"), CS_OK);
    assert_refused("--insecure", "--listen", "0.0.0.0:1", "--osc-insecure");
}

TEST(ages_and_sizes_need_their_unit) {
    assert_int_equal(PARSE("--retain-age", "1.5 H", "--retain-size", "2GiB"), CS_OK);
    assert_true(options.retain_seconds == 5400 && options.retain_bytes == 2147483648.0);
    assert_true(PARSE("--retain-size", "5mb") == CS_OK && options.retain_bytes == 5000000);
    assert_refused("such as", "--retain-age", "30");
    assert_refused("such as", "--retain-age", "3m");
    assert_refused("such as", "--retain-size", "-1GB");
    assert_refused("such as", "--retain-size", "0GB");
}

TEST(a_mistake_is_named) {
    assert_refused("did you mean --listen", "--lisen", "1");
    assert_refused("--data needs DIR", "--data");
    assert_refused("--data needs DIR", "--data", "--insecure");
    assert_refused("0 to 65535", "--listen", "127.0.0.1:70000");
    assert_refused("IPv4", "--listen", "[::1]:7470");
    assert_refused("1 to 4064", "--max-viewers", "5000");
    assert_refused("debug, info, warning, error", "--log-level", "loud");
}

int main(void) {
#define CASE(sentence) cmocka_unit_test_setup(sentence, clear_environment)
    const struct CMUnitTest tests[] = {
        CASE(the_defaults_are_loopback_and_keep_every_log),
        CASE(a_flag_beats_the_daemons_variable_which_beats_the_shared_one),
        CASE(a_switch_set_to_false_is_off),
        CASE(only_loopback_is_served_without_a_key_or_consent),
        CASE(a_key_does_not_open_osc_to_the_network),
        CASE(ages_and_sizes_need_their_unit),
        CASE(a_mistake_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
