/* The feed at full size, between real clients: what it costs, and that it holds up no change. */
#include "tests/sim/scene.h"

enum { PLAYERS = 256 };

static uint32_t arrivals, arrivals_within, samples_put;

/* They run in circles over a field 200 m wide. */
static void put_players(sim_game *server, camsync_step *step) {
    double time = (double)server->world->now_us / CS_SECOND;
    (void)step;
    ok(camsync_tie_clock(server->client, time, 1));
    for (uint64_t id = 1; id <= PLAYERS; id++, samples_put++) {
        double angle = time / 10 + (double)id, x = 100 * sin(angle), z = 100 * cos(angle * 1.3);
        camsync_player_ex player = {
            .size = sizeof player,
            .aim_pitch = 40 * sin(3 * angle),
            .player = {.id = id,
                       .bone_mask = 1 << CAMSYNC_BONE_HEAD | 1 << CAMSYNC_BONE_CHEST |
                                    1 << CAMSYNC_BONE_ROOT,
                       .flags = CAMSYNC_PLAYER_TIMED,
                       .bones = {[CAMSYNC_BONE_HEAD] = {x + 0.2, 1.6, z + 0.1},
                                 [CAMSYNC_BONE_CHEST] = {x + 0.1, 1.3, z},
                                 [CAMSYNC_BONE_ROOT] = {x, 0, z}},
                       .facing = 57 * angle,
                       .time = time}};
        ok(camsync_put_player_ex(server->client, &player));
    }
}

static sim_game *join_server(sim_world *world, sim_path path) {
    return JOIN(world, .flags = CAMSYNC_OPEN_PUBLISH | CAMSYNC_OPEN_DROP_UNPUT, .path = path,
                .before_update = put_players);
}

static void note_arrival(sim_game *game, const cs_record *record) {
    arrivals++;
    arrivals_within += sim_room_time(game) - (double)record->commit_us / CS_SECOND <= 0.150;
}

static void change_now_and_then(sim_game *game) {
    if (sim_chance(game->world, 0.2))
        set(game, CAMSYNC_YAW, game->status.play_time, NULL);
}

TEST(at_10_percent_loss_and_256_players_changes_still_arrive_within_150_ms) {
    sim_game *director = open_show(1, true);
    sim_world *world = director->world;
    sim_game *readers[3];
    join_server(world, LOSSY);
    for (size_t i = 0; i < 3; i++)
        readers[i] = JOIN(world, .flags = CAMSYNC_OPEN_FEED, .path = LOSSY, .fps = 60);
    for (size_t i = 0; i < 3; i++)
        run_until(world, is_live(readers[i]), 10);
    sim_run(world, 2);
    uint64_t before = readers[0]->bytes[SIM_DOWN];
    for (size_t i = 0; i < 3; i++)
        readers[i]->on_record = note_arrival;
    director->on_frame = change_now_and_then;
    sim_run(world, 30);
    double rate = (double)(readers[0]->bytes[SIM_DOWN] - before) / 30;
    figure("%u of %u changes within 150 ms, beside %.0f kB/s of feed\n", arrivals_within, arrivals,
           rate / 1e3);
    assert_true(arrivals > 450 && arrivals_within >= 0.99 * arrivals);
    assert_true(rate > 0.8 * 20 * PLAYERS * 60 && readers[0]->status.flags & CAMSYNC_STATUS_FEED);
    assert_int_equal(cs_hub_statistics(world->hub)->feed_skips, 0);
    sim_destroy(world);
}

TEST(a_sample_takes_at_most_32_bytes_with_every_header_and_on_disk) {
    sim_world *world = open_show(2, true)->world;
    join_server(world, FAR);
    sim_game *reader = settled(JOIN(world, .flags = CAMSYNC_OPEN_FEED, .path = FAR));
    const sim_file *file = sim_file_named(&world->disk, SIM_FEED, "default");
    require(file);
    uint64_t sent = reader->bytes[SIM_DOWN], kept = file->data.size;
    samples_put = 0;
    sim_run(world, 5);
    double on_wire = (double)(reader->bytes[SIM_DOWN] - sent) / samples_put;
    double on_disk = (double)(file->data.size - kept) / samples_put;
    figure("a sample takes %.1f bytes on the wire and %.1f on disk\n", on_wire, on_disk);
    assert_between(on_wire, 15, 32);
    assert_between(on_disk, 15, 32);
    sim_destroy(world);
}

TEST(a_game_that_stalls_is_sent_little_and_then_has_the_present_again) {
    sim_world *world = open_show(4, false)->world;
    join_server(world, FAR);
    sim_game *reader = settled(JOIN(world, .flags = CAMSYNC_OPEN_FEED, .path = FAR));
    uint64_t before = reader->bytes[SIM_DOWN];
    sim_stall(reader, 3);
    sim_run(world, 3);
    assert_true(reader->bytes[SIM_DOWN] - before < 300000);
    sim_run(world, 0.5);
    uint64_t skips = cs_hub_statistics(world->hub)->feed_skips;
    sim_run(world, 1);
    assert_true(skips > 0 && cs_hub_statistics(world->hub)->feed_skips == skips);
    assert_true(reader->status.flags & CAMSYNC_STATUS_FEED);
    sim_destroy(world);
}

static uint64_t bytes_to_a_viewer(uint32_t server_flags) {
    sim_world *world = open_show(3, true)->world;
    sim_game *viewer = settled(JOIN(world, .viewer = true, .path = FAR));
    JOIN(world, .flags = server_flags, .before_update = put_players);
    sim_run(world, 5);
    uint64_t bytes = viewer->bytes[SIM_DOWN];
    assert_int_equal(cs_hub_statistics(world->hub)->feed_packets > 0, server_flags != 0);
    sim_destroy(world);
    return bytes;
}

TEST(an_ordinary_viewer_gets_not_one_byte_more) {
    assert_int_equal(bytes_to_a_viewer(CAMSYNC_OPEN_PUBLISH), bytes_to_a_viewer(0));
}

int main(void) {
#define CASE(sentence) cmocka_unit_test(sentence)
    const struct CMUnitTest tests[] = {
        CASE(at_10_percent_loss_and_256_players_changes_still_arrive_within_150_ms),
        CASE(a_sample_takes_at_most_32_bytes_with_every_header_and_on_disk),
        CASE(a_game_that_stalls_is_sent_little_and_then_has_the_present_again),
        CASE(an_ordinary_viewer_gets_not_one_byte_more)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
