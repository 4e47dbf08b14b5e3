#include "tests/sim/match.h"

#define NEAR ((sim_path){.latency = 0.01})
#define DISTANT ((sim_path){.latency = 0.15, .jitter = 0.005})

static uint32_t ties;

static void count_ties(sim_game *game, const cs_record *record) {
    (void)game;
    ties += record->kind == CS_CLOCK;
}

static sim_game *open_counted(uint64_t seed) {
    sim_game *director = open_match(seed, false);
    director->on_record = count_ties;
    ties = 0;
    return director;
}

/* In a linear blend of the FOV from 20 to 120 over 2 s, each frame says when the blend began. */
static void note_blend_start(sim_game *viewer) {
    double share = (shown(viewer, CAMSYNC_FOV) - 20) / 100;
    double rate = stretch_at(world_time(viewer->world) - 0.5)->rate;
    if (share > 0.45 && share < 0.55)
        *(double *)viewer->context = drawn_time(viewer) - 2 * share * rate;
}

/* Game seconds between the ticks on which two viewers have the same blend begin. */
static double disagreement(sim_game *director, sim_game *a, sim_game *b) {
    double starts[2] = {NAN, NAN};
    set(director, CAMSYNC_FOV, 20, NULL);
    sim_run(director->world, 1);
    a->context = &starts[0];
    b->context = &starts[1];
    a->on_frame = b->on_frame = note_blend_start;
    set(director, CAMSYNC_FOV, 120, BLEND(.seconds = 2, .ease = CAMSYNC_EASE_LINEAR));
    sim_run(director->world, 3);
    a->on_frame = b->on_frame = NULL;
    return fabs(starts[0] - starts[1]);
}

TEST(viewers_at_20_and_300_ms_have_a_blend_on_the_same_tick_whatever_the_games_clock_does) {
    sim_game *director = open_counted(1);
    sim_world *world = director->world;
    SERVER(world, .fps = 20);
    sim_game *near = VIEWER(world, .path = NEAR, .fps = 144);
    sim_game *far = settled(VIEWER(world, .path = DISTANT, .fps = 30, .drift = 1e-4));
    double worst = disagreement(director, near, far);
    set_rate(world, 0.25);
    worst = fmax(worst, disagreement(director, near, far));
    set_rate(world, 0);
    sim_run(world, 3);
    set_rate(world, 1);
    worst = fmax(worst, disagreement(director, near, far));
    set_clock(world, 0, 1, 1);
    double on_new_map = disagreement(director, near, far);
    figure("%.4f ms apart at worst\n", 1e3 * fmax(worst, on_new_map));
    assert_between(worst, 0, 1e-3);
    assert_between(on_new_map, 0, 1e-3);
    assert_true(near->status.flags & far->status.flags & CAMSYNC_STATUS_GAME_CLOCK);
    assert_between(ties, 5, 8); /* a change between two ticks may need a correction */
    close_show(world);
}

TEST(with_no_tie_the_viewers_are_on_the_room_clock_and_differ_by_their_lags) {
    sim_game *director = open_counted(2);
    sim_game *near = VIEWER(director->world, .path = NEAR);
    sim_game *far = settled(VIEWER(director->world, .path = DISTANT));
    assert_near(disagreement(director, near, far), 0.14, 0.01);
    assert_int_equal(far->status.flags, 0);
    assert_near(far->status.play_time, far->status.room_time - 0.1, 0.01);
    close_show(director->world);
}

TEST(cameras_are_still_directed_while_the_game_is_paused) {
    sim_game *director = open_counted(3);
    SERVER(director->world, .fps = 20);
    sim_game *viewer = settled(VIEWER(director->world, .path = DISTANT));
    set_rate(director->world, 0);
    sim_run(director->world, 1);
    set(director, CAMSYNC_FOV, 30, BLEND(.seconds = 1));
    sim_run(director->world, 2);
    assert_near(shown(viewer, CAMSYNC_FOV), 30, 0);
    assert_near(viewer->status.game_rate, 0, 0);
    close_show(director->world);
}

