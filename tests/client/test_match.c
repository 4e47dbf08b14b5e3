/* The calls that take glue out of a game, in a local room. */
#include "client/frame/client.h"
#include "tests/client/calls.h"

#include <stdio.h>

#define OPEN(...) open_room((camsync_config){__VA_ARGS__})

static camsync_client *client;

static void open_room(camsync_config config) {
    config.size = sizeof config;
    camsync_close(client);
    ok(camsync_open(&config, &client));
}

static void set_text(const char *camera, int32_t param, const char *text) {
    ok(camsync_set_text(client, camera, param, text));
    ok(camsync_commit(client, NULL));
}

static void step_to(double game_time, double dt) {
    ok(camsync_update_step(client, &(camsync_step){.size = sizeof(camsync_step),
                                                   .flags = CAMSYNC_STEP_GAME_TIME,
                                                   .dt = dt,
                                                   .game_time = game_time}));
}

TEST(a_scheduled_reset_is_refused_as_the_daemon_refuses_it) {
    uint8_t bytes[64];
    cs_buffer encoded = cs_buffer_on(bytes, sizeof bytes);
    cs_record reset;
    OPEN(.flags = 0);
    set_text("main", CAMSYNC_FOV, "40");
    cs_record_init(&reset, CS_RESET);
    reset.time_us = 60 * CS_SECOND;
    cs_record_encode(&reset, &encoded);
    assert_int_equal(camsync_submit(client, bytes, (uint32_t)encoded.size), CAMSYNC_E_INVALID);
    assert_near(current(client, "main", CAMSYNC_FOV), 40, 0);
}

TEST(a_typed_anchor_is_converted_before_its_range_is_checked) {
    OPEN(.axes = CAMSYNC_AXES_UNREAL);
    set_text("main", CAMSYNC_ANCHOR, "1500000,0,0");
    assert_near(current(client, "main", CAMSYNC_ANCHOR), 1500000, 1e-6);
}

TEST(a_camera_that_is_refused_or_discarded_leaves_nothing_behind) {
    OPEN(.flags = 0);
    for (int i = 0; i < 300; i++) {
        char name[CAMSYNC_NAME_SIZE];
        snprintf(name, sizeof name, "camera %d", i);
        ok(camsync_set(client, name, CAMSYNC_FOV, 40));
        assert_int_equal(camsync_commit(client, NULL), i < 256 ? CAMSYNC_OK : CAMSYNC_E_LIMIT);
    }
    ok(camsync_set(client, "never made", CAMSYNC_FOV, 40));
    camsync_discard(client);
    assert_int_equal(client->cameras.count, 256);
}

TEST(a_whole_roster_costs_only_its_differences) {
    OPEN(.flags = 0);
    ok(camsync_name_player(client, 9, "Left over"));
    for (int i = 0; i < 3; i++)
        ok(camsync_set_roster(client, (uint64_t[]){1, 2}, (const char *[]){"Ada", "Bo"}, 2));
    assert_int_equal(status_of(client).rev, 4);
    ok(camsync_set_roster(client, (uint64_t[]){3, 2}, (const char *[]){"Cy", "Bo"}, 2));
    assert_int_equal(status_of(client).rev, 6);
    assert_int_equal(camsync_set_roster(client, (uint64_t[]){4, 4}, (const char *[]){"A", "B"}, 2),
                     CAMSYNC_E_INVALID);
    assert_int_equal(camsync_set_roster(client, (uint64_t[]){4}, (const char *[]){NULL}, 1),
                     CAMSYNC_E_INVALID);
    uint64_t id;
    char name[CAMSYNC_NAME_SIZE];
    ok(camsync_roster_at(client, 1, &id, name));
    assert_string_equal(name, "Cy");
    assert_int_equal(camsync_roster_at(client, 2, &id, name), CAMSYNC_E_NOT_FOUND);
}

