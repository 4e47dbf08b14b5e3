/* The daemon on a bad day: crowds, large rooms, resets and a wall clock that steps. */
#include "server/hub/archive.h"
#include "tests/sim/bare.h"

enum { CROWD = 2000 };
static const cs_grant DIRECTOR = {.role = CS_ROLE_DIRECTOR};

static sim_world *world;
static bare crowd[CROWD + 1];

static int start(void **state) {
    (void)state;
    world = sim_create(1, false);
    sim_run(world, 0.001);
    return 0;
}

static int stop(void **state) {
    (void)state;
    for (size_t i = 0; i <= CROWD; i++)
        bare_leave(&crowd[i]);
    sim_destroy(world);
    return 0;
}

static int submit(const char *room, cs_record *request) {
    cs_receipt receipt;
    cs_error error;
    world->hub_due_us = world->now_us;
    return cs_hub_submit(world->hub, &DIRECTOR, room, request, &receipt, &error);
}

static int mark(const char *room) {
    cs_record request;
    return submit(room, cs_record_begin(&request, CS_MARK, "m"));
}

static size_t crowd_bytes(void) {
    size_t bytes = 0;
    for (size_t i = 0; i < CROWD; i++)
        bytes += crowd[i].bytes;
    return bytes;
}

static uint32_t count_items(const bare *self, uint32_t type, cs_message *last) {
    uint32_t count = 0;
    cs_reader body = cs_reader_on(cs_written(&self->presence));
    for (cs_message item; cs_item_read(&body, &item);)
        if (item.type == type && ++count)
            *last = item;
    return count;
}

TEST(a_join_or_a_leave_among_2000_consoles_costs_each_a_few_bytes) {
    cs_message join = {.flags = CS_WANT_PEERS | CS_TAKES_PARTS, .name = "a console"}, last = {0};
    for (size_t i = 0; i < CROWD; i++)
        bare_join(&crowd[i], world, NULL, join);
    sim_run(world, 1);
    size_t before = crowd_bytes();
    bare_leave(&crowd[3]);
    before -= crowd[4].bytes;
    bare_join(&crowd[CROWD], world, NULL, join);
    sim_run(world, 1);
    figure("%zu bytes for a join and a leave\n", crowd_bytes() - before);
    assert_true(crowd_bytes() - before < (size_t)50 * CROWD);
    for (size_t i = CROWD - 1; i <= CROWD; i++) {
        assert_int_equal(count_items(&crowd[i], CS_PEER, &last), CS_PEERS_LISTED);
        assert_int_equal(last.peer, CS_PEERS_LISTED + 1);
        assert_int_equal(crowd[i].last[CS_PRESENCE].count, CROWD);
    }
}

TEST(another_room_has_its_change_before_a_crowd_has_all_of_theirs) {
    for (size_t i = 0; i <= CROWD; i++) {
        bare_join(&crowd[i], world, NULL,
                  i < CROWD ? (cs_message){0} : (cs_message){.subject = "b"});
        bare_acknowledge(&crowd[i], 0);
    }
    ok(mark("default"));
    ok(mark("b"));
    assert_int_equal(cs_hub_flush(world->hub), 0);
    assert_int_equal(crowd[CROWD].counts[CS_RECORDS], 1);
    assert_true(crowd[0].counts[CS_RECORDS] == 1 && crowd[300].counts[CS_RECORDS] == 0);
    sim_run(world, 0.001);
    assert_int_equal(crowd[CROWD - 1].counts[CS_RECORDS], 1);
}

/* Its snapshot has about 3 MB. */
static void fill_room(void) {
    static double points[3 * 256];
    cs_record rail;
    for (size_t i = 0; i < sizeof points / sizeof *points; i++)
        points[i] = 1000.0 * (double)i;
    for (int i = 0; i < 800; i++) {
        ok(cs_record_set_points(cs_record_begin(&rail, CS_POINTS, "rail"), points, 256, false,
                                NULL));
        rail.time_us = 3600 * CS_SECOND;
        ok(submit("default", &rail));
    }
}

