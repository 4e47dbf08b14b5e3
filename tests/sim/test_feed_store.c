/* The feed and the level in the daemon: who gets them, when, and what is kept. */
#include "proto/feed_file.h"
#include "proto/mesh.h"
#include "proto/seal.h"
#include "server/hub/feed_export.h"
#include "server/hub/level_store.h"
#include "tests/sim/bare.h"

#define TICK (1.0 / 50)
#define VIEWER(...) (&(cs_grant){.role = CS_ROLE_VIEWER, __VA_ARGS__})
static const cs_grant OPERATOR = {.role = CS_ROLE_OPERATOR}, DIRECTOR = {.role = CS_ROLE_DIRECTOR};

static sim_world *world;
static bare server, reader, other;
static cs_feed_publisher publisher;
static int64_t game_us;
static uint64_t players;

static void join_server(void) {
    bare_leave(&server);
    bare_join(&server, world, &OPERATOR, (cs_message){.flags = CS_WANT_PUBLISH});
}

static void start(uint64_t feed_bytes) {
    world = sim_create(1, true);
    world->feed_bytes = feed_bytes;
    game_us = 100 * CS_SECOND;
    players = 16;
    sim_run(world, 0.001);
    join_server();
}

static int stop(void **state) {
    (void)state;
    bare_leave(&server);
    bare_leave(&reader);
    bare_leave(&other);
    cs_feed_publisher_free(&publisher);
    sim_destroy(world);
    return 0;
}

static void join_reader(bare *self, const cs_grant *grant) {
    bare_leave(self);
    bare_join(self, world, grant, (cs_message){.flags = CS_WANT_FEED});
    bare_acknowledge(self, 0);
}

/* `reader` acknowledges in every tick, and `other` never does. */
static void play(double seconds) {
    for (long tick = lround(seconds / TICK); tick > 0; tick--) {
        game_us += sim_us(TICK);
        for (uint64_t id = 0; id < players; id++)
            ok(cs_feed_publish(
                &publisher, &(cs_feed_sample){.id = id, .time_us = game_us, .bone_mask = 7}, NULL));
        for (cs_bytes packet; cs_feed_publisher_next(&publisher, world->now_us, &packet);)
            bare_send(&server, CS_LANE_FAST, (cs_message){.type = CS_FEED, .body = packet});
        sim_run(world, TICK);
        if (reader.session)
            bare_send(&reader, CS_LANE_FAST,
                      (cs_message){.type = CS_FEED_ACK,
                                   .stream = bare_stream(&reader),
                                   .time_us = reader.newest_us});
    }
}

static void ask(cs_message span) {
    span.type = CS_FEED_ASK;
    span.seq = 7;
    reader.entries = 0;
    reader.last[CS_FEED_PAST].flags = 0;
    bare_send(&reader, CS_LANE_RELIABLE, span);
    run_until(world, reader.last[CS_FEED_PAST].flags & CS_LAST, 1);
    assert_int_equal(reader.last[CS_FEED_PAST].seq, 7);
}

static size_t kept_bytes(void) {
    const sim_file *file = sim_file_named(&world->disk, SIM_FEED, "default");
    return file ? file->data.size : 0;
}

static int submit(cs_kind kind, const char *name, cs_error *error) {
    cs_record request;
    cs_receipt receipt;
    world->hub_due_us = world->now_us;
    return cs_hub_submit(world->hub, &DIRECTOR, "default", cs_record_begin(&request, kind, name),
                         &receipt, error);
}

/* The newest game time in a download, or 0 if it is empty. */
static int64_t export_end_us(const cs_grant *grant) {
    cs_feed_export *download;
    cs_feed_sample sample;
    int64_t end_us = 0;
    ok(cs_feed_export_open(world->hub, grant, "default", 0, CS_TIME_MAX, &download, NULL));
    while (cs_feed_export_next(download, &sample, NULL) == 1)
        end_us = sample.time_us;
    cs_feed_export_close(download);
    return end_us;
}