TEST(needed_players_start_with_the_programs_and_include_those_of_a_change_that_is_near) {
    uint64_t ids[8];
    OPEN(.flags = 0);
    set_text("wide", CAMSYNC_GROUP, "1,2,3");
    set_text("close", CAMSYNC_TARGET, "3");
    set_text("close", CAMSYNC_LOOK_AT, "4");
    ok(camsync_take(client, "close", NULL));
    for (int after = 2; after <= 20; after += 18) {
        ok(camsync_set_player(client, "close", CAMSYNC_TARGET, 100 + (uint64_t)after));
        ok(camsync_commit(client, BLEND(.after = after)));
    }
    assert_int_equal(camsync_needed_players(client, NULL, 0), 5);
    assert_int_equal(camsync_needed_players(client, ids, 8), 5);
    assert_memory_equal(ids, ((uint64_t[]){3, 4, 1, 2, 102}), 5 * sizeof *ids);

    camsync_change_info change = {.size = sizeof change};
    ok(camsync_scheduled_at(client, 1, &change));
    assert_true(change.kind == CAMSYNC_CHANGE_SET && change.params == 1 << CAMSYNC_TARGET);
    assert_near(change.time, 20, 0);
    ok(camsync_cancel(client, change.rev));
    assert_int_equal(camsync_scheduled_at(client, 1, &change), CAMSYNC_E_NOT_FOUND);
}

TEST(lists_and_keys_read_back_as_they_were_set_in_an_engines_axes) {
    double numbers[4];
    OPEN(.axes = CAMSYNC_AXES_UNREAL);
    ok(camsync_set_numbers(client, "main", CAMSYNC_WEIGHTS, (double[]){2, 0.5}, 2));
    ok(camsync_commit(client, NULL));
    assert_int_equal(camsync_get_numbers(client, "main", CAMSYNC_WEIGHTS, numbers, 4), 2);
    assert_near(numbers[1], 0.5, 0);
    assert_int_equal(camsync_get(client, "main", CAMSYNC_WEIGHTS, numbers), CAMSYNC_E_INVALID);

    const uint32_t flags = CAMSYNC_KEY_TIME | CAMSYNC_KEY_AIM | CAMSYNC_KEY_FOV;
    camsync_rail_key keys[2] = {{sizeof *keys, flags, {0, 0, 200}, {0.6, 0, 0.8}, 0, 0, 30},
                                {sizeof *keys, flags, {500, 0, 200}, {0, 3, 0}, 4, 0, 50}};
    ok(camsync_set_rail_keys(client, "move", keys, 2, 0));
    ok(camsync_rail_key_at(client, "move", 1, &keys[0]));
    assert_near(keys[0].position[0], 500, 1e-9);
    assert_near(keys[0].forward[1], 1, 1e-9);
    set_text("main", CAMSYNC_MODE, "rail");
    set_text("main", CAMSYNC_RAIL, "move");
    camsync_pose pose;
    ok(camsync_update(client, 0));
    ok(camsync_solve(client, "main", 1, &pose));
    assert_near(pose.forward[2], 0.8, 1e-4);
    assert_near(pose.fov, 30, 1e-9);
}

TEST(a_copy_takes_a_spin_as_far_as_it_has_gone) {
    OPEN(.flags = 0);
    set_text("main", CAMSYNC_YAW, "10");
    set_text("main", CAMSYNC_SPIN, "20");
    ok(camsync_update(client, 2));
    ok(camsync_copy(client, "twin", "main"));
    ok(camsync_commit(client, NULL));
    assert_near(current(client, "twin", CAMSYNC_YAW), 50, 1e-9);
}

static void put_circling(double time, uint32_t flags) {
    ok(camsync_put_player(client, &(camsync_player){.id = 1,
                                                    .bone_mask = 1,
                                                    .flags = flags,
                                                    .bones = {{5 * cos(time), 1.6, 5 * sin(time)}},
                                                    .time = time}));
}