static void serve_late_tick(sim_game *server, camsync_step *step) {
    double late = sim_chance(server->world, 0.7) ? sim_between(server->world, 0, 0.04) : 0;
    (void)step;
    ok(camsync_tie_clock(server->client, game_at(world_time(server->world) - late), 1));
}

TEST(a_steady_game_with_late_ticks_costs_at_most_two_ties_and_drift_few_more) {
    static const double drifts[] = {0, 2e-4, -0.02};
    for (size_t i = 0; i < 3; i++) {
        sim_game *director = open_counted(4);
        sim_world *world = director->world;
        set_clock(world, 1000, 1 + drifts[i], 1);
        sim_game *server = JOIN(world, .fps = 20, .before_update = serve_late_tick);
        sim_run(world, 600);
        figure("%" PRIu32 " ties in 10 minutes at a drift of %g\n", ties, drifts[i]);
        assert_between(ties, 1, i ? 8 : 2);
        camsync_status status = status_of(server->client);
        double age = status.room_time - status.play_time;
        assert_near(status.game_time, game_at(world_time(world) - age), 0.015);
        close_show(world);
    }
}

TEST(an_enforced_delay_holds_against_a_viewer_that_gives_the_live_time) {
    sim_game *director = open_match(5, true);
    SERVER(director->world, .fps = 20);
    sim_game *viewer = settled(VIEWER(director->world, .viewer = true, .min_delay = 5));
    sim_run(director->world, 10);
    set(director, CAMSYNC_FOV, 30, NULL);
    sim_run(director->world, 4.9);
    assert_near(shown(viewer, CAMSYNC_FOV), 60, 0);
    assert_near(viewer->status.play_time, viewer->status.room_time - viewer->status.delay, 0.01);
    assert_between(viewer->status.delay, 5, 5.1);
    assert_int_equal(viewer->status.flags, CAMSYNC_STATUS_TIED | CAMSYNC_STATUS_DELAYED);
    close_show(director->world);
}

TEST(a_reset_on_a_new_map_is_tied_once_and_gets_the_roster_again) {
    sim_game *director = open_counted(6);
    sim_world *world = director->world;
    sim_game *server = SERVER(world, .path = FAR);
    ok(camsync_set_roster(server->client, (uint64_t[]){1, 2}, (const char *[]){"Ada", "Bo"}, 2));
    sim_run(world, 20);
    ok(camsync_reset(server->client));
    set_clock(world, 0, 1, 1);
    sim_run(world, 3);
    uint64_t id;
    char name[CAMSYNC_NAME_SIZE];
    ok(camsync_roster_at(director->client, 1, &id, name));
    assert_string_equal(name, "Bo");
    assert_int_equal(director->status.rev, 3);
    assert_near(director->status.game_time, 2.9, 0.05);
    close_show(world);
}

TEST(with_look_ahead_a_mark_is_listed_before_it_happens_and_then_plays_at_its_game_time) {
    sim_game *director = open_counted(7);
    sim_world *world = director->world;
    sim_game *server = settled(SERVER(world, .look_ahead = 3));
    sim_run(world, 3);
    double frag = game_at(world_time(world));
    ok(camsync_mark_players(server->client, "frag", (uint64_t[]){2, 1}, 2));
    sim_run(world, 0.2);
    camsync_mark_info mark = {.size = sizeof mark};
    ok(camsync_mark_at(director->client, 0, &mark));
    assert_near(mark.game_time, frag, 0.002);
    assert_near(mark.time - director->status.play_time, 2.9, 0.05);
    assert_true(mark.player_count == 2 && mark.players[1] == 1);
    run_until(world, director->events[CAMSYNC_EVENT_MARK], 3);
    assert_near(director->last[CAMSYNC_EVENT_MARK].game_time, frag, 0.002);
    assert_int_equal(director->last[CAMSYNC_EVENT_MARK].player, 2);
    close_show(world);
}

