/* Ties, rewinds and the rules for a commit. */
#include "tests/support/script.h"

static void tie(script *show, double time, double game_time, double rate) {
    require(!cs_record_set_clock(draft(show, CS_CLOCK, "", NULL), game_time, rate, NULL));
    commit(show, time);
}

static void replay(script *show, double time, double from, double seconds, double speed) {
    require(!cs_record_set_rewind(draft(show, CS_REWIND, "", NULL), from, seconds, speed, NULL));
    commit(show, time);
}

static double game_time(const cs_room *room, double time) {
    int64_t game_us;
    cs_ties_game_time(&room->ties, us(time), &game_us);
    return (double)game_us / 1e6;
}

static double room_time(const cs_room *room, double game, double hint) {
    cs_ties ties;
    int64_t room_us;
    cs_room_ties(room, &ties);
    assert_true(cs_ties_room_time(&ties, us(game), us(hint), &room_us));
    return (double)room_us / 1e6;
}

/* NaN while the room is live. */
static double shown(const cs_room *room, double time) {
    int64_t game_us;
    return cs_rewind_shown(&room->rewind, us(time), &game_us) ? (double)game_us / 1e6 : NAN;
}

TEST(game_time_follows_a_start_a_pause_and_slow_motion_both_ways) {
    script *show = script_open();
    tie(show, 10, 100, 1);
    tie(show, 20, 110, 0);
    tie(show, 30, 110, 0.25);
    assert_near(game_time(&show->room, 4), 4, 0);
    assert_near(game_time(&show->room, 15), 105, 0);
    assert_near(game_time(&show->room, 25), 110, 0);
    assert_near(game_time(&show->room, 34), 111, 0);
    assert_near(room_time(&show->room, 99.85, 10), 9.85, 0);
    assert_near(room_time(&show->room, 105, 1000), 15, 0);
    assert_near(room_time(&show->room, 111, 0), 34, 0);
    assert_near(room_time(&show->room, 110, 27), 27, 0);
    assert_near(room_time(&show->room, 110, 50), 30, 0);
    script_close(show);
}

TEST(a_drift_of_one_part_in_a_million_is_kept) {
    script *show = script_open();
    tie(show, 0, 0, 1.000001);
    assert_near(game_time(&show->room, 3600), 3600.0036, 0);
    script_close(show);
}

TEST(viewers_agree_across_a_correction_whatever_their_hints) {
    script *show = script_open();
    tie(show, 0, 0, 1);
    tie(show, 10, 9.998, 1);
    tie(show, 20, 20.002, 1);
    assert_near(room_time(&show->room, 9.999, 0), room_time(&show->room, 9.999, 50), 0);
    assert_near(room_time(&show->room, 20, 0), 20, 0); /* an instant that the correction skipped */
    script_close(show);
}

TEST(after_a_new_map_the_hint_picks_the_map) {
    script *show = script_open();
    tie(show, 0, 0, 1);
    tie(show, 40, 0, 1);
    assert_near(room_time(&show->room, 5, 6), 5, 0);
    assert_near(room_time(&show->room, 5, 44), 45, 0);
    assert_near(room_time(&show->room, 39.9, 40.1), 39.9, 0);
    assert_near(room_time(&show->room, 40.1, 40.2), 40, 0); /* the old map's last frame */
    assert_near(room_time(&show->room, 70, 6), 110, 0);
    script_close(show);
}

TEST(a_tie_that_arrives_late_belongs_to_the_time_that_it_names) {
    script *show = script_open();
    tie(show, 1, 1, 1);
    require(!cs_record_set_clock(draft(show, CS_CLOCK, "", NULL), 10, 0, NULL));
    show->next.time_us = us(10);
    commit(show, 10.3);
    assert_near(game_time(&show->room, 10.2), 10, 0);
    script_close(show);
}

TEST(a_tie_in_the_future_already_places_game_time) {
    script *show = script_open();
    require(!cs_record_set_clock(draft(show, CS_CLOCK, "", NULL), 50, 1, NULL));
    show->next.time_us = us(5);
    commit(show, 2);
    assert_int_equal(show->room.ties.count, 0);
    assert_near(room_time(&show->room, 51, 2), 6, 0);
    script_close(show);
}