/* The pose 2 s into a rewind at half speed, in a game that keeps no history. */
static camsync_pose_ex rewound_pose(int fps, bool timed) {
    OPEN(.flags = CAMSYNC_OPEN_GAME_CLOCK, .history = 20);
    set_text("main", CAMSYNC_TARGET, "1");
    ok(camsync_tie_clock(client, 0, 1));
    for (int frame = 0, tick = 0; frame <= 17 * fps; frame++) {
        double time = (double)frame / fps;
        for (; timed && (tick - 1) / 20.0 < time; tick++)
            put_circling(tick / 20.0, CAMSYNC_PLAYER_TIMED);
        if (!timed)
            put_circling(time, 0);
        step_to(time, 1.0 / fps);
        if (frame == 15 * fps)
            ok(camsync_rewind(client, 9, 0, 0.5));
    }
    camsync_player_ex player = {.size = sizeof player};
    camsync_pose_ex pose = {.size = sizeof pose};
    ok(camsync_player_at(client, 0, &player));
    assert_near(player.player.bones[0][0], 5 * cos(10), 1e-3);
    ok(camsync_solve_ex(client, NULL, 1, &pose));
    assert_true(pose.pose.flags & CAMSYNC_POSE_REWIND);
    assert_near(pose.game_time, 10, 1e-6);
    return pose;
}

TEST(a_rewind_from_the_librarys_history_is_the_same_at_30_and_144_fps) {
    for (int timed = 0; timed < 2; timed++) {
        camsync_pose_ex slow = rewound_pose(30, timed), fast = rewound_pose(144, timed);
        for (int i = 0; i < 3; i++)
            assert_near(slow.pose.position[i], fast.pose.position[i], timed ? 1e-3 : 1e-2);
    }
}

TEST(a_game_that_knows_nothing_of_rewinds_goes_on_following_the_present) {
    camsync_player_ex player = {.size = sizeof player};
    OPEN(.flags = 0);
    ok(camsync_update(client, 10));
    ok(camsync_rewind(client, 2, 0, 1));
    put_circling(10, CAMSYNC_PLAYER_TIMED);
    put_circling(11, CAMSYNC_PLAYER_TIMED);
    step_to(11, 1);
    ok(camsync_player_at(client, 0, &player));
    assert_near(player.player.bones[0][0], 5 * cos(11), 1e-9);
}

TEST(feed_precision_rounds_timed_samples_to_a_millimetre) {
    camsync_player_ex player = {.size = sizeof player};
    OPEN(.flags = CAMSYNC_OPEN_FEED_PRECISION);
    put_circling(1, CAMSYNC_PLAYER_TIMED);
    step_to(1, 1);
    ok(camsync_player_at(client, 0, &player));
    assert_near(player.player.bones[0][0], 2.702, 1e-12); /* 5 cos 1 is 2.70151 */
    camsync_close(client);
    client = NULL;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scheduled_reset_is_refused_as_the_daemon_refuses_it),
        cmocka_unit_test(a_typed_anchor_is_converted_before_its_range_is_checked),
        cmocka_unit_test(a_camera_that_is_refused_or_discarded_leaves_nothing_behind),
        cmocka_unit_test(a_whole_roster_costs_only_its_differences),
        cmocka_unit_test(
            needed_players_start_with_the_programs_and_include_those_of_a_change_that_is_near),
        cmocka_unit_test(lists_and_keys_read_back_as_they_were_set_in_an_engines_axes),
        cmocka_unit_test(a_copy_takes_a_spin_as_far_as_it_has_gone),
        cmocka_unit_test(a_rewind_from_the_librarys_history_is_the_same_at_30_and_144_fps),
        cmocka_unit_test(a_game_that_knows_nothing_of_rewinds_goes_on_following_the_present),
        cmocka_unit_test(feed_precision_rounds_timed_samples_to_a_millimetre),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
