#include "tests/client/calls.h"
#include "tests/support/script.h"

#include <unistd.h>

static camsync_client *open_script(const script *show) {
    camsync_client *client;
    ok(camsync_open(&(camsync_config){.size = sizeof(camsync_config),
                                      .log_data = show->log.data,
                                      .log_size = show->log.size},
                    &client));
    return client;
}

static script *yaw_show(void) {
    script *show = script_open();
    cut(show, 0, "a", "yaw=0");
    blend(show, 9, "a", "yaw=90", 2, CS_EASE_LINEAR);
    draft(show, CS_MARK, "goal", NULL);
    commit(show, 10);
    return show;
}

TEST(a_seek_into_a_blend_shows_what_playing_from_the_start_does_from_either_side) {
    script *show = yaw_show();
    camsync_client *client = open_script(show);
    assert_near(status_of(client).end_time, 11, 0);
    for (int frame = 0; frame < 21; frame++)
        ok(camsync_update(client, 0.5));
    assert_near(current(client, "a", CAMSYNC_YAW), 67.5, 1e-9);
    assert_near(last_event(client, CAMSYNC_EVENT_MARK).time, 10, 0);
    for (int side = 0; side < 2; side++) {
        ok(camsync_seek(client, side ? 50 : 1));
        assert_near(current(client, "a", CAMSYNC_YAW), side ? 90 : 0, 0);
        ok(camsync_seek(client, 10.5));
        assert_near(current(client, "a", CAMSYNC_YAW), 67.5, 1e-9);
    }
    camsync_close(client);
    script_close(show);
}

TEST(speed_scales_play_time_and_zero_pauses) {
    script *show = yaw_show();
    camsync_client *client = open_script(show);
    ok(camsync_set_speed(client, 4));
    ok(camsync_update(client, 2.5));
    ok(camsync_set_speed(client, 0));
    ok(camsync_update(client, 7));
    assert_near(current(client, "a", CAMSYNC_YAW), 45, 1e-9);
    assert_int_equal(camsync_set_speed(client, -1), CAMSYNC_E_INVALID);
    assert_int_equal(camsync_set(client, "a", CAMSYNC_YAW, 1), CAMSYNC_E_READ_ONLY);
    camsync_close(client);
    script_close(show);
}

TEST(a_log_is_read_while_it_is_written_even_in_half_records) {
    char path[] = "/tmp/camsync-test-XXXXXX";
    int file = mkstemp(path);
    script *show = script_open();
    cut(show, 0, "a", "fov=10");
    size_t half = show->log.size + 9;
    cut(show, 1, "a", "fov=20");
    require(file >= 0 && write(file, show->log.data, half) == (ssize_t)half);
    camsync_client *client;
    ok(camsync_open(&(camsync_config){.size = sizeof(camsync_config), .log = path}, &client));
    unlink(path);
    assert_contains(last_event(client, CAMSYNC_EVENT_WARNING).text, "torn");
    ok(camsync_update(client, 2));
    assert_near(current(client, "a", CAMSYNC_FOV), 10, 0);
    require(write(file, show->log.data + half, show->log.size - half) > 0);
    ok(camsync_update(client, 0.2));
    assert_near(current(client, "a", CAMSYNC_FOV), 20, 0);
    assert_near(status_of(client).end_time, 1, 0);
    close(file);
    camsync_close(client);
    script_close(show);
}

TEST(at_damage_a_replay_warns_with_the_offset_and_holds_the_last_sound_state) {
    script *show = yaw_show();
    cut(show, 20, "a", "fov=10");
    show->log.data[show->log.size - 6] ^= 1;
    cut(show, 21, "a", "fov=20");
    camsync_client *client = open_script(show);
    ok(camsync_update(client, 30));
    camsync_event warning = last_event(client, CAMSYNC_EVENT_WARNING);
    assert_int_equal(warning.code, CAMSYNC_E_DAMAGED);
    assert_contains(warning.text, "offset");
    assert_near(current(client, "a", CAMSYNC_FOV), 60, 0);
    camsync_close(client);
    script_close(show);
}

TEST(a_file_that_is_missing_or_not_a_log_is_named) {
    camsync_client *client;
    camsync_config config = {.size = sizeof config, .log = "LICENSE"};
    assert_int_equal(camsync_open(&config, &client), CAMSYNC_E_DAMAGED);
    assert_contains(camsync_last_error(NULL), "LICENSE: this is not a camsync log");
    config.log = "no-such.camlog";
    assert_int_equal(camsync_open(&config, &client), CAMSYNC_E_STORAGE);
    assert_contains(camsync_last_error(NULL), "no-such.camlog");
}