static size_t stall_300_joiners(uint64_t flags) {
    size_t held = 0;
    fill_room();
    for (size_t i = 0; i < 300; i++) {
        crowd[i].stalled = true;
        bare_join(&crowd[i], world, NULL, (cs_message){.flags = flags});
    }
    sim_run(world, 2);
    for (size_t i = 0; i < 300; i++)
        held += crowd[i].backlog;
    figure("300 stalled joiners hold %.1f MB\n", (double)held / 1e6);
    return held;
}

TEST(stalled_joiners_share_one_snapshot_and_keep_nobody_out) {
    cs_room room = {0};
    assert_true(stall_300_joiners(CS_TAKES_PARTS) < 10e6);
    assert_int_equal(cs_hub_statistics(world->hub)->snapshots, 300);
    bare *last = &crowd[CROWD];
    bare_join(last, world, NULL, (cs_message){.flags = CS_TAKES_PARTS});
    run_until(world, last->counts[CS_WELCOME], 0.1);
    assert_true(last->parts.size > 2.5e6 && last->parts.size == last->last[CS_WELCOME].offset);
    ok(cs_snapshot_decode(cs_written(&last->parts), &room, NULL));
    assert_int_equal(room.rev, 800);
    cs_room_free(&room);
}

TEST(whole_snapshots_for_older_clients_are_capped_and_the_stalled_make_way) {
    assert_true(stall_300_joiners(0) < 40e6);
    assert_true(crowd[0].session && !crowd[15].counts[CS_WELCOME]);
    sim_run(world, 10);
    assert_true(!crowd[0].session && crowd[15].counts[CS_WELCOME]);
}

static int64_t room_time_us(cs_room *state) {
    int64_t time_us;
    ok(cs_hub_read(world->hub, &DIRECTOR, "default", state, &time_us, NULL));
    world->hub_due_us = world->now_us;
    return time_us;
}

TEST(a_room_that_was_unloaded_ignores_steps_of_the_wall_clock) {
    const double steps[] = {-3600, 600, 7200};
    cs_room room = {0};
    for (size_t i = 0; i < 3; i++) {
        cs_record reset;
        ok(submit("default", cs_record_begin(&reset, CS_RESET, "")));
        ok(mark("default"));
        sim_run(world, 5);
        assert_int_equal(cs_hub_statistics(world->hub)->rooms, 0);
        assert_int_equal(world->disk.files->header.created_unix_us,
                         SIM_UNIX_US + world->now_us + world->wall_step_us - 5 * CS_SECOND);
        world->wall_step_us += sim_us(steps[i]);
        assert_int_equal(room_time_us(&room), 5 * CS_SECOND);
    }
    cs_room_free(&room);
}

TEST(the_clock_of_a_log_from_the_future_runs_on_through_unloading) {
    cs_room room = {0};
    ok(mark("default"));
    sim_run(world, 1);
    ok(mark("default"));
    sim_kill(world, 0);
    world->wall_step_us = -3600 * CS_SECOND;
    sim_run(world, 0.001);
    for (int64_t round = 0; round < 3; round++) {
        assert_int_equal(room_time_us(&room), (1 + 5 * round) * CS_SECOND);
        sim_run(world, 5);
    }
    cs_room_free(&room);
}

TEST(a_match_being_played_out_is_no_room_in_use_and_is_what_its_viewers_read) {
    cs_grant delayed = {.role = CS_ROLE_VIEWER, .min_delay_us = 20 * CS_SECOND};
    cs_archive *archive;
    cs_frame frame;
    cs_record reset;
    sim_kill(world, 0);
    world->limits.rooms = 2;
    sim_run(world, 0.001);
    bare_join(&crowd[0], world, NULL, (cs_message){.delay_us = 20 * CS_SECOND});
    bare_join(&crowd[1], world, NULL, (cs_message){0});
    ok(mark("default"));
    sim_run(world, 30);
    ok(submit("default", cs_record_begin(&reset, CS_RESET, "")));
    sim_run(world, 1);
    bare_join(&crowd[2], world, NULL, (cs_message){.subject = "b"});
    assert_int_equal(crowd[2].counts[CS_WELCOME], 1);
    assert_int_equal(mark("c"), CS_E_LIMIT);
    ok(cs_archive_open(world->hub, &delayed, "default", &archive, NULL));
    assert_true(cs_archive_next(archive, &frame, NULL) == 1 && frame.rev == 1);
    cs_archive_close(archive);
}

