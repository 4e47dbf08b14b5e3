/* A viewer whose probes are answered, but whose records never come. */
#include "tests/sim/scene.h"

static void lose_records(sim_game *game, int way, int lane, cs_bytes message) {
    if (way == SIM_DOWN && lane == CS_LANE_FAST && message.size > 60)
        game->path.lose_next[SIM_DOWN] = 1;
}

TEST(a_viewer_that_falls_behind_says_so_and_is_live_again_once_it_has_caught_up) {
    sim_game *director = open_show(1, false);
    sim_game *viewer = settled(JOIN(director->world, .path = FAR));
    viewer->on_send = lose_records;
    ok(camsync_mark(director->client, "a name that is long enough to make a large record of it"));
    run_until(viewer->world, viewer->status.state == CAMSYNC_STATE_STALE, 7);
    assert_contains(viewer->status.reason, "not getting through");
    assert_contains(viewer->last[CAMSYNC_EVENT_WARNING].text, "not getting through");

    camsync_status of_release_1 = {.size = offsetof(camsync_status, flags)};
    ok(camsync_get_status(viewer->client, &of_release_1));
    assert_int_equal(of_release_1.state, CAMSYNC_STATE_RECONNECTING);

    viewer->on_send = NULL;
    run_until(viewer->world, is_live(viewer), 10);
    assert_int_equal(viewer->status.rev, director->status.rev);
    assert_int_equal(viewer->events[CAMSYNC_EVENT_WARNING], 1);
    close_show(viewer->world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_viewer_that_falls_behind_says_so_and_is_live_again_once_it_has_caught_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