TEST(a_random_show_has_the_same_parameters_after_a_seek_as_when_played) {
    script *show = random_show(5, 5000, 0.02);
    camsync_client *played = open_script(show), *sought = open_script(show);
    camsync_camera_info info = {.size = sizeof info};
    for (int frame = 1; frame <= 400; frame++) {
        ok(camsync_update(played, 0.25));
        if (frame % 10)
            continue;
        ok(camsync_seek(sought, frame * 0.25));
        for (uint32_t i = 0; camsync_camera_at(played, i, &info) == CAMSYNC_OK; i++)
            for (size_t slot = 0; slot < CS_SLOT_COUNT; slot++) {
                int32_t id = (int32_t)cs_param_of_slot(slot)->id;
                assert_near(current(sought, info.name, id), current(played, info.name, id), 0);
            }
    }
    camsync_close(played);
    camsync_close(sought);
    script_close(show);
}

static void take_b_at_1_s(script *show, double seconds) {
    cs_record_set_blend(draft(show, CS_TAKE, "b", NULL), seconds, CS_EASE_LINEAR, 0, NULL);
    commit(show, 1);
}

static double heading_after_a_seek(const script *show, double time) {
    camsync_client *client = open_script(show);
    camsync_pose pose;
    ok(camsync_seek(client, time));
    ok(camsync_solve(client, NULL, 1, &pose));
    camsync_close(client);
    return pose.heading;
}

TEST(a_seek_into_a_take_goes_the_same_way_round_as_playing_through_it) {
    script *show = script_open();
    cut(show, 0, "a", "distance=5");
    cut(show, 0, "b", "distance=5 yaw=150 spin=20");
    take_b_at_1_s(show, 6);
    camsync_client *client = open_script(show);
    camsync_pose played;
    for (int frame = 0; frame < 40; frame++)
        ok(camsync_update(client, 0.1));
    ok(camsync_solve(client, NULL, 1, &played));
    assert_near(played.heading, -115, 1e-3);
    assert_near(heading_after_a_seek(show, 4), -115, 1e-3);
    camsync_close(client);
    script_close(show);
}

TEST(after_a_seek_following_starts_at_the_next_timed_sample) {
    script *show = script_open();
    cut(show, 0, "a", "target=1");
    camsync_client *client = open_script(show);
    camsync_player player = {.id = 1, .bone_mask = 1, .flags = CAMSYNC_PLAYER_TIMED};
    for (int frame = 0; frame < 20; frame++) {
        camsync_pose pose;
        if (frame == 10) {
            ok(camsync_seek(client, player.time = 20));
            player.bones[0][0] = 30;
        }
        player.time += 0.02;
        ok(camsync_put_player(client, &player));
        ok(camsync_update(client, 0.02));
        ok(camsync_solve(client, NULL, 1, &pose));
        assert_near(pose.pivot[0], player.bones[0][0], 0);
    }
    camsync_close(client);
    script_close(show);
}

TEST(a_spin_that_is_set_again_in_a_take_does_not_send_a_seek_the_long_way) {
    script *show = script_open();
    cut(show, 0, "a", "spin=20");
    cut(show, 0, "b", "yaw=40 spin=20");
    take_b_at_1_s(show, 30);
    cut(show, 11, "b", "spin=21");
    assert_near(heading_after_a_seek(show, 16), 360 - (320 + 45 / 2.0), 1e-3);
    script_close(show);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_seek_into_a_blend_shows_what_playing_from_the_start_does_from_either_side),
        cmocka_unit_test(speed_scales_play_time_and_zero_pauses),
        cmocka_unit_test(a_log_is_read_while_it_is_written_even_in_half_records),
        cmocka_unit_test(at_damage_a_replay_warns_with_the_offset_and_holds_the_last_sound_state),
        cmocka_unit_test(a_file_that_is_missing_or_not_a_log_is_named),
        cmocka_unit_test(a_random_show_has_the_same_parameters_after_a_seek_as_when_played),
        cmocka_unit_test(a_seek_into_a_take_goes_the_same_way_round_as_playing_through_it),
        cmocka_unit_test(after_a_seek_following_starts_at_the_next_timed_sample),
        cmocka_unit_test(a_spin_that_is_set_again_in_a_take_does_not_send_a_seek_the_long_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