TEST(a_change_past_its_deadline_or_from_before_a_reset_is_dropped) {
    bare *writer = &crowd[0];
    cs_record request;
    bare_join(writer, world, NULL, (cs_message){0});
    uint64_t epoch = writer->last[CS_WELCOME].epoch;
    cs_record_begin(&request, CS_MARK, "m")->deadline_us = 2 * CS_SECOND;
    bare_request(writer, 1, epoch, &request);
    assert_int_equal(writer->error.code, CS_OK);
    sim_run(world, 18);
    bare_request(writer, 2, epoch, &request);
    assert_int_equal(writer->error.code, CS_E_EXPIRED);
    ok(submit("default", cs_record_begin(&(cs_record){0}, CS_RESET, "")));
    bare_request(writer, 3, epoch, &request);
    assert_int_equal(writer->error.code, CS_E_EXPIRED);
    assert_int_equal(cs_hub_statistics(world->hub)->changes, 1);
}

TEST(two_holders_of_one_name_have_different_numbers) {
    cs_message join = {.flags = CS_WANT_PEERS, .name = "console"}, hold = {0};
    cs_record request;
    bare_join(&crowd[0], world, NULL, join);
    bare_join(&crowd[1], world, NULL, join);
    bare_join(&crowd[2], world, NULL, (cs_message){0});
    cs_record_begin(&request, CS_SET, "main")->flags = CS_HOLDING;
    bare_request(&crowd[1], 1, 0, &request);
    sim_run(world, 0.5);
    assert_int_equal(count_items(&crowd[0], CS_HOLD, &hold), 1);
    assert_true(hold.peer == crowd[1].last[CS_WELCOME].peer &&
                hold.peer != crowd[0].last[CS_WELCOME].peer);
    assert_true(count_items(&crowd[2], CS_HOLD, &hold) == 1 && !hold.peer);
}

TEST(a_probe_tells_a_viewer_of_changes_that_are_not_reaching_it) {
    bare *viewer = &crowd[0];
    cs_message probe = {.type = CS_ACK, .stream = 1, .probe = 1};
    bare_join(viewer, world, NULL, (cs_message){0});
    bare_send(viewer, CS_LANE_FAST, probe);
    ok(mark("default"));
    sim_run(world, 1);
    bare_send(viewer, CS_LANE_FAST, probe);
    assert_int_equal(viewer->last[CS_PONG].rev, 1);
    probe.rev = 1;
    bare_send(viewer, CS_LANE_FAST, probe);
    assert_int_equal(viewer->last[CS_PONG].rev, 0);
}

int main(void) {
#define CASE(sentence) cmocka_unit_test_setup_teardown(sentence, start, stop)
    const struct CMUnitTest tests[] = {
        CASE(a_join_or_a_leave_among_2000_consoles_costs_each_a_few_bytes),
        CASE(another_room_has_its_change_before_a_crowd_has_all_of_theirs),
        CASE(stalled_joiners_share_one_snapshot_and_keep_nobody_out),
        CASE(whole_snapshots_for_older_clients_are_capped_and_the_stalled_make_way),
        CASE(a_room_that_was_unloaded_ignores_steps_of_the_wall_clock),
        CASE(the_clock_of_a_log_from_the_future_runs_on_through_unloading),
        CASE(a_match_being_played_out_is_no_room_in_use_and_is_what_its_viewers_read),
        CASE(a_change_past_its_deadline_or_from_before_a_reset_is_dropped),
        CASE(two_holders_of_one_name_have_different_numbers),
        CASE(a_probe_tells_a_viewer_of_changes_that_are_not_reaching_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
