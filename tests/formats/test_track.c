#include "client/formats/track.h"
#include "tests/formats/text.h"

static cs_track read_track(const char *text) {
    cs_track track;
    cs_fault fault;
    if (cs_track_read(bytes_of(text), &track, &fault))
        fail_msg("line %zu: %s", fault.line, fault.error.text);
    require(track.count);
    return track;
}

static camsync_player at(const cs_motion *motion, double previous, double time) {
    camsync_player player;
    require(cs_motion_at(motion, previous, time, &player));
    return player;
}

TEST(samples_are_joined_by_straight_lines_and_the_last_holds) {
    cs_track track =
        read_track("{\"t\":3,\"player\":7,\"head\":[4,2,0],\"facing\":-170}\n"
                   "{\"t\":1,\"player\":7,\"head\":[0,2,0],\"root\":[1,0,0],\"facing\":170}");
    camsync_player player = at(track.players, 0, 1.5);
    assert_int_equal(player.id, 7);
    assert_near(player.bones[CS_BONE_HEAD][0], 1, 1e-12);
    assert_near(player.bones[CS_BONE_ROOT][0], 1, 0);
    assert_near(player.facing, 175, 1e-12);
    assert_near(player.height, 1.7, 0);
    player = at(track.players, 0, 99);
    assert_near(player.bones[CS_BONE_HEAD][0], 4, 0);
    assert_int_equal(player.bone_mask, 1 << CS_BONE_HEAD);
    assert_false(cs_motion_at(track.players, 0, 0.999, &player));
    cs_track_free(&track);
}

TEST(a_warp_is_jumped_to_at_its_time_and_flagged_once) {
    cs_track track =
        read_track("{\"t\":0,\"player\":1,\"head\":[0,0,0],\"facing\":90,\"height\":1.8}\n"
                   "{\"t\":0.3,\"player\":1,\"head\":[500,0,0],\"warp\":true}");
    assert_near(at(track.players, 0.1, 0.299).bones[CS_BONE_HEAD][0], 0, 0);
    camsync_player player = at(track.players, 0.299, 0.7 - 0.4);
    assert_near(player.bones[CS_BONE_HEAD][0], 500, 0);
    assert_int_equal(player.flags, CAMSYNC_PLAYER_WARP);
    assert_true(player.facing == 90 && player.height == 1.8);
    assert_int_equal(at(track.players, 0.7 - 0.4, 0.4).flags, 0);
    cs_track_free(&track);
}

TEST(a_player_is_absent_from_a_gone_sample_until_the_next) {
    cs_track track =
        read_track("{\"t\":0,\"player\":0,\"head\":[1,0,0]}\n{\"t\":2,\"player\":0,\"gone\":true}\n"
                   "{\"t\":4,\"player\":0,\"head\":[9,0,0]}");
    camsync_player player;
    assert_near(at(track.players, 0, 1.9).bones[CS_BONE_HEAD][0], 1, 0);
    assert_false(cs_motion_at(track.players, 0, 2, &player));
    assert_false(cs_motion_at(track.players, 0, 3.9, &player));
    assert_near(at(track.players, 0, 4).bones[CS_BONE_HEAD][0], 9, 0);
    cs_track_free(&track);
}

TEST(a_bad_sample_is_refused_with_its_line_and_cause) {
    static const char *const cases[][2] = {
        {"\n{\"t\":0,\"player\":1,\"haed\":[0,0,0]}", "did you mean \"head\""},
        {"\n{\"t\":0,\"player\":1,\"head\":[0,NaN,0]}", "NaN"},
        {"\n{\"t\":0,\"player\":1,\"head\":[0,1e300,0]}", "out of range"},
        {"\n{\"t\":0,\"player\":1,\"head\":[0,0,0],\"height\":-1}", "height"},
        {"\n{\"t\":0,\"player\":1,\"facing\":0}", "needs a bone"},
        {"\n{\"t\":0,\"head\":[0,0,0]}", "needs \"player\""},
        {"\n{\"player\":1,\"head\":[0,0,0]}", "needs \"t\""},
        {"\n{\"t\":0,\"player\":99999999999999999999,\"head\":[0,0,0]}", "out of range"},
        {"\nt,player,x,y,z", "not a track"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cs_track track;
        cs_fault fault;
        assert_int_equal(cs_track_read(bytes_of(cases[i][0]), &track, &fault), CS_E_INVALID);
        assert_contains(fault.error.text, cases[i][1]);
        assert_int_equal(fault.line, 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_are_joined_by_straight_lines_and_the_last_holds),
        cmocka_unit_test(a_warp_is_jumped_to_at_its_time_and_flagged_once),
        cmocka_unit_test(a_player_is_absent_from_a_gone_sample_until_the_next),
        cmocka_unit_test(a_bad_sample_is_refused_with_its_line_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