TEST(only_a_client_that_asks_and_may_is_sent_the_feed) {
    start(UINT64_MAX);
    bare_join(&other, world, VIEWER(), (cs_message){.flags = CS_WANT_FEED});
    assert_int_equal(other.error.code, CS_E_FORBIDDEN);
    assert_non_null(strstr(other.error.text, "token --feed"));
    bare_leave(&other);
    bare_join(&other, world, VIEWER(.feed = true), (cs_message){.flags = CS_WANT_PUBLISH});
    assert_int_equal(other.error.code, CS_E_FORBIDDEN);
    bare_leave(&other);
    bare_join(&other, world, &DIRECTOR, (cs_message){0});
    bare_acknowledge(&other, 0);
    size_t bytes = other.bytes;
    join_reader(&reader, VIEWER(.feed = true));
    play(2);
    assert_int_equal(reader.entries, 100);
    assert_int_equal(other.bytes, bytes);
}

TEST(packets_from_a_client_that_did_not_ask_to_publish_are_passed_over) {
    start(UINT64_MAX);
    bare_leave(&server);
    bare_join(&server, world, VIEWER(.feed = true), (cs_message){.flags = CS_WANT_FEED});
    join_reader(&reader, &OPERATOR);
    play(1);
    assert_int_equal(reader.entries, 0);
}

TEST(a_minimum_delay_holds_live_in_a_span_and_in_a_download) {
    const cs_grant *delayed = VIEWER(.feed = true, .min_delay_us = 30 * CS_SECOND);
    start(UINT64_MAX);
    play(40);
    int64_t limit_us = game_us - 30 * CS_SECOND + sim_us(TICK);
    join_reader(&reader, delayed);
    sim_run(world, 0.001);
    assert_between(reader.newest_game_us, limit_us - 40 * CS_MS, limit_us);
    ask((cs_message){.length_us = 100 * CS_SECOND});
    assert_between(reader.newest_game_us, limit_us - 40 * CS_MS, limit_us);
    assert_between(export_end_us(delayed), limit_us - 40 * CS_MS, limit_us);
    ask((cs_message){.flags = CS_BY_GAME_TIME,
                     .time_us = 40 * CS_SECOND,
                     .game_us = game_us - CS_SECOND,
                     .length_us = CS_SECOND});
    assert_int_equal(reader.entries, 0);
    play(10);
    assert_between(reader.entries, 499, 501);
    assert_between(reader.newest_game_us, game_us - 30040 * CS_MS, game_us - 29980 * CS_MS);
}

TEST(a_reader_that_does_not_answer_loses_samples_and_the_others_lose_none) {
    start(UINT64_MAX);
    join_reader(&reader, &OPERATOR);
    join_reader(&other, &OPERATOR);
    play(10);
    assert_int_equal(reader.entries, 500);
    assert_between(other.entries, 30, 70);
    assert_true(other.newest_game_us > game_us - 2500 * CS_MS);
}

TEST(a_browser_that_stalls_for_a_second_has_no_hole_in_its_feed) {
    start(UINT64_MAX);
    join_reader(&other, &OPERATOR);
    play(1.2);
    assert_true(other.entries < 30);
    for (int i = 0; i < 5; i++) {
        bare_send(&other, CS_LANE_FAST,
                  (cs_message){.type = CS_FEED_ACK, .stream = 1, .time_us = other.newest_us});
        sim_run(world, 0.001);
    }
    assert_int_equal(other.entries, 60);
}

TEST(a_span_is_found_by_game_time_in_the_right_map) {
    start(UINT64_MAX);
    play(50);
    game_us = 100 * CS_SECOND;
    play(5);
    join_reader(&reader, &OPERATOR);
    cs_message span = {
        .flags = CS_BY_GAME_TIME, .game_us = 102 * CS_SECOND, .length_us = CS_SECOND};
    for (uint64_t run = 0; run < 2; run++) {
        span.time_us = run ? 54 * CS_SECOND : 20 * CS_SECOND;
        ask(span);
        assert_true(reader.run == run && reader.entries == 51);
        assert_int_equal(reader.first_game_us, 102 * CS_SECOND);
    }
    span.game_us = 149 * CS_SECOND + 500 * CS_MS;
    ask(span);
    assert_true(reader.run == 0 && reader.entries == 26);
    ask((cs_message){.length_us = CS_TIME_MAX});
    assert_int_equal(reader.entries, 55 * 50);
}