static camsync_client *replay_of(const sim_game *game) {
    const sim_file *file = sim_file_of(game->world, game->status.epoch);
    camsync_client *replay;
    ok(camsync_open(&(camsync_config){.size = sizeof(camsync_config),
                                      .flags = CAMSYNC_OPEN_GAME_CLOCK,
                                      .log_data = file->data.data,
                                      .log_size = file->data.size},
                    &replay));
    return replay;
}

static void replay_at(camsync_client *replay, double game_time) {
    ok(camsync_update_step(replay, &(camsync_step){.size = sizeof(camsync_step),
                                                   .flags = CAMSYNC_STEP_GAME_TIME,
                                                   .game_time = game_time}));
}

static struct seen { double game_time, fov; } seen[4096];
static size_t seen_count;

static void note_seen(sim_game *viewer) {
    require(seen_count < sizeof seen / sizeof *seen);
    seen[seen_count++] = (struct seen){drawn_time(viewer), shown(viewer, CAMSYNC_FOV)};
}

TEST(a_replay_given_a_demos_game_time_shows_what_was_live_across_a_hundred_ties) {
    sim_game *director = open_counted(8);
    sim_world *world = director->world;
    SERVER(world, .fps = 20);
    sim_game *viewer = settled(VIEWER(world, .path = DISTANT, .fps = 10));
    set(director, CAMSYNC_FOV, 170, BLEND(.seconds = 200, .ease = CAMSYNC_EASE_LINEAR));
    sim_run(world, 1);
    seen_count = 0;
    viewer->on_frame = note_seen;
    for (int i = 0; i < 100; i++) {
        stretches[0] = stretches[stretch_count - 1];
        stretch_count = 1;
        set_rate(world, i % 2 ? 1 : 0.9);
        sim_run(world, 1);
    }
    viewer->on_frame = NULL;
    assert_between(ties, 101, 130);
    camsync_client *replay = replay_of(viewer);
    for (size_t i = 0; i < 200; i++) {
        const struct seen *frame = &seen[i * 397 % seen_count];
        replay_at(replay, frame->game_time);
        assert_near(current(replay, "main", CAMSYNC_FOV), frame->fov, 1e-3 * 110 / 200);
    }
    camsync_close(replay);
    sim_run(world, 100);
    close_show(world);
}

TEST(a_replay_lists_every_mark_and_seeks_them_by_name_in_turn) {
    sim_game *director = open_counted(11);
    SERVER(director->world, .fps = 20);
    for (int i = 0; i < 40; i++) {
        sim_run(director->world, 1);
        ok(camsync_mark(director->client, i % 20 == 5 ? "goal" : "pass"));
    }
    sim_run(director->world, 1);
    camsync_client *replay = replay_of(director);
    camsync_mark_info mark = {.size = sizeof mark};
    ok(camsync_mark_at(replay, 39, &mark));
    assert_near(mark.game_time, 1040, 0.002);
    for (int i = 0; i < 3; i++) {
        ok(camsync_seek_mark(replay, "goal"));
        assert_near(status_of(replay).game_time, i % 2 ? 1026 : 1006, 0.002);
    }
    assert_int_equal(camsync_seek_mark(replay, "foul"), CAMSYNC_E_NOT_FOUND);
    camsync_close(replay);
    close_show(director->world);
}