TEST(ties_are_kept_for_a_minute) {
    script *show = script_open();
    for (int second = 0; second <= 300; second += 10)
        tie(show, second, 1000 + second, 1);
    assert_int_equal(show->room.ties.count, 7);
    assert_near(game_time(&show->room, 240), 1240, 0);
    script_close(show);
}

TEST(a_rewind_ends_by_its_length_or_at_the_present_or_on_live) {
    script *show = script_open();
    tie(show, 0, 100, 1);
    replay(show, 60, 122.5, 4, 0.5);
    assert_true(isnan(shown(&show->room, 59.9)));
    assert_near(shown(&show->room, 62), 123.5, 0);
    assert_int_equal(show->room.rewind.end_us, us(68));
    assert_int_equal(cs_room_end_us(&show->room), us(68));
    replay(show, 70, 160, 0, 3); /* 10 s behind, and gaining 2 s each second */
    assert_int_equal(show->room.rewind.end_us, us(75));
    replay(show, 80, 150, 2, 0);
    assert_near(shown(&show->room, 81.9), 150, 0);
    assert_true(isnan(shown(&show->room, 82)));
    replay(show, 90, 150, 0, 1);
    assert_near(shown(&show->room, 1090), 1150, 0);
    draft(show, CS_LIVE, "", NULL);
    commit(show, 95);
    assert_true(isnan(shown(&show->room, 95)));
    script_close(show);
}

TEST(a_rewind_catches_up_with_a_paused_game_and_ends_with_its_map) {
    script *show = script_open();
    tie(show, 0, 100, 1);
    replay(show, 10, 105, 0, 1);
    tie(show, 12, 112, 0);
    assert_int_equal(show->room.rewind.end_us, us(17));
    replay(show, 20, 105, 0, 0);
    tie(show, 25, 0, 1);
    assert_int_equal(show->room.rewind.end_us, us(25));
    script_close(show);
}

TEST(a_joiner_gets_the_clock_the_rewind_the_marks_and_the_level) {
    static const char hash[] = "0123456789abcdef0123456789abcdef";
    script *show = script_open();
    cs_buffer snapshot = {0};
    cs_room joined = {0};
    tie(show, 1, 100, 1);
    draft(show, CS_MARK, "goal", NULL);
    commit(show, 5);
    draft(show, CS_LEVEL, hash, NULL);
    commit(show, 6);
    replay(show, 10, 102, 4, 0.5);
    cs_snapshot_encode(&show->room, &snapshot);
    assert_int_equal(cs_snapshot_decode(cs_written(&snapshot), &joined, NULL), CS_OK);
    assert_near(game_time(&joined, 12), 111, 0);
    assert_near(shown(&joined, 12), 103, 0);
    assert_true(isnan(shown(&joined, 18)));
    assert_string_equal(joined.level, hash);
    require(cs_room_mark(&joined, "goal"));
    assert_int_equal(cs_room_mark(&joined, "goal")->game_us, us(104));
    cs_room_free(&joined);
    cs_buffer_free(&snapshot);
    script_close(show);
}

TEST(a_change_after_its_deadline_is_refused_and_a_deadline_is_not_stored) {
    script *show = script_open();
    draft(show, CS_MARK, "goal", NULL)->deadline_us = us(2);
    assert_int_equal(try_commit(show, 20), CS_E_EXPIRED);
    assert_contains(show->error.text, "18.000 s after its deadline");
    draft(show, CS_RESET, "", NULL)->deadline_us = us(2);
    assert_int_equal(try_commit(show, 20), CS_E_EXPIRED);
    draft(show, CS_MARK, "goal", NULL)->deadline_us = us(20);
    commit(show, 20);
    assert_int_equal(show->next.deadline_us, 0);
    script_close(show);
}

TEST(a_reset_a_cancel_or_a_break_cannot_be_scheduled) {
    static const cs_kind kinds[] = {CS_RESET, CS_CANCEL, CS_BREAK};
    script *show = script_open();
    for (size_t i = 0; i < 3; i++) {
        draft(show, kinds[i], "main", NULL)->time_us = us(60);
        assert_int_equal(try_commit(show, 1), CS_E_INVALID);
        assert_contains(show->error.text, "cannot be scheduled");
    }
    script_close(show);
}