TEST(after_a_crash_the_file_is_cut_to_its_last_whole_entry_and_goes_on) {
    start(UINT64_MAX);
    play(5);
    sim_run(world, 1);
    sim_kill(world, 1);
    sim_file_named(&world->disk, SIM_FEED, "default")->data.size -= 10;
    sim_file_named(&world->disk, SIM_FEED, "default")->bytes.size -= 10;
    sim_run(world, 2);
    join_server();
    assert_int_equal(world->warnings, 1);
    play(5);
    join_reader(&reader, &OPERATOR);
    ask((cs_message){.length_us = CS_TIME_MAX});
    assert_true(reader.entries == 499 && reader.run == 0);
}

TEST(the_feed_goes_with_its_log_on_a_reset_and_a_delayed_reader_plays_it_out) {
    const cs_grant *delayed = VIEWER(.feed = true, .min_delay_us = 5 * CS_SECOND);
    start(UINT64_MAX);
    join_reader(&reader, delayed);
    play(10);
    ok(submit(CS_RESET, "", NULL));
    play(4);
    assert_near(export_end_us(delayed), 109 * CS_SECOND, 40 * CS_MS);
    assert_near(reader.newest_game_us, 109 * CS_SECOND, 40 * CS_MS);
    join_reader(&reader, &OPERATOR);
    ask((cs_message){.length_us = CS_TIME_MAX});
    assert_int_equal(reader.entries, 200);
}

TEST(switched_off_it_is_live_with_a_short_history_and_leaves_no_file) {
    cs_feed_export *download;
    start(0);
    play(40);
    join_reader(&reader, &OPERATOR);
    ask((cs_message){.length_us = CS_TIME_MAX});
    assert_between(reader.entries, 10 * 50, 25 * 50);
    assert_true(!world->disk.files && !world->disk.others);
    assert_int_equal(cs_feed_export_open(world->hub, &DIRECTOR, "default", 0, 1, &download, NULL),
                     CS_E_NOT_FOUND);
}

TEST(at_its_cap_the_file_stops_with_one_warning_and_the_feed_goes_on) {
    start(100000);
    join_reader(&reader, &OPERATOR);
    play(30);
    assert_between(kept_bytes(), 100000 - CS_FEED_PAGE, 100000);
    assert_true(world->warnings == 1 && reader.entries == 1500);
}

TEST(a_full_disk_costs_the_feed_before_it_costs_a_change) {
    start(UINT64_MAX);
    world->disk.capacity = 2 << 20;
    players = 256;
    join_reader(&reader, &OPERATOR);
    play(12);
    assert_true(kept_bytes() >= (2 << 20) - 1000 && reader.newest_game_us == game_us);
    assert_int_equal(cs_hub_ready(world->hub, NULL), CS_E_STORAGE);
    ok(submit(CS_MARK, "goal", NULL));
    assert_true(kept_bytes() < (1 << 20) + 2 * CS_FEED_PAGE);
    ok(cs_hub_ready(world->hub, NULL));
    assert_true(export_end_us(&DIRECTOR) > 103 * CS_SECOND);
}

TEST(a_second_publisher_is_told_why_and_takes_over_from_a_silent_first) {
    start(UINT64_MAX);
    join_reader(&reader, &OPERATOR);
    play(1);
    join_server();
    play(0.5);
    assert_true(server.error.code == CS_E_CONFLICT && server.counts[CS_NOTICE] == 1);
    assert_int_equal(reader.entries, 50);
    play(1);
    assert_true(reader.newest_game_us == game_us && reader.run == 0);
}

static cs_buffer make_mesh(void) {
    static float xyz[3 * 9000];
    cs_buffer mesh = {0};
    for (size_t i = 0; i < sizeof xyz / sizeof *xyz; i++)
        xyz[i] = (float)i;
    ok(cs_mesh_encode(xyz, 9000, (uint32_t[]){0, 1, 8999}, 1, &mesh, NULL));
    return mesh;
}

static void upload(bare *from, const cs_buffer *mesh) {
    from->error.code = CS_OK;
    for (size_t at = 0; at < mesh->size; at += 7001)
        bare_send(from, CS_LANE_RELIABLE,
                  (cs_message){.type = CS_LEVEL_PUT,
                               .seq = 1,
                               .count = mesh->size,
                               .offset = at,
                               .body = {mesh->data + at,
                                        (size_t)cs_earlier(7001, (int64_t)(mesh->size - at))}});
}