TEST(a_rewind_is_announced_to_viewers_a_joiner_and_a_replay_and_ends_by_itself) {
    sim_game *director = open_counted(9);
    sim_world *world = director->world;
    SERVER(world, .fps = 20);
    sim_game *near = settled(VIEWER(world, .path = NEAR));
    sim_run(world, 10);
    ok(camsync_rewind(director->client, 1002, 4, 0.5));
    double began = game_at(world_time(world)), shown_near, shown_far, shown_replay;
    sim_run(world, 1);
    sim_game *far = settled(VIEWER(world, .path = DISTANT));
    double now = game_at(world_time(world));
    assert_int_equal(camsync_shown_time(near->client, now, &shown_near), 1);
    assert_int_equal(camsync_shown_time(far->client, now, &shown_far), 1);
    assert_near(shown_near, 1002 + (now - began) / 2, 0.002);
    assert_near(shown_far, shown_near, 1e-6);
    assert_near(far->last[CAMSYNC_EVENT_REWIND].game_time, 1002, 0);
    assert_near(far->status.rewind_speed, 0.5, 0);
    run_until(world, far->events[CAMSYNC_EVENT_LIVE], 8);
    assert_near(far->last[CAMSYNC_EVENT_LIVE].game_time, began + 8, 0.02);
    assert_int_equal(near->events[CAMSYNC_EVENT_REWIND] + near->events[CAMSYNC_EVENT_LIVE], 2);

    camsync_client *replay = replay_of(near);
    replay_at(replay, now);
    assert_int_equal(last_event(replay, CAMSYNC_EVENT_REWIND).type, CAMSYNC_EVENT_REWIND);
    assert_int_equal(camsync_shown_time(replay, now, &shown_replay), 1);
    assert_near(shown_replay, shown_near, 1e-6);
    camsync_close(replay);
    close_show(world);
}

TEST(a_change_past_its_deadline_is_refused_whether_it_was_sent_or_not_and_later_ones_go_on) {
    sim_game *director = open_show(10, false);
    sim_world *world = director->world;
    sim_game *writer = settled(JOIN(world, .path = FAR));
    ok(camsync_set_deadline(writer->client, 1));
    writer->path.cut[SIM_UP] = true;
    set(writer, CAMSYNC_FOV, 20, NULL);
    run_until(world, !is_live(writer), 10);
    ok(camsync_mark(writer->client, "never sent"));
    ok(camsync_set(writer->client, "main", CAMSYNC_YAW, 10));
    ok(camsync_commit(writer->client, BLEND(.deadline = 60)));
    sim_run(world, 1.1);
    assert_int_equal(writer->last[CAMSYNC_EVENT_REFUSED].code, CAMSYNC_E_EXPIRED);
    assert_int_equal(writer->last[CAMSYNC_EVENT_REFUSED].ticket, 2);
    assert_int_equal(writer->status.unsent, 2);
    writer->path.cut[SIM_UP] = false;
    run_until(world, !writer->status.unsent, 10);
    assert_int_equal(writer->last[CAMSYNC_EVENT_REFUSED].code, CAMSYNC_E_EXPIRED);
    assert_int_equal(writer->events[CAMSYNC_EVENT_REFUSED], 2);
    sim_run(world, 1);
    assert_near(shown(writer, CAMSYNC_FOV), 60, 0);
    assert_near(shown(director, CAMSYNC_YAW), 10, 0);
    close_show(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            viewers_at_20_and_300_ms_have_a_blend_on_the_same_tick_whatever_the_games_clock_does),
        cmocka_unit_test(with_no_tie_the_viewers_are_on_the_room_clock_and_differ_by_their_lags),
        cmocka_unit_test(cameras_are_still_directed_while_the_game_is_paused),
        cmocka_unit_test(a_steady_game_with_late_ticks_costs_at_most_two_ties_and_drift_few_more),
        cmocka_unit_test(an_enforced_delay_holds_against_a_viewer_that_gives_the_live_time),
        cmocka_unit_test(a_reset_on_a_new_map_is_tied_once_and_gets_the_roster_again),
        cmocka_unit_test(
            with_look_ahead_a_mark_is_listed_before_it_happens_and_then_plays_at_its_game_time),
        cmocka_unit_test(
            a_replay_given_a_demos_game_time_shows_what_was_live_across_a_hundred_ties),
        cmocka_unit_test(a_replay_lists_every_mark_and_seeks_them_by_name_in_turn),
        cmocka_unit_test(a_rewind_is_announced_to_viewers_a_joiner_and_a_replay_and_ends_by_itself),
        cmocka_unit_test(
            a_change_past_its_deadline_is_refused_whether_it_was_sent_or_not_and_later_ones_go_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