TEST(a_scheduled_change_that_would_find_the_room_full_is_refused_now) {
    static const struct {
        cs_kind kind;
        int limit;
    } cases[] = {{CS_SET, CS_CAMERAS_MAX}, {CS_POINTS, CS_RAILS_MAX}, {CS_ROSTER, CS_ROSTER_MAX}};
    for (size_t i = 0; i < 3; i++) {
        script *show = script_open();
        /* Half are made now and the rest are scheduled; then one too many, and a claimed one. */
        for (int step = 0, limit = cases[i].limit; step <= limit + 1; step++) {
            char name[16];
            int number = step > limit ? limit - 1 : step;
            snprintf(name, sizeof name, "%d", number);
            cs_record *request = draft(show, cases[i].kind, name, NULL);
            require(!cs_record_set_points(request, (double[]){0, 0, 0, 1, 0, 0}, 2, false, NULL));
            request->id = (uint64_t)number;
            request->time_us = step < limit / 2 ? 0 : us(60);
            assert_int_equal(try_commit(show, 1), step == limit ? CS_E_LIMIT : CS_OK);
        }
        script_close(show);
    }
}

TEST(a_game_servers_role_ties_the_clock_and_only_a_director_rewinds) {
    script *show = script_open();
    const cs_room *room = &show->room;
    assert_int_equal(
        cs_room_check_role(room, CS_ROLE_OPERATOR, draft(show, CS_CLOCK, "", NULL), NULL), CS_OK);
    assert_int_equal(cs_room_check_role(room, CS_ROLE_VIEWER, &show->next, NULL), CS_E_FORBIDDEN);
    assert_int_equal(
        cs_room_check_role(room, CS_ROLE_OPERATOR, draft(show, CS_REWIND, "", NULL), NULL),
        CS_E_FORBIDDEN);
    assert_int_equal(cs_room_check_role(room, CS_ROLE_DIRECTOR, &show->next, NULL), CS_OK);
    script_close(show);
}

TEST(a_blend_from_off_never_passes_through_a_tighter_limit) {
    script *show = script_open();
    cs_shot shot;
    cut(show, 0, "main", "roll=170");
    blend(show, 1, "main", "keep_in=0.5 max_turn=90 recenter=2 roll=-170", 1, CS_EASE_LINEAR);
    for (int step = 1; step <= 10; step++) {
        cs_camera_shot(cs_room_camera(&show->room, "main"), 1e6 + step * 1e5, &shot);
        assert_between(shot.now.keep_in, 0.5, 1);
        assert_between(shot.now.max_turn, 90, 36000);
        assert_between(shot.now.recenter, 2, 60);
        assert_between(fabs(shot.now.roll), 170, 180);
    }
    script_close(show);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(game_time_follows_a_start_a_pause_and_slow_motion_both_ways),
        cmocka_unit_test(a_drift_of_one_part_in_a_million_is_kept),
        cmocka_unit_test(viewers_agree_across_a_correction_whatever_their_hints),
        cmocka_unit_test(after_a_new_map_the_hint_picks_the_map),
        cmocka_unit_test(a_tie_that_arrives_late_belongs_to_the_time_that_it_names),
        cmocka_unit_test(a_tie_in_the_future_already_places_game_time),
        cmocka_unit_test(ties_are_kept_for_a_minute),
        cmocka_unit_test(a_rewind_ends_by_its_length_or_at_the_present_or_on_live),
        cmocka_unit_test(a_rewind_catches_up_with_a_paused_game_and_ends_with_its_map),
        cmocka_unit_test(a_joiner_gets_the_clock_the_rewind_the_marks_and_the_level),
        cmocka_unit_test(a_change_after_its_deadline_is_refused_and_a_deadline_is_not_stored),
        cmocka_unit_test(a_reset_a_cancel_or_a_break_cannot_be_scheduled),
        cmocka_unit_test(a_scheduled_change_that_would_find_the_room_full_is_refused_now),
        cmocka_unit_test(a_game_servers_role_ties_the_clock_and_only_a_director_rewinds),
        cmocka_unit_test(a_blend_from_off_never_passes_through_a_tighter_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
