/* A room's clock, rewind and level, printed as the cues that bring an empty room to them. */
#include "proto/json/restate.h"
#include "tests/formats/text.h"
#include "tests/support/script.h"

#define HASH "0123456789abcdef0123456789abcdef"

/* Game time 100 at 1 s, and from 10 s a replay of 4 game seconds at half speed. */
static script *match(void) {
    script *show = script_open();
    require(!cs_record_set_clock(draft(show, CS_CLOCK, "", NULL), 100, 1, NULL));
    commit(show, 1);
    draft(show, CS_LEVEL, HASH, NULL);
    commit(show, 2);
    require(!cs_record_set_rewind(draft(show, CS_REWIND, "", NULL), 102, 4, 0.5, NULL));
    commit(show, 10);
    return show;
}

static const char *restated(const cs_room *room, double time, cs_buffer *out) {
    cs_buffer_clear(out);
    cs_json_print_snapshot(room, us(time), 0, out);
    return string_in(out);
}

TEST(a_rewind_is_restated_from_its_start_for_as_long_as_it_is_on) {
    script *show = match();
    cs_buffer out = {0};
    const char *cues = restated(&show->room, 12, &out);
    assert_contains(cues, "{\"t\":1,\"level\":\"" HASH "\"");
    assert_contains(cues, "{\"t\":1,\"clock\":100,\"rate\":1,");
    assert_contains(cues, "{\"t\":10,\"rewind\":102,\"for\":4,\"speed\":0.5,");
    assert_null(strstr(restated(&show->room, 18, &out), "rewind"));
    cs_buffer_free(&out);
    script_close(show);
}

TEST(rebased_the_clock_and_the_rewind_start_from_where_they_have_got_to) {
    script *show = match();
    cs_buffer out = {0};
    cs_restate_rebase(&show->room, us(12));
    const char *cues = restated(&show->room, 12, &out);
    assert_contains(cues, "{\"t\":12,\"clock\":111,\"rate\":1,");
    assert_contains(cues, "{\"t\":12,\"rewind\":103,\"for\":3,\"speed\":0.5,");
    cs_buffer_free(&out);
    script_close(show);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rewind_is_restated_from_its_start_for_as_long_as_it_is_on),
        cmocka_unit_test(rebased_the_clock_and_the_rewind_start_from_where_they_have_got_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
