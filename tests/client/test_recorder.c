#include "tests/client/calls.h"

#include <stdio.h>
#include <unistd.h>

static camsync_client *client;
static camsync_recorder *recorder;
static char path[64];

static void start(double interval) {
    snprintf(path, sizeof path, "%s", "/tmp/camsync-track-XXXXXX");
    close(mkstemp(path));
    ok(camsync_open(&(camsync_config){.size = sizeof(camsync_config)}, &client));
    ok(camsync_recorder_open(client, path, interval, &recorder));
}

static void put(uint64_t id, double x, uint32_t flags) {
    ok(camsync_put_player(
        client, &(camsync_player){.id = id, .bone_mask = 1, .flags = flags, .bones = {{x, 1, 0}}}));
}

static void frame(double dt) {
    ok(camsync_update(client, dt));
    ok(camsync_recorder_update(recorder));
}

static const char *written(void) {
    static char text[4096];
    FILE *file = fopen(path, "r");
    require(file);
    text[fread(text, 1, sizeof text - 1, file)] = 0;
    fclose(file);
    return text;
}

static void finish(const char *expected) {
    ok(camsync_recorder_close(recorder));
    camsync_close(client);
    assert_string_equal(written(), expected);
    unlink(path);
}

/* clang-format off */
#define LINE(t, id, x, more) "{\"t\":" #t ",\"player\":" #id \
    ",\"head\":[" #x ",1,0],\"facing\":0,\"height\":1.7" more "}\n"
#define GONE(t, id) "{\"t\":" #t ",\"player\":" #id ",\"gone\":true}\n"

TEST(a_rest_is_kept_as_its_two_ends) {
    start(0);
    put(1, -0.05, 0);
    for (int i = 0; i < 4; i++)
        frame(0.25);
    put(1, 20, 0);
    frame(0.25);
    frame(0.25);
    finish(LINE(0.25, 1, -0.05, "") LINE(1, 1, -0.05, "") LINE(1.25, 1, 20, ""));
}

TEST(an_interval_thins_motion_but_keeps_the_frame_before_a_warp_a_departure_and_the_end) {
    start(2);
    for (int t = 1; t <= 10; t++) {
        put(1, t, t == 5 ? CAMSYNC_PLAYER_WARP : 0);
        if (t == 7)
            ok(camsync_remove_player(client, 1));
        if (t < 10)
            frame(1);
    }
    finish(LINE(1, 1, 1, "") LINE(3, 1, 3, "") LINE(4, 1, 4, "") LINE(5, 1, 5, ",\"warp\":true")
           LINE(6, 1, 6, "") GONE(7, 1) LINE(8, 1, 8, "") LINE(9, 1, 9, ""));
}

TEST(the_player_who_left_is_the_one_gone_and_a_large_id_is_in_quotes) {
    start(0);
    put(UINT64_MAX, 1, 0);
    frame(1);
    put(0, 2, 0);
    frame(1);
    ok(camsync_remove_player(client, UINT64_MAX));
    put(3, 3, 0);
    frame(1);
    finish(LINE(1, "18446744073709551615", 1, "") LINE(2, 0, 2, "") LINE(3, 3, 3, "")
           GONE(3, "18446744073709551615"));
}

TEST(where_the_clock_is_tied_timed_samples_keep_their_game_times_and_aim_and_a_rewind_is_left_out) {
    double shown;
    start(0);
    for (int t = 50; t <= 54; t++) {
        ok(camsync_tie_clock(client, t, 1));
        if (t == 53)
            ok(camsync_rewind(client, 50, 0, 1));
        ok(camsync_put_player_ex(client, &(camsync_player_ex){
            sizeof(camsync_player_ex), .aim_pitch = -20,
            .player = {1, 1, CAMSYNC_PLAYER_TIMED, .bones = {{t, 1, 0}}, .time = t}}));
        assert_int_equal(camsync_shown_time(client, t, &shown), t >= 53);
        ok(camsync_update_step(client, &(camsync_step){
            sizeof(camsync_step), CAMSYNC_STEP_GAME_TIME, .dt = 0, .game_time = t}));
        ok(camsync_recorder_update(recorder));
        ok(camsync_update_step(client, &(camsync_step){
            sizeof(camsync_step), CAMSYNC_STEP_GAME_TIME, .dt = 1, .game_time = t}));
    }
#define AIMED(t) "{\"t\":" #t ",\"player\":1,\"head\":[" #t \
    ",1,0],\"facing\":0,\"aim_pitch\":-20,\"height\":1.7}\n"
    finish(AIMED(50) AIMED(51) AIMED(52));
}
/* clang-format on */

TEST(whole_lines_reach_the_file_each_second_and_it_is_never_recorded_over) {
    camsync_recorder *second;
    start(0);
    put(1, 1, 0);
    frame(1);
    assert_string_equal(written(), LINE(1, 1, 1, ""));
    assert_int_equal(camsync_recorder_open(client, path, 0, &second), CAMSYNC_E_CONFLICT);
    assert_contains(camsync_last_error(client), path);
    assert_null(second);
    finish(LINE(1, 1, 1, ""));
}

TEST(a_reset_of_the_room_ends_the_track_and_keeps_it) {
    start(0);
    put(1, 1, 0);
    frame(0.5);
    ok(camsync_reset(client));
    put(1, 2, 0);
    ok(camsync_update(client, 0.25));
    assert_int_equal(camsync_recorder_update(recorder), CAMSYNC_E_CONFLICT);
    finish(LINE(0.5, 1, 1, ""));
}

TEST(a_bad_path_a_bad_interval_and_a_full_disk_are_named) {
    ok(camsync_open(&(camsync_config){.size = sizeof(camsync_config)}, &client));
    assert_int_equal(camsync_recorder_open(client, "no/such/folder", 0, &recorder),
                     CAMSYNC_E_STORAGE);
    assert_contains(camsync_last_error(client), "no/such/folder");
    assert_int_equal(camsync_recorder_open(client, "/dev/full", NAN, &recorder), CAMSYNC_E_INVALID);
    assert_contains(camsync_last_error(client), "interval");
    ok(camsync_recorder_open(client, "/dev/full", 0, &recorder));
    put(1, 1, 0);
    ok(camsync_update(client, 1));
    assert_int_equal(camsync_recorder_update(recorder), CAMSYNC_E_STORAGE);
    assert_int_equal(camsync_recorder_close(recorder), CAMSYNC_E_STORAGE);
    assert_contains(camsync_last_error(client), "No space");
    camsync_close(client);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rest_is_kept_as_its_two_ends),
        cmocka_unit_test(
            an_interval_thins_motion_but_keeps_the_frame_before_a_warp_a_departure_and_the_end),
        cmocka_unit_test(the_player_who_left_is_the_one_gone_and_a_large_id_is_in_quotes),
        cmocka_unit_test(
            where_the_clock_is_tied_timed_samples_keep_their_game_times_and_aim_and_a_rewind_is_left_out),
        cmocka_unit_test(whole_lines_reach_the_file_each_second_and_it_is_never_recorded_over),
        cmocka_unit_test(a_reset_of_the_room_ends_the_track_and_keeps_it),
        cmocka_unit_test(a_bad_path_a_bad_interval_and_a_full_disk_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
