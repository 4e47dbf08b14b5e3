#include "server/filename.h"
#include "tests/support/check.h"

static void assert_log_name(const char *room, const char *expected) {
    char name[CS_FILENAME_SIZE];
    cs_filename_of_log(room, name);
    assert_string_equal(name, expected);
}

TEST(ordinary_names_are_unchanged) {
    assert_log_name("default", "default.camlog");
    assert_log_name("Match 12, v1.2_b", "Match 12, v1.2_b.camlog");
    assert_log_name("決勝戦", "決勝戦.camlog");
}

TEST(a_name_is_never_a_path_or_a_hidden_file) {
    assert_log_name("../x", "%2E.%2Fx.camlog");
    assert_log_name(".", "%2E.camlog");
    assert_log_name("/etc", "%2Fetc.camlog");
    assert_log_name("a%2Fb", "a%252Fb.camlog");
    assert_log_name("\"q\"", "%22q%22.camlog");
}

TEST(an_archive_has_the_time_and_the_reason) {
    char name[CS_FILENAME_SIZE];
    cs_filename_of_archive("final", 86400 + 3661, 2, "reset", name);
    assert_string_equal(name, "final.camlog.19700102T010101Z-002.reset");
}

static void assert_round_trip(const char *room) {
    char name[CS_FILENAME_SIZE], back[CS_NAME_SIZE];
    cs_filename_of_log(room, name);
    assert_null(strchr(name, '/'));
    assert_int_equal(cs_filename_parse(name, back), CS_FILE_LOG);
    assert_string_equal(back, room);
    cs_filename_of_archive(room, 1800000000, 4000000000U, "damaged", name);
    assert_int_equal(cs_filename_parse(name, back), CS_FILE_ARCHIVE);
    assert_string_equal(back, room);
}

TEST(every_name_comes_back_from_its_log_and_from_its_archive) {
    static const char *const parts[] = {".", "/", "%", "2F", "a", ".camlog", "\\", " ", "語"};
    char room[CS_NAME_SIZE] = "";
    uint64_t seed = 1;
    memset(room, '/', CS_NAME_SIZE - 1);
    assert_round_trip(room);
    assert_round_trip("x.camlog.19700102T010101Z-002.reset");
    for (int round = 0; round < 5000; round++) {
        size_t size = 0;
        for (uint64_t left = 1 + random_bits(&seed) % 8; left; left--)
            size = (size_t)(stpcpy(room + size, parts[random_bits(&seed) % 9]) - room);
        assert_round_trip(room);
    }
}

TEST(files_that_the_daemon_would_not_have_named_are_foreign) {
    static const char *const names[] = {".",           ".camlog",     ".camlog.new",  "notes.txt",
                                        "a.camlog.gz", "a.camlog~",   "%61.camlog",   "a%2f.camlog",
                                        "a%.camlog",   "a%00.camlog", ".hide.camlog", "a\n.camlog"};
    char room[CS_NAME_SIZE];
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        assert_int_equal(cs_filename_parse(names[i], room), CS_FILE_FOREIGN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ordinary_names_are_unchanged),
        cmocka_unit_test(a_name_is_never_a_path_or_a_hidden_file),
        cmocka_unit_test(an_archive_has_the_time_and_the_reason),
        cmocka_unit_test(every_name_comes_back_from_its_log_and_from_its_archive),
        cmocka_unit_test(files_that_the_daemon_would_not_have_named_are_foreign)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