TEST(a_level_is_stored_once_and_given_to_those_who_may_read_it) {
    cs_buffer mesh = make_mesh();
    cs_message get = {.type = CS_LEVEL_GET};
    cs_seal_hash(cs_written(&mesh), get.subject);
    start(UINT64_MAX);
    assert_int_equal(submit(CS_LEVEL, get.subject, &(cs_error){0}), CS_E_NOT_FOUND);
    upload(&server, &mesh);
    assert_string_equal(server.last[CS_LEVEL_STORED].subject, get.subject);
    ok(submit(CS_LEVEL, get.subject, NULL));
    assert_true(cs_hub_level_in_use(world->hub, get.subject));
    bare_join(&reader, world, VIEWER(.feed = true), (cs_message){0});
    bare_join(&other, world, VIEWER(), (cs_message){0});
    bare_send(&reader, CS_LANE_RELIABLE, get);
    bare_send(&other, CS_LANE_RELIABLE, get);
    sim_run(world, 0.1);
    assert_true(other.error.code == CS_E_FORBIDDEN && !other.parts.size);
    assert_int_equal(reader.parts.size, mesh.size);
    assert_memory_equal(reader.parts.data, mesh.data, mesh.size);
    upload(&reader, &mesh);
    assert_true(reader.error.code == CS_E_FORBIDDEN && reader.counts[CS_LEVEL_STORED] == 1);
    cs_buffer_free(&mesh);
}

TEST(a_broken_level_is_refused_and_a_delayed_token_is_not_given_the_new_one) {
    cs_buffer mesh = make_mesh();
    cs_level_download *download;
    start(UINT64_MAX);
    mesh.data[mesh.size - 1] ^= 1;
    upload(&server, &mesh);
    assert_true(server.error.code == CS_E_INVALID && !server.last[CS_LEVEL_STORED].subject[0]);
    mesh.data[mesh.size - 1] ^= 1;
    upload(&server, &mesh);
    ok(submit(CS_LEVEL, server.last[CS_LEVEL_STORED].subject, NULL));
    const cs_grant *delayed = VIEWER(.feed = true, .min_delay_us = CS_SECOND);
    assert_int_equal(cs_hub_level_download(world->hub, delayed, "default", "", &download, NULL),
                     CS_E_NOT_FOUND);
    sim_run(world, 1.1);
    ok(cs_hub_level_download(world->hub, delayed, "default", "", &download, NULL));
    assert_int_equal(cs_level_download_size(download), mesh.size);
    cs_level_download_close(download);
    cs_buffer_free(&mesh);
}

int main(void) {
#define CASE(sentence) cmocka_unit_test_teardown(sentence, stop)
    const struct CMUnitTest tests[] = {
        CASE(only_a_client_that_asks_and_may_is_sent_the_feed),
        CASE(packets_from_a_client_that_did_not_ask_to_publish_are_passed_over),
        CASE(a_minimum_delay_holds_live_in_a_span_and_in_a_download),
        CASE(a_reader_that_does_not_answer_loses_samples_and_the_others_lose_none),
        CASE(a_browser_that_stalls_for_a_second_has_no_hole_in_its_feed),
        CASE(a_span_is_found_by_game_time_in_the_right_map),
        CASE(after_a_crash_the_file_is_cut_to_its_last_whole_entry_and_goes_on),
        CASE(the_feed_goes_with_its_log_on_a_reset_and_a_delayed_reader_plays_it_out),
        CASE(switched_off_it_is_live_with_a_short_history_and_leaves_no_file),
        CASE(at_its_cap_the_file_stops_with_one_warning_and_the_feed_goes_on),
        CASE(a_full_disk_costs_the_feed_before_it_costs_a_change),
        CASE(a_second_publisher_is_told_why_and_takes_over_from_a_silent_first),
        CASE(a_level_is_stored_once_and_given_to_those_who_may_read_it),
        CASE(a_broken_level_is_refused_and_a_delayed_token_is_not_given_the_new_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
